"""Tables that take a whole fight several exchanges forward in one draw."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, gather, offsets, runs
from dracak.engine.alias import Alias
from dracak.engine.keys import distinct, key_of
from dracak.engine.odds import Edges, Odds


class Ways(NamedTuple):
    """How entries come about: by a turn and its outcome, or by an entry of each of two shorter strides."""

    source: Array
    target: Array
    tallies: Ints
    chance: Floats
    first: Array
    second: Array


class Stride:
    """For each source state, its *entries*: where so many exchanges lead, and their packed tallies.

    A state in which the fight is over has one entry, which stays there.
    """

    def __init__(self, ways: Ways, sources: int, parts: tuple["Stride", "Stride"] | None = None) -> None:
        self.parts = parts
        self.exchanges: int = sum(part.exchanges for part in parts) if parts else 1
        leaders, self._entry_of_way = distinct(
            key_of(ways.source.astype(np.int64) << 32 | ways.target, *ways.tallies)
        )
        self._ways = ways.chance, ways.first, ways.second
        self.source, self.target = ways.source[leaders], ways.target[leaders].astype(np.int64)
        self.tallies = ways.tallies[:, leaders]
        self.chance: Floats = np.bincount(self._entry_of_way, ways.chance).astype(np.float64)
        self.counts = np.bincount(self.source, minlength=sources)
        self.bounds = offsets(self.counts)

    @classmethod
    def single(
        cls, odds: Odds, tallies_of: Callable[[Edges], Ints], reachable: Bools | None = None
    ) -> "Stride":
        resting = (odds.first_turn[1:] == odds.first_turn[:-1]).nonzero()[0]
        edges = Edges(*map(np.concatenate, zip(*odds.edges(reachable), strict=True)))
        tallies = tallies_of(edges)
        nowhere = np.full(len(resting), -1)
        columns = (
            (odds.state[edges.turn], resting),
            (edges.successor, resting),
            (tallies, np.zeros((len(tallies), len(resting)), np.int64)),
            (edges.chance, np.ones(len(resting))),
            (edges.turn, nowhere),
            (edges.outcome, nowhere),
        )
        order = np.argsort(np.concatenate(columns[0]), kind="stable")
        return cls(Ways(*(np.concatenate(pair, axis=-1)[..., order] for pair in columns)), len(odds.graph))

    def ways_on(self, source: Array, target: Array, tallies: Ints, chance: Floats) -> Ways:
        """Every way of following the given entries with one of this stride."""
        first, second = runs(self.bounds[target], self.counts[target])
        return Ways(
            gather(source, first),
            gather(self.target, second),
            tallies.take(first, axis=1) + self.tallies.take(second, axis=1),
            gather(chance, first) * gather(self.chance, second),
            first,
            second,
        )

    def cost_of_then(self, other: "Stride", sources: int | None = None) -> int:
        return int(other.counts[self.target[: self.bounds[sources or -1]]].sum())

    def then(self, other: "Stride", sources: int | None = None) -> "Stride":
        """This stride followed by `other`, for the first so many states only if `sources` is given."""
        own = slice(0, self.bounds[sources or -1])
        ways = other.ways_on(self.source[own], self.target[own], self.tallies[:, own], self.chance[own])
        return Stride(ways, sources or len(self.counts), (self, other))

    @cached_property
    def alias(self) -> Alias:
        alias = Alias()
        alias.add(self.chance, self.bounds)
        return alias

    @cached_property
    def _ways_by_entry(self) -> tuple[Ints, Floats, Ints]:
        order = np.argsort(self._entry_of_way, kind="stable")
        shares = self._ways[0][order] / self.chance[self._entry_of_way[order]]
        return order, np.cumsum(shares), offsets(np.bincount(self._entry_of_way))

    def exchanges_within(self, entries: Ints, luck: Ints) -> list[tuple[Array, Array]]:
        """Draws the exchanges that entries stand for: (turns, outcomes) for each, -1 once a fight is over.

        `luck` is one random key for each entry.
        """
        order, cumulative, bounds = self._ways_by_entry
        uniform = (luck >> 11 & (1 << 53) - 1) * 2.0**-53
        place = np.clip(
            np.searchsorted(cumulative, entries + uniform), bounds[entries], bounds[entries + 1] - 1
        )
        first, second = self._ways[1][order[place]], self._ways[2][order[place]]
        if not self.parts:
            return [(first, second)]
        early, late = self.parts
        return early.exchanges_within(first, key_of(luck, 1)) + late.exchanges_within(second, key_of(luck, 2))
