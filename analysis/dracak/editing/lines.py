"""The line of a file that a mistake is on."""

import re
from contextlib import suppress

from tomlkit.exceptions import TOMLKitError

from dracak.editing.reading import Reading
from dracak.editing.writing import Document, NoSuchPlaceError
from dracak.scenario.paths import Keys

_MARK = "the place of the mistake"


def keys_of(place: str) -> Keys:
    return tuple(int(part) if part.isdecimal() else part for part in place.split(".") if part)


def line_of(reading: Reading, place: str) -> int | None:
    """From 1; None if the value is not written in this file. It is found by writing a mark in the value's place."""
    if found := re.fullmatch(r"\w+ (\d+)", place):
        return int(found[1]) if str(reading.error).startswith(f"{reading.path}: {place}") else None
    with suppress(NoSuchPlaceError, TOMLKitError):
        document, keys = Document(reading.text, reading.shape), keys_of(place)
        if keys and not isinstance(document.written(keys), dict | None):
            document.put(keys, _MARK)
            return document.text().partition(_MARK)[0].count("\n") + 1
    return None
