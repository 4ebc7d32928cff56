"""`use = "goblin"` and `use = "my-rules.toml"`: tables that start from a preset or another file."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dracak import limits
from dracak.errors import InputError, PassedOver
from dracak.scenario import titles
from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.czech import typed
from dracak.scenario.fields import Table, explained, respell
from dracak.scenario.formulas.recipes import with_stand_ins
from dracak.scenario.formulas.slots import key_for
from dracak.scenario.gm import GM
from dracak.scenario.house_rules import Rules, overlay
from dracak.scenario.nesting import refusal
from dracak.scenario.paths import OTHER_TRACK, SIDES, Keys, dotted, editable
from dracak.scenario.presets import KINDS, preset_names, preset_path, preset_spellings
from dracak.scenario.respelling import in_english
from dracak.scenario.sheets.books import entries_in, game_in, is_a_sheet, one_entry, values_in
from dracak.scenario.sheets.rosters import Entry
from dracak.scenario.toml_file import read_toml
from dracak.scenario.vocabulary import proper_key
from dracak.scenario.words import fold, listing, readings, unknown
from dracak.translation import _

PARTS = {
    "scenarios": {
        "heroes": "heroes",
        "foes": "foes",
        "gm": "gm",
        "rules": "rules",
        "campaign": "campaign",
        "values": "values",
    },
    "games": {"classes": "heroes", "bestiary": "foes", "gm": "gm", "rules": "rules", "values": "values"},
    "heroes": {"rules": "rules", "abilities": "abilities"},
    "foes": {"abilities": "abilities"},
    "campaign": {"encounters": "encounters"},
    "encounters": {"foes": "foes"},
}
_TABLES: dict[str, type[Table]] = {"heroes": Hero, "foes": Foe, "gm": GM, "rules": Rules, "abilities": Ability}
SECTION_OF = {kind: table.__name__ for kind, table in _TABLES.items()} | {
    "scenarios": "Scenario",
    "games": "Game",
    "campaign": "Campaign",
    "encounters": "Encounter",
}
LISTED = (*SIDES, "encounters", "abilities")
TABLES_ONLY = ("campaign", "encounters")


def resolve_includes(data: Mapping[str, Any], folder: Path, source: str) -> dict[str, Any]:
    """The scenario with every `use` replaced by what it names, and its own keys laid on top."""
    return _Resolver().table(
        in_english(data, "Scenario", source), "scenarios", (), _Origin(folder, source, (), "scenarios")
    )


def may_include(keys: Keys, value: Any) -> bool:
    """Whether a value that is set at this place can bring in a preset, a file or Czech keys."""
    if isinstance(value, str):
        return isinstance(keys[-1], int) or any(keys[-1] in parts for parts in PARTS.values())
    return not isinstance(value, int | float | None)


def resolve_game(data: Mapping[str, Any], folder: Path, source: str) -> tuple[dict[str, Any], list[str]]:
    """Likewise, with what was passed over in its sheets."""
    resolver = _Resolver()
    return resolver.table(
        in_english(data, "Game", source), "games", (), _Origin(folder, source, (), "games")
    ), resolver.passed_over


def describes_a_game(data: Mapping[str, Any], folder: Path, depth: int = 0) -> bool:
    """Whether it has classes or a bestiary, itself or through its first `use`."""
    keys = {proper_key(str(key), "Game"): value for key, value in data.items()}
    if keys.keys() & {"classes", "bestiary"}:
        return True
    name = keys.get("use")
    name = next(iter(name), None) if isinstance(name, list) else name
    if not isinstance(name, str) or depth > limits.INCLUDE_DEPTH:
        return False
    if is_a_sheet(name) or not os.path.isfile(path := folder / name.strip()):
        return is_a_sheet(name) or bool(preset_path("games", name))
    with suppress(InputError):
        return describes_a_game(read_toml(path), path.parent, depth + 1)
    return False


class _Origin:
    def __init__(self, folder: Path, source: str, through: tuple[Path, ...], kind: str | None) -> None:
        """`kind` is what the file describes, and None for a cell."""
        self.folder, self.source, self.through, self.kind = folder, source, through, kind

    def refuse(self, keys: tuple[object, ...], message: str) -> InputError:
        return refusal(self.source, [(dotted(keys) if self.kind else "", message)], SECTION_OF.get(self.kind or "", ""))

    @contextmanager
    def asking(self, keys: tuple[object, ...]) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.refuse(keys, str(error)) from None


def _rows(entry: Any, side: str, keys: tuple[object, ...], origin: _Origin) -> list[Any]:
    """An entry that names a whole sheet stands for one of its kind for each row."""
    table = {"use": entry} if isinstance(entry, str) else entry
    key = key_for(table, "use")
    if key is None or not is_a_sheet(table[key]):
        return [entry]
    with origin.asking(keys):
        return [table | {key: row} for row in entries_in(table[key], origin.folder, side)]


class _Resolver:
    def __init__(self) -> None:
        self.files_read = 0
        self.passed_over: list[str] = []

    def table(self, table: Any, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if isinstance(table, str) and kind not in TABLES_ONLY:
            table = {"use": table}
        if not isinstance(table, Mapping):
            return table
        own: dict[Any, Any] = {}
        uses: Any = []
        for key, value in table.items():
            if fold(str(key)) == "use" or (kind == "values" and _is_a_czech_use(key, value)):
                uses = value if isinstance(value, list | tuple) and not isinstance(value, Entry) else [value]
            elif part := PARTS.get(kind, {}).get(fold(str(key))):
                own[key] = self.part(value, part, (*keys, key), origin)
            else:
                own[key] = value
        if not uses:
            return own
        merged: dict[str, Any] = {}
        for layer in [*(self.included(name, kind, (*keys, "use"), origin) for name in uses), own]:
            if kind == "abilities":
                layer = in_english(layer, "Ability", origin.source, base=merged)
            with origin.asking(keys):
                titles.pin(merged)
                merged = _laid_over(merged, _folded(layer), kind)
                titles.release(merged)
        return merged

    def part(self, value: Any, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if kind not in LISTED:
            return self.table(value, kind, keys, origin)
        entries = [value] if isinstance(value, Mapping | str) else value
        if not isinstance(entries, list | tuple):
            return value
        if kind in SIDES:
            entries = [
                each for number, entry in enumerate(entries) for each in _rows(entry, kind, (*keys, number), origin)
            ]
        return [self.table(entry, kind, (*keys, number), origin) for number, entry in enumerate(entries)]

    def from_a_sheet(self, name: str | Entry, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        with origin.asking(keys):
            if kind == "values" and isinstance(name, str):
                return values_in(name, origin.folder)
            if kind == "games" and isinstance(name, str):
                return self.table(game_in(name, origin.folder), kind, keys, origin)
            if kind not in SIDES:
                raise ValueError(_("a sheet holds heroes, foes or values; name a preset or a .toml file"))
            entry = name if isinstance(name, Entry) else one_entry(name, origin.folder, kind)

        def resolve(abilities: list[Any], cell: str) -> Any:
            # A bestiary may name more presets than a scenario may files.
            return _Resolver().part(
                abilities, "abilities", (), _Origin(Path(entry.roster.grid.file).parent, cell, (), None)
            )

        table = entry.roster.table(entry, resolve)
        for notice in (notice for notice in entry.roster.notices if notice not in self.passed_over):
            self.passed_over.append(notice)
            warnings.warn(notice, PassedOver, stacklevel=1)
        return table

    def included(self, name: Any, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if isinstance(name, Mapping) and kind in SIDES:
            return name
        if isinstance(name, Entry) or is_a_sheet(name):
            return self.from_a_sheet(name, kind, keys, origin)
        if isinstance(name, str) and name.strip().lower().endswith(".toml") and name.isprintable():
            path = origin.folder / name.strip().replace("\\", "/")
        elif preset := preset_path(kind, str(name)):
            path = preset
        elif kind == "gm" and fold(str(name)) in readings("style"):
            raise origin.refuse(keys, _("{name!r} is a style, not a preset; set gm.style", name=name))
        else:
            raise origin.refuse(keys, _unknown_preset(name, kind))
        self.files_read += 1
        if len(origin.through) >= limits.INCLUDE_DEPTH or self.files_read > limits.INCLUDES:
            raise origin.refuse(
                keys,
                _(
                    "past the limit of {depth} files deep or {files} in all",
                    depth=limits.INCLUDE_DEPTH,
                    files=limits.INCLUDES,
                ),
            )
        try:
            data = read_toml(path)
        except InputError as error:
            raise origin.refuse(keys, str(error)) from None
        if path.resolve() in origin.through:
            raise origin.refuse(keys, _("{name} uses itself, in a circle; remove one use", name=name))
        inner = _Origin(path.parent, str(path), (*origin.through, path.resolve()), kind)
        within = SECTION_OF.get(kind, "")
        table = self.table(in_english(_unwrapped(data, kind), within, str(path)), kind, (), inner)
        if kind in _TABLES and not preset_path(kind, str(name)):
            if "heroes" in (proper_key(key, "Scenario") for key in table):
                raise origin.refuse(
                    keys, _("{name} is a whole scenario; name a file that holds just this table", name=name)
                )
            # Now, while it is known which file a mistake is in.
            if problems := with_stand_ins(plain := editable(table), _TABLES[kind]):
                raise refusal(str(path), problems, within)
            with explained(str(path), whole=False, within=within):
                _TABLES[kind].model_validate(plain)
        return table


def _is_a_czech_use(key: object, value: Any) -> bool:
    """Any key of [values] may be the name of one, so only a file's name tells."""
    return proper_key(str(key)) == "use" and (is_a_sheet(value) or str(value).strip().lower().endswith(".toml"))


def _unknown_preset(name: object, kind: str) -> str:
    if other := next((other for other in reversed(KINDS) if preset_path(other, str(name))), None):
        other, own = (typed(each, "kind of preset") for each in (other, kind))
        choices = listing(preset_names(kind), kind)
        return _(
            "{name!r} is a preset for {other}, not for {own}; choose from: {choices}; or name a .toml file",
            name=name,
            other=other,
            own=own,
            choices=choices,
        )
    problem = unknown("preset", name, preset_names(kind), preset_spellings(kind), kind)
    return _("{problem}; or name a .toml file", problem=problem)


def _unwrapped(data: dict[str, Any], kind: str) -> Any:
    """A shared file may keep the heading that it had in a scenario: [gm], [rules] or one [[heroes]]."""
    if kind in ("scenarios", "games") or [proper_key(key) for key in data] != [kind]:
        return data
    (inner,) = data.values()
    return inner[0] if isinstance(inner, list) and len(inner) == 1 else inner if isinstance(inner, dict) else data


def _folded(table: Any, depth: int = 0) -> Any:
    if not isinstance(table, Mapping) or depth > limits.NESTING:
        return table
    return {key: _folded(value, depth + 1) for key, value in respell(table).items()}


def _laid_over(base: dict[str, Any], own: dict[str, Any], kind: str) -> dict[str, Any]:
    if kind == "gm":
        return base | own
    replaced = {OTHER_TRACK[key] for key in own if key in OTHER_TRACK} | (own.keys() & {"policy"})
    merged = overlay({key: value for key, value in base.items() if key not in replaced}, own)
    if isinstance(base.get("gm"), dict) and isinstance(own.get("gm"), dict):
        merged["gm"] = _laid_over(base["gm"], own["gm"], "gm")
    return merged
