"""Tables that take a whole fight several exchanges forward in one draw."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Growing, Ints, offsets, pieces, runs
from dracak.engine.encoding.keys import Index, key_of
from dracak.engine.exact.odds import Edges, Odds
from dracak.engine.sampling.alias import Alias

_PIECE = 1 << 17


class Paths(NamedTuple):
    """How entries come about: by a turn and its outcome, or by an entry of each of two shorter strides."""

    source: Array
    target: Array
    tallies: Array
    chance: Array
    first: Array
    second: Array

    def keys(self) -> Ints:
        return key_of(self.source.astype(np.int64) << 32 | self.target, *self.tallies)


PathsOf = Callable[[], Iterator[Paths]]


class Stride:
    """For each source state, its *entries*: where so many exchanges lead, and their packed tallies.

    A state in which the fight is over has one entry, which stays there. Paths far outnumber entries, so they are
    not kept, but made again a piece at a time when a fight is to be told.
    """

    def __init__(self, paths_of: PathsOf, sources: int, parts: tuple["Stride", "Stride"] | None = None) -> None:
        self._paths_of, self.parts = paths_of, parts
        self.exchanges: int = sum(part.exchanges for part in parts) if parts else 1
        index, found, chances = Index(), [], Growing(np.float64)
        for paths in paths_of():
            numbers, new = index.number(paths.keys())
            found.append([part[..., new] for part in paths[:3]])
            chances.add(np.zeros(len(new)))
            np.add.at(chances.all, numbers, paths.chance)
        source, target, tallies = (np.concatenate(same, axis=-1) for same in zip(*found, strict=True))
        order = np.argsort(source, kind="stable")
        self.source, self.target = source[order], target[order].astype(np.int64)
        self.tallies, self.chance = tallies.take(order, axis=1), chances.all[order]
        self.counts = np.bincount(self.source, minlength=sources)
        self.bounds = offsets(self.counts)

    @classmethod
    def single(cls, odds: Odds, tallies_of: Callable[[Edges], Ints], reachable: Bools | None = None) -> "Stride":
        def paths_of() -> Iterator[Paths]:
            for edges in odds.edges(reachable):
                tallies = tallies_of(edges)
                yield Paths(odds.state[edges.turn], edges.successor, tallies, edges.chance, edges.turn, edges.outcome)
            resting = (odds.first_turn[1:] == odds.first_turn[:-1]).nonzero()[0]
            nothing, nowhere = np.zeros((len(tallies), len(resting)), np.int64), np.full(len(resting), -1)
            yield Paths(resting, resting, nothing, np.ones(len(resting)), nowhere, nowhere)

        return cls(paths_of, len(odds.graph))

    def paths_on(self, source: Array, target: Array, tallies: Ints, chance: Floats) -> Iterator[Paths]:
        """Every path that follows the given entries with one of this stride."""
        counts = self.counts[target]
        for piece in pieces(counts, _PIECE):
            first, second = runs(self.bounds[target[piece]], counts[piece])
            first += piece.start
            summed = tallies.take(first, axis=1) + self.tallies.take(second, axis=1)
            both = chance.take(first) * self.chance.take(second)
            yield Paths(source.take(first), self.target.take(second), summed, both, first, second)

    def cost_of_then(self, other: "Stride", sources: int | None = None) -> int:
        return int(other.counts[self.target[: self.bounds[sources or -1]]].sum())

    def then(self, other: "Stride", sources: int | None = None) -> "Stride":
        """This stride followed by `other`, for the first so many states only if `sources` is given."""
        own: list[Array] = [
            part[..., : self.bounds[sources or -1]] for part in (self.source, self.target, self.tallies, self.chance)
        ]
        return Stride(lambda: other.paths_on(*own), sources or len(self.counts), (self, other))

    @cached_property
    def _alias(self) -> tuple[Alias, Array]:
        alias = Alias()
        parts = pieces(self.counts, _PIECE)
        return alias, np.concatenate([alias.add(self.chance, self.bounds[p.start : p.stop + 1]) for p in parts])

    def draw(self, states: Ints, stream: np.random.BitGenerator) -> Ints:
        alias, handles = self._alias
        return alias.draw(handles.take(states), stream)

    def draw_from_the_start(self, count: int, stream: np.random.BitGenerator) -> Ints:
        alias, handles = self._alias
        return alias.draw(handles[0], stream, count)

    def exchanges_within(self, entries: Ints, luck: Ints) -> list[tuple[Array, Array]]:
        """Draws the exchanges that entries stand for: (turns, outcomes) for each, -1 once a fight is over.

        `luck` is one random key for each entry.
        """
        index = Index()
        own = Paths(self.source[entries], self.target[entries], self.tallies[:, entries], *[entries] * 3)
        wanted = index.number(own.keys())[0]
        found = []
        for paths in self._paths_of():
            number = index.find(paths.keys())
            found.append([part[number >= 0] for part in (number, *paths[3:])])
        number, chance, first, second = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(number, kind="stable")
        cumulative = np.cumsum((chance / np.bincount(number, chance)[number])[order])
        bounds = offsets(np.bincount(number))
        uniform = (luck >> 11 & (1 << 53) - 1) * 2.0**-53
        path = order[np.clip(np.searchsorted(cumulative, wanted + uniform), bounds[wanted], bounds[wanted + 1] - 1)]
        if not self.parts:
            return [(first[path], second[path])]
        early, late = self.parts
        return early.exchanges_within(first[path], key_of(luck, 1)) + late.exchanges_within(
            second[path], key_of(luck, 2)
        )
