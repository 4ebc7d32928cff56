"""Timing, and the rows of a table."""

import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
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

    def cells(self) -> list[str]:
        verdict = "met" if self.ratio >= self.goal else "**missed**"
        return [self.job, self.ours, self.peer, f"{self.ratio:.2f}×", f"{self.goal:g}×", verdict]


def written(name: str) -> dict[str, Any]:
    """A scenario as both sides read it. The peers run no campaigns, so that table is left out."""
    scenario = tomllib.loads((SCENARIOS / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: value for key, value in scenario.items() if key != "campaign"}


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The best wall time in seconds, and the last answer."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), answer


def command_seconds(arguments: list[str], repeats: int = 3, folder: Path | None = None) -> float:
    return timed(lambda: subprocess.run(arguments, check=True, capture_output=True, cwd=folder), repeats)[0]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))
