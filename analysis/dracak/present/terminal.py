"""A page for a terminal. A designer's text is never read as markup."""

from collections.abc import Iterable, Iterator
from io import StringIO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from dracak.present.listing import Listing
from dracak.present.page import Line, Part, columns_shown

_WIDTH = 100
_STYLES = {"plain": "", "heading": "bold", "aside": "dim", "caution": "yellow"}


def _table(listing: Listing) -> Table:
    shown = columns_shown(listing)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place in shown:
        header = Text(listing.header[place])
        table.add_column(header, justify="left" if place < listing.text_columns else "right", overflow="fold")
    for row in listing.rows:
        table.add_row(*(Text(row[place]) for place in shown))
    return table


def _each(parts: Iterable[Part]) -> Iterator[RenderableType]:
    for part in parts:
        if isinstance(part, Listing):
            yield from [Text(part.caption)] * bool(part.caption)
            yield _table(part)
        else:
            text, style = Line(part) if isinstance(part, str) else part
            yield Text(text, style=_STYLES[style])


def drawn(parts: Iterable[Part]) -> RenderableType:
    return Group(*_each(parts))


def as_text(parts: Iterable[Part]) -> str:
    console = Console(file=StringIO(), record=True, width=_WIDTH, force_jupyter=False)
    console.print(drawn(parts))
    return "\n".join(line.rstrip() for line in console.export_text().splitlines())
