"""All that one exchange depends on. Weapons and harm tracks are not part of it, so it is small and hashable."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from dracak.rules.state import Cue, Posture
from dracak.rules.tactics import Tactics
from dracak.scenario.combatants import Foe, Hero, Stats
from dracak.scenario.encounters import Objective
from dracak.scenario.gm import GM
from dracak.scenario.house_rules import Rules, in_force
from dracak.scenario.model import Scenario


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

    stats: Stats
    attack_stat: str
    at_range: bool
    ranged_intents: tuple[str, ...]
    has_pool: bool
    worst: int
    best: int
    ignores_advantage: bool

    @classmethod
    def of(cls, hero: Hero) -> Self:
        return cls(
            hero.stats,
            hero.attack_stat,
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
        yields = foe.morale is not None and foe.morale.reaction == "yields"
        return cls(
            foe.defy, foe.footing, foe.must_close_in, yields, certain, *foe.position_range, foe.ignores_advantage
        )


SELF = -1


class Situation(NamedTuple):
    referee: Referee
    actor: Actor
    opponent: Opponent
    cue: Cue
    hero: Posture
    foe: Posture
    tactics: Tactics
    traumas: int = 0
    stance: str = "fights"
    can_be_finished: bool = True
    helpable: tuple[int, ...] = ()
    treatable: tuple[int, ...] = ()
