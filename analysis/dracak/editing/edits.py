"""Changes one value of a file by the smallest edit of its text that does so.

A value may come from a preset, a sheet or another file, so each way of writing it is tried in turn, and read back.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from tomlkit.exceptions import TOMLKitError

from dracak.editing.reading import Reading, Subject, at, read, resolved
from dracak.editing.shapes import GAME, shape_at, tidied
from dracak.editing.writing import Document, NoSuchPlaceError
from dracak.errors import InputError
from dracak.scenario import paths
from dracak.scenario.games.amendments import CHANGES
from dracak.scenario.games.game import SIDE_OF
from dracak.scenario.paths import OTHER_TRACK, SIDES, Keys
from dracak.scenario.sheets.books import entries_in, is_a_sheet
from dracak.scenario.toml_file import parse_toml
from dracak.scenario.words import fold
from dracak.translation import _


def with_value(reading: Reading, keys: Keys, value: Any) -> str:
    """The text with this value, right or wrong. None takes one away; a number past a list's end adds to it."""
    if reading.data is None:
        raise InputError(_("The text has a mistake; put that right first."))
    keys, value = _with_what_it_replaces(reading, keys, value)
    changed = _assigned(reading, keys, value)
    wanted = _as_read(reading, changed)
    if wanted == _as_read(reading, reading.data):
        return reading.text
    for write in _ways_to_write(reading, keys, value, changed):
        with suppress(NoSuchPlaceError, TOMLKitError, InputError):
            write(document := Document(reading.text, reading.shape))
            if _as_read(reading, parse_toml(text := document.text(), "")) == wanted:
                return text
    raise InputError(_("This comes from the workbook, so change it there; the page follows when you save it."))


def with_changes(reading: Reading, changes: Mapping[str, Any]) -> str:
    """The text with changes by path, as a study suggests them."""
    if reading.subject is None:
        raise InputError(_("The text has a mistake; put that right first."))
    before, after = (_written(subject, reading) for subject in (reading.subject, reading.subject.vary(changes)))
    for keys, value in _differences(after, before, ()):
        reading = read(with_value(reading, keys, value), reading.path)
    return reading.text


def amended_name(reading: Reading, keys: Keys) -> str | None:
    """The name under which a game's file changes this class or monster from its workbook, if it does."""
    written = Document(reading.text, reading.shape).written((CHANGES,))
    if not isinstance(written, Mapping):
        return None
    entry = at(reading.data, keys)
    name = fold(str(entry.get("name"))) if isinstance(entry, Mapping) else ""
    return next((own for own, changes in written.items() if name == fold(str(at(changes, ("name",)) or own))), None)


def without_amendments(reading: Reading, keys: Keys) -> str:
    document = Document(reading.text, reading.shape)
    if name := amended_name(reading, keys):
        document.put((CHANGES, name), None)
    return document.text()


def _written(subject: Subject, reading: Reading) -> Any:
    data = subject.written()
    data.pop("title", None)
    return tidied(data, reading.shape)


def _differences(new: Any, old: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if isinstance(new, Mapping) and isinstance(old, Mapping):
        # What is added comes first, since adding one harm track takes the other away.
        for key in dict.fromkeys([*new, *old]):
            yield from _differences(new.get(key), old.get(key), (*keys, key))
    elif isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        for number, pair in enumerate(zip(new, old, strict=True)):
            yield from _differences(*pair, (*keys, number))
    elif new != old:
        yield keys, new


def _with_what_it_replaces(reading: Reading, keys: Keys, value: Any) -> tuple[Keys, Any]:
    """A list, or a table of the GM's weights, replaces the default one whole; so it starts as a copy of that."""
    for depth in range(1, len(keys)):
        place = keys[:depth]
        is_replaced_whole = isinstance(keys[depth], int) or (place[0] == "gm" and depth == 2)
        if is_replaced_whole and at(reading.data, place) is None:
            whole = {"all": paths.editable(at(reading.in_force, place) or ([] if isinstance(keys[depth], int) else {}))}
            _assign(whole, ("all", *keys[depth:]), value)
            return place, whole["all"]
    return keys, value


def _assign(data: dict[str, Any], keys: Keys, value: Any) -> None:
    if isinstance(keys[-1], int) and keys[-1] == len(listed := at(data, keys[:-1])):
        listed.append(value)
    else:
        paths.assign(data, keys, value, "")


def _assigned(reading: Reading, keys: Keys, value: Any) -> dict[str, Any]:
    # `assign` knows what one key of a hero or foe does to another, by the names that a scenario gives the sides.
    names = SIDE_OF if reading.shape == GAME else {}
    data = {names.get(key, key): own for key, own in paths.editable(reading.data).items()}
    _assign(data, (names.get(str(keys[0]), keys[0]), *keys[1:]), value)
    back = {side: key for key, side in names.items()}
    return {back.get(key, key): own for key, own in data.items()}


def _as_read(reading: Reading, written: Mapping[str, Any]) -> Any:
    data = tidied(resolved(written, reading.path, reading.shape), reading.shape)
    return {key: value for key, value in data.items() if value != []}


def _ways_to_write(
    reading: Reading, keys: Keys, value: Any, changed: dict[str, Any]
) -> Iterator[Callable[[Document], None]]:
    """From the one that touches least. The last writes out all that the file took from elsewhere."""

    def as_it_is(document: Document) -> None:
        if keys[-1] in OTHER_TRACK and value is not None:
            document.put((*keys[:-1], OTHER_TRACK[keys[-1]]), None)
        document.put(keys, value)

    def row_by_row(document: Document) -> None:
        document.put(keys[:1], _rows(document.written(keys[:1]), str(keys[0]), reading))
        as_it_is(document)

    def written_out(depth: int, document: Document) -> None:
        document.put(keys[:depth], at(changed, keys[:depth]))

    yield as_it_is
    if is_from_a_sheet(reading, str(keys[0])):
        # Written out, a game would no longer follow its workbook.
        yield from (partial(_amend, reading, keys[:depth], changed) for depth in range(len(keys), 2, -1))
        return
    if keys[0] in SIDES:
        yield row_by_row
    yield from (partial(written_out, depth) for depth in reversed(range(len(keys))))


def is_from_a_sheet(reading: Reading, key: str) -> bool:
    """Of a game's classes or bestiary: whether the file does not list them one by one."""
    if key not in SIDE_OF:
        return False
    written = Document(reading.text, reading.shape).written((key,))
    return not isinstance(written, list) or len(written) != len(at(reading.data, (key,)) or ())


def _amend(reading: Reading, keys: Keys, changed: dict[str, Any], document: Document) -> None:
    name = amended_name(reading, keys[:2]) or at(reading.data, (*keys[:2], "name"))
    if keys[2] in OTHER_TRACK:
        document.put((CHANGES, name, OTHER_TRACK[keys[2]]), None)
    document.put((CHANGES, name, *keys[2:]), at(changed, keys))


def _rows(written: Any, side: str, reading: Reading) -> list[Any]:
    """An entry for each row of a whole sheet, so that one of them can be changed and all still follow the sheet."""
    if written is None:
        raise NoSuchPlaceError
    rows = []
    for entry in written if isinstance(written, list) else [written]:
        table = tidied(entry, shape_at(reading.shape, (side, 0))) if isinstance(entry, Mapping) else {"use": entry}
        if not is_a_sheet(sheet := table.get("use", "")):
            rows.append(entry)
            continue
        names = [row.name for row in entries_in(sheet, reading.path.parent, side)]
        rows += [table | {"use": f"{sheet.partition('#')[0]}#{name}"} for name in names]
    return rows
