"""What a form offers to start from: presets, rows of the folder's sheets, and a first value for a new table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from dracak.editing.reading import at
from dracak.editing.shapes import Shape
from dracak.errors import InputError
from dracak.scenario.abilities import Ability
from dracak.scenario.czech import WORDS
from dracak.scenario.house_rules import overlay
from dracak.scenario.loading import load
from dracak.scenario.paths import Keys
from dracak.scenario.presets import preset_names, preset_path
from dracak.scenario.sheets.books import book_at, is_a_sheet
from dracak.scenario.toml_file import read_toml

PRESET_KINDS = {"Hero": "heroes", "Foe": "foes", "Ability": "abilities", "GM": "gm", "Rules": "rules"}
"""By the table that they fill."""
_MOST_SHEETS = 10
_TRIGGER = {"on": "hit", "dealt": 1}
_BOXES = {"light": 2, "heavy": 2}
_FIRST_VALUES: dict[str, Any] = {
    "Hero": {"weapon": 2, "wounds": _BOXES},
    "Foe": {"weapon": 2, "wounds": _BOXES},
    "Ability": {"triggers": [_TRIGGER]},
    "Trigger": _TRIGGER,
    "Wounds": _BOXES,
    "Morale": {"harm": 3},
    "Danger": {"harm": 2},
    "Objective": {"steps": 3},
    "Campaign": {"heal": 2, "max_fights": 30},
    "Encounter": {"foes": ["orc"]},
    "Band": {"natural": 12},
    "Policy": {"base": "skilled"},
    "When": {"harm": 2, "base": "cautious"},
    "TypicalFight": {"kind": "pack"},
}
"""Where an empty table would be a mistake."""


def first_value(shape: Shape, name: str = "") -> Any:
    """For something that is just being added. `name` is for a table that must have one."""
    if shape.kind != "table":
        return {"named": {}, "flag": True, "text": name}.get(shape.kind, 1)
    needed = {"Hero": "name", "Foe": "name", "Ability": "name", "TypicalFight": "title"}.get(shape.table)
    return ({needed: name} if needed else {}) | _FIRST_VALUES.get(shape.table, {})


def with_preset(value: Any, shape: Shape, preset: str) -> dict[str, Any]:
    """A GM takes the place of the one before; a house rule joins those that are there."""
    path = preset_path(PRESET_KINDS[shape.table], preset)
    assert path
    return overlay((shape.table == "Rules" and value) or {}, read_toml(path))


@cache
def abilities_for(side: str) -> dict[str, Ability]:
    """The shipped ones that a hero, or a foe, can have."""
    found = {}
    for name in preset_names("abilities"):
        # Some need a pool of MAG, an ally, or an ally with another ability.
        for ally in ("orc", *({"use": "orc", "abilities": [other]} for other in preset_names("abilities"))):
            with suppress(InputError):
                fight: dict[str, list[Any]] = {"heroes": ["hranicar", "valecnik"], "foes": ["orc", ally]}
                fight[side][0] = {"use": fight[side][0], "abilities": [name]}
                found[name] = getattr(load(fight), side)[0].abilities[0]
                break
    return found


def rows_beside(file: Path, side: str) -> Iterator[tuple[str, str]]:
    """The heroes or foes of the sheets in a file's folder: the name of each, and what to write in `use`."""
    sheets = [path for path in sorted(file.parent.iterdir()) if is_a_sheet(path.name) and path.name[0] not in ".~"]
    for path in sheets[:_MOST_SHEETS]:
        with suppress(InputError):
            for roster in book_at(path).of_the_side(side):
                yield from ((row.name, f"{path.name}#{row.name}") for row in roster.entries)


def words_on_offer(keys: Keys, in_force: Mapping[str, Any]) -> list[str]:
    """For words that the schema leaves open."""
    if keys[-1] == "harm_kind":
        return list(WORDS["kind of harm"])
    if keys[-1] in ("turn_order", "targets"):
        side = at(in_force, ("heroes" if keys[-1] == "turn_order" else "foes",)) or ()
        return [entry["name"] for entry in side]
    return list(at(in_force, ("rules", "options")) or ()) if keys[-1] in ("options", "forbid") else []
