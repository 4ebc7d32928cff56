"""Stops the benchmarks where a simulating peer has another answer, since its time would then mean nothing."""

from collections.abc import Callable
from math import hypot

import dracak
from peers.loop import Estimates

Z = 1.96
"""A 95 % interval reaches so many standard errors either way."""


def check(job: str, ours: Callable[[str], dracak.Estimate], theirs: Estimates, fights: int) -> None:
    """`fights` are the peer's. An event that it saw a few times or never has too small an error to go by."""
    for metric, (mean, error) in theirs.items():
        value, low, high = ours(metric)
        if abs(value - mean) > 5 * hypot(error, (high - low) / (2 * Z)) + 10 / fights:
            raise SystemExit(f"{job}: {metric} is {value} here and {mean} in the peer")
