"""How long the command takes to start."""

import sys

from throughput import compiled
from timing import DRACAK, SCENARIOS, Goal, command_seconds, duration


def for_help(job: str) -> Goal:
    helping = command_seconds([*DRACAK, "--help"], 10)
    typer = command_seconds([sys.executable, "-c", "import typer"], 10)
    return Goal(job, duration(helping), f"3 × importing Typer, {duration(3 * typer)}", 3 * typer / helping, 1)


def for_a_million_duels(job: str) -> Goal:
    million = command_seconds([*DRACAK, "simulate", str(SCENARIOS / "duel.toml")])
    compiling, _ = compiled("duel")
    return Goal(job, duration(million), f"Numba compiling, {duration(compiling)}", compiling / million, 1)
