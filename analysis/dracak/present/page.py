"""What a terminal or a notebook shows: lines and tables, laid out once for both."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal, NamedTuple

from dracak.present.listing import Listing


class Line(NamedTuple):
    text: str
    style: Literal["plain", "heading", "aside", "caution"] = "plain"


Part = Line | Listing | str
"""A string is a plain line, and an empty one a gap."""

_STYLES = {
    "plain": "",
    "heading": "font-weight:bold",
    "aside": "font-size:smaller;opacity:0.8",
    "caution": "border-left:3px solid #e69f00;padding-left:0.5em",
}


def heading(text: str) -> Line:
    return Line(text, "heading")


def aside(text: str) -> Line:
    return Line(text, "aside")


def caution(text: str) -> Line:
    return Line(text, "caution")


def columns_shown(listing: Listing) -> list[int]:
    return [place for place in range(len(listing.header)) if any(row[place] for row in listing.rows)]


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _table(listing: Listing) -> str:
    shown = columns_shown(listing)

    def row(cells: Sequence[str], tag: str) -> str:
        sides = {place: "left" if place < listing.text_columns else "right" for place in shown}
        own = (f'<{tag} style="text-align:{side}">{_text(cells[place])}</{tag}>' for place, side in sides.items())
        return f"<tr>{''.join(own)}</tr>"

    body = "\n".join(row(cells, "td") for cells in listing.rows)
    style = "margin-left:0;max-width:100%;table-layout:auto"
    return f'<table style="{style}"><thead>{row(listing.header, "th")}</thead>\n<tbody>{body}</tbody></table>'


def _html(part: Part) -> str:
    if isinstance(part, Listing):
        return _html(part.caption) + _table(part)
    text, style = Line(part) if isinstance(part, str) else part
    return text and f'<p style="margin:0.4em 0;{_STYLES[style]}">{_text(text)}</p>'


def as_html(parts: Iterable[Part]) -> str:
    """A designer's text is read neither as markup nor as mathematics."""
    body = "\n".join(filter(None, map(_html, parts)))
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
