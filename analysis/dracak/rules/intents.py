"""Which intents positions allow, and which move each of them rolls."""

from dracak.rules.situation import Situation
from dracak.rules.state import ADVANTAGE, DISADVANTAGE, EVEN, Cue
from dracak.scenario.combatants import Hero
from dracak.scenario.model import Scenario

ATTACKS = ("harm", "push", "finish", "break_out", "seize")


def step_down(position: int, worst: int, opponent_ignores_advantage: bool = False) -> int:
    steps = 2 if position == ADVANTAGE and opponent_ignores_advantage else 1
    return max(worst, position - steps)


def out_of_reach(now: Situation) -> bool:
    return now.opponent.must_close_in and now.hero.position == ADVANTAGE


def legal_intents(now: Situation) -> list[str]:
    actor, opponent, rules, objective = now.actor, now.opponent, now.referee.rules, now.referee.objective
    free = now.hero.position != DISADVANTAGE
    can_rise = now.hero.position < actor.best
    foe_above = now.foe.position == ADVANTAGE and not actor.ignores_advantage
    pursued_by = objective.by if objective and objective.steps else None

    def reaches(intent: str) -> bool:
        return not actor.at_range or intent in actor.ranged_intents

    legal = {
        "harm": True,
        "push": free and now.foe.position > opponent.worst and reaches("push") and not (actor.at_range and foe_above),
        "finish": free and now.foe.position == DISADVANTAGE and reaches("finish") and now.can_be_finished,
        "break_out": not free and can_rise,
        "slip_out": not free and can_rise,
        "climb": now.hero.position == EVEN and can_rise,
        "seize": free
        and pursued_by in ("force", "either")
        and (reaches("seize") or bool(objective and objective.kind == "stop")),
        "dash": free and pursued_by in ("navzdory", "either"),
        "level": free and rules.levelling and foe_above and opponent.worst < ADVANTAGE,
        "withdraw": free and rules.retreat,
        "help": free and bool(now.helpable),
        "first_aid": free and bool(now.treatable),
    }
    return [intent for intent, allowed in legal.items() if allowed]


def move_for(now: Situation, intent: str) -> tuple[str, str]:
    """The move that a chosen intent calls for, and the stat that it is rolled with."""
    rules, objective = now.referee.rules, now.referee.objective
    if intent in ATTACKS:
        unopposed = now.stance == "flees" or now.cue == Cue.UNOPPOSED or out_of_reach(now)
        move = "certain_hit" if now.stance == "helpless" else "zakernost" if unopposed else "ztec"
        return move, now.actor.attack_stat
    if intent == "help":
        return "help", rules.help_stat or now.actor.attack_stat
    if intent == "first_aid":
        return "navzdory", rules.first_aid_stat
    return "navzdory", objective.stat if intent == "dash" and objective else "OBR"


def stats_in_play(scenario: Scenario, hero: Hero) -> set[str]:
    """Every stat that this hero may ever roll in the scenario, and perhaps more."""
    rules = scenario.rules_for(hero)
    stats = {hero.attack_stat, "OBR", rules.help_stat or "OBR", rules.first_aid_stat if rules.first_aid else "OBR"}
    for scene in scenario.scenes:
        stats |= {foe.defy for foe in scene.foes} | {entry.danger.stat for entry in scene.script if entry.danger}
        stats |= {scene.objective.stat} if scene.objective else set()
    return {stat for stat in stats if stat != "MAG" or hero.mag is None}


def can_give_ground(now: Situation, intent: str | None) -> bool:
    return now.hero.position > now.actor.worst and intent not in ("break_out", "slip_out", "climb", "withdraw")
