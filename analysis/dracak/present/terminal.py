"""Rich tables in which a designer's text is never read as markup."""

from collections.abc import Iterable, Sequence
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

_WIDTH = 100


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int | set[int] = 1) -> Table:
    """Columns are right-aligned but for the first so many, or the given ones. An empty column is left out."""
    rows = list(rows)
    is_text = range(text_columns) if isinstance(text_columns, int) else text_columns
    shown = [place for place in range(len(header)) if any(row[place] for row in rows)]
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place in shown:
        drawn.add_column(Text(header[place]), justify="left" if place in is_text else "right", overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(row[place]) for place in shown))
    return drawn


def heading(text: str) -> Text:
    return Text(text, style="bold")


def aside(text: str) -> Text:
    return Text(text, style="dim")


def _recorded(content: RenderableType) -> Console:
    console = Console(file=StringIO(), record=True, width=_WIDTH, force_jupyter=False)
    console.print(content)
    return console


def as_text(content: RenderableType) -> str:
    return "\n".join(line.rstrip() for line in _recorded(content).export_text().splitlines())


def as_html(content: RenderableType) -> str:
    frame = '<pre class="tex2jax_ignore mathjax_ignore" style="line-height:1.25">{code}</pre>'
    return _recorded(content).export_html(inline_styles=True, code_format=frame)
