"""What the effects gathered in an exchange add up to, once every choice is made."""

from typing import NamedTuple

from dracak.rules.events import Complication, Event, Story
from dracak.rules.intents import out_of_reach, step_down
from dracak.rules.situation import SELF, Situation
from dracak.rules.state import ADVANTAGE, DISADVANTAGE, EVEN, LEFT, ROUTED, YIELDED, Cue, Posture
from dracak.scenario.house_rules import Effect


class Draft(NamedTuple):
    """An exchange part of the way through."""

    story: Story
    threat: bool
    complications: tuple[Complication, ...] = ()
    deals: bool = False
    takes: bool = False
    hurts: int = 0
    dealt: int = 0
    taken: int = 0
    achieved: bool = False
    halved: bool = False
    gives_ground: bool = False
    setback: bool = False
    escape: bool = False
    bonus: int = 0

    def after(self, effect: Effect) -> "Draft":
        return Draft(
            self.story,
            self.threat or effect.threat,
            self.complications,
            self.deals or effect.deal,
            self.takes or effect.take,
            self.hurts + effect.hurt + (effect.threat and self.threat),
            self.dealt + effect.dealt,
            self.taken + effect.taken,
            self.achieved if effect.achieve is None else effect.achieve,
            self.halved or effect.halve,
            self.gives_ground or effect.drop,
            self.setback or effect.setback,
            self.escape or effect.escape,
            max(self.bonus, effect.bonus),
        )


def conclude(now: Situation, draft: Draft) -> Event:
    actor, opponent, rules, objective = now.actor, now.opponent, now.referee.rules, now.referee.objective
    story = draft.story
    done = story.intent if draft.achieved else None

    position = {"break_out": EVEN, "slip_out": EVEN, "climb": ADVANTAGE}.get(done or "", now.hero.position)
    if draft.gives_ground:
        position = step_down(position, actor.worst)
    spared_position = position
    hero_fate = LEFT if done == "withdraw" else 0
    foe, foe_fate = _foe_after(now, draft, done)

    hits = draft.takes + draft.hurts
    if draft.setback:
        if now.foe.position == DISADVANTAGE and opponent.best > DISADVANTAGE:
            foe = foe._replace(position=EVEN)
        elif now.foe.position != DISADVANTAGE and now.hero.position == DISADVANTAGE:
            hero_fate = ROUTED
        elif now.foe.position != DISADVANTAGE and now.hero.position > actor.worst:
            position = min(position, step_down(now.hero.position, actor.worst, opponent.ignores_advantage))
        else:
            hits += 1
    if hits and out_of_reach(now):
        hits, position = 0, min(position, step_down(now.hero.position, actor.worst))

    if rules.linked_positions and now.cue != Cue.DANGER:
        hero_moved, foe_moved = position != now.hero.position, foe.position != now.foe.position
        if hero_moved and not foe_moved:
            foe = foe._replace(position=_mirror(position, opponent.worst, opponent.best))
        elif foe_moved and not hero_moved:
            position = spared_position = _mirror(foe.position, actor.worst, actor.best)
    if foe.position != now.foe.position:
        foe = foe._replace(pushed=0)

    hero = now.hero._replace(
        position=position,
        threat=int(draft.threat),
        mag=now.hero.mag - story.spent,
        bonus=0 if story.band else now.hero.bonus,
        treated=now.hero.treated + (done == "first_aid" and story.ally == SELF),
    )
    helps_another = done in ("help", "first_aid") and story.ally != SELF
    return Event(
        story=story,
        achieved=draft.achieved,
        complications=draft.complications,
        dealt=draft.dealt if draft.deals and now.cue != Cue.DANGER else None,
        taken=draft.taken + rules.hurt * (hits - 1) if hits else None,
        hero=hero,
        hero_fate=hero_fate,
        spared=hero._replace(position=spared_position),
        foe=foe,
        foe_fate=foe_fate,
        half_steps=(1 if draft.halved else 2) if done in ("seize", "dash") else 0,
        foe_steps=int(draft.escape and bool(objective and objective.foe_steps)),
        ally_gains=_gains(draft) if helps_another else None,
    )


def _foe_after(now: Situation, draft: Draft, done: str | None) -> tuple[Posture, int]:
    foe, opponent = now.foe, now.opponent
    if now.cue == Cue.NERVE:
        return foe._replace(broken=1), YIELDED if opponent.yields else 0
    if done == "push":
        pushed_to = step_down(foe.position, opponent.worst, now.actor.ignores_advantage)
        if pushed_to == DISADVANTAGE and foe.pushed + 1 < opponent.footing:
            foe = foe._replace(pushed=foe.pushed + 1)
        else:
            foe = foe._replace(position=pushed_to)
    elif done == "level":
        foe = foe._replace(position=EVEN)
    escapes = draft.escape and now.stance == "flees"
    return foe, ROUTED if done == "finish" else LEFT if escapes else 0


def _mirror(position: int, worst: int, best: int) -> int:
    return min(best, max(worst, ADVANTAGE - position))


def _gains(draft: Draft) -> Posture:
    if draft.story.intent == "help":
        return Posture(position=0, bonus=draft.bonus)
    return Posture(position=0, treated=1)
