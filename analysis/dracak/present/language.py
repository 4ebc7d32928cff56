"""The language of text, charts and numbers."""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from io import BytesIO

from dracak.scenario.fields import chosen

LANGUAGES = ("en", "cs")
_current = ContextVar("language", default="en")


@contextmanager
def language(code: str) -> Iterator[None]:
    """Within the block, summaries and charts are in "en" or "cs"."""
    token = _current.set(chosen("language", code, LANGUAGES))
    try:
        yield
    finally:
        _current.reset(token)


def current() -> str:
    return _current.get()


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with files(__package__).joinpath("locale", f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


def translated(message: str) -> str:
    return _catalogue(current()).gettext(message)


def _(message: str, **values: object) -> str:
    return translated(message).format(**values)


def ngettext(one: str, many: str, count: int, **values: object) -> str:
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
