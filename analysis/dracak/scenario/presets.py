"""The scenarios, heroes, foes, GMs, house rules and abilities that ship with dracak."""

from functools import cache
from pathlib import Path
from typing import Any

from dracak.scenario.toml_file import read_toml
from dracak.scenario.words import fold

KINDS = ("scenarios", "heroes", "foes", "gm", "rules", "abilities")
FOLDER = Path(__file__).parent / "shipped"
_IN_ENGLISH = {
    "alchymista": ("alchemist",),
    "hranicar": ("ranger",),
    "kouzelnik": ("wizard", "mage"),
    "valecnik": ("warrior", "fighter"),
    "zlodej": ("thief", "rogue"),
}


def preset_names(kind: str = "scenarios") -> list[str]:
    """The shipped names of one kind: scenarios, heroes, foes, gm or rules."""
    return sorted(path.stem for path in (FOLDER / kind).glob("*.toml"))


@cache
def preset_spellings(kind: str) -> dict[str, str]:
    """The preset that each folded word finds: by its own name, its combatant's, or its class's in English."""
    return {
        fold(word): preset
        for preset in preset_names(kind)
        for word in (preset, *_own_names(read_toml(_path(kind, preset)), preset), *_IN_ENGLISH.get(preset, ()))
    }


def _own_names(table: dict[str, Any], preset: str) -> list[str]:
    return [table.get("name", preset), table.get("czech", {}).get(preset, preset)]


def preset_path(kind: str, name: str) -> Path | None:
    preset = preset_spellings(kind).get(fold(name))
    return _path(kind, preset) if preset else None


def _path(kind: str, preset: str) -> Path:
    return FOLDER / kind / f"{preset}.toml"
