"""Writes values into the text of a TOML file, leaving its comments and its layout as they are."""

from collections.abc import Mapping, MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit import items

from dracak.editing.shapes import Shape, key_of, shape_at, tidied
from dracak.scenario.paths import Keys
from dracak.scenario.toml_file import quoted_keys


class NoSuchPlaceError(Exception):
    """The text does not hold the list that a place is in; the list comes from a `use`."""


class Document:
    def __init__(self, text: str, shape: Shape) -> None:
        self._before = quoted_keys(text)
        self._root, self._shape = tomlkit.parse(self._before), shape

    def text(self) -> str:
        return _with_comments_in_place(self._before, self._root.as_string())

    def put(self, keys: Keys, value: Any) -> None:
        """None takes the value away, and a number just past the end of a list adds to it."""
        holder: Any = self._root
        if not keys:
            _merge(holder, value, self._shape)
            return
        for depth, key in enumerate(keys[:-1]):
            holder = _opened(holder, key, keys[depth + 1], shape_at(self._shape, keys[:depth]), self._root)
        _put(holder, keys[-1], value, shape_at(self._shape, keys[:-1]), self._root)
        if isinstance(holder, items.AoT) and not holder:
            self.put(keys[:-1], None)

    def written(self, keys: Keys) -> Any:
        """As plain data, without following any `use`."""
        holder: Any = self._root.unwrap()
        for depth, key in enumerate(keys):
            typed = _typed(holder, key, shape_at(self._shape, keys[:depth]))
            holder = None if typed is None else holder[typed]
        return holder


def _typed(holder: Any, key: str | int, shape: Shape) -> Any:
    """The key as the file spells it, or None if it is not there."""
    if isinstance(key, int):
        return key if isinstance(holder, list) and key < len(holder) else None
    own = holder if isinstance(holder, Mapping) else ()
    return next((typed for typed in own if key_of(typed, shape) == key_of(key, shape)), None)


def _plain(item: Any) -> Any:
    return item.unwrap() if hasattr(item, "unwrap") else item


def _opened(holder: Any, key: str | int, next_key: str | int, shape: Shape, root: Any) -> Any:
    """The table or list at `key`. It is made if it is missing, and written out if it is a shorthand."""
    typed, own = _typed(holder, key, shape), shape_at(shape, (key,))
    if typed is None:
        if isinstance(key, int) or isinstance(next_key, int):
            raise NoSuchPlaceError
        holder[key] = tomlkit.table() if holder is root else tomlkit.inline_table()
        return holder[key]
    there = holder[typed]
    if isinstance(next_key, int) and not isinstance(there, list):
        holder[typed] = _item([_plain(there)], own, holder is root)
    elif isinstance(next_key, str) and not isinstance(there, Mapping):
        whole = tidied(_plain(there), own)
        holder[typed] = inline(whole if isinstance(whole, Mapping) else {"use": _plain(there)})
        _spread_out(holder)
    return holder[typed]


def _put(holder: Any, key: str | int, value: Any, shape: Shape, root: Any = None) -> None:
    typed, own = _typed(holder, key, shape), shape_at(shape, (key,))
    if isinstance(key, int) and typed is None:
        if value is None or key != len(holder):
            raise NoSuchPlaceError
        holder.append(_table(value, own) if isinstance(holder, items.AoT) else inline(value))
        _spread_out(holder)
    elif value is None:
        if typed is not None:
            del holder[typed]
    elif typed is None:
        holder[key] = _item(value, own, holder is root)
    elif tidied(_plain(there := holder[typed]), own) == tidied(value, own):
        return
    elif isinstance(there, MutableMapping) and isinstance(value, Mapping):
        _merge(there, value, own)
    elif isinstance(there, list) and isinstance(value, list) and len(there) == len(value):
        for number, each in enumerate(value):
            _put(there, number, each, own)
    else:
        holder[typed] = _table(value, own) if isinstance(holder, items.AoT) else _item(value, own, holder is root)


def _merge(table: Any, value: Mapping[str, Any], shape: Shape) -> None:
    """Key by key, so that the lines that stay keep their comments."""
    root = table if isinstance(table, tomlkit.TOMLDocument) else None
    for typed in [typed for typed in table if key_of(typed, shape) not in value]:
        del table[typed]
    for key, own in value.items():
        _put(table, key, own, shape, root)


def _item(value: Any, shape: Shape, is_at_the_top: bool) -> Any:
    """At the top of a file a table gets a heading; anything deeper goes on one line."""
    if shape.table == "Policy" and isinstance(value, Mapping) and value.keys() == {"base"}:
        return value["base"]
    if is_at_the_top and isinstance(value, Mapping):
        return _table(value, shape)
    if is_at_the_top and isinstance(value, list) and value and all(isinstance(each, Mapping) for each in value):
        return items.AoT([_table(each, shape.item or Shape()) for each in value])
    return inline(value)


def _table(value: Any, shape: Shape) -> items.Table:
    table = tomlkit.table()
    for key, own in (value if isinstance(value, Mapping) else {"use": value}).items():
        table[key] = _item(own, shape_at(shape, (key,)), is_at_the_top=False)
    return table


def inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: inline(own) for key, own in value.items() if own is not None})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(inline, value))
        return array
    # A formula from a cell, or a percentage, is of a type of our own.
    return next((plain(value) for plain in (str, float) if isinstance(value, plain)), value)


def _spread_out(array: Any) -> None:
    if isinstance(array, items.Array) and len(array) > 1 and any(isinstance(each, Mapping) for each in array):
        array.multiline(True)


def _is_a_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _with_comments_in_place(before: str, after: str) -> str:
    """tomlkit gives a table the comments that follow it, though they are mostly about the next one.

    So those that went with a deleted table are put back, and what was added goes above them.
    """
    old, new = before.splitlines(), after.splitlines()
    lines: list[str] = []
    for change, old_start, old_stop, new_start, new_stop in SequenceMatcher(None, old, new, False).get_opcodes():
        added = new[new_start:new_stop]
        if change == "insert" and not any(map(_is_a_comment, added)):
            code = [number for number, line in enumerate(lines) if line.strip() and not _is_a_comment(line)]
            place = code[-1] + 1 if code else len(lines)
            added = [line for line in added if line.strip()]
            lines[place:place] = [part for line in added for part in ["", line][not line.startswith("[") :]]
        else:
            lines += added
            kept = [at for at in range(old_start, old_stop) if _is_a_comment(old[at]) and old[at] not in new]
            lost = [old[at] for at in range(old_start, old_stop) if at in kept or (at + 1 in kept and not old[at])]
            # Headings of one list are alike, so the one that stayed may be the one above what was deleted.
            is_under_its_heading = change == "delete" and lines[-1:] == old[old_stop - 1 : old_stop] and lost
            heading = [lines.pop()] if is_under_its_heading else []
            lines += [*lost, *heading]
    return "\n".join(lines).lstrip("\n") + "\n"
