"""What a report is made of, and how it is typeset."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib as mpl
import pandas as pd
import typst
from matplotlib.axes import Axes

from dracak.present.charts.style import rendered
from dracak.present.figures import NO_BREAK
from dracak.present.listing import Listing as Listing
from dracak.translation import _, current


@dataclass
class Chart:
    caption: str
    draw: Callable[[Axes], object]
    numbers: pd.DataFrame


@dataclass
class Card:
    """A finding, in words. `arguments` are those that try its advice."""

    claim: str
    evidence: str
    standing: str
    is_robust: bool
    advice: str = ""
    arguments: str = ""


@dataclass
class Points:
    heading: str
    items: Sequence[str]


@dataclass
class Code:
    text: str


@dataclass
class Heading:
    text: str


Block = Chart | Listing | Card | Points | Code | Heading | str


@dataclass
class Section:
    question: str
    answer: str
    blocks: list[Block] = field(default_factory=list)
    scope: str = ""
    """The encounter that it is about, if it is not about them all."""
    own_page: bool = False


@dataclass
class Part:
    """The sections about one scenario."""

    title: str
    sections: list[Section]


@dataclass
class Document:
    title: str
    subtitle: str
    preface: list[Block]
    parts: list[Part]
    contents_apart: bool = False
    """Whether the preface has the first page to itself."""

    def charts(self) -> list[Chart]:
        sections = (section for part in self.parts for section in part.sections)
        return [block for section in sections for block in section.blocks if isinstance(block, Chart)]


def tied(content: Any) -> Any:
    """Czech lets no line end in a one-letter word. What is there to be typed keeps its plain spaces."""
    if isinstance(content, dict):
        if content.get("kind") == "Code":
            return content
        return {key: part if key == "arguments" else tied(part) for key, part in content.items()}
    if isinstance(content, list | tuple):
        return [*map(tied, content)]
    return re.sub(r"(?i)(?<![^\s(„])([aikosuvz]) ", rf"\1{NO_BREAK}", content) if isinstance(content, str) else content


def typeset(document: Document) -> bytes:
    """Everything reaches Typst as JSON, so nothing that a designer wrote is read as markup."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        pictures = {id(chart): f"chart-{number}.pdf" for number, chart in enumerate(document.charts())}
        for chart in document.charts():
            (folder / pictures[id(chart)]).write_bytes(rendered(chart.draw, "pdf"))

        def plain(block: Block) -> dict[str, object]:
            if isinstance(block, Chart):
                return {"kind": "Chart", "caption": block.caption, "file": pictures[id(block)]}
            return (
                {"kind": "Text", "text": block}
                if isinstance(block, str)
                else {"kind": type(block).__name__, **asdict(block)}
            )

        content = {
            "lang": current(),
            "title": document.title,
            "subtitle": document.subtitle,
            "words": {"contents": _("Contents"), "chart": _("Chart")},
            "contents_apart": document.contents_apart,
            "preface": [*map(plain, document.preface)],
            "parts": [
                {
                    "title": part.title,
                    "sections": [vars(s) | {"blocks": [*map(plain, s.blocks)]} for s in part.sections],
                }
                for part in document.parts
            ],
        }
        (folder / "report.json").write_text(
            json.dumps(tied(content) if current() == "cs" else content), encoding="utf-8"
        )
        (folder / "report.typ").write_bytes(files(__package__).joinpath("report.typ").read_bytes())
        fonts = str(Path(mpl.get_data_path(), "fonts", "ttf"))
        pdf = typst.compile(str(folder / "report.typ"), font_paths=[fonts])
    assert isinstance(pdf, bytes)
    return pdf
