"""Which intents positions allow, and which move each of them rolls."""

from dracak.rules.situation import Situation
from dracak.rules.state import ADVANTAGE, DISADVANTAGE, EVEN, Cue
from dracak.scenario.ability_checks import every_ability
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
    actions = [offer.name for offer in now.offers if offer.trigger.on == "action"]
    if now.is_pinned and actions:
        return actions
    free = now.hero.position != DISADVANTAGE
    can_rise = now.hero.position < actor.best
    foe_above = now.foe.position == ADVANTAGE and not actor.ignores_advantage
    pursued_by = objective.by if objective and objective.steps else None

    def reaches(intent: str) -> bool:
        return not actor.at_range or intent in actor.ranged_intents

    legal = {
        "harm": free or not (can_rise and rules.get_free_first),
        "push": free and now.foe.position > opponent.worst and reaches("push") and not (actor.at_range and foe_above),
        "finish": free and now.foe.position == DISADVANTAGE and reaches("finish") and now.can_be_finished,
        "break_out": not free and can_rise,
        "slip_out": not free and can_rise,
        "climb": now.hero.position == EVEN and can_rise,
        "seize": free
        and pursued_by in ("force", "either")
        and (reaches("seize") or bool(objective and objective.kind == "stop")),
        "dash": free and pursued_by in ("navzdory", "either"),
    }
    return [*(intent for intent, allowed in legal.items() if allowed), *actions]


def move_for(now: Situation, intent: str) -> tuple[str | None, str]:
    """The move that a chosen intent calls for, if any, and the stat that it is rolled with."""
    objective, action = now.referee.objective, now.action(intent)
    stat = (action and action.stat) or now.actor.attack_stat
    if action and action.move != "attack":
        return None if action.move == "none" else action.move, stat
    if action or intent in ATTACKS:
        unopposed = now.stance == "flees" or now.cue == Cue.UNOPPOSED or out_of_reach(now)
        return "certain_hit" if now.stance == "helpless" else "zakernost" if unopposed else "ztec", stat
    return "navzdory", objective.stat if intent == "dash" and objective else "OBR"


def stats_in_play(scenario: Scenario, hero: Hero) -> set[str]:
    """Every stat that this hero may ever roll in the scenario, and perhaps more."""
    stats = {hero.attack_stat, "OBR"}
    for trigger in (trigger for ability in every_ability(scenario) for trigger in ability.parsed):
        stats |= {trigger.stat or "OBR", trigger.danger.stat if trigger.danger else "OBR"}
    for scene in scenario.scenes:
        stats |= {foe.defy for foe in scene.foes} | {entry.danger.stat for entry in scene.script if entry.danger}
        stats |= {scene.objective.stat} if scene.objective else set()
    return {stat for stat in stats if stat != "MAG" or hero.mag is None}


def can_give_ground(now: Situation, intent: str | None) -> bool:
    action = now.action(intent)
    is_on_the_move = action.keeps_ground if action else intent in ("break_out", "slip_out", "climb")
    return now.hero.position > now.actor.worst and not is_on_the_move
