"""Exchanges to draw figures from: those of sampled fights, or all that can happen, weighted by how often."""

from collections.abc import Callable
from math import inf
from typing import Protocol

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine import estimates
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import distinct, key_of
from dracak.engine.encoding.words import ANY_FATE, POSITION_BITS
from dracak.engine.exact.chain import Course
from dracak.engine.exact.odds import Edges, Odds
from dracak.engine.sampling import outliers
from dracak.engine.sampling.records import Steps
from dracak.engine.sampling.scorecards import Packing
from dracak.engine.sampling.strides import Paths, Stride
from dracak.engine.tables.exchanges import Tables, too_large
from dracak.results.uses import further_harm
from dracak.rules.events import TALLIES
from dracak.rules.fights import EVERY, Who
from dracak.rules.state import Ending, is_win
from dracak.scenario.czech import typed
from dracak.translation import _

COUNTERS = (*TALLIES, "rounds")
_PRUNED_BELOW = 1e-17
_MOST_PATHS = 400_000_000
_MOST_ENTRIES = 5_000_000
_DRAWN_OUT = 10
"""A fight of so many times the mean length may go quite unlike the others."""


class Evidence(Protocol):
    """Figures come as three rows: value, low and high. `groups` puts each of `steps` in one of `count`."""

    @property
    def tables(self) -> Tables: ...

    @property
    def steps(self) -> Steps: ...

    def per_fight(self, groups: Array, amounts: Array, count: int, at_most_once: bool = False) -> Floats:
        """The mean sum of `amounts` in one fight, by group."""

    def shares(self, groups: Array, amounts: Array, count: int, of: Array) -> Floats:
        """The sum of `amounts` by group, over the sum of `of`."""

    def distribution(self, counters: tuple[str, ...]) -> tuple[Ints, Floats]:
        """Each combination that the counters of one fight can have (a row for each counter), and its chance."""

    def comeback(self) -> Floats | None:
        """The chance to win, given that some hero enters an exchange badly hurt; None if none ever does."""


def _is_badly_hurt(cast: EncodedCast, hero: Array, word: Array) -> Array:
    """With a heavy wound, or having no wound boxes, with half their endurance gone."""
    harm = Batch(cast, word[None]).harm(Who(0, EVERY))
    half = np.array([(each.endurance or inf) / 2 for each in cast.heroes])
    return (harm.heavy > 0) | (harm.points >= half[hero])


class Sample:
    """Exchanges of one fight are not independent, so every interval treats the fight as the unit."""

    def __init__(self, tables: Tables, steps: Steps, fights: int, endings: Callable[[], Array]) -> None:
        self.tables, self.steps, self.fights, self._endings = tables, steps, fights, endings
        self._lengths = np.bincount(steps.fight)
        last_stands = outliers.highest_in_last_stands(tables.cast, int(self._lengths.max()))
        self._longest_possible = max(self._lengths.max(), last_stands[outliers.EXCHANGES])

    def _by_fight(self, groups: Array, amounts: Array) -> tuple[Array, Array, Array]:
        counted = np.flatnonzero(amounts)
        groups, fights = groups[counted], self.steps.fight[counted]
        leaders, which = distinct(key_of(fights, groups))
        return groups[leaders], fights[leaders], np.bincount(which, amounts[counted])

    def per_fight(self, groups: Array, amounts: Array, count: int, at_most_once: bool = False) -> Floats:
        group, _fights, sums = self._by_fight(groups, amounts)
        totals = np.bincount(group, sums, count)
        if at_most_once:
            return estimates.chance_bounds(totals, self.fights)
        share = outliers.shortest_share(self.tables.cast, self._lengths.min(), self._lengths.mean())
        highest = np.zeros(count)
        np.maximum.at(highest, group, sums)
        # A fight longer than any in the sample may add one with each further exchange.
        highest += self._longest_possible - self._lengths.max()
        squares = np.bincount(group, sums**2, count)
        return estimates.mean_bounds(totals, squares, self.fights, lowest=share * totals / self.fights, highest=highest)

    def shares(self, groups: Array, amounts: Array, count: int, of: Array) -> Floats:
        figures = self._shares_as_seen(groups, amounts, count, of)
        if self._longest_possible < _DRAWN_OUT * self._lengths.mean():
            return figures
        # The exchanges of a few more such fights could all fall within a group, or all outside it.
        unseen = estimates.UNSEEN * self._longest_possible
        weight = unseen / (unseen + of.sum())
        share, low, high = figures
        below = np.hypot(share - low, weight * share)
        above = np.hypot(high - share, weight * np.maximum(0, 1 - share))
        return np.array([share, np.maximum(0, share - below), np.minimum(np.maximum(1, high), share + above)])

    def _shares_as_seen(self, groups: Array, amounts: Array, count: int, of: Array) -> Floats:
        group, fight, part = self._by_fight(groups, amounts)
        whole = np.bincount(self.steps.fight, of, self.fights)
        total = max(1, whole.sum())
        share = np.bincount(group, part, count) / total
        spread = (
            np.bincount(group, part * (part - 2 * share[group] * whole[fight]), count) + share**2 * (whole**2).sum()
        )
        if share.max(initial=0) > 1:
            margin = 1.96 * np.sqrt(np.maximum(0, spread)) / total + 3.7 / total
            return np.array([share, np.maximum(0, share - margin), share + margin])
        # Korn and Graubard: as many independent trials as would give this spread.
        with np.errstate(divide="ignore", invalid="ignore"):
            trials = share * (1 - share) * total**2 / spread
        trials = np.clip(np.where(spread > 1e-6, trials, np.count_nonzero(whole)), 1, total)
        return estimates.chance_bounds(share * trials, trials)

    def distribution(self, counters: tuple[str, ...]) -> tuple[Ints, Floats]:
        steps, tables = self.steps, self.tables
        counts = np.concatenate([each.menu.tree.counts for each in tables.pairings], axis=1)
        amounts = dict(zip(TALLIES, counts[:, steps.event], strict=True))
        amounts |= {"dealt": steps.dealt, "taken": steps.taken, "rounds": steps.opens_round}
        if tables.cast.powers:
            for name, harm in zip(("dealt", "taken"), further_harm(tables), strict=True):
                amounts[name] = amounts[name] + harm[steps.sequel]
        totals = np.array([np.bincount(steps.fight, amounts[name], self.fights) for name in counters], np.int64)
        leaders, which = distinct(key_of(*totals))
        return totals[:, leaders], estimates.chance_bounds(np.bincount(which), self.fights)

    def comeback(self) -> Floats | None:
        steps = self.steps
        fights = np.unique(steps.fight[_is_badly_hurt(self.tables.cast, steps.hero, steps.hero_before)])
        return estimates.chance_bounds(is_win(self._endings()[fights]).sum(), len(fights)) if len(fights) else None


class Census:
    def __init__(self, odds: Odds, course: Course) -> None:
        self.tables, self._odds, self._course = odds.graph.tables, odds, course
        parts, weights = [], []
        for edges in odds.edges(course.visits > 0):
            steps = Steps.of_turns(odds, 0 * edges.turn, edges.turn, edges.outcome)
            shown = (words & (ANY_FATE | POSITION_BITS) for words in (steps.hero_after, steps.foe_after))
            by_abilities = (steps.sequel, steps.dealt, steps.taken) if self.tables.cast.powers else ()
            leaders, which = distinct(
                key_of(edges.outcome, steps.foe.astype(np.int64) * 2 + steps.opens_round, *shown, *by_abilities)
            )
            parts.append(steps.where(leaders))
            weights.append(np.bincount(which, edges.chance * course.visits[odds.state[edges.turn]]))
        self.steps, self._weights = Steps.joined(parts), np.concatenate(weights)

    def per_fight(self, groups: Array, amounts: Array, count: int, at_most_once: bool = False) -> Floats:
        means = np.bincount(groups, amounts * self._weights, count)
        return np.array([np.minimum(means, 1) if at_most_once else means] * 3)

    def shares(self, groups: Array, amounts: Array, count: int, of: Array) -> Floats:
        return self.per_fight(groups, amounts, count) / float(of @ self._weights or 1)

    def distribution(self, counters: tuple[str, ...]) -> tuple[Ints, Floats]:
        if counters == ("exchanges",):
            return np.arange(1, len(self._course.lengths) + 1)[None], np.array([self._course.lengths] * 3)
        odds, graph = self._odds, self._odds.graph
        most = graph.cast.scenario.max_exchanges

        def amounts(edges: Edges) -> Ints:
            rows = [*odds.tallies_of(edges), graph.opens_round[odds.state[edges.turn]]]
            return np.array([rows[COUNTERS.index(name)] for name in counters], np.int64)

        highest = [*odds.highest_tallies(), 1]
        packing = Packing.for_at_most([highest[COUNTERS.index(name)] for name in counters], (most,))
        stride = Stride.single(odds, lambda edges: packing.pack(amounts(edges)), self._course.visits > 0)
        going = graph.ending == Ending.UNFINISHED
        state, tallies, chance = np.zeros(1, np.int64), np.zeros((packing.words, 1), np.int64), np.ones(1)
        ended, work = [], 0
        for _exchange in range(most):
            work += int(stride.counts[state].sum())
            if work > _MOST_PATHS or len(state) > _MOST_ENTRIES:
                names = _(" and ").join(typed(name, "counter") for name in counters)
                raise too_large(graph.cast, _("the table of {listing} has too many combinations", listing=names))
            onward = [_merged(paths, going) for paths in stride.paths_on(state, state, tallies, chance)]
            state, tallies, chance = onward[0] if len(onward) == 1 else _merged_parts(onward)
            ended.append((0 * state[state < 0], tallies[:, state < 0], chance[state < 0]))
            kept = (state >= 0) & (chance > _PRUNED_BELOW) & (stride.counts[state] > 0)
            cut_off = state[state >= 0], tallies[:, state >= 0], chance[state >= 0]
            state, tallies, chance = state[kept], tallies[:, kept], chance[kept]
            if not len(state):
                break
        if self._course.ran_to_the_limit:
            ended.append((0 * cut_off[0], *cut_off[1:]))
        _states, tallies, chance = _merged_parts(ended)
        return packing.unpack(tallies), np.array([chance / chance.sum()] * 3)

    def comeback(self) -> Floats | None:
        odds, graph = self._odds, self._odds.graph
        hero = graph.turns.hero
        is_hurt = _is_badly_hurt(graph.cast, hero, graph.words[hero, odds.state])
        any_turn = odds.chain()[0].T
        while_well = any_turn.copy()
        while_well.data *= np.repeat(~is_hurt, np.diff(odds.first_successor))
        once_hurt = any_turn.copy()
        once_hurt.data -= while_well.data
        is_going, well, hurt = graph.ending == Ending.UNFINISHED, np.eye(1, len(graph))[0], np.zeros(len(graph))
        won = ended = 0.0
        for _length in self._course.lengths:
            well, hurt = while_well @ well, any_turn @ hurt + once_hurt @ well
            won, ended = won + hurt @ is_win(graph.ending), ended + hurt @ ~is_going
        every = ended + hurt @ is_going
        return np.full(3, won / every) if every else None


Mass = tuple[Ints, Ints, Floats]


def _merged(paths: Paths, going: Array) -> Mass:
    """Every state in which the fight is over counts as -1."""
    return _merged_parts([(np.where(going[paths.target], paths.target, -1), paths.tallies, paths.chance)])


def _merged_parts(parts: list[Mass]) -> Mass:
    state, tallies, chance = (np.concatenate(same, axis=-1) for same in zip(*parts, strict=True))
    leaders, which = distinct(key_of(state, *tallies))
    return state[leaders], tallies[:, leaders], np.bincount(which, chance).astype(np.float64)
