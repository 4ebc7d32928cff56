"""Times dracak beside its peers, checks that they give the same answers, and prints the tables.

python benchmarks/run.py [--features | --skilled | --game | --app] [--only WORD | --write]
"""

import argparse
import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import platform
import re
import sys
import time
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import bestiaries
import features
import first_figure
import game
import goals
import skilled
from headline import headline
from timing import Goal, markdown

ROOT = Path(__file__).parents[1]
T = TypeVar("T", Goal, list[str])


def machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "icepool"))
    name = processor[1] if processor else platform.machine()
    return f"{name}, {os.cpu_count()} cores; Python {platform.python_version()}, {libraries}."


def as_measured(rows: Iterable[T]) -> list[T]:
    """A whole run takes minutes, so each row is told as it comes."""
    measured, began = [], time.perf_counter()
    for row in rows:
        measured.append(row)
        cells = row.cells() if isinstance(row, Goal) else row
        print(f"{time.perf_counter() - began:4.0f} s ", " | ".join(cells), file=sys.stderr, flush=True)
    return measured


def goal_tables(only: str) -> dict[str, str]:
    measured = as_measured(job.measure(job.name) for job in goals.JOBS if only in job.name)
    if not measured:
        return {}
    table = markdown(["Job", "dracak", "Peer", "Ratio", "Goal", ""], [goal.cells() for goal in measured])
    lines = {} if only else {"headline": headline({goal.job: goal for goal in measured})}
    return {"goals": f"{machine()}\n\n{table}"} | lines


def feature_tables(only: str) -> dict[str, str]:
    kinds = {
        "features": (features.FEATURE_HEADER, features.CALLS, features.feature_row),
        "settings": (features.SETTING_HEADER, features.SETTINGS, features.setting_row),
        "bestiaries": (bestiaries.HEADER, bestiaries.JOBS, bestiaries.row),
    }
    tables = {}
    for name, (header, jobs, row) in kinds.items():
        if rows := as_measured(row(job) for job in jobs if only in job):
            tables[name] = markdown(header, rows)
    return tables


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
    parser.add_argument("--only", default="", metavar="WORD", help="only the goals or features whose job contains it")
    arguments = parser.parse_args()
    others = {"skilled": skilled.tables, "game": game.tables, "app": first_figure.tables}
    other = next((make for name, make in others.items() if getattr(arguments, name)), None)
    if arguments.only and (other or arguments.write):
        parser.error("--only picks rows of the goals or of --features, and part of a table is not written")
    tables = other() if other else (feature_tables if arguments.features else goal_tables)(arguments.only)
    if not tables:
        parser.error(f"no job contains {arguments.only!r}")
    print(*tables.values(), sep="\n\n")
    if arguments.write:
        write_into_docs(tables)
