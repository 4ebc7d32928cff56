"""One look for every chart. Series differ by marker, dash or hatch as well as colour, so grey prints work."""

import math
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from statistics import fmean
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dracak.present.figures import NO_BREAK, short
from dracak.scenario.policy import POLICY_NAMES
from dracak.translation import current, language

INK, FAINT = "#222222", "#dddddd"
FONT = "DejaVu Sans"
WIDTH, HEIGHT = 6.6, 3.2
_RC: Any = {
    "font.family": FONT,
    "font.size": 8.5,
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "dracak",
    "savefig.dpi": 160,
}
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_TO_FIT = "to fit"
_CARD_MARGIN_POINTS = 4
# Matplotlib has one set of settings for all threads, so they take turns.
_SETTINGS_LOCK = threading.RLock()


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
    Look("#882255", "X", (0, (1, 1)), "oo"),
    Look("#222222", "*", "-", "++++"),
)


def looks_for(labels: list[str]) -> list[Look]:
    """A named policy looks the same in every chart."""
    if set(labels) <= {*POLICY_NAMES, "own"} and not {"own", "optimal"} <= set(labels):
        return [LOOKS[POLICY_NAMES.index(label) if label != "own" else -2] for label in labels]
    return [LOOKS[place % len(LOOKS)] for place in range(len(labels))]


@contextmanager
def _own_settings() -> Iterator[None]:
    with _SETTINGS_LOCK, matplotlib.style.context(["default", _RC]):
        yield


class _Card(Artist):
    """White behind a chart and its labels, if the figure is dark by the time that it is shown or saved."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        self.set(zorder=-math.inf, in_layout=False)

    def draw(self, renderer: RendererBase) -> None:
        *colour, opacity = to_rgba(self._ax.figure.figure.get_facecolor())
        if opacity and fmean(colour) < 0.7 and (box := self._ax.get_tightbbox(renderer)):
            box = box.padded(_CARD_MARGIN_POINTS * self._ax.figure.dpi / 72)
            Rectangle((box.x0, box.y0), box.width, box.height, facecolor="white", linewidth=0).draw(renderer)


def _keep_legible(ax: Axes) -> None:
    """Axes may have been made under the user's settings, and their ticks are made under those when shown."""
    if any(isinstance(artist, _Card) for artist in ax.artists):
        return
    ax.add_artist(_Card(ax))
    ax.set_facecolor("white")
    ax.tick_params(colors="black")
    for spine in ax.spines.values():
        spine.set_edgecolor("black")
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set_color("black")
    ax.title.set_color(INK)


@contextmanager
def drawing(ax: Axes | None, height: float = HEIGHT) -> Iterator[Axes]:
    """The axes to draw on, in the style. A figure made for the chart gets the `height` that it needs."""
    if ax is None:
        import matplotlib.pyplot as plt

        # Outside the style's context, whose end would undo what a notebook's backend sets up on first use.
        with _SETTINGS_LOCK:
            figure = plt.figure(figsize=(WIDTH, height), layout="constrained", facecolor="white")
        with _own_settings():
            ax = figure.add_subplot()
    elif isinstance(ax.figure, Figure) and ax.figure.get_label() == _TO_FIT:
        ax.figure.set_figheight(height)
    with _own_settings():
        earlier = list(ax.figure.axes)
        _keep_legible(ax)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
        ax.tick_params(labelsize=8.5, length=2.5)
        yield ax
        for label in (ax.xaxis.label, ax.yaxis.label, ax.title):
            label.set(parse_math=False, fontsize=8.5)
        for added in ax.figure.axes:
            if added not in earlier:
                _keep_legible(added)


def _to_fit() -> Axes:
    figure = Figure(figsize=(WIDTH, HEIGHT), layout="constrained")
    figure.set_label(_TO_FIT)
    return figure.add_subplot()


def height_needed(draw: Callable[[Axes], object]) -> float:
    with _own_settings():
        draw(ax := _to_fit())
    return float(ax.figure.bbox.height / ax.figure.dpi)


@contextmanager
def keeping_its_height(ax: Axes) -> Iterator[None]:
    """For what is added to a chart, or drawn beside it, once the figure has been fitted to it."""
    label = ax.figure.get_label()
    ax.figure.set_label("")
    try:
        yield
    finally:
        ax.figure.set_label(label)


def rendered(draw: Callable[[Axes], object], file_format: str) -> bytes:
    """The chart as a file, which is the same whatever the user's Matplotlib settings are."""
    with _own_settings(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(ax := _to_fit())
        content = BytesIO()
        ax.figure.figure.savefig(content, format=file_format, metadata=_UNDATED.get(file_format))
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
    return fill(str(label).replace(" → ", f"{NO_BREAK}→{NO_BREAK}"), width, max_lines=3, placeholder="…")
