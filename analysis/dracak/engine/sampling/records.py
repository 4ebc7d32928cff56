"""What the samplers hand back: finished fights, and on request their exchanges."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.engine.encoding.landing import Struck, land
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
    """Exchanges, one to a position. `hero` and `foe` are rows of the cast; `event` indexes Tables.events,
    and `sequel` Tables.sequels.
    """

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
    sequel: Array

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
        turns = graph.turns.where(turn)
        before = graph.words[turns.hero, turns.state], graph.words[turns.foe, turns.state]
        if graph.cast.powers:
            _, batch, struck = graph.play_out(turns, outcome, with_notes=True)
            sequel = tables.sequels.numbers(batch.notes or [], len(turn))
        else:
            struck = Struck(*tables.strengths(outcome), *land(graph.cast, *before, tables.changes, outcome))
            sequel = np.zeros(len(turn), np.int64)
        told = tables.event.all[outcome], struck.dealt, struck.taken, *before, struck.hero, struck.foe
        return cls(fight, graph.opens_round[turns.state], turns.hero, turns.foe, *told, sequel)


class Sampler(Protocol):
    """Plays a block of fights. The same stream and size give the same fights, through either method."""

    @property
    def tables(self) -> Tables: ...

    def play(self, stream: np.random.BitGenerator, fights: int) -> list[Finished | Lumped]: ...

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps: ...
