"""Figures with their 95 % intervals."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats

_TAIL = 0.025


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


def chance_bounds(seen: Array | float, trials: Array | float) -> Floats:
    """Value, low and high, by Clopper and Pearson: it covers at least 95 % even at 0 and 1."""
    from scipy.special import betaincinv

    seen, trials = np.asarray(seen, float), np.asarray(trials, float)
    low = np.where(seen > 0, betaincinv(np.maximum(seen, 1e-9), trials - seen + 1, _TAIL), 0)
    high = np.where(seen < trials, betaincinv(seen + 1, np.maximum(trials - seen, 1e-9), 1 - _TAIL), 1)
    return np.array([seen / trials, low, high])


def mean_bounds(total: Array | float, squares: Array | float, trials: int, step: float = 1) -> Floats:
    """Value, low and high for the mean of something that is never negative, from its sum and sum of squares.

    Student's interval, widened for what is too rare to have shown its spread: a fight that differs by `step`
    may turn up about 3.7 times in as many trials again.
    """
    from scipy.special import stdtrit

    mean = np.asarray(total, float) / trials
    variance = np.maximum(0, np.asarray(squares, float) - trials * mean**2) / max(1, trials - 1)
    usual = stdtrit(max(1, trials - 1), 1 - _TAIL) ** 2 * variance / trials
    step_seen = np.where(variance > 0, variance / np.maximum(mean, 1e-300), np.maximum(mean, step))
    rare = -np.log(_TAIL) * np.maximum(1, step_seen) / trials
    margin = np.sqrt(usual + rare**2)
    return np.array([mean, np.maximum(0, mean - margin), mean + margin])


def chance(seen: float, trials: int) -> Estimate:
    return Estimate(*chance_bounds(float(seen), trials).tolist())


def mean(total: float, squares: float, trials: int, step: float = 1) -> Estimate:
    return Estimate(*mean_bounds(float(total), float(squares), trials, step).tolist())


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first` less `second`, from independent runs. Each side of the interval is combined on its own."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, float(value - below), float(value + above))


def average(figures: Sequence[Estimate]) -> Estimate:
    """Of figures from independent runs."""
    values, lows, highs = np.array(figures).T / len(figures)
    # Rounding must not turn all but certain into certain.
    value = (
        min(float(values.sum()), float(np.nextafter(max(figures).value, -np.inf)))
        if len(set(figures)) > 1
        else figures[0].value
    )
    return Estimate(value, value - hypot(*values - lows), value + hypot(*highs - values))


def as_percentage(chance: Estimate | float, places: int) -> tuple[str, float, int]:
    """How to show a chance: "<", ">" or "", the number, and its decimals. Only what is proved is 0 or 100."""
    value, smallest = 100 * float(chance), 10.0**-places
    if isinstance(chance, Estimate) and chance.is_exact and chance.value in (0, 1):
        return "", value, 0
    if value < smallest:
        return "<", smallest, places
    return (">", 100 - smallest, places) if value > 100 - smallest else ("", value, places)
