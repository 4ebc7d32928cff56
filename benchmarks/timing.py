"""Timing, and the rows of a table."""

import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
SCENARIOS = Path(__file__).parent / "scenarios"
DRACAK = [sys.executable, "-m", "dracak"]


class Goal(NamedTuple):
    job: str
    ours: str
    peer: str
    ratio: float
    goal: float
    holds: bool = True
    """Whatever the goal asks besides the ratio."""

    @property
    def is_met(self) -> bool:
        return self.holds and self.ratio >= self.goal

    def cells(self) -> list[str]:
        verdict = "met" if self.is_met else "**missed**"
        return [self.job, self.ours, self.peer, f"{self.ratio:.2f}×", f"{self.goal:g}×", verdict]


def written(name: str) -> dict[str, Any]:
    """A scenario as both sides read it. The peers run no campaigns, so that table is left out."""
    scenario = tomllib.loads((SCENARIOS / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: value for key, value in scenario.items() if key != "campaign"}


def timed(work: Callable[[], T], repeats: int = 1, enough: float = inf) -> tuple[float, T]:
    """The best wall time in seconds, and the last answer. It stops repeating once it has spent `enough`."""
    seconds: list[float] = []
    while len(seconds) < repeats and sum(seconds) < enough:
        began = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), answer


def command_seconds(arguments: list[str], repeats: int = 3) -> float:
    return timed(lambda: subprocess.run(arguments, check=True, capture_output=True), repeats)[0]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))
