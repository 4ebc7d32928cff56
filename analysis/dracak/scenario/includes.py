"""`use = "goblin"` and `use = "my-rules.toml"`: tables that start from a preset or another file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dracak import limits
from dracak.errors import InputError
from dracak.scenario import titles
from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.fields import Table, explained, respell
from dracak.scenario.gm import GM
from dracak.scenario.house_rules import Rules, overlay
from dracak.scenario.paths import OTHER_TRACK, SIDES
from dracak.scenario.presets import KINDS, preset_names, preset_path, preset_spellings
from dracak.scenario.toml_file import read_toml
from dracak.scenario.words import fold, unknown

PARTS = {
    "scenarios": {"heroes": "heroes", "foes": "foes", "gm": "gm", "rules": "rules", "campaign": "campaign"},
    "heroes": {"rules": "rules", "abilities": "abilities"},
    "foes": {"abilities": "abilities"},
    "campaign": {"encounters": "encounters"},
    "encounters": {"foes": "foes"},
}
_TABLES: dict[str, type[Table]] = {"heroes": Hero, "foes": Foe, "gm": GM, "rules": Rules, "abilities": Ability}
LISTED = (*SIDES, "encounters", "abilities")
TABLES_ONLY = ("campaign", "encounters")


def resolve_includes(data: Mapping[str, Any], folder: Path, source: str) -> dict[str, Any]:
    """The scenario with every `use` replaced by what it names, and its own keys laid on top."""
    return _Resolver().table(data, "scenarios", (), _Origin(folder, source, ()))


class _Origin:
    def __init__(self, folder: Path, source: str, through: tuple[Path, ...]) -> None:
        self.folder, self.source, self.through = folder, source, through

    def refuse(self, keys: tuple[object, ...], message: str) -> InputError:
        return InputError.at(self.source, [(".".join(map(str, keys)), message)])


class _Resolver:
    def __init__(self) -> None:
        self.files_read = 0

    def table(self, table: Any, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if isinstance(table, str) and kind not in TABLES_ONLY:
            table = {"use": table}
        if not isinstance(table, Mapping):
            return table
        own: dict[Any, Any] = {}
        uses: Any = []
        for key, value in table.items():
            if fold(str(key)) == "use":
                uses = value if isinstance(value, list | tuple) else [value]
            elif part := PARTS.get(kind, {}).get(fold(str(key))):
                own[key] = self.part(value, part, (*keys, key), origin)
            else:
                own[key] = value
        if not uses:
            return own
        merged: dict[str, Any] = {}
        for layer in [*(self.included(name, kind, (*keys, "use"), origin) for name in uses), own]:
            try:
                titles.pin(merged)
                merged = _laid_over(merged, _folded(layer), kind)
                titles.release(merged)
            except ValueError as error:
                raise origin.refuse(keys, str(error)) from None
        return merged

    def part(self, value: Any, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if kind not in LISTED:
            return self.table(value, kind, keys, origin)
        entries = [value] if isinstance(value, Mapping | str) else value
        if not isinstance(entries, list | tuple):
            return value
        return [self.table(entry, kind, (*keys, number), origin) for number, entry in enumerate(entries)]

    def included(self, name: object, kind: str, keys: tuple[object, ...], origin: _Origin) -> Any:
        if isinstance(name, str) and name.strip().lower().endswith(".toml") and name.isprintable():
            path = origin.folder / name.strip().replace("\\", "/")
        elif preset := preset_path(kind, str(name)):
            path = preset
        elif kind == "gm" and fold(str(name)) in ("cruel", "kind", "fair"):
            raise origin.refuse(keys, f"{name!r} is a style, not a preset; set gm.style")
        else:
            raise origin.refuse(keys, _unknown_preset(name, kind))
        self.files_read += 1
        if len(origin.through) >= limits.INCLUDE_DEPTH or self.files_read > limits.INCLUDES:
            raise origin.refuse(
                keys, f"past the limit of {limits.INCLUDE_DEPTH} files deep or {limits.INCLUDES} in all"
            )
        try:
            data = read_toml(path)
        except InputError as error:
            raise origin.refuse(keys, str(error)) from None
        if path.resolve() in origin.through:
            raise origin.refuse(keys, f"{name} uses itself, in a circle; remove one use")
        inner = _Origin(path.parent, str(path), (*origin.through, path.resolve()))
        table = self.table(_unwrapped(data, kind), kind, (), inner)
        if kind in _TABLES and not preset_path(kind, str(name)):
            if "heroes" in table:
                raise origin.refuse(keys, f"{name} is a whole scenario; name a file that holds just this table")
            # Now, while it is known which file a mistake is in.
            with explained(str(path), whole=False):
                _TABLES[kind].model_validate(table)
        return table


def _unknown_preset(name: object, kind: str) -> str:
    if other := next((other for other in reversed(KINDS) if preset_path(other, str(name))), None):
        listing = ", ".join(preset_names(kind)) or "(there are none)"
        return f"{name!r} is a preset for {other}, not for {kind}; choose from: {listing}; or name a .toml file"
    return f"{unknown('preset', name, preset_names(kind), preset_spellings(kind))}; or name a .toml file"


def _unwrapped(data: dict[str, Any], kind: str) -> Any:
    """A shared file may keep the heading that it had in a scenario: [gm], [rules] or one [[heroes]]."""
    if kind == "scenarios" or [fold(key) for key in data] != [kind]:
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
