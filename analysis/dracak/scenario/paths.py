"""Paths into a scenario, such as heroes.0.stats.SIL, and values typed on a command line."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.fields import Percentage, Table
from dracak.scenario.nesting import refusal, section_at, shown_place
from dracak.scenario.presets import czech_title
from dracak.scenario.respelling import english_key, from_czech
from dracak.scenario.toml_file import unambiguous_float
from dracak.scenario.words import STATS, fold, readings, unknown
from dracak.translation import _

Keys = tuple[str | int, ...]
SIDES = ("heroes", "foes")
OTHER_TRACK: dict[Any, str] = {"endurance": "wounds", "wounds": "endurance"}
_PLAIN = frozenset((str, int, float, bool, type(None)))
_LISTS = (*SIDES, "script", "encounters", "when")
_BARE_VALUE = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|(?<=[=\[,])(?P<bare>[^=\[\]{},"']+)(?=[,\]}])""")
_STAT_SPELLINGS = {fold(stat): stat for stat in STATS}
_TOP_LEVEL = (*SIDES, "title", "policy", "script", "objective", "gm", "rules", "campaign", "best_play", "values")
_SETTINGS = ("format", "skill", "targeting", "turn_order", "max_exchanges")


def dotted(keys: Iterable[object]) -> str:
    return ".".join(map(str, keys))


def parse_value(text: str) -> Any:
    """A TOML value if it is one (2, true, ["cover"]), a percentage, and else the text itself (guarded, 2d6)."""
    if (percentage := Percentage.parse(text)) is not None:
        return percentage
    for toml in (text, _BARE_VALUE.sub(_quoted, text)) if text.lstrip().startswith(("[", "{")) else (text,):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {toml}", parse_float=unambiguous_float)["value"]
    return text.strip()


def _quoted(found: re.Match[str]) -> str:
    """Words need no quotes inside a list or a table either."""
    bare = found["bare"]
    return (
        f"'{bare.strip()}'" if bare and bare.strip() and isinstance(parse_value(bare), str | Percentage) else found[0]
    )


def parse_assignment(text: str) -> tuple[str, str]:
    """PATH=VALUE as its two sides. A path may start with "=", since a name may."""
    if not (found := re.fullmatch(r"\s*(.[^=]*?)\s*=(.*\S.*)", text, re.DOTALL)):
        raise InputError(_("{text!r}: write PATH=VALUE, like heroes.0.stats.SIL=2", text=text))
    return found[1], found[2]


def locate_within(data: Mapping[str, Any], path: str, source: str) -> list[Keys]:
    """As `locate`, in the settings of a game."""
    try:
        return _descend(data, data, path.split(".")[: limits.NESTING], (), "Game")
    except ValueError as error:
        raise InputError.at(source, [(path, str(error))]) from None


def locate(data: Mapping[str, Any], path: str, source: str) -> list[Keys]:
    """The places that a path names. An entry of a list goes by number, by name, or by * for all."""
    parts = [part.strip() for part in re.sub(r"\[(\d+|\*)\]", r".\1", str(path)).split(".")]
    try:
        if not all(parts) or len(parts) > limits.NESTING:
            raise ValueError(_("is not a path; write one like heroes.0.stats.SIL"))
        parts[0] = first_key(data, *parts)
        places = _descend(data, data, _with_side(data, _as_a_value(data, parts)), (), "Scenario")
        if places[0][-1] == "use":
            raise ValueError(_("use only starts a table; to swap in a preset or file, set the table: foes.0=goblin"))
        return places
    except ValueError as error:
        raise InputError.at(source, [(path, str(error))]) from None


def first_key(data: Mapping[str, Any], *parts: str, within: str = "Scenario") -> str:
    """The English key that a path starts with, or else its first part as typed.

    A combatant's name or a value's comes before a Czech key.
    """
    word = fold(parts[0])
    if word in from_czech(within):
        values = map(fold, map(str, data.get("values") or ())) if len(parts) == 1 else ()
        if word in values or any(_named(data.get(side), list(parts))[0] for side in SIDES):
            return parts[0]
    return readings(within).get(word, parts[0])


def undoes(later: Keys, earlier: Keys) -> bool:
    """Whether setting one place throws away what was set at another."""
    other_track = [(*later[:at], OTHER_TRACK[key]) for at, key in enumerate(later) if key in OTHER_TRACK]
    return earlier != later and any(earlier[: len(place)] == place for place in (later, *other_track))


def _names(entries: Any) -> list[str]:
    listed = entries if isinstance(entries, list | tuple) else ()
    return [str(entry.get("name", entry.get("title", ""))) if isinstance(entry, Mapping) else "" for entry in listed]


def _named(entries: Any, parts: list[str]) -> tuple[list[int], int]:
    """The entries whose name starts the path, and how many parts it spans (a name may hold dots)."""
    names = [fold(name) for name in _names(entries)]
    for span in range(len(parts), 0, -1):
        wanted = fold(".".join(parts[:span])).replace("._", ".")
        if found := [number for number, name in enumerate(names) if name.replace("._", ".") == wanted]:
            return found, span
    return [], 1


def _as_a_value(data: Mapping[str, Any], parts: list[str]) -> list[str]:
    """`level` is short for values.level. A value must be there already, since a misspelt one would do nothing."""
    values = data.get("values")
    known = ["level", *(map(fold, map(str, values)) if isinstance(values, Mapping) else ())]
    if len(parts) == 2 and fold(parts[0]) == "values" and fold(parts[1]) not in known:
        raise ValueError(_("{problem}; or add it to [values]", problem=unknown("value", parts[1], known)))
    is_short = len(parts) == 1 and fold(parts[0]) in known and fold(parts[0]) not in (*_TOP_LEVEL, *_SETTINGS)
    return ["values", *parts] if is_short else parts


def _with_side(data: Mapping[str, Any], parts: list[str]) -> list[str]:
    sides = [side for side in SIDES if _named(data.get(side), parts)[0]]
    if fold(parts[0]) in _TOP_LEVEL or (len(parts) == 1 and not sides):
        return parts
    if len(sides) > 1:
        raise ValueError(_("both a hero and a foe have that name; start the path with heroes. or foes."))
    if not sides:
        names = [name for side in SIDES for name in _names(data.get(side)) if name]
        raise ValueError(unknown("table or combatant", parts[0], [*_TOP_LEVEL, *names], within="Scenario"))
    return [*sides, *parts]


def _descend(data: Mapping[str, Any], node: Any, parts: list[str], keys: Keys, root: str) -> list[Keys]:
    if not parts:
        return [keys]
    if not isinstance(node, list | tuple) and not _is_a_list(keys):
        table = node if isinstance(node, Mapping) else {}
        key = key_in(table, parts[0], keys, data, root)
        return _descend(data, table.get(key), parts[1:], (*keys, key), root)
    entries = node if isinstance(node, list | tuple) else ()
    numbers, span = _entries(entries, parts, keys)
    return [
        found for number in numbers for found in _descend(data, entries[number], parts[span:], (*keys, number), root)
    ]


def _is_a_list(keys: Keys) -> bool:
    if keys[-1:] == ("abilities",):
        return "policy" not in keys
    return bool(keys) and keys[-1] in _LISTS and "gm" not in keys


def key_in(
    table: Mapping[str, Any], word: str, keys: Keys, data: Mapping[str, Any] | None = None, root: str = "Scenario"
) -> str:
    """The key that `word` spells in the table at `keys` of `data`, whether or not it is there yet."""

    def there(word: str) -> str | None:
        return next((key for key in table if fold(str(key)) == fold(word)), None)

    if (key := there(word)) is not None:
        return key
    if (within := section_at(keys, root)) == "Stats":
        return _STAT_SPELLINGS.get(fold(word), word)
    english = english_key(word, within, table, data or {})
    return there(english) or fold(english)


def _last(keys: Keys) -> str:
    return shown_place(str(keys[-1]), section_at(keys[:-1]))


def _in_czech(entry: Any) -> str:
    """What an ability or a preset's encounter is called in Czech."""
    (name,) = _names([entry])
    czech = entry.get("czech") if isinstance(entry, Mapping) else None
    return str(czech.get(fold(name), "")) if isinstance(czech, Mapping) else czech_title(name)


def _entries(entries: Any, parts: list[str], keys: Keys) -> tuple[list[int], int]:
    if not entries:
        raise ValueError(_("the scenario has no {key} to change", key=_last(keys)))
    if parts[0] == "*":
        return list(range(len(entries))), 1
    if re.fullmatch(r"[0-9]{1,9}", parts[0]):
        if int(parts[0]) >= len(entries):
            raise ValueError(_("{key} are numbered from 0 to {last}", key=_last(keys), last=len(entries) - 1))
        return [int(parts[0])], 1
    numbers, span = _named(entries, parts)
    if not numbers:
        numbers, span = _named([{"name": _in_czech(entry)} for entry in entries], parts)
    if len(numbers) > 1:
        raise ValueError(
            _("entries {numbers} of {key} share that name; use a number or *", numbers=numbers, key=_last(keys))
        )
    if not numbers:
        names = filter(None, _names(entries))
        raise ValueError(unknown("entry", parts[0], [*names, *map(str, range(min(len(entries), 10))), "*"]))
    return numbers, span


def editable(value: Any, depth: int = 0) -> Any:
    """A fresh copy as dicts and lists, so that later changes never reach the caller's own."""
    if type(value) in _PLAIN or depth > limits.NESTING:
        return value
    if isinstance(value, list | tuple):
        return [editable(item, depth + 1) for item in value]
    if type(value) is not dict and isinstance(value, Table):
        value = value.written()
    if isinstance(value, dict | Mapping):
        return {key: item if type(item) in _PLAIN else editable(item, depth + 1) for key, item in value.items()}
    return value


def assign(data: dict[str, Any], keys: Keys, value: Any, source: str) -> None:
    """Sets one place that `locate` found. None takes the value away, leaving its default."""
    node: Any = data
    for depth, key in enumerate(keys):
        if depth >= 2 and keys[depth - 2] in SIDES and key in OTHER_TRACK and value is not None:
            node.pop(OTHER_TRACK[str(key)], None)
        if depth == len(keys) - 1:
            break
        child = node[key] if isinstance(key, int) else node.get(key)
        if child is None and value is None:
            return
        if key == "policy" and not isinstance(child, dict):
            child = {"base": child} if child else dict(_shared_policy(data))
        elif child is not None and not isinstance(child, dict | list | tuple):
            raise refusal(
                source,
                [
                    (
                        dotted(keys),
                        _(
                            "{key} is a single value and has no {part!r}",
                            key=_last(keys[: depth + 1]),
                            part=keys[depth + 1],
                        ),
                    )
                ],
            )
        node[key] = node = list(child) if isinstance(child, tuple) else child or {}
    if value is not None:
        node[keys[-1]] = editable(value)
    elif isinstance(keys[-1], int) or keys[-1] in node:
        del node[keys[-1]]


def _shared_policy(data: Mapping[str, Any]) -> Any:
    policy = data.get("policy", "skilled")
    return editable(policy) if isinstance(policy, Mapping) else {"base": policy}


def value_at(data: Mapping[str, Any], keys: Keys) -> Any:
    node: Any = data
    for key in keys:
        node = node[key] if isinstance(key, int) else node.get(key) if isinstance(node, Mapping) else None
    return node
