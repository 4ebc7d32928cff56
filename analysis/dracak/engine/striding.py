"""The sampler for fights small enough to tabulate whole: one draw is several exchanges."""

from collections.abc import Iterator

import numpy as np

from dracak.arrays import Array, Bools, Ints, gather
from dracak.engine.alias import random_bits
from dracak.engine.keys import key_of
from dracak.engine.odds import Odds
from dracak.engine.records import Finished, Lumped, Steps
from dracak.engine.scorecards import Packing, Scorecards
from dracak.engine.strides import Stride
from dracak.engine.tables import Tables
from dracak.rules.state import Ending

_LONGEST_STRIDE = 8
_MOST_WAYS = 300_000
_SWEEP_UP_FROM = 0.4
_IN_CACHE = 1 << 15

Draw = tuple[Stride, Ints, Array]


def _reachable(odds: Odds, starts: Ints) -> Bools | None:
    """A plan keeps a fight out of most of the states that it had to consider."""
    if not odds.graph.cast.needs_plan:
        return None
    chances = odds.chain()[0]
    reached = np.zeros(len(odds.graph), bool)
    while len(starts):
        reached[starts] = True
        onward = chances[starts]
        starts = np.unique(onward.indices[(onward.data > 0) & ~reached[onward.indices]])
    return reached


class Strider:
    """Walks fights from given states. Without `keep_tallies`, more ways merge and strides get longer."""

    def __init__(self, odds: Odds, starts: Ints, keep_tallies: bool) -> None:
        self.odds, graph = odds, odds.graph
        tallies = graph.tables.tallies.all[: None if keep_tallies else 0]
        self.packing = Packing.for_at_most(tallies.max(axis=1).tolist())
        packed = self.packing.pack(tallies)
        self.strides = [Stride.single(odds, lambda edges: packed[:, edges.outcome], _reachable(odds, starts))]
        while (last := self.strides[-1]).exchanges < _LONGEST_STRIDE and last.cost_of_then(
            last
        ) <= _MOST_WAYS:
            self.strides.append(last.then(last))
        self.most_exchanges = graph.cast.scenario.max_exchanges
        self.ending, self.hero_is_out = graph.ending.astype(np.uint8), graph.hero_is_out
        self.is_over: Bools = self.ending != Ending.UNFINISHED

    def walk(
        self,
        stream: np.random.BitGenerator,
        fights: Array,
        states: Ints,
        cards: Scorecards,
        done: int = 0,
        draws: list[Draw] | None = None,
    ) -> Iterator[tuple[Array, Ints, Ints]]:
        """Yields fights as they stop, with their last states and tallies. `done` exchanges lie behind them."""
        while len(states) and done < self.most_exchanges:
            stride = next(s for s in reversed(self.strides) if done + s.exchanges <= self.most_exchanges)
            entries = stride.alias.draw(states, random_bits(stream, len(states)))
            cards.add(self.packing, stride.tallies, entries, slice(None), stride.exchanges)
            states, done = gather(stride.target, entries), done + stride.exchanges
            if draws is not None:
                draws.append((stride, entries, fights))
                yield fights[:0], states[:0], cards.read(slice(0))
            is_over = gather(self.is_over, states)
            if np.count_nonzero(is_over) >= _SWEEP_UP_FROM * len(states):
                over, going = is_over.nonzero()[0], (~is_over).nonzero()[0]
                yield gather(fights, over), gather(states, over), cards.read(over)
                fights, states = gather(fights, going), gather(states, going)
                cards.keep(going)
        yield fights, states, cards.read(slice(None))

    def last_states(self, stream: np.random.BitGenerator, states: Ints) -> Ints:
        stops = self.walk(stream, states, states, Scorecards(self.packing, len(states)))
        return np.concatenate([last for _, last, _ in stops])


class StridingSampler:
    """Every fight starts alike, so its first stride needs only one row and can be the longest."""

    def __init__(self, odds: Odds) -> None:
        self._strider = strider = Strider(odds, np.zeros(1, np.int64), keep_tallies=True)
        longest = min(_LONGEST_STRIDE, strider.most_exchanges)
        opening = strider.strides[0]
        for stride in reversed(strider.strides):
            if stride.exchanges <= longest and opening.exchanges == 1:
                opening = stride
                continue
            while (
                opening.exchanges + stride.exchanges <= longest
                and opening.cost_of_then(stride, 1) <= _MOST_WAYS
            ):
                opening = opening.then(stride, 1)
        self._opening = opening
        first = slice(0, opening.counts[0])
        targets = opening.target[first]
        self._kinds = self._finished(targets, targets, strider.packing.unpack(opening.tallies[:, first]))
        self._is_over = strider.is_over[targets]

    @property
    def tables(self) -> Tables:
        return self._strider.odds.graph.tables

    def _finished(self, fights: Array, states: Ints, tallies: Ints) -> Finished:
        return Finished(
            fights, tallies, gather(self._strider.ending, states), gather(self._strider.hero_is_out, states)
        )

    def _play(
        self, stream: np.random.BitGenerator, fights: int, draws: list[Draw] | None
    ) -> Iterator[Finished | Lumped]:
        strider, opening = self._strider, self._opening
        first, goes_on = np.empty(fights, np.int64), np.empty(fights, bool)
        for at in range(0, fights, _IN_CACHE):
            first[at : at + _IN_CACHE] = part = opening.alias.draw(
                0, random_bits(stream, min(_IN_CACHE, fights - at))
            )
            np.logical_not(gather(self._is_over, part), out=goes_on[at : at + _IN_CACHE])
        if draws is not None:
            draws.append((opening, first, np.arange(fights)))
        yield Lumped(first, self._kinds, self._is_over)
        going = goes_on.nonzero()[0]
        for at in range(0, len(going), _IN_CACHE):
            entries = gather(first, some := going[at : at + _IN_CACHE])
            cards = Scorecards(strider.packing, len(some))
            cards.add(strider.packing, opening.tallies, entries, slice(None), opening.exchanges)
            for stop in strider.walk(
                stream, some, gather(opening.target, entries), cards, opening.exchanges, draws
            ):
                yield self._finished(*stop)

    def play(self, stream: np.random.BitGenerator, fights: int) -> list[Finished | Lumped]:
        return list(self._play(stream, fights, None))

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps:
        # The exchanges within a draw come from a side stream keyed by fight and draw, so a fight is told
        # the same whichever others are watched with it.
        salt = int(stream.seed_seq.generate_state(4, np.uint64)[-1] >> 1)
        draws: list[Draw] = []
        draws_so_far = np.zeros(len(watched), np.int64)
        parts = []
        for _ in self._play(stream, fights, draws):
            for stride, entries, numbers in draws:
                seen = slice(*np.searchsorted(numbers, [watched.start, watched.stop]))
                numbers = numbers[seen]
                draws_so_far[numbers - watched.start] += 1
                luck = key_of(numbers + salt, draws_so_far[numbers - watched.start])
                for turn, outcome in stride.exchanges_within(entries[seen], luck) if len(numbers) else ():
                    parts.append(np.array([numbers, turn, outcome])[:, turn >= 0])
            draws.clear()
        return Steps.joined([Steps.of_turns(self._strider.odds, *np.concatenate(parts, axis=1))])
