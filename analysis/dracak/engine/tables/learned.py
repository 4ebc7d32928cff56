"""Learned play as a table. It is plain data, and holds for any tables of the same fight."""

import zlib
from typing import Literal, NamedTuple

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.keys import Index
from dracak.engine.tables.exchanges import Signature
from dracak.scenario.model import Scenario
from dracak.scenario.policy import Policy


class Tier(NamedTuple):
    """The play for each of one kind of the view's keys."""

    keys: Index
    plays: Array


class LearnedTable(NamedTuple):
    """A *play* is a pick for each of the heroes' forks in one situation."""

    situations: dict[Signature, int]
    """A number for the signature of each pairing that was met."""
    tiers: list[Tier]
    """From the roughest, which has every situation, to the finest."""
    situation_of_play: Ints
    """Ascending."""
    first_pick: Ints
    picks: Array
    target_scores: Array
    """As `Aiming` reads them."""

    @classmethod
    def blank(cls, target_scores: Array) -> "LearnedTable":
        return cls({}, [], np.empty(0, np.int64), np.zeros(1, np.int64), np.empty(0, np.uint8), target_scores)

    def plays_for(self, keys: list[Ints]) -> Ints:
        """By the finest key that was met in learning; -1 where none was."""
        plays, waiting = np.full(len(keys[0]), -1), np.arange(len(keys[0]))
        for tier, key in reversed(list(zip(self.tiers, keys, strict=False))):
            found = tier.keys.find(key.take(waiting))
            # The last of a tier's plays is -1.
            plays[waiting] = tier.plays.take(found)
            waiting = waiting.take((found < 0).nonzero()[0])
        return plays

    @property
    def checksum(self) -> int:
        parts = [self.picks, self.target_scores, *(tier.plays for tier in self.tiers)]
        return zlib.crc32(b"".join(part.tobytes() for part in parts))


class SkilledPlay(NamedTuple):
    """How skilled play was found, with all that it takes to play it again."""

    method: Literal["exact", "learned", "named"]
    """named: a named `policy` did better than what was found, and is played in its place."""
    tables: tuple[LearnedTable, ...] = ()
    """One for each encounter, unless it was found exactly."""
    exchanges: int = 0
    """How many it learned from."""
    policy: str = ""
    only_lasts: bool = False
    """In a campaign: a named policy outlasted heroes who played to win too, so these play only to last."""

    def table_for(self, encounter: int) -> LearnedTable | None:
        return self.tables[encounter] if self.method == "learned" else None

    def under_the_skill_of(self, scenario: Scenario) -> "SkilledPlay":
        """A named policy cannot slip, so heroes who do play by what was found."""
        if self.method != "named" or all(scenario.skill_of(hero) == 1 for hero in scenario.heroes):
            return self
        return self._replace(method="learned" if self.tables else "exact", policy="")


def as_played(scenario: Scenario, skilled: SkilledPlay | None) -> Scenario:
    """With the named policy in place of `skilled`, where that is what was found."""
    if not skilled or skilled.method != "named":
        return scenario

    def swapped(policy: Policy) -> Policy:
        first, *when = (
            lists.model_copy(update={"base": skilled.policy}) if lists.base == "skilled" else lists
            for lists in (policy, *policy.when)
        )
        return policy.model_copy(update={"base": first.base, "when": tuple(when)})

    heroes = tuple(hero.model_copy(update={"policy": swapped(scenario.policy_for(hero))}) for hero in scenario.heroes)
    return scenario.model_copy(update={"heroes": heroes})
