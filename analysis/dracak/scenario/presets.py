"""The scenarios, heroes, foes, GMs, house rules and abilities that ship with dracak."""

import re
import textwrap
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from dracak.errors import InputError
from dracak.scenario.toml_file import read_toml
from dracak.scenario.words import fold, readings, unknown
from dracak.translation import current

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
    """The preset that each folded word finds: by its own name, its Czech one, or its class's in English."""
    in_english = {word: preset for preset in preset_names(kind) for word in (preset, *_IN_ENGLISH.get(preset, ()))}
    return (readings(kind) if in_english else {}) | in_english


def preset_path(kind: str, name: str) -> Path | None:
    preset = preset_spellings(kind).get(fold(name))
    return _path(kind, preset) if preset else None


def _path(kind: str, preset: str) -> Path:
    return FOLDER / kind / f"{preset}.toml"


@cache
def _czech() -> dict[str, dict[str, str]]:
    return read_toml(FOLDER / "czech.toml")


def preset_text(kind: str, name: str) -> str:
    """A preset's file, with its comment and its titles in the current language."""
    if not (path := preset_path(kind, name)):
        raise InputError(unknown("preset", name, preset_names(kind), preset_spellings(kind), kind))
    text = path.read_text(encoding="utf-8")
    if current() != "cs":
        return text

    def in_czech(comment: re.Match[str]) -> str:
        english = " ".join(line.removeprefix("# ") for line in comment[0].splitlines())
        return "".join(f"# {line}\n" for line in textwrap.wrap(_czech()["comments"][english], 116))

    text = re.sub(r"\A(# .*\n)+", in_czech, text)
    return re.sub(r'(?<=title = ")[^"]*', lambda title: czech_title(title[0]), text)


def starter_text() -> str:
    """The commented scenario that `dracak init` writes, in the current language."""
    return (FOLDER / ("starter.cs.toml" if current() == "cs" else "starter.toml")).read_text(encoding="utf-8")


def czech_title(title: str) -> str:
    return _czech()["titles"].get(title, title)


def shown_title(title: str, foes: Iterable[str]) -> str:
    """In the current language, if a preset has this title over these foes. A designer's own stays as it is."""
    if current() == "cs" and czech_title(title) != title and _titled_foes().get(title) == set(map(fold, foes)):
        return czech_title(title)
    return title


@cache
def _titled_foes() -> dict[str, set[str]]:
    def name(foe: Any) -> str:
        return fold(read_toml(_path("foes", foe if isinstance(foe, str) else foe["use"]))["name"])

    scenarios = [read_toml(_path("scenarios", preset)) for preset in preset_names()]
    scenes = [scene for each in scenarios for scene in (each, *each.get("campaign", {}).get("encounters", ()))]
    return {scene["title"]: set(map(name, scene.get("foes", ()))) for scene in scenes}
