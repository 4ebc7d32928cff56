"""What the samplers hand back: finished fights, and on request their exchanges."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.engine.encoding.landing import land
from dracak.engine.exact.odds import Odds
from dracak.engine.tables.exchanges import Tables


class Finished(NamedTuple):
    """Fights of one block, in any order."""

    fight: Array
    tallies: Array
    ending: Array
    hero_is_out: Array

    @classmethod
    def joined(cls, parts: Iterable["Finished"]) -> "Finished":
        return cls(*(np.concatenate(same, axis=-1) for same in zip(*parts, strict=True)))

    def where(self, chosen: Array) -> "Finished":
        return Finished(*(part[..., chosen] for part in self))


class Lumped(NamedTuple):
    """Fights that are over after their first draw, left as that draw: `kinds` has a column for each."""

    draws: Ints
    kinds: Finished
    is_over: Bools

    def spelled_out(self) -> Finished:
        fights = self.is_over[self.draws].nonzero()[0]
        return self.kinds.where(self.draws[fights])._replace(fight=fights)


class Steps(NamedTuple):
    """Exchanges, one to a position. `hero` and `foe` are rows of the cast; `event` indexes Tables.events."""

    fight: Array
    opens_round: Array
    hero: Array
    foe: Array
    event: Array
    dealt: Array
    taken: Array
    hero_before: Array
    foe_before: Array
    hero_after: Array
    foe_after: Array

    @classmethod
    def joined(cls, parts: Iterable["Steps"]) -> "Steps":
        """In order of fight, and within a fight in the order given."""
        steps = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return steps.where(np.argsort(steps.fight, kind="stable"))

    def where(self, chosen: Array) -> "Steps":
        return Steps(*(part[chosen] for part in self))

    @classmethod
    def of_turns(cls, odds: Odds, fight: Array, turn: Array, outcome: Ints) -> "Steps":
        graph, tables = odds.graph, odds.graph.tables
        state, hero, foe, _ = graph.turns[:, turn]
        before = graph.words[hero, state], graph.words[foe, state]
        after = land(graph.cast, *before, tables.changes, outcome)
        dealt, taken = tables.strengths(outcome)
        return cls(fight, graph.opens_round[state], hero, foe, tables.event.all[outcome], dealt, taken, *before, *after)


class Sampler(Protocol):
    """Plays a block of fights. The same stream and size give the same fights, through either method."""

    @property
    def tables(self) -> Tables: ...

    def play(self, stream: np.random.BitGenerator, fights: int) -> list[Finished | Lumped]: ...

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps: ...
