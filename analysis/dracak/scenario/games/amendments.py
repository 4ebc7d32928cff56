"""A game's [changes]: keys laid over single classes and monsters, so that the rest still follows the workbook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dracak.scenario.formulas.slots import key_for
from dracak.scenario.games.game import SIDE_OF
from dracak.scenario.includes import resolve_game, resolve_includes
from dracak.scenario.nesting import refusal
from dracak.scenario.words import fold, unknown
from dracak.translation import _

CHANGES = "changes"


class _Row(NamedTuple):
    name: str
    side: str
    entries: list[Any]
    number: int


def resolve_amended_game(written: Mapping[str, Any], folder: Path, source: str) -> tuple[dict[str, Any], list[str]]:
    """As `resolve_game`, with its changes made."""
    data, passed_over = resolve_game(written, folder, source)
    changes = data.pop(key_for(data, CHANGES) or CHANGES, {})
    if not (isinstance(changes, Mapping) and all(isinstance(own, Mapping) for own in changes.values())):
        cure = _("name each class or monster, with a table of its changes, like Goblin = {{ armour = 1 }}")
        raise refusal(source, [(CHANGES, cure)], "Game")
    rows = [
        _Row(str(entry.get(key_for(entry, "name"))), side, entries, number)
        for key, side in SIDE_OF.items()
        if isinstance(entries := data.get(key_for(data, key) or key), list)
        for number, entry in enumerate(entries)
        if isinstance(entry, dict)
    ]
    for name, own in changes.items():
        if not (named := [row for row in rows if fold(row.name) == fold(str(name))]):
            raise refusal(source, [(CHANGES, unknown("entry", name, [row.name for row in rows]))], "Game")
        for _name, side, entries, number in named:
            (entries[number],) = resolve_includes({side: [{**own, "use": entries[number]}]}, folder, source)[side]
    return data, passed_over
