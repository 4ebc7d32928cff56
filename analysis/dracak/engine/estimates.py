"""Figures with their 95 % intervals."""

from math import log
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats

_TAIL = 0.025
UNSEEN = -log(_TAIL)
"""What has not come up in a run may still come up so many times, about 3.7, in the average run of that length."""
_LEVEL_TOLERANCE = 1e-9
_BISECTIONS = 64


class Estimate(NamedTuple):
    """A value and its 95 % interval. The three are equal where the value is exact."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(float(value), float(value), float(value))

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def reach(self) -> float:
        """How far the interval goes on its longer side."""
        return max(self.value - self.low, self.high - self.value)

    def __float__(self) -> float:
        return float(self.value)


def _beta_quantile(first: Array, second: Array, level: float) -> Floats:
    """SciPy's inverse is far off at some shapes, such as exactly 1000, so its answers are checked."""
    from scipy.special import betainc, betaincinv

    found = np.array(betaincinv(first, second, level), float)
    wrong = ~(abs(betainc(first, second, found) - level) < _LEVEL_TOLERANCE)
    if wrong.any():
        # Bisection of the logarithm, which is as precise for a tiny quantile as for a large one.
        first, second = first[wrong], second[wrong]
        low, high = np.full(len(first), np.log(np.finfo(float).tiny)), np.zeros(len(first))
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            is_below = betainc(first, second, np.exp(middle)) < level
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        found[wrong] = np.exp(low if level < 0.5 else high)
    return found


def chance_bounds(seen: Array | float, trials: Array | float) -> Floats:
    """Value, low and high, by Clopper and Pearson: it covers at least 95 % even at 0 and 1."""
    seen, trials = np.broadcast_arrays(np.asarray(seen, float), np.asarray(trials, float))
    value, missed = seen / trials, trials - seen
    low = np.where(seen > 0, _beta_quantile(np.where(seen > 0, seen, 1), missed + 1, _TAIL), 0)
    high = np.where(missed > 0, _beta_quantile(seen + 1, np.where(missed > 0, missed, 1), 1 - _TAIL), 1)
    return np.array([value, np.minimum(low, value), np.maximum(high, value)])


def mean_bounds(
    total: Array | float,
    squares: Array | float,
    trials: int,
    step: float = 1,
    *,
    lowest: Array | float = 0,
    highest: Array | float = 0,
) -> Floats:
    """Value, low and high for the mean of something that is never negative, from its sum and sum of squares.

    Student's interval, with each side widened for what is too rare to have shown its spread: a trial as far out
    as `lowest` or `highest`, or one that differs by `step` where nothing has varied.
    """
    from scipy.special import stdtrit

    mean = np.asarray(total, float) / trials
    variance = np.maximum(0, np.asarray(squares, float) - trials * mean**2) / max(1, trials - 1)
    usual = stdtrit(max(1, trials - 1), 1 - _TAIL) * np.sqrt(variance / trials)
    step_seen = np.maximum(1, np.where(variance > 0, variance / np.maximum(mean, 1e-300), np.maximum(mean, step)))
    below, above = (
        np.hypot(usual, UNSEEN * np.maximum(step_seen, distance) / trials)
        for distance in (mean - lowest, highest - mean)
    )
    return np.array([mean, np.maximum(0, mean - below), mean + above])


def chance(seen: float, trials: int) -> Estimate:
    return Estimate(*chance_bounds(float(seen), trials).tolist())


def mean(
    total: float, squares: float, trials: int, step: float = 1, *, lowest: float = 0, highest: float = 0
) -> Estimate:
    return Estimate(*mean_bounds(float(total), float(squares), trials, step, lowest=lowest, highest=highest).tolist())


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first` less `second`, from independent runs. Each side of the interval is combined on its own."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, float(value - below), float(value + above))
