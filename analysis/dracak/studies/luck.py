"""The luck in learning. Another run of it would find slightly other play, and so slightly other figures."""

from math import hypot, sqrt

from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES, SHARES
from dracak.rules.events import MOVES

# Standard deviations from one learning to another. They are set so that the allowance holds 95 % of learnings of
# generated parties, and benchmarks/skilled.py measures whether it does.
_OF_A_CHANCE = 0.03
"""As a share of the standard deviation from one fight to another."""
_OF_THE_RAREST = 0.0015
"""Even a chance of 0 or 1 may move by so much."""
_OF_A_MEAN, _OF_A_MATTER_OF_STYLE = 0.035, 0.08
"""As a share of the mean itself. Ways of playing that do equally well differ most in their rolls and their risks."""
_Z = 1.96


def allowance(metric: str, value: float) -> float:
    """How far 95 % of learnings lie from their middle."""
    if metric in (*SHARES, "deaths"):
        return _Z * (_OF_A_MATTER_OF_STYLE * value + _OF_THE_RAREST)
    if metric in CHANCES:
        return _Z * (_OF_A_CHANCE * sqrt(max(0, value * (1 - value))) + _OF_THE_RAREST)
    return _Z * value * (_OF_A_MATTER_OF_STYLE if metric in (*MOVES, "complications") else _OF_A_MEAN)


def allowing_for_luck(metric: str, estimate: Estimate) -> Estimate:
    value, low, high = estimate
    more = allowance(metric, value)
    low, high = value - hypot(value - low, more), value + hypot(high - value, more)
    return Estimate(value, max(min(value, metric == "fights_to_out"), low), min(1, high) if metric in CHANCES else high)
