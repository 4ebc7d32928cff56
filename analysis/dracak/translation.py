"""The language of text, charts and numbers. The Czech is in `locale/cs/`, a catalogue for each part."""

import gettext
import locale
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from io import BytesIO

from dracak.errors import InputError

LANGUAGES = ("en", "cs")
_current = ContextVar("language", default="en")


@contextmanager
def language(code: str) -> Iterator[None]:
    """Within the block, summaries, charts and messages are in "en" or "cs"."""
    if str(code).strip().lower() not in LANGUAGES:
        raise InputError(_("unknown language {code!r}; choose from: en, cs", code=code))
    token = _current.set(code.strip().lower())
    try:
        yield
    finally:
        _current.reset(token)


def current() -> str:
    return _current.get()


def system_language() -> str:
    """Czech where the system is set to it, and else English."""
    from babel import default_locale

    # Windows sets no variable for it, and calls the language "Czech_Czechia".
    name = default_locale("LC_MESSAGES") or locale.getlocale()[0] or ""
    return "cs" if name.lower().startswith(("cs", "czech")) else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import Catalog, mofile, pofile

    whole = Catalog(locale=code)
    for part in files("dracak").joinpath("locale", code).iterdir():
        with part.open("rb") as source:
            for message in filter(lambda message: message.id, pofile.read_po(source)):
                whole[message.id] = message
    mofile.write_mo(compiled := BytesIO(), whole)
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


def translated(message: str) -> str:
    return _catalogue(current()).gettext(message)


def _(message: str, /, **values: object) -> str:
    return translated(message).format(**values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """`{count}` in the message is the count, grouped in thousands."""
    from babel.numbers import format_decimal

    grouped = format_decimal(count, locale=current())
    return _catalogue(current()).ngettext(one, many, count).format(count=grouped, **values)


def N_(message: str) -> str:
    """Marks a message that is translated later."""
    return message


def listed(items: Iterable[str]) -> str:
    from babel.lists import format_list

    return format_list(list(items), locale="en_GB" if current() == "en" else current())
