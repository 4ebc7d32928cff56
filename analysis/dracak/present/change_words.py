"""Paths, and changes made by path, in a designer's words."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from dracak.errors import InputError
from dracak.present.figures import NO_BREAK, number, short
from dracak.present.terms import ability_word, dice, term
from dracak.rules.events import MOVES
from dracak.scenario.fields import Table
from dracak.scenario.games.game import SIDE_OF, Game
from dracak.scenario.model import Scenario
from dracak.scenario.paths import SIDES, Keys, dotted, locate, value_at
from dracak.scenario.vocabulary import label, proper_key
from dracak.scenario.words import STATS, fold
from dracak.translation import N_, _, listed

_CHANCES = ("hard", "story_only", "skill", "within")
_DICE = ("weapon", "dice", "harm")
_SILENT = ("stats", "values", "rules", "options", "moves", "encounters", "abilities")
"""Tables that the name of what is in them makes plain."""
_KEYS_IN = {
    "heroes": "Hero", "foes": "Foe", "gm": "GM", "rules": "Rules", "campaign": "Campaign", "objective": "Objective",
    "policy": "Policy", "best_play": "BestPlay", "morale": "Morale", "danger": "Danger", "builds": "Builds",
    "abilities": "Ability", "moves": "move", "options": "option", "complications": "complication",
    "hard_moves": "hard move", "gm_moves": "hard move", "idle": "idle move", "values": "value",
    **dict.fromkeys(MOVES, "row"), **dict.fromkeys(("always", "strong", "weak", "miss"), "Effect"),
}  # fmt: skip
"""The part of the vocabulary that has the words for what comes after a key."""
_VALUES_OF = {
    "base": "policy", "intents": "intent", "ranged_intents": "intent", "options": "option", "forbid": "option",
    "best_position": "position", "worst_position": "position", "by": "way", "gm_move": "GM move",
}  # fmt: skip


class _Place(NamedTuple):
    """`who` names heroes or foes, and `keys` lead on from them; with nobody named, from the top of the scenario."""

    who: str
    keys: tuple[str, ...]
    side: str = ""
    is_one: bool = False

    @property
    def key(self) -> str:
        return self.keys[-1] if self.keys else self.side


def _place(subject: Scenario | Game, path: str) -> _Place:
    scenario = subject.everyone if isinstance(subject, Game) else subject
    first, dot, rest = path.partition(".")
    data = scenario.in_full()
    try:
        places = locate(data, SIDE_OF.get(fold(proper_key(first, "Game")), first) + dot + rest, scenario.source)
    except InputError:  # A game's own setting, or something that another change brings.
        return _Place("", tuple(path.split(".")))
    keys = places[0]
    start = next((at + 2 for at, key in enumerate(keys[:-1]) if key in SIDES and isinstance(keys[at + 1], int)), 0)
    names = dict.fromkeys(value_at(data, own[:start])["name"] for own in places if start)
    parts = (
        _entry(data, keys[: at + 1]) if isinstance(key, int) else key for at, key in enumerate(keys) if at >= start
    )
    return _Place(listed(names), tuple(parts), str(keys[start - 2]) if start else "", len(places) == 1)


def _entry(data: Mapping[str, Any], keys: Keys) -> str:
    """Of a list: its name, or its number from 1."""
    entry = value_at(data, keys)
    name = isinstance(entry, Mapping) and (entry.get("title") or ability_word(entry.get("name", "")))
    return name or _("no. {number}", number=int(keys[-1]) + 1)


def _key_words(place: _Place) -> str:
    if (whole := term("path", dotted(place.keys))) != dotted(place.keys):
        return whole
    words, within = [], _KEYS_IN.get(place.side, "Scenario")
    for at, key in enumerate(place.keys, 1):
        if key not in _SILENT or at == len(place.keys):
            words.append(key if within == "value" and key != "level" else label(key, within))
        within = _KEYS_IN.get(key, "Effect" if within == "option" else within)
    return " – ".join(words)


def setting_value_words(key: str, value: Any) -> str:
    if isinstance(value, Table):
        value = value.written()
    if value is None or isinstance(value, bool):
        return _("on") if value else _("off") if value is False else _("the default")
    if isinstance(value, int | float):
        if key in _CHANCES and value <= 1:
            return f"{short(100 * value)}{NO_BREAK}%"
        return number(value, 0, signed=True) if key in STATS else short(value)
    if isinstance(value, str):
        if key in _DICE and re.fullmatch(r"[\dd+\- khl]+", value):
            return dice(value)
        if key.endswith("position"):
            return term("position", value)
        return value if key in ("name", "title") else label(value, _VALUES_OF.get(key, key))
    if isinstance(value, Mapping):
        if "name" in value:
            return ability_word(value["name"]) if key == "abilities" else str(value["name"])
        within = _KEYS_IN.get(key, "")
        return "(" + ", ".join(f"{label(k, within)} {setting_value_words(k, item)}" for k, item in value.items()) + ")"
    if isinstance(value, list | tuple):
        return ", ".join(setting_value_words(key, item) for item in value) or "–"
    return getattr(value, "__name__", str(value))


def keys_words(keys: Iterable[str], side: str = "") -> str:
    """Keys that lead on from a hero or foe of `side`, or with none from the top of a scenario."""
    return _key_words(_Place("", tuple(keys), side))


def path_words(subject: Scenario | Game, path: str) -> str:
    """What a path of `vary` names, in the current language: heroes.0.stats.SIL is "Válečník: SIL"."""
    place = _place(subject, path)
    if place.who and not place.keys:
        return _(N_("hero (now {name})") if place.side == "heroes" else N_("foe (now {name})"), name=place.who)
    return ": ".join(filter(None, (place.who, _key_words(place))))


def is_a_chance(subject: Scenario | Game, path: str) -> bool:
    return _place(subject, path).key in _CHANCES


def values_words(subject: Scenario | Game, path: str, cells: list[Any]) -> list[str]:
    """Values of one path, as a study's column holds them."""
    key = _place(subject, path).key
    words = {cell: setting_value_words(key, _from_a_cell(cell)) for cell in dict.fromkeys(cells)}
    # Two tables may have one name, and must still be told apart.
    return [words[cell] if len(set(words.values())) == len(words) else str(cell) for cell in cells]


def _from_a_cell(cell: Any) -> Any:
    if isinstance(cell, str) and (cell == "null" or cell.startswith(("[", "{"))):
        with suppress(ValueError):
            return json.loads(cell)
    return cell


def change_words(
    subject: Scenario | Game, changes: Mapping[str, Any], *, with_old: bool = False, with_names: bool = True
) -> str:
    """Changes to a scenario or a game, in the current language: {"heroes.0.stats.SIL": 2} is "Válečník: SIL +2".

    That is the new value. `with_old` puts the scenario's present one before it: "Válečník: SIL +1 → +2".
    """
    by_whom: dict[str, list[str]] = {}
    for path, value in changes.items():
        place = _place(subject, path)
        new = setting_value_words(place.key, value)
        if place.who and not place.keys:
            by_whom.setdefault("", []).append(f"{place.who} → {new}")
            continue
        old = subject.value_at(path) if with_old and place.is_one and isinstance(subject, Scenario) else None
        if isinstance(old, int | float | str):
            new = f"{setting_value_words(place.key, old)} → {new}"
        by_whom.setdefault(place.who, []).append(_key_words(place) + (" " if place.who else ": ") + new)
    parts = (f"{who}: " * bool(who and with_names) + (", " if who else "; ").join(own) for who, own in by_whom.items())
    return "; ".join(parts) or _("no change")
