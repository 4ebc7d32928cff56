"""The language of text, charts and numbers. The Czech is in `locale/cs/`, a catalogue for each part."""

import json
import locale
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from dracak.errors import InputError

LANGUAGES = ("en", "cs")
_current = ContextVar[str | None]("language", default=None)
_default = "en"


def _known(code: str) -> str:
    if (plain := str(code).strip().lower()) not in LANGUAGES:
        raise InputError(_("unknown language {code!r}; choose from: en, cs", code=code))
    return plain


@contextmanager
def language(code: str) -> Iterator[None]:
    """Within the block, summaries, charts and messages are in "en" or "cs"."""
    token = _current.set(_known(code))
    try:
        yield
    finally:
        _current.reset(token)


def set_language(code: str) -> None:
    """From now on, summaries, charts and messages are in "en" or "cs", in every thread and every cell of a notebook."""
    global _default
    _default = _known(code)


def current() -> str:
    return _current.get() or _default


def system_language() -> str:
    """Czech where the system is set to it, and else English."""
    names = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets no variable for it, and calls the language "Czech_Czechia".
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "cs" if re.match(r"(cs|czech)(?![a-z])", name.lower()) else "en"


@cache
def _czech() -> dict[str, list[str]]:
    """Each message's forms. Babel would take a third of a second to read them, on every run of a command."""
    entries = []
    for part in (Path(__file__).parent / "locale" / "cs").glob("*.po"):
        text = part.read_text(encoding="utf-8").replace('"\n"', "")
        for key, quoted in re.findall(r'^(msgid|msgstr)(?:\[\d\])? (".*")', text, re.MULTILINE):
            if key == "msgid":
                entries.append(strings := list[str]())
            strings.append(json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1])
    return {message: forms for message, *forms in entries if message and all(forms)}


def translated(message: str) -> str:
    return _czech().get(message, [message])[0] if current() == "cs" else message


def _(message: str, /, **values: object) -> str:
    return translated(message).format(**values)


def grouped(count: int) -> str:
    """In thousands."""
    return f"{count:,}".replace(",", "\N{NO-BREAK SPACE}" if current() == "cs" else ",")


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """`{count}` in the message is the count, grouped in thousands."""
    if current() == "cs" and (forms := _czech().get(one)):
        message = forms[0 if count == 1 else 1 if 2 <= count <= 4 else 2]
    else:
        message = one if count == 1 else many
    return message.format(count=grouped(count), **values)


def N_(message: str) -> str:
    """Marks a message that is translated later."""
    return message


def listed(items: Iterable[str]) -> str:
    from babel.lists import format_list

    return format_list(list(items), locale="en_GB" if current() == "en" else current())
