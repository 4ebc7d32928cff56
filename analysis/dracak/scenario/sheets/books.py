"""`book.xlsx#Skřet`: finds the sheet, or the row, that a name speaks of. A wrong name raises ValueError."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from dracak.confinement import check_readable
from dracak.errors import InputError
from dracak.scenario.czech import typed
from dracak.scenario.formulas.recipes import FromACell
from dracak.scenario.formulas.texts import is_formula
from dracak.scenario.sheets import headings
from dracak.scenario.sheets.cells import is_blank, keys_in
from dracak.scenario.sheets.grids import ENDINGS, Grid, Unreadable, grids_of
from dracak.scenario.sheets.rosters import Entry, Roster, header_row
from dracak.scenario.words import fold, unknown
from dracak.translation import _, current

_REFERENCE = re.compile(rf"\s*(.+?(?:{'|'.join(map(re.escape, ENDINGS))}))\s*(?:#(.*))?", re.IGNORECASE)
_SHEET_NAMES = {
    "heroes": "heroes hero classes class characters party hrdinove hrdina povolani postavy druzina",
    "foes": "foes bestiary monsters enemies creatures bestiar nestvury prisery nepratele protivnici tvorove",
    "values": "values hodnoty",
}


def is_a_sheet(name: object) -> bool:
    return isinstance(name, str) and name.isprintable() and bool(_REFERENCE.fullmatch(name))


class Book:
    def __init__(self, path: Path) -> None:
        self.path, self._grids = path, grids_of(path)
        self._rosters: dict[str, list[Roster]] = {}

    @cached_property
    def _headers(self) -> list[tuple[Grid, int]]:
        rows = ((grid, header_row(grid)) for grid in self._grids if _named_for(grid) != "values")
        return [(grid, row) for grid, row in rows if row is not None]

    @property
    def has_rosters(self) -> bool:
        headers = ({headings.key_of(cell, "foes") for cell in grid.rows[row]} for grid, row in self._headers)
        return any("weapon" in keys for keys in headers)

    def rosters(self, side: str) -> list[Roster]:
        """Every sheet that has a header, read as this side's."""
        if not self._headers:
            cure = _(
                "head the columns Name, Weapon, Armour and HP, or Jméno, Zbraň, Zbroj, Lehká zranění, Těžká zranění"
            )
            raise InputError(_("{path}: no row of headings was found; {cure}", path=self.path, cure=cure))
        if side not in self._rosters:
            self._rosters[side] = [Roster(grid, row, side) for grid, row in self._headers]
        return self._rosters[side]

    def of_the_side(self, side: str) -> list[Roster]:
        """Those that their name, or failing that their having stats, gives to this side."""
        sides = (_named_for(grid) or _side_by_columns(grid.rows[row]) for grid, row in self._headers)
        return [roster for roster, own in zip(self.rosters(side), sides, strict=True) if own == side]

    def values(self, sheet: str = "") -> dict[str, Any] | None:
        """A sheet of names and numbers, side by side."""
        wanted = [g for g in self._grids if (fold(g.sheet) == fold(sheet) if sheet else _named_for(g) == "values")]
        return _values(wanted[0]) if wanted else None


def _named_for(grid: Grid) -> str | None:
    words = headings.readings(grid.sheet or Path(grid.file).stem)[0].split("_")
    return next((kind for kind, names in _SHEET_NAMES.items() if set(words) & set(names.split())), None)


def _side_by_columns(header: list[str]) -> str:
    keys = [headings.key_of(cell, "heroes") or "" for cell in header]
    return "heroes" if any(key.startswith("stats.") for key in keys) else "foes"


def _values(grid: Grid) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for row, cells in enumerate(grid.rows):
        filled = [column for column, cell in enumerate(cells) if not is_blank(cell)]
        if len(filled) < 2 or fold(cells[filled[1]]) in ("value", "hodnota"):
            continue
        name, column = cells[filled[0]], filled[0] + 1
        if isinstance(cells[column], Unreadable) or is_blank(cells[column]) or fold(name) in map(fold, values):
            cause = (
                cells[column]
                if isinstance(cells[column], Unreadable)
                else _("give {name} one value, beside it", name=name)
            )
            raise InputError(f"{grid.place(row, column)}: {cause}")
        values[name] = value = keys_in("value", cells[column])["value"]
        if isinstance(value, str) and is_formula(value):
            values[name] = formula = FromACell(value)
            formula.cell = grid.place(row, column)
    return values


@lru_cache(maxsize=8)
def _book(path: Path, _version: object) -> Book:
    return Book(path)


def book_at(path: Path) -> Book:
    """It is read again only once it has changed, or the language has: it keeps the messages about its cells."""
    check_readable(path)
    try:
        status = path.stat()
    except OSError:
        return Book(path)
    return _book(path, (status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size, current()))


def _split(reference: str, folder: Path) -> tuple[Book, str]:
    found = _REFERENCE.fullmatch(reference)
    assert found
    return book_at(folder / found[1].replace("\\", "/")), (found[2] or "").strip()


def _whole(roster: Roster) -> list[Entry]:
    if not roster.entries:
        raise InputError(_("{source}: there are no rows below the headings; fill some in", source=roster.grid.source))
    return roster.entries


def entries_in(reference: str, folder: Path, side: str) -> list[Entry]:
    """A whole sheet, or one row. A row goes by its name, or by Sheet/Name."""
    book, name = _split(reference, folder)
    every = book.rosters(side)
    if not name:
        fitting = every if len(every) == 1 else book.of_the_side(side)
        if len(fitting) != 1:
            choices = _(" or ").join(f"{book.path.name}#{roster.grid.sheet}" for roster in fitting or every)
            raise ValueError(
                _("say which sheet holds the {side}: {choices}", side=typed(side, "side"), choices=choices)
            )
        return _whole(fitting[0])
    for roster in every:
        if fold(roster.grid.sheet) == fold(name):
            return _whole(roster)
    sheet, _slash, row = name.partition("/")
    if within := [roster for roster in every if row and fold(roster.grid.sheet) == fold(sheet)]:
        every, name = within, row
    having = [roster for roster in every if roster.has(name)]
    having = [roster for roster in having if roster in book.of_the_side(side)] or having
    found = [entry for roster in having for entry in roster.entries if fold(entry.name) == fold(name)]
    if len(found) > 1:
        places = _(" and ").join(entry.roster.grid.place(entry.rows[0]) for entry in found[:2])
        raise ValueError(
            _(
                "{name!r} is in {places}; rename one, or if they are in two sheets, write #Sheet/{name}",
                name=name,
                places=places,
            )
        )
    if not found:
        rosters = [roster for roster in every if roster in book.of_the_side(side)] or every
        names = [*(entry.name for roster in rosters for entry in roster.entries), *(each.grid.sheet for each in every)]
        raise ValueError(f"{book.path}: {unknown('row or sheet', name, filter(None, names))}"[:2000])
    return found


def one_entry(reference: str, folder: Path, side: str) -> Entry:
    first, *others = entries_in(reference, folder, side)
    if others:
        raise ValueError(
            _(
                "{reference} is a whole sheet; name one row, like {file}#{name}",
                reference=reference,
                file=reference.partition("#")[0],
                name=first.name,
            )
        )
    return first


def values_in(reference: str, folder: Path) -> dict[str, Any]:
    book, sheet = _split(reference, folder)
    if (values := book.values(sheet)) is None:
        wanted = sheet or _("Values or Hodnoty")
        raise ValueError(_("{path} has no sheet called {sheet}", path=book.path, sheet=wanted))
    return values


def game_in(reference: str, folder: Path) -> dict[str, Any]:
    """A workbook as a game file would name its sheets."""
    book, name = _split(reference, folder)
    heroes, foes = book.of_the_side("heroes"), book.of_the_side("foes")
    if name or not (heroes and foes):
        cure = _('name them Classes and Bestiary; or write a game file, with classes = "..." and bestiary = "..."')
        raise InputError(
            _(
                "{path}: a game needs one workbook with a sheet of classes and one of monsters; {cure}",
                path=book.path,
                cure=cure,
            )
        )
    classes, bestiary = ([f"{reference}#{each.grid.sheet}" for each in side] for side in (heroes, foes))
    return {"classes": classes, "bestiary": bestiary} | ({"values": values} if (values := book.values()) else {})
