"""How loading sheets and the studies of a game grow with the bestiary, on generated games."""

import csv
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

import dracak
from caches import forget
from timing import duration, timed

Sheet = list[list[Any]]
_CLASSES = 3
_ABILITIES = ("", "", "", "rage", "venom", "regeneration", "burst")


def _classes() -> Sheet:
    dice = random.Random(_CLASSES)
    header = ["Name", "SIL", "OBR", "ODL", "Attack", "Weapon", "Armour", "Light wounds", "Heavy wounds"]
    rows: Sheet = [header]
    for number in range(_CLASSES):
        stats = [dice.randint(0, 2) for _ in range(3)]
        gear = [("melee", "ranged")[number % 2], dice.randint(2, 3), dice.randint(0, 1)]
        rows.append([f"Class {number}", *stats, *gear, "2 + ODL", 2])
    return rows


def _bestiary(monsters: int) -> Sheet:
    dice = random.Random(monsters)
    rows: Sheet = [["Name", "Weapon", "Armour", "HP", "Abilities"]]
    for number in range(monsters):
        weapon = dice.choice([1, 2, 2, "1d2", "1d3"])
        rows.append([f"Monster {number}", weapon, dice.randint(0, 1), dice.randint(2, 9), dice.choice(_ABILITIES)])
    return rows


def _as_workbook(folder: Path, monsters: int) -> Path:
    path = folder / f"game-{monsters}.xlsx"
    with xlsxwriter.Workbook(path) as book:
        for name, rows in (("Classes", _classes()), ("Bestiary", _bestiary(monsters))):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def _as_csv(folder: Path, monsters: int) -> dict[str, str]:
    game = {}
    for key, rows in (("classes", _classes()), ("bestiary", _bestiary(monsters))):
        game[key] = str(folder / f"{key}-{monsters}.csv")
        with open(game[key], "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return game


def _loading(write: Callable[[Path, int], Any], monsters: int) -> float:
    with TemporaryDirectory() as folder:
        dracak.load_game(write(Path(folder), 1))  # For the imports.
        return timed(partial(dracak.load_game, write(Path(folder), monsters)))[0]


def _studying(study: str, monsters: int) -> float:
    """With one worker, or the larger game alone would gain from a second."""
    with TemporaryDirectory() as folder:
        game = dracak.load_game(_as_csv(Path(folder), monsters) | {"levels": [1], "parties": [_CLASSES]})
    run = getattr(dracak, study)
    forget()
    return timed(lambda: run(game, seed=1, workers=1))[0]


JOBS: dict[str, tuple[Callable[[int], float], int]] = {
    "loading sheets, a workbook": (partial(_loading, _as_workbook), 30),
    "loading sheets, CSV": (partial(_loading, _as_csv), 30),
    **{f"`{study}` of a game": (partial(_studying, study), 3) for study in ("encounters", "classes", "stats")},
}
HEADER = ["Job", "Monsters", "Time", "With ten times as many", "Growth"]


def row(job: str) -> list[str]:
    seconds, monsters = JOBS[job]
    few, many = seconds(monsters), seconds(10 * monsters)
    return [job, str(monsters), duration(few), duration(many), f"{many / few:.1f}×"]
