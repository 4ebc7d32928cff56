"""A sheet of heroes or foes: where its header is, what its columns mean, and its rows."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import ValidationError

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.fields import explain
from dracak.scenario.formulas.arithmetic import BY_LEVEL
from dracak.scenario.formulas.recipes import FromACell, with_stand_ins
from dracak.scenario.formulas.slots import slots
from dracak.scenario.nesting import shown_place
from dracak.scenario.paths import assign, dotted
from dracak.scenario.sheets import headings
from dracak.scenario.sheets.archives import column_letters
from dracak.scenario.sheets.cells import is_blank, keys_in
from dracak.scenario.sheets.grids import Grid, Unreadable
from dracak.scenario.words import fold
from dracak.translation import _

_TABLES: dict[str, type[Hero | Foe]] = {"heroes": Hero, "foes": Foe}
_MOST_ROWS_ABOVE = 50
_SUMS = ("total", "totals", "sum", "average", "mean", "celkem", "soucet", "prumer")
_STAT_IN_PLAY = 2
_NUMBERS = ("weapon", "armour", "piercing", "endurance", "wounds.", "stats.", "mag")

Resolve = Callable[[list[Any], str], list[Any]]
"""Turns the abilities named in a cell into tables. It is given the cell's place for its messages."""


class Entry(NamedTuple):
    """A hero or foe. A class may have a row for each level."""

    roster: "Roster"
    name: str
    rows: list[int]


def header_row(grid: Grid) -> int | None:
    """Of the rows that name the most columns, the first."""
    counts = [headings.recognised(row) for row in grid.rows[:_MOST_ROWS_ABOVE]]
    return counts.index(max(counts)) if max(counts, default=0) >= 2 else None


class Roster:
    def __init__(self, grid: Grid, header: int, side: str) -> None:
        self.grid, self._header, self._side = grid, header, side
        self._headings = [" ".join(cell.split()) for cell in grid.rows[header]]

    def _cell(self, row: int, column: int) -> str:
        cells = self.grid.rows[row]
        return cells[column] if column < len(cells) else ""

    def _place(self, row: int, column: int | None) -> str:
        return self.grid.place(row, column, self._headings[column] if column is not None else "")

    def _columns_for(self, key: str) -> list[int]:
        own = [at for at, heading in enumerate(self._headings) if headings.key_of(heading, self._side) == key]
        return sorted(own, key=lambda at: headings.rank_of(self._headings[at], self._side))

    def _is_second_best(self, key: str, column: int, best: int) -> bool:
        """Class beside Name, or Weapon with words in it beside Damage."""
        own, other = (headings.readings(self._headings[at])[1] for at in (column, best))
        cells = (self._cell(row, column) for row in range(self._header + 1, len(self.grid.rows)))
        is_wordy = own in headings.WEAPON_NAMES and not any(cell.lstrip("+dkDK")[:1].isdigit() for cell in cells)
        return own != other and (key == "name" or is_wordy)

    @cached_property
    def _columns(self) -> dict[str, int]:
        """By dotted key."""
        columns = {}
        for key in filter(None, dict.fromkeys(headings.key_of(heading, self._side) for heading in self._headings)):
            columns[key], *others = self._columns_for(key)
            for other in (other for other in others if not self._is_second_best(key, other, columns[key])):
                first = _(
                    "column {letter} ({heading})",
                    letter=column_letters(columns[key]),
                    heading=self._headings[columns[key]],
                )
                raise InputError(
                    _(
                        "{place}: says the same as {first}; rename or delete one",
                        place=self._place(self._header, other),
                        first=first,
                    )
                )
        for column, heading in enumerate(self._headings):
            if not headings.key_of(heading, self._side) and (meant := headings.slip_for(heading, self._side, columns)):
                cure = _(
                    "did you mean {heading!r}? Head it so, or if it is something else, rename it",
                    heading=headings.heading_for(meant, self._side),
                )
                raise InputError(
                    _("{place}: unknown heading; {cure}", place=self._place(self._header, column), cure=cure)
                )
        needs = {
            _("names, headed Name or Jméno"): "name" in columns,
            _("the weapon, headed Weapon, Damage or Zbraň"): "weapon" in columns,
            _("harm: HP or Výdrž, or else Light wounds and Heavy wounds (Lehká zranění, Těžká zranění)"): any(
                key.startswith(("wounds", "endurance")) for key in columns
            ),
        }
        for what in (what for what, is_there in needs.items() if not is_there):
            raise InputError(
                _("{place}: a column is needed for {what}", place=self.grid.place(self._header), what=what)
            )
        return columns

    def has(self, name: str) -> bool:
        """It reads no more than the names, so that another sheet's mistakes do not matter."""
        rows = range(self._header + 1, len(self.grid.rows))
        return any(fold(self._cell(row, at)) == fold(name) for at in self._columns_for("name")[:1] for row in rows)

    @cached_property
    def _rows(self) -> dict[int, str | None]:
        """The name in each row that has one; None for a subheading or a total."""
        found: dict[int, str | None] = {}
        name = ""
        for row in range(self._header + 1, len(self.grid.rows)):
            filled = {key: cell for key, at in self._columns.items() if not is_blank(cell := self._cell(row, at))}
            if not filled or self.grid.rows[row] == self.grid.rows[self._header]:
                continue
            # A class's name may stand only beside its first level.
            name = " ".join(filled.get("name", name if "level" in filled else "").split())
            is_a_note = len(filled) == 1 and sum(map(bool, self.grid.rows[row])) == 1
            found[row] = None if is_a_note or headings.readings(name)[1] in _SUMS else name
        return found

    @cached_property
    def entries(self) -> list[Entry]:
        by_name: dict[object, Entry] = {}
        for row, name in self._rows.items():
            if name is not None:
                group = fold(name) if name and "level" in self._columns else row
                by_name.setdefault(group, Entry(self, name, [])).rows.append(row)
        return list(by_name.values())

    @cached_property
    def notices(self) -> list[str]:
        body = range(self._header + 1, len(self.grid.rows))
        has_levels = any(len(entry.rows) > 1 for entry in self.entries)
        used = [at for key, at in self._columns.items() if key != "level" or has_levels]
        unused = [
            (self._headings[at] if at < len(self._headings) else "") or _("column {letter}", letter=column_letters(at))
            for at in range(max(map(len, self.grid.rows)))
            if at not in used and any(self._cell(row, at) for row in body)
        ]
        notes = [str(row + 1) for row, name in self._rows.items() if name is None]
        pools = [self._cell(row, at) for at in self._columns_for("stats.MAG") for row in body]
        may_be_a_pool = "mag" not in self._columns and any(c.isdecimal() and int(c[:9]) > _STAT_IN_PLAY for c in pools)
        notices = {
            _("columns passed over: {listing}", listing=", ".join(map(repr, unused[:30]))): unused,
            _("rows passed over as headings, notes or totals: {listing}", listing=", ".join(notes[:30])): notes,
            _("MAG is read as a stat that adds to rolls; if it is a pool to spend, head it MAG pool"): may_be_a_pool,
        }
        return [f"{self.grid.source}: {notice}" for notice, applies in notices.items() if applies]

    def table(self, entry: Entry, resolve: Resolve) -> dict[str, Any]:
        """Shaped like a hero or foe in a scenario file."""
        each = [self._keys(row, resolve) for row in entry.rows]
        if len(each) == 1:
            self._check(entry.rows[0], keys := each[0])
        else:
            keys = self._by_level(entry, each)
        table = _nested(keys)
        for slot in slots(table, _TABLES[self._side]):
            slot.holder[slot.key] = formula = FromACell(slot.formula)
            formula.cell = self._place(entry.rows[0], self._column_of(dotted(slot.place)))
        return table

    def _column_of(self, place: str) -> int | None:
        starts = (at for key, at in self._columns.items() if f"{place}.".startswith(f"{key}."))
        return next(starts, self._columns.get("weapon") if place == "piercing" else None)

    def _keys(self, row: int, resolve: Resolve) -> dict[str, Any]:
        if any(self.grid.rows[row][len(self._headings) :]) and self.grid.delimiter:
            cure = _("put quotation marks round a cell that holds {delimiter!r}", delimiter=self.grid.delimiter)
            raise InputError(
                _("{place}: has more cells than there are headings; {cure}", place=self.grid.place(row), cure=cure)
            )
        keys: dict[str, Any] = {}
        for key, column in self._columns.items():
            if is_blank(cell := self._cell(row, column)):
                continue
            try:
                if isinstance(cell, Unreadable) or len(cell) > limits.CELL_LENGTH:
                    too_long = _("is longer than the limit of {limit} characters", limit=limits.CELL_LENGTH)
                    raise ValueError(cell if isinstance(cell, Unreadable) else too_long)
                for own, value in keys_in(key, cell).items():
                    if keys.get(own) and value and keys[own] != value:
                        raise ValueError(
                            _(
                                "gives {key} {value}, but another cell of the row gives {other}; keep one",
                                key=shown_place(own, _TABLES[self._side].__name__),
                                value=value,
                                other=keys[own],
                            )
                        )
                    keys[own] = keys.get(own) or value
            except ValueError as error:
                raise InputError(f"{self._place(row, column)}: {error}") from None
        if "abilities" in keys:
            keys["abilities"] = resolve(keys["abilities"], self._place(row, self._columns["abilities"]))
        return keys

    def _check(self, row: int, keys: dict[str, Any]) -> None:
        """Now, while it is known which cell a mistake is in."""
        table = _nested(keys)
        problems = with_stand_ins(table, _TABLES[self._side])
        if not any(key.startswith(("wounds", "endurance")) for key in keys):
            harm = next(key for key in self._columns if key.startswith(("wounds", "endurance")))
            problems.append((harm, _("is needed; fill it in")))
        try:
            if not problems:
                _TABLES[self._side].model_validate(table)
        except ValidationError as error:
            problems += map(explain, error.errors())
        if problems:
            raise InputError.at("", ((self._place(row, self._column_of(at)), told) for at, told in problems))

    def _by_level(self, entry: Entry, each: list[dict[str, Any]]) -> dict[str, Any]:
        """One set of keys for the rows of a class. An empty cell is as at the level before."""
        rows: dict[int, tuple[int, dict[str, Any]]] = {}
        for row, keys in zip(entry.rows, each, strict=True):
            level = keys.pop("level", None)
            if not isinstance(level, int) or not 1 <= level <= limits.LEVEL or level in rows:
                cure = _(
                    "give each row of {name} a level of its own, from 1 to {limit}", name=entry.name, limit=limits.LEVEL
                )
                raise InputError(f"{self._place(row, self._columns['level'])}: {cure}")
            rows[level] = row, keys
        if min(rows) > 1:
            raise InputError(
                _(
                    "{place}: {name} needs a row for level 1",
                    place=self._place(entry.rows[0], self._columns["level"]),
                    name=entry.name,
                )
            )
        levels: list[dict[str, Any]] = []
        for level in range(1, max(rows) + 1):
            row, keys = rows.get(level, rows[1])
            levels.append((levels[-1] if levels else {"name": entry.name}) | (keys if level in rows else {}))
            self._check(row, levels[-1])
        merged: dict[str, Any] = {"name": entry.name}
        for key in levels[-1].keys() - {"name", "abilities"}:
            values = [keys.get(key, 0) for keys in levels]
            if len(set(values)) > 1 and not key.startswith(_NUMBERS):
                raise InputError(
                    _(
                        "{place}: only numbers can differ by level",
                        place=self._place(entry.rows[-1], self._column_of(key)),
                    )
                )
            merged[key] = values[0] if len(set(values)) == 1 else f"{BY_LEVEL}({'; '.join(map(str, values))})"
        abilities = list(_gained([keys.get("abilities", []) for keys in levels]))
        return {key: merged[key] for key in sorted(merged)} | ({"abilities": abilities} if abilities else {})


def _gained(by_level: list[list[dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    """An ability is kept once it is gained, until a later row gives it other numbers."""
    held: dict[str, tuple[str, dict[str, Any]]] = {}
    for level, abilities in enumerate(by_level, 1):
        for ability in abilities:
            name, identity = fold(str(ability.get("name"))), json.dumps(ability, sort_keys=True, default=str)
            if name in held and held[name][0] == identity:
                continue
            if name in held:
                yield held[name][1] | {"to_level": level - 1}
            held[name] = identity, ({"from_level": level} if level > 1 else {}) | ability
    yield from (ability for _identity, ability in held.values())


def _nested(keys: dict[str, Any]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in keys.items():
        if key != "level":
            assign(table, tuple(key.split(".")), value, "")
    return table
