"""What the effects gathered in an exchange add up to, once every choice is made."""

from typing import NamedTuple

from dracak.rules.events import Complication, Event, Story
from dracak.rules.intents import out_of_reach, step_down
from dracak.rules.situation import Situation
from dracak.rules.state import ADVANTAGE, DISADVANTAGE, EVEN, Cue, Fate, Posture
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
    foe_step: bool = False
    drives: bool = False
    breaks_cover: bool = False
    bonus: int = 0
    reserved_mag: int = 0
    """What the abilities that are being used will cost."""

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
            self.foe_step or effect.foe_step or effect.escape,
            self.drives or effect.drive,
            self.breaks_cover or effect.break_cover,
            self.bonus + effect.bonus,
            self.reserved_mag,
        )


def conclude(now: Situation, draft: Draft) -> Event:
    actor, opponent, rules, objective = now.actor, now.opponent, now.referee.rules, now.referee.objective
    story = draft.story
    done = story.intent if draft.achieved else None
    offers_violence = now.stance == "fights"

    position = {"break_out": EVEN, "slip_out": EVEN, "climb": ADVANTAGE}.get(done or "", now.hero.position)
    if draft.breaks_cover and position == ADVANTAGE:
        position = step_down(position, actor.worst)
    if draft.gives_ground:
        position = step_down(position, actor.worst)
    spared_position, hero_fate = position, Fate.STANDS
    foe, foe_fate = _foe_after(now, draft, done)

    hits = draft.takes + draft.hurts
    if draft.setback:
        if now.foe.position == DISADVANTAGE and opponent.best > DISADVANTAGE:
            foe = foe._replace(position=EVEN)
        elif now.foe.position != DISADVANTAGE and now.hero.position == DISADVANTAGE:
            hero_fate = Fate.ROUTED if offers_violence else Fate.STANDS
        elif now.foe.position != DISADVANTAGE and now.hero.position > actor.worst:
            position = min(position, step_down(now.hero.position, actor.worst, opponent.ignores_advantage))
        else:
            hits += 1
    if not offers_violence:
        hits = 0
    if hits and out_of_reach(now):
        hits, position = 0, min(position, step_down(now.hero.position, actor.worst))

    if rules.linked_positions and now.cue != Cue.DANGER:
        hero_step, foe_step = position - now.hero.position, foe.position - now.foe.position
        if hero_step and not foe_step:
            # Only pushes corner a foe with a firm footing.
            worst = max(opponent.worst, min(EVEN, foe.position)) if opponent.footing > 1 else opponent.worst
            foe = foe._replace(position=_linked(foe.position, position, hero_step, worst, opponent.best))
        elif foe_step and not hero_step:
            position = _linked(position, foe.position, foe_step, actor.worst, actor.best)
            spared_position = max(spared_position, position)
    if foe.position != now.foe.position:
        foe = foe._replace(pushed=0)

    hero = now.hero._replace(position=position, threat=int(draft.threat), mag=now.hero.mag - story.spent)
    action = now.action(story.intent)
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
        foe_steps=int(draft.foe_step and bool(objective and objective.foe_steps)),
        bonus=draft.bonus,
        aside=bool(action and action.stands_aside),
    )


def _foe_after(now: Situation, draft: Draft, done: str | None) -> tuple[Posture, Fate]:
    foe, opponent = now.foe, now.opponent
    if now.cue == Cue.NERVE:
        return foe._replace(broken=1), Fate.YIELDED if opponent.yields else Fate.STANDS
    if (done == "push" or draft.drives) and foe.position > opponent.worst:
        pushed_to = step_down(foe.position, opponent.worst, now.actor.ignores_advantage)
        if pushed_to == DISADVANTAGE and foe.pushed + 1 < opponent.footing:
            foe = foe._replace(pushed=foe.pushed + 1)
        else:
            foe = foe._replace(position=pushed_to)
    escapes = draft.escape and now.stance == "flees"
    return foe, Fate.ROUTED if done == "finish" else Fate.LEFT if escapes else Fate.STANDS


def _linked(position: int, others: int, others_step: int, worst: int, best: int) -> int:
    """Towards the opposite of the other's new position, and only ever the opposite way to their step."""
    opposite = min(best, max(worst, ADVANTAGE - others))
    return max(position, opposite) if others_step < 0 else min(position, opposite)
