"""All that one exchange depends on. Stats, weapons and harm tracks are not part of it, so there are few."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from dracak.rules import morale
from dracak.rules.events import ATTACK_STAT, Story
from dracak.rules.state import Cue, Posture
from dracak.rules.tactics import Tactics
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.encounters import Objective
from dracak.scenario.gm import GM
from dracak.scenario.house_rules import Rules, in_force
from dracak.scenario.model import Scenario
from dracak.scenario.triggers import Condition, Trigger


@dataclass(frozen=True, eq=False)
class Referee:
    """The rules and the GM that a hero plays under. Equal ones are the same object, to serve as a key."""

    rules: Rules
    gm: GM
    objective: Objective | None
    forbidden: frozenset[str]

    @staticmethod
    def of(scenario: Scenario, hero: Hero, objective: Objective | None) -> "Referee":
        parts = (scenario.rules, hero.rules, scenario.gm, objective)
        written = (part.model_dump_json(exclude_unset=True) if part else "" for part in parts)
        return _referee(*written, frozenset(scenario.best_play.forbid))


@lru_cache(maxsize=256)
def _referee(rules: str, variant: str, gm: str, objective: str, forbidden: frozenset[str]) -> Referee:
    return Referee(
        in_force(*(Rules.model_validate(json.loads(layer)) for layer in (rules, variant) if layer)),
        GM.model_validate(json.loads(gm)),
        Objective.model_validate(json.loads(objective)) if objective else None,
        forbidden,
    )


class Actor(NamedTuple):
    """What an exchange reads of a hero."""

    attack_stat: str
    """ATTACK_STAT, unless it is a pool that the tree must spend from."""
    at_range: bool
    ranged_intents: tuple[str, ...]
    has_pool: bool
    worst: int
    best: int
    ignores_advantage: bool

    @classmethod
    def of(cls, hero: Hero) -> Self:
        return cls(
            "MAG" if hero.mag is not None and hero.attack_stat == "MAG" else ATTACK_STAT,
            hero.at_range,
            hero.ranged_intents,
            hero.mag is not None,
            *hero.position_range,
            hero.ignores_advantage,
        )


class Opponent(NamedTuple):
    """What an exchange reads of a foe or a danger."""

    defy: str
    footing: int
    must_close_in: bool
    yields: bool
    certain: bool
    worst: int
    best: int
    ignores_advantage: bool

    @classmethod
    def of(cls, foe: Foe, certain: bool = False) -> Self:
        yields = morale.yields(foe)
        return cls(
            foe.defy, foe.footing, foe.must_close_in, yields, certain, *foe.position_range, foe.ignores_advantage
        )


class Offer(NamedTuple):
    """An ability's action or choice, or what it adds to some rolls. Where `wanted` is None, play decides."""

    name: str
    trigger: Trigger
    times: int
    wanted: bool | None


class Situation(NamedTuple):
    referee: Referee
    actor: Actor
    opponent: Opponent
    cue: Cue
    hero: Posture
    foe: Posture
    tactics: Tactics
    stance: str = "fights"
    can_be_finished: bool = True
    offers: tuple[Offer, ...] = ()
    is_pinned: bool = False

    def once_declared(self) -> "Situation":
        """Without what only decides which intents are legal, so that more situations go on alike."""
        actor = self.actor._replace(at_range=False, ranged_intents=())
        return self._replace(actor=actor, can_be_finished=True, is_pinned=False)

    def action(self, intent: str | None) -> Trigger | None:
        """The ability's trigger, if the intent is one's action."""
        return next((each.trigger for each in self.offers if each.trigger.on == "action" and each.name == intent), None)


def fits(condition: Condition, now: Situation, story: Story, achieved: bool = False) -> bool:
    """Whether the story is one that the condition asks for. A house rule's band counts as the one it is like, too."""
    band = now.referee.rules.bands.get(story.band or "")
    return (
        (not condition.move or story.move in condition.move)
        and (not condition.intent or story.intent in condition.intent)
        and (not condition.band or story.band in condition.band or (band is not None and band.base in condition.band))
        and condition.achieved in (None, achieved)
        and condition.idle in (None, now.cue == Cue.IDLE)
    )
