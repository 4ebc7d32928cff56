"""Times dracak beside its peers, checks that they give the same answers, and prints the tables.

python benchmarks/run.py [--features | --skilled | --game | --app] [--write]
"""

import argparse
import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

import exactness
import features
import first_figure
import game
import skilled
import throughput
from timing import DRACAK, SCENARIOS, Goal, command_seconds, duration, markdown, written

ROOT = Path(__file__).parents[1]
_RUN_SECONDS = 5


def machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "icepool"))
    name = processor[1] if processor else platform.machine()
    return f"{name}, {os.cpu_count()} cores; Python {platform.python_version()}, {libraries}."


def waiting(compiling: float) -> list[Goal]:
    helping = command_seconds([*DRACAK, "--help"], 10)
    typer = command_seconds([sys.executable, "-c", "import typer"], 10)
    million = command_seconds([*DRACAK, "simulate", str(SCENARIOS / "duel.toml")])
    return [
        Goal(
            "`dracak --help`", duration(helping), f"3 × importing Typer, {duration(3 * typer)}", 3 * typer / helping, 1
        ),
        Goal(
            "a million duels, as a command",
            duration(million),
            f"Numba compiling, {duration(compiling)}",
            compiling / million,
            1,
        ),
    ]


def goal_tables() -> dict[str, str]:
    races = {name: throughput.race(name, written(name), _RUN_SECONDS) for name in throughput.GOALS}
    goals = [race.goal() for race in races.values()]
    goals += [throughput.second_worker(name, races[name].long_run) for name in ("duel", "party")]
    goals += [
        exactness.solving("duel", 1, 5),
        exactness.solving("dragon", 20, 3),
        exactness.solving("elder-dragon", 20, 1),
    ]
    goals += [exactness.sweeping(), *waiting(races["duel"].compiling)]
    ratios = {goal.job: goal.ratio for goal in goals}

    rates = [
        [
            f"`{race.name}`",
            *(f"{rate:,.0f}" for rate in (race.long_run, race.default_run, race.numba)),
            f"{race.plain:.1f}",
        ]
        for race in races.values()
    ]
    memory = [
        [
            f"`{name}`",
            *(f"{throughput.peak_megabytes(name, int(exchanges / length)):.0f} MB" for exchanges in (1e7, 1e8, 1e9)),
        ]
        for name, length in ((name, throughput.mean_length(name)) for name in ("duel", "dragon", "party"))
    ]
    duel, party, dragon = (ratios[job] for job in ("simulate `duel`", "simulate `party`", "solve `dragon`"))
    headline = (
        f"On one core it simulates {races['duel'].long_run:,.0f} million duel exchanges a second, {duel:.0f}× a\n"
        f"compiled Numba loop; for a party the ratio is {party:.1f}×. It solves a fight with a dragon exactly\n"
        f"{dragon:.0f}× as fast as icepool."
    )
    return {
        "goals": f"{machine()}\n\n"
        + markdown(["Job", "dracak", "Peer", "Ratio", "Goal", ""], [goal.cells() for goal in goals]),
        "rates": markdown(
            ["Million exchanges a second", "Long run", "A million fights", "Numba", "Plain Python"], rates
        ),
        "memory": markdown(["Peak memory, by exchanges", "10⁷", "10⁸", "10⁹"], memory),
        "headline": headline,
    }


def feature_tables() -> dict[str, str]:
    return {
        "features": markdown(["Feature", "1 v 1, as a command", *features.SIZES], features.feature_rows()),
        "settings": markdown(["Setting", "1 v 1", "4 v 6"], features.setting_rows()),
    }


def write_into_docs(tables: dict[str, str]) -> None:
    for page in (ROOT / "README.md", ROOT / "docs" / "performance.md", ROOT / "docs" / "skilled.md"):
        text = page.read_text(encoding="utf-8")
        for name, table in tables.items():
            text = re.sub(rf"(?s)(<!-- {name} -->\n).*?(<!-- /{name} -->)", rf"\g<1>{table}\n\g<2>", text)
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", action="store_true", help="time every feature and setting, in place of the goals")
    parser.add_argument("--skilled", action="store_true", help="measure skilled play, in place of the goals")
    parser.add_argument("--game", action="store_true", help="time the report on a game, in place of the goals")
    parser.add_argument("--app", action="store_true", help="time the app's first figure, in place of the goals")
    parser.add_argument("--write", action="store_true", help="put the tables into the README and the manual")
    arguments = parser.parse_args()
    others = {"features": feature_tables, "skilled": skilled.tables, "game": game.tables, "app": first_figure.tables}
    tables = next((make for name, make in others.items() if getattr(arguments, name)), goal_tables)()
    print(*tables.values(), sep="\n\n")
    if arguments.write:
        write_into_docs(tables)
