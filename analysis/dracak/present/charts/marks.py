"""The few kinds of chart that all others are made of. Each marks a figure that is only a bound as one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from numpy.typing import ArrayLike

from dracak.arrays import Array, Floats
from dracak.engine.estimates import Estimate
from dracak.present.charts.style import FONT, INK, LOOKS, looks_for, wrapped
from dracak.present.figures import SIGNS
from dracak.present.terms import policy
from dracak.studies.figure import Figure, highest, lowest
from dracak.translation import _

_SHADES = LinearSegmentedColormap.from_list("dracak", ["#f7fbff", "#8cc0e0", "#0b4a78"])
_LABEL_POINTS, _LINE_HEIGHT, _NAME_WIDTH = 11, 0.155, 38
_NOTE: dict[str, Any] = {"fontsize": 7.5, "color": "#555555", "ha": "center", "va": "top", "parse_math": False}

Series = Sequence[Figure | None] | ArrayLike
"""Figures, or plain rows of (value, low, high)."""


class _Plotted(NamedTuple):
    numbers: Floats
    """Rows of (value, low, high). A bound has no interval to draw."""
    signs: list[str]


def _plotted(ax: Axes, series: Series) -> _Plotted:
    rows, signs = [], []
    for each in cast(Iterable[Any], series):
        sign = SIGNS.get(each.kind, "") if isinstance(each, Figure) else ""
        numbers = (np.nan,) * 3 if each is None else each.estimate if isinstance(each, Figure) else each
        rows.append((numbers[0],) * 3 if sign else numbers)
        signs.append(sign)
    if any(signs):
        footnote(ax, _("≥, ≤ or ? marks a run that was cut off, whose figure is only a bound."))
    return _Plotted(np.asarray(rows, float).reshape(-1, 3), signs)


def footnote(ax: Axes, text: str) -> None:
    """Below the axis's name, and below any earlier note."""
    earlier = [note for note in ax.texts if note.get_gid() == "footnote"]
    if not earlier:
        place: dict[str, Any] = {
            "xycoords": (ax.transAxes, ax.xaxis.label),
            "xytext": (0, -4),
            "textcoords": "offset points",
        }
        ax.annotate(fill(text, 100), (0.5, 0), fontfamily=FONT, gid="footnote", annotation_clip=False, **place, **_NOTE)
    elif fill(text, 100) not in earlier[0].get_text():
        earlier[0].set_text(f"{earlier[0].get_text()}\n{fill(text, 100)}")


def _sign_points(ax: Axes, x: Array, y: Array, signs: list[str], colour: str) -> None:
    for *point, sign in zip(x, y, signs, strict=True):
        if sign:
            ax.annotate(sign, tuple(point), (4, 2), textcoords="offset points", color=colour, annotation_clip=False)


def height_for(rows: int, each: float = 0.27) -> float:
    return min(40, 0.8 + each * rows)


def row_height(names: Iterable[object], least: float = 0.27) -> float:
    """With room for the name that takes the most lines."""
    return max([least, *(_LINE_HEIGHT * (1 + wrapped(name, _NAME_WIDTH).count("\n")) for name in names)])


def _whiskers(figures: Floats) -> Floats:
    return np.maximum(0, [figures[:, 0] - figures[:, 1], figures[:, 2] - figures[:, 0]])


def _name_rows(ax: Axes, rows: Sequence[object]) -> None:
    ax.set_yticks(range(len(rows)), [wrapped(row, _NAME_WIDTH) for row in rows], parse_math=False)
    ax.set_ylim(max(1, len(rows)) - 0.45, -0.55)
    ax.tick_params(axis="y", length=0)


def _key(ax: Axes, handles: list[Any], labels: Sequence[str]) -> None:
    columns = max(1, min(len(labels), 84 // (6 + max(map(len, labels)))))
    legend = ax.legend(
        handles, ["-"] * len(labels), loc="lower left", bbox_to_anchor=(0, 1), ncols=columns,
        frameon=False, borderaxespad=0.1, columnspacing=1.2, handletextpad=0.4,
    )  # fmt: skip
    # Set afterwards, since a label that starts with an underscore would be dropped.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(wrapped(policy(label), 60))


def lines(ax: Axes, series: Mapping[str, tuple[ArrayLike, Series]], top: float | None = None) -> None:
    """Each series as (x, figures), named at its right end."""
    ends = []
    for (label, (x, rows)), look in zip(series.items(), looks_for(list(series)), strict=True):
        x, (figures, signs) = np.asarray(x, float), _plotted(ax, rows)
        # A line through bounds would draw a plateau that is not there.
        is_bound = np.array(signs) != ""
        if is_bound.any():
            hollow: dict[str, Any] = {"markerfacecolor": "white", "markersize": 4.5, "clip_on": False}
            ax.plot(x[is_bound], figures[is_bound, 0], look.marker, color=look.colour, **hollow)
            _sign_points(ax, x, figures[:, 0], signs, look.colour)
        ax.plot(
            x, np.where(is_bound, np.nan, figures[:, 0]), color=look.colour, linestyle=look.dashes, linewidth=1.4,
            marker=look.marker, markersize=3.8, markevery=1 + len(x) // 16, clip_on=False,
        )  # fmt: skip
        if (figures[:, 1] != figures[:, 2]).any():
            ax.fill_between(x, figures[:, 1], figures[:, 2], ~is_bound, color=look.colour, alpha=0.2, linewidth=0)
        ends.append((figures[-1, 0], figures[:, 0].mean(), wrapped(policy(label), 24), look))
    low, high = ax.get_ylim()
    low = 0 if ax.dataLim.ymin >= 0 else low
    high = top or max(high, low + 1e-3)
    ax.set_ylim(low, high)
    ax.margins(x=0.02)
    # Lines that end together are named in the order in which they mostly ran.
    heights = [((end - low) / (high - low), *rest) for end, *rest in ends]
    _name_ends(ax, sorted(heights, key=lambda entry: (round(25 * entry[0]), entry[1])))


def _name_ends(ax: Axes, ends: list[tuple[Any, ...]]) -> None:
    line = _LABEL_POINTS / (72 * ax.bbox.height / ax.figure.dpi)
    room = [line * (1 + label.count("\n")) for _height, _mean, label, _look in ends]
    places = [height for height, *_rest in ends]
    for at in range(1, len(places)):
        places[at] = max(places[at], places[at - 1] + (room[at - 1] + room[at]) / 2)
    places[-1] = min(places[-1], 1)
    for at in reversed(range(len(places) - 1)):
        places[at] = min(places[at], places[at + 1] - (room[at] + room[at + 1]) / 2)
    for place, (_height, _mean, label, look) in zip(places, ends, strict=True):
        ax.plot(1.02, place, look.marker, color=look.colour, markersize=5, transform=ax.transAxes, clip_on=False)
        ax.text(1.04, place, label, transform=ax.transAxes, va="center")


def bars(ax: Axes, rows: Sequence[object], figures: Sequence[Figure], text: Callable[[Figure], str]) -> None:
    values = _plotted(ax, figures).numbers
    ax.barh(range(len(rows)), values[:, 0], 0.62, color=LOOKS[0].colour, xerr=_whiskers(values), ecolor=INK)
    for place, (figure, end) in enumerate(zip(figures, values[:, 2], strict=True)):
        ax.annotate(text(figure), (max(0, end), place), (4, 0), textcoords="offset points", va="center")
    ax.set_xlim(min(0, 1.05 * values.min(initial=0)), 1.15 * values.max(initial=0) or 0.01)
    _name_rows(ax, rows)


def dots(ax: Axes, rows: Sequence[object], series: Mapping[str, Series]) -> None:
    """A row for each thing, with a mark for each series."""
    handles = []
    for place, (figures, look) in enumerate(zip(series.values(), looks_for(list(series)), strict=True)):
        values, signs = _plotted(ax, figures)
        heights = np.arange(len(rows)) + (place - (len(series) - 1) / 2) * min(0.2, 0.6 / len(series))
        drawn = ax.errorbar(
            values[:, 0], heights, xerr=_whiskers(values), color=look.colour, marker=look.marker,
            markersize=5, linestyle="none", elinewidth=1, clip_on=False,
        )  # fmt: skip
        handles.append(drawn.lines[0])
        _sign_points(ax, values[:, 0], heights, signs, look.colour)
    for place in range(0, len(rows), 2):
        ax.axhspan(place - 0.5, place + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
    _name_rows(ax, rows)
    _key(ax, handles, list(series))


def _ink_on(colour: Any) -> str:
    return "white" if np.dot(to_rgb(colour), (0.3, 0.59, 0.11)) < 0.56 else INK


def stacks(ax: Axes, rows: Sequence[object], parts: Mapping[str, ArrayLike], text: Callable[[Estimate], str]) -> None:
    """Bars of parts laid end to end. A part's interval is drawn at its right edge."""
    figures = np.array([np.asarray(part, float) for part in parts.values()])
    right, handles = np.cumsum(figures[:, :, 0], axis=0), []
    longest = right.max() or 1
    for values, ends, look in zip(figures, right, LOOKS, strict=False):
        handles.append(
            ax.barh(
                range(len(rows)), values[:, 0], 0.68, left=ends - values[:, 0],
                color=look.colour, hatch=look.hatch[:3], edgecolor="white", linewidth=0,
            )
        )  # fmt: skip
        ax.errorbar(ends, np.arange(len(rows)), xerr=_whiskers(values), linestyle="none", color=INK, elinewidth=1)
        for place, (part, end) in enumerate(zip(map(Estimate._make, values.tolist()), ends, strict=True)):
            if part.value > 0.08 * longest:
                backing = {"facecolor": "white", "linewidth": 0, "pad": 1.2}
                ax.text(end - part.value / 2, place, text(part), ha="center", va="center", fontsize=7.5, bbox=backing)
    ax.set_xlim(0, longest)
    _name_rows(ax, rows)
    _key(ax, handles, list(parts))


def spans(ax: Axes, rows: Mapping[str, Sequence[Figure]], text: Callable[[Figure], str]) -> None:
    """For each row the range of its figures, with a mark at the first of them and words at both ends."""
    plotted = [_plotted(ax, figures).numbers for figures in rows.values()]
    values = np.array([(own[0, 0], own[:, 1].min(), own[:, 2].max()) for own in plotted])
    ax.barh(range(len(rows)), values[:, 2] - values[:, 1], 0.42, left=values[:, 1], color=LOOKS[5].colour)
    ax.plot(values[:, 0], range(len(rows)), "D", color=INK, markersize=4.5)
    for place, ((_mark, low, high), figures) in enumerate(zip(values, rows.values(), strict=True)):
        left, right = text(lowest(figures)), text(highest(figures))
        for x, words, side, shift in ((low, left * (left != right), "right", -6), (high, right, "left", 6)):
            ax.annotate(words, (x, place), (shift, 0), textcoords="offset points", va="center", ha=side, fontsize=7.5)
    room = 0.22 * (np.ptp(values) or abs(values).max() or 1)
    ax.set_xlim(values.min() - room, values.max() + room)
    _name_rows(ax, list(rows))


def cells(
    ax: Axes, rows: Sequence[object], columns: Sequence[object], values: ArrayLike, texts: Any, top: float | None = 1
) -> None:
    """A shaded grid, with `texts` in the cells if there is room, and else a colour bar."""
    grid = np.ma.masked_invalid(np.asarray(values, float))
    mesh = ax.pcolormesh(
        np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5, grid,
        cmap=_SHADES, vmin=0, vmax=top or grid.max() or 1, edgecolors="white", linewidth=1 if texts is not None else 0,
    )  # fmt: skip
    if texts is not None and any(sign in str(text) for row in texts for text in row for sign in "≥≤"):
        footnote(ax, _("≥, ≤ or ? marks a run that was cut off, whose figure is only a bound."))
    if texts is None:
        ax.figure.colorbar(mesh, ax=ax)
    for (row, column), value in np.ndenumerate(grid.filled(np.nan)) if texts is not None else ():
        if not np.isnan(value):
            ink = _ink_on(_SHADES(mesh.norm(value)))
            ax.text(column, row, texts[row][column], ha="center", va="center", fontsize=7.5, color=ink)
    for ticks, labels, width, most in (
        (ax.set_xticks, columns, max(8, 60 // len(columns)), 16),
        (ax.set_yticks, rows, 30, 40),
    ):
        every = 1 + len(labels) // most
        ticks(range(0, len(labels), every), [wrapped(label, width + 3) for label in labels[::every]], parse_math=False)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
