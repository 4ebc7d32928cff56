"""What followed each exchange of some fights, with the luck of the dice left out.

An exchange counts at its worth over all the ways that it could have gone. To that comes a share, the *memory*, of
how much better the rest of the fight proved than was expected after it.
"""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Floats
from dracak.engine.learning.practice import Practice

_HASTE = 0.01
"""A fight of the usual length loses this share of its worth, so that stalling never pays."""


class Traced(NamedTuple):
    followed: Floats
    """For each exchange, the worth of the fight just after it."""
    of_exchanges: Floats
    of_fights: Floats


class Hindsight(NamedTuple):
    practice: Practice
    outcome: Floats
    """For each fight. The next three are for each exchange."""
    worth: Floats
    expected: Floats
    tried: Floats
    """How much of its worth is put down to targets that were only being tried."""
    length: float

    def traced(self, memory: float) -> Traced:
        practice = self.practice
        followed, of_exchanges = np.empty(len(self.worth)), np.empty(len(self.worth))
        onward = np.where(practice.is_cut_short, np.nan, self.outcome)
        for step in reversed(practice.steps):
            fights, expected = practice.exchanges.fight[step], self.expected[step]
            later = onward.take(fights)
            followed[step] = later = np.where(np.isnan(later), expected, later)
            of_exchanges[step] = self.worth[step] + memory * (later - expected)
            onward[fights] = (of_exchanges[step] - self.tried[step]) * (1 - _HASTE / self.length)
        return Traced(followed, of_exchanges, onward)

    def surprises(self, memory: float) -> tuple[Floats, Floats]:
        """For each exchange: how much more it proved to be worth than was expected before it, and that expectation."""
        traced, before = self.traced(memory), np.empty(len(self.worth))
        last = np.full(len(self.outcome), np.nanmean(traced.of_fights))
        for step in self.practice.steps:
            fights = self.practice.exchanges.fight[step]
            before[step], last[fights] = last.take(fights), self.expected[step]
        return traced.of_exchanges - self.tried - before, before
