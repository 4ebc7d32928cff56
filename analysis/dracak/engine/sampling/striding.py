"""The sampler for fights small enough to tabulate whole: one draw is several exchanges."""

from collections.abc import Callable, Iterator

import numpy as np

from dracak.arrays import Array, Bools, Ints, columns
from dracak.engine.encoding.keys import key_of
from dracak.engine.exact.odds import Edges, Odds
from dracak.engine.sampling.records import Finished, Lumped, Steps
from dracak.engine.sampling.scorecards import Packing, Scorecards
from dracak.engine.sampling.strides import Stride
from dracak.engine.sampling.windows import Window
from dracak.engine.tables.exchanges import Tables
from dracak.rules.state import Ending

LONGEST_STRIDE = 8
QUICK_PATHS = 300_000
_SWEEP_UP_FROM = 0.4
_IN_CACHE = 1 << 15

Watcher = Callable[[Stride, Ints, Array], None]
"""Called after each draw with the stride, its entries and the fights' numbers."""


def _reachable(odds: Odds, starts: Ints) -> Bools | None:
    """A plan keeps a fight out of most of the states that it had to consider."""
    if not (odds.graph.has_open_choices or odds.graph.plays):
        return None
    chances = odds.chain()[0]
    reached = np.zeros(len(odds.graph), bool)
    while len(starts):
        reached[starts] = True
        onward = chances[starts]
        starts = np.unique(onward.indices[(onward.data > 0) & ~reached[onward.indices]])
    return reached


class Strider:
    """Walks fights from given states. Without `keep_tallies`, more paths merge and strides get longer."""

    def __init__(
        self, odds: Odds, starts: Ints, keep_tallies: bool, most_paths: int = QUICK_PATHS, window: Window | None = None
    ) -> None:
        self.odds, self.window, graph = odds, window, odds.graph
        self.most_exchanges = graph.cast.scenario.max_exchanges
        self.longest = min(window.exchanges if window else LONGEST_STRIDE, self.most_exchanges)
        kept = slice(None if keep_tallies else 0)
        self.packing = packing = Packing.for_at_most(odds.highest_tallies()[kept])
        packed = packing.pack(graph.tables.tallies.all[kept])

        def tallies_of(edges: Edges) -> Ints:
            return packing.pack(odds.tallies_of(edges)[kept]) if graph.cast.powers else packed[:, edges.outcome]

        self.strides = [Stride.single(odds, tallies_of, _reachable(odds, starts))]
        while 2 * (last := self.strides[-1]).exchanges <= self.longest and last.cost_of_then(last) <= most_paths:
            self.strides.append(last.then(last))
        self.ending, self.hero_is_out = graph.ending.astype(np.uint8), graph.hero_is_out
        self.is_over: Bools = self.ending != Ending.UNFINISHED

    def walk(
        self,
        stream: np.random.BitGenerator,
        fights: Array,
        states: Ints,
        cards: Scorecards,
        done: int = 0,
        watcher: Watcher | None = None,
    ) -> Iterator[tuple[Array, Ints, Ints]]:
        """Yields fights as they stop, with their last states and tallies. `done` exchanges lie behind them."""
        window = self.window
        reserves = np.repeat((window.reserves if window else np.empty(0)).astype(np.int32)[:, None], len(states), 1)
        while len(states) and done < self.most_exchanges:
            stride = next(s for s in reversed(self.strides) if done + s.exchanges <= self.most_exchanges)
            entries = stride.draw(window.topped_up(states, reserves) if window else states, stream)
            cards.add(self.packing, stride.tallies, entries, slice(None), stride.exchanges)
            states, done = stride.target.take(entries), done + stride.exchanges
            if watcher:
                watcher(stride, entries, fights)
            is_over = self.is_over.take(states)
            if np.count_nonzero(is_over) >= _SWEEP_UP_FROM * len(states):
                over, going = is_over.nonzero()[0], (~is_over).nonzero()[0]
                yield fights.take(over), states.take(over), cards.read(over)
                fights, states, reserves = fights.take(going), states.take(going), columns(reserves, going)
                cards.keep(going)
        yield fights, states, cards.read(slice(None))

    def last_states(self, stream: np.random.BitGenerator, states: Ints) -> Ints:
        stops = self.walk(stream, states, states, Scorecards(len(states), self.packing))
        return np.concatenate([last for _, last, _ in stops])


class StridingSampler:
    """Every fight starts alike, so its first stride needs only one row and can be the longest."""

    def __init__(self, odds: Odds, most_paths: int = QUICK_PATHS, window: Window | None = None) -> None:
        self._strider = strider = Strider(odds, np.zeros(1, np.int64), True, most_paths, window)
        opening = strider.strides[-1]
        for stride in reversed(strider.strides):
            while (
                opening.exchanges + stride.exchanges <= strider.longest
                and opening.cost_of_then(stride, 1) <= most_paths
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
        return Finished(fights, tallies, self._strider.ending.take(states), self._strider.hero_is_out.take(states))

    def play(
        self, stream: np.random.BitGenerator, fights: int, watcher: Watcher | None = None
    ) -> list[Finished | Lumped]:
        strider, opening = self._strider, self._opening
        first, is_over = np.empty(fights, np.int64), np.empty(fights, bool)
        for at in range(0, fights, _IN_CACHE):
            first[at : at + _IN_CACHE] = part = opening.draw_from_the_start(min(_IN_CACHE, fights - at), stream)
            is_over[at : at + _IN_CACHE] = self._is_over.take(part)
        if watcher:
            watcher(opening, first, np.arange(fights))
        played: list[Finished | Lumped] = [Lumped(first, self._kinds, self._is_over)]
        going = (~is_over).nonzero()[0]
        for at in range(0, len(going), _IN_CACHE):
            entries = first.take(some := going[at : at + _IN_CACHE])
            cards = Scorecards(len(some), strider.packing)
            cards.add(strider.packing, opening.tallies, entries, slice(None), opening.exchanges)
            stops = strider.walk(stream, some, opening.target.take(entries), cards, opening.exchanges, watcher)
            played += [self._finished(*stop) for stop in stops]
        return played

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps:
        draws: dict[Stride, list[Ints]] = {}
        so_far = np.zeros(len(watched), np.int64)

        def watcher(stride: Stride, entries: Ints, numbers: Array) -> None:
            seen = slice(*np.searchsorted(numbers, [watched.start, watched.stop]))
            if len(numbers := numbers[seen]):
                draws.setdefault(stride, []).append(np.array([numbers, so_far[numbers - watched.start], entries[seen]]))
                so_far[numbers - watched.start] += stride.exchanges

        self.play(stream, fights, watcher)
        # The exchanges within a draw come from a side stream keyed by fight and draw, so a fight is told
        # the same whichever others are watched with it.
        salt = int(stream.seed_seq.generate_state(4, np.uint64)[-1] >> 1)
        parts = []
        for stride, drawn in draws.items():
            fight, before, entries = np.concatenate(drawn, axis=1)
            within = stride.exchanges_within(entries, key_of(fight + salt, before))
            parts += [np.array([before + n, fight, *told])[:, told[0] >= 0] for n, told in enumerate(within)]
        place, *told = np.concatenate(parts, axis=1)
        order = np.argsort(place, kind="stable")
        steps = Steps.joined([Steps.of_turns(self._strider.odds, *(part[order] for part in told))])
        return self._strider.window.with_true_harm(steps) if self._strider.window else steps
