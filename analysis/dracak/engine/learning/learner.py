"""Learning the play of one fight, by policy iteration.

Each *lesson* plays some fights by the table so far. It then tables the best picks under the appraisal so far, and
fits the appraisal to how those fights went on.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints, offsets
from dracak.engine import aims
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import column_keys, distinct, row_salts
from dracak.engine.learning.appraisal import Appraisal
from dracak.engine.learning.effects import slope
from dracak.engine.learning.hindsight import Hindsight
from dracak.engine.learning.lookahead import Lookahead, Reward
from dracak.engine.learning.practice import Exchanges, Practice, PracticeKernel, practise
from dracak.engine.learning.tabling import Tabling
from dracak.engine.learning.targets import TargetScores
from dracak.engine.tables.decisions import Decisions
from dracak.engine.tables.learned import LearnedTable
from dracak.engine.tables.plays import Plays
from dracak.engine.tables.view import View
from dracak.rules.endings import goes_on


class Lesson(NamedTuple):
    exchanges: int
    whims: float
    """The share of exchanges played at random."""
    tries: float
    """The chance that a hero tries another target."""
    memory: float
    """As in `Hindsight`. It starts at 1, since there is no appraisal yet to trust."""


LESSONS = (
    Lesson(6_000, 0.25, 0.5, 1.0),
    Lesson(6_000, 0.21, 0.5, 0.95),
    Lesson(6_000, 0.18, 0.5, 0.9),
    Lesson(8_000, 0.15, 0.5, 0.85),
    Lesson(8_000, 0.13, 0.5, 0.8),
    Lesson(10_000, 0.11, 0.5, 0.75),
    Lesson(12_000, 0.11, 0.5, 0.7),
    Lesson(16_000, 0.1, 0.5, 0.7),
    Lesson(20_000, 0.1, 0.45, 0.7),
    Lesson(28_000, 0.1, 0.4, 0.7),
    Lesson(40_000, 0.1, 0.3, 0.7),
    Lesson(90_000, 0.08, 0.08, 0.7),
)
_MEMORY_FOR_TARGETS = 0.85
_LEAST, _SPAN = 0.001, 0.92
"""Shares keep clear of 0 and 1, where the appraisal's curve is too flat to tell one pick from another."""
_FEWEST_FIGHTS = 32
_MOST_WORDS = 2_000_000
"""Of one lesson's exchanges, which bounds the memory."""
_WORDS_IN_A_PIECE = 30_000


class Learner:
    def __init__(self, cast: EncodedCast, stream: np.random.BitGenerator) -> None:
        self.cast, self.view, self._stream = cast, View(cast), stream
        self._scores = TargetScores(self.view) if any(each.rule == "best" for each in cast.targeting) else None
        self.table = LearnedTable.blank(self._target_scores())
        self._kernel = PracticeKernel(cast, self.table)
        self.tables = self._kernel.tables
        self.decisions, self._appraisal = Decisions(self.tables), Appraisal(self.view)
        self._lookahead = Lookahead(self.tables, self.decisions, self._appraisal)
        self._length = 4.0 * len(cast.combatants)
        """How many exchanges a fight takes, as far as is known."""
        self._prices = aims.prices(cast.scenario)
        self._most_cost = 0.0
        self._piece = _WORDS_IN_A_PIECE // max(10, cast.rows) + 1
        self.exchanges = 0

    def _target_scores(self) -> Array:
        return self._scores.as_whole_numbers() if self._scores else np.empty(0, np.int32)

    def _size(self, lesson: Lesson) -> int:
        return min(lesson.exchanges, _MOST_WORDS // self.cast.rows)

    def fights_for(self, lesson: Lesson) -> int:
        return max(_FEWEST_FIGHTS, int(self._size(lesson) / self._length))

    def _practise(self, lesson: Lesson, words: Ints) -> Practice:
        self._kernel.whims = lesson.whims
        self._kernel.follow(Plays(self.tables, self.table, self.view, self.decisions))
        most = max(2 * self._size(lesson), min(_MOST_WORDS // self.cast.rows, int(3 * self._length) * words.shape[1]))
        practice = practise(self._kernel, self._stream, words, most, lesson.tries)
        played = len(practice.exchanges.fight)
        self._length = max(1, played) / max(words.shape[1] / 2, np.count_nonzero(~practice.is_cut_short))
        self.decisions.catch_up()
        return practice

    def _as_shares(self, reward: Reward) -> Reward:
        """With prices a fight can be worth less than nothing, and a share cannot."""
        return lambda words, ending: _LEAST + self._scale * (reward(words, ending) + self._most_cost)

    @property
    def _scale(self) -> float:
        return _SPAN / (1 + self._most_cost)

    def study(self, lesson: Lesson, words: Ints, reward: Reward) -> tuple[Practice, Floats]:
        """From fights that start with these words. Returns them, and the share that each proved to be worth."""
        practice, is_first = self._practise(lesson, words), not self.exchanges
        if not len(practice.exchanges.fight):  # Abilities can end a fight before its first exchange.
            return practice, reward(practice.last_words, practice.ending)
        self.exchanges += len(practice.exchanges.fight)
        if is_first:
            self._most_cost = 3 * float(np.sum(self._prices * practice.mean_tallies))
        tabling, share = Tabling(self.tables, self.decisions), self._as_shares(reward)
        worth = self._tabled(practice.exchanges, share, tabling)
        of_fights = np.empty(0) if lesson is LESSONS[-1] else self._refit(practice, lesson, worth, share, is_first)
        self.table = tabling.table(self._target_scores())
        return practice, of_fights

    def appraised(self, lesson: Lesson, reward: Reward) -> tuple[Exchanges, Floats]:
        """The exchanges of more fights, and what each of their lines adds to the reward of one fight."""
        fights = self.fights_for(lesson)
        exchanges = self._practise(lesson, self.cast.fresh(fights)).exchanges
        return exchanges, self._line_values(exchanges, self._as_shares(reward)) / self._scale / fights

    def _line_values(self, exchanges: Exchanges, share: Reward) -> Floats:
        count, size = len(exchanges.fight), 2 * self._piece
        parts = (exchanges.where(np.arange(at, min(count, at + size))) for at in range(0, count, size))
        values = [self._lookahead.line_values(part, share, self._prices * self._scale, self._stream) for part in parts]
        return np.concatenate([np.empty(0), *values])

    def _tabled(self, exchanges: Exchanges, share: Reward, tabling: Tabling) -> Floats:
        """Returns what each exchange is worth under its new play."""
        leaders, same_as = self._different(exchanges)
        counts, pairings = np.bincount(same_as).astype(float), exchanges.pairing.take(leaders)
        order, bounds = np.argsort(pairings, kind="stable"), offsets(np.bincount(pairings))
        cuts = np.unique(bounds[np.searchsorted(bounds, [*range(0, len(order), self._piece), len(order)])]).tolist()
        worth = np.empty(len(leaders))
        for start, stop in pairwise(cuts):
            chosen = order[start:stop]
            piece = exchanges.where(leaders.take(chosen))
            keys = self.view.keys(*piece.met(self.cast), piece.pairing)
            worth[chosen] = tabling.add(piece.pairing, keys, self._line_values(piece, share), counts.take(chosen))
        return worth.take(same_as)

    def _different(self, exchanges: Exchanges) -> tuple[Ints, Ints]:
        """As `distinct`."""
        if self.tables.roll_hits_apart:  # Each is rolled anew, so even equal ones add something.
            return np.arange(len(exchanges.fight)), np.arange(len(exchanges.fight))
        rounds = self.view.round_class(exchanges.round)
        facts = np.vstack([exchanges.words, exchanges.targets, exchanges.foe, exchanges.pairing, rounds])
        return distinct(column_keys(facts, row_salts(len(facts))))

    def _refit(self, practice: Practice, lesson: Lesson, worth: Floats, reward: Reward, is_first: bool) -> Floats:
        appraisal, outcome = self._appraisal, reward(practice.last_words, practice.ending)
        goes = goes_on(Batch(self.cast, practice.after)).nonzero()[0]
        going, after = practice.exchanges.where(goes), Batch(self.cast, practice.after.take(goes, axis=1))
        terms = appraisal.terms(appraisal.setting(*going.met(self.cast)), after, going.pair_in(after.words))
        expected = outcome.take(practice.exchanges.fight)
        expected[goes] = appraisal.shares(terms, len(goes))
        # The new picks are best by the appraisal, errors and all. Counting that gain at every step would make long
        # fights seem good, so its mean is taken off again.
        worth = worth - slope(worth) * (worth - expected).sum() / slope(worth).sum()
        tried = self._scores.effects_of(practice.tries, worth) if self._scores else 0 * worth
        hindsight = Hindsight(practice, outcome, worth, expected, tried, self._length)
        traced = hindsight.traced(lesson.memory)
        if len(goes):
            appraisal.effects.fit_shares(terms, np.minimum(1, traced.followed.take(goes)), 3 if is_first else 1)
        if self._scores:
            self._scores.learn(practice.tries, lesson.tries, *hindsight.surprises(_MEMORY_FOR_TARGETS))
        return np.clip((np.nan_to_num(traced.of_fights) - _LEAST) / _SPAN, 0, 1)
