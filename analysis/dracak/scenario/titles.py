"""A title holds only while the heroes and foes that it was written for are there.

`pin` ties each title in a scenario's data to those combatants; after any changes, `release` keeps the titles that
still hold. A title that the changes themselves bring is not pinned, so it stays.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dracak.scenario.words import fold


@dataclass(frozen=True)
class _Pinned:
    title: Any
    heroes: list[str]
    foes: list[str]

    def __str__(self) -> str:
        """So that a path still finds an encounter by its title."""
        return str(self.title)


def pin(data: dict[str, Any]) -> None:
    for scene in _scenes(data):
        if scene.get("title"):
            scene["title"] = _Pinned(scene["title"], _names(data, "heroes"), _foes(scene))


def release(data: dict[str, Any]) -> None:
    heroes = _names(data, "heroes")
    for scene in _scenes(data):
        if not isinstance(pinned := scene.get("title"), _Pinned):
            continue
        if scene is data:
            heroes_differ = _differ(pinned.heroes, heroes)
        else:
            # An encounter is named for what is met, whoever meets it.
            heroes_differ = any(name in fold(str(pinned.title)) for name in pinned.heroes if name not in heroes)
        if heroes_differ or _differ(pinned.foes, _foes(scene)):
            del scene["title"]
        else:
            scene["title"] = pinned.title


def _differ(before: list[str], after: list[str]) -> bool:
    """A shared file may leave a side for others to fill in; its title says nothing of that side."""
    return bool(before) and before != after


def _value(table: Any, key: str) -> Any:
    items = table.items() if isinstance(table, Mapping) else ()
    return next((value for typed, value in items if fold(str(typed)) == key), None)


def _entries(table: Any, key: str) -> list[dict[str, Any]]:
    entries = _value(table, key)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list | tuple) else []


def _scenes(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield data
    yield from _entries(_value(data, "campaign"), "encounters")


def _names(scene: dict[str, Any], side: str) -> list[str]:
    return sorted(fold(str(_value(entry, "name"))) for entry in _entries(scene, side))


def _foes(data: dict[str, Any]) -> list[str]:
    return sorted(name for scene in _scenes(data) for name in _names(scene, "foes"))
