"""One look for every chart. Series differ by marker, dash or hatch as well as colour, so grey prints work."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dracak.present.figures import NO_BREAK, short
from dracak.present.language import current, language
from dracak.scenario.policy import POLICY_NAMES

INK, FAINT = "#222222", "#dddddd"
WIDTH, HEIGHT = 6.6, 3.2
_RC: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 8.5,
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "savefig.dpi": 160,
}


class Look(NamedTuple):
    colour: str
    marker: str
    dashes: Any
    hatch: str


# The colours are Okabe and Ito's, which stay apart under colour blindness.
LOOKS = (
    Look("#0072B2", "o", "-", ""),
    Look("#D55E00", "s", "--", "////"),
    Look("#CC79A7", "v", ":", "...."),
    Look("#009E73", "D", "-.", "\\\\\\\\"),
    Look("#E69F00", "^", (0, (6, 1.5)), "xxxx"),
    Look("#56B4E9", "P", (0, (3, 1, 1, 1, 1, 1)), "||||"),
    Look("#222222", "*", "-", "++++"),
)


def looks_for(labels: list[str]) -> list[Look]:
    """A named policy looks the same in every chart."""
    if set(labels) <= {*POLICY_NAMES, "own"} and not {"own", "optimal"} <= set(labels):
        return [LOOKS[POLICY_NAMES.index(label) if label != "own" else -1] for label in labels]
    return [LOOKS[place % len(LOOKS)] for place in range(len(labels))]


@contextmanager
def drawing(ax: Axes | None, height: float = HEIGHT) -> Iterator[Axes]:
    """The axes to draw on, in the style. A figure made for the chart gets the `height` that it needs."""
    if ax is None:
        import matplotlib.pyplot as plt

        # Outside the style's context, whose end would undo what a notebook's backend sets up on first use.
        ax = plt.figure(figsize=(WIDTH, height), layout="constrained").add_subplot()
    elif isinstance(ax.figure, Figure) and ax.figure.get_label() == "to fit":
        ax.figure.set_figheight(height)
    with mpl.rc_context(_RC):
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
        ax.tick_params(labelsize=8.5, length=2.5)
        yield ax
        for label in (ax.xaxis.label, ax.yaxis.label, ax.title):
            label.set(parse_math=False, fontsize=8.5)


def rendered(draw: Callable[[Axes], object], file_format: str) -> bytes:
    with mpl.rc_context(_RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, HEIGHT), layout="constrained")
        figure.set_label("to fit")
        draw(figure.add_subplot())
        content = BytesIO()
        figure.savefig(content, format=file_format, metadata={"CreationDate": None} if file_format == "pdf" else None)
    return content.getvalue()


def scale(axis: Axis, unit: str = "", whole: bool = False, grid: bool = True) -> None:
    """Ticks in the current language. `unit` is "%" for chances, "points" for their differences, or "+"."""
    code = current()

    def tick(value: float, _place: object) -> str:
        with language(code):
            text = short(round(value * (100 if unit in ("%", "points") else 1), 6) + 0.0)
        return f"{text}{NO_BREAK}%" if unit == "%" else f"+{text}" if unit == "+" and value > 0 else text

    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(FuncFormatter(tick))
    if grid:
        axis.grid(True, color=FAINT, linewidth=0.6)


def wrapped(label: object, width: int = 30) -> str:
    return fill(str(label), width, max_lines=3, placeholder="…")
