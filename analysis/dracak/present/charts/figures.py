"""Charts of a table of figures, shared by the studies and the report."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import pandas as pd
from matplotlib.axes import Axes

from dracak.errors import InputError
from dracak.present.charts import marks
from dracak.present.charts.style import INK, drawing, height_needed, keeping_its_height, scale
from dracak.present.figures import brief, is_chance
from dracak.present.study_parts import figures_in
from dracak.present.terms import term
from dracak.studies.figure import Figure
from dracak.translation import _

Row = TypeVar("Row")
MOST_ROWS = 40


def unit_of(metric: str, form: str = "level") -> str:
    return "" if not is_chance(metric) else "%" if form == "level" else "points"


def axis_name(metric: str, form: str = "level") -> str:
    name = term("metric", metric)
    if form == "level":
        return name
    if is_chance(metric):
        return _("{metric}: change in percentage points", metric=name)
    return _("{metric}: change", metric=name)


def first_rows(ax: Axes, rows: Sequence[Row]) -> Sequence[Row]:
    """As many as a chart can hold. It says so if there are more."""
    if len(rows) > MOST_ROWS:
        marks.footnote(ax, _("Rows shown: {shown} of {rows}. The table has them all.", shown=MOST_ROWS, rows=len(rows)))
    return rows[:MOST_ROWS]


def dot_rows(series: Mapping[str, Mapping[str, Figure]], ax: Axes | None, label: str = "", height: float = 0.3) -> Axes:
    """A row for each name, and a mark for each series that has a figure under that name."""
    names = list(dict.fromkeys(name for own in series.values() for name in own))
    any_one = next(figure for own in series.values() for figure in own.values())
    with drawing(ax, marks.height_for(min(len(names), MOST_ROWS) + 1, marks.row_height(names, height))) as ax:
        shown = first_rows(ax, names)
        marks.dots(ax, shown, {key: [own.get(name) for name in shown] for key, own in series.items()})
        if any_one.form != "level":
            ax.axvline(0, color=INK, linewidth=0.6)
        scale(ax.xaxis, unit_of(any_one.metric, any_one.form))
        ax.set_xlabel(label or axis_name(any_one.metric, any_one.form))
    return ax


def by_policy(table: pd.DataFrame, rows: str, ax: Axes | None, form: str = "level") -> Axes:
    """A row for each value of the column `rows`, and a mark for each policy."""
    series: dict[str, dict[str, Figure]] = {}
    for name, figure in zip(table[rows], figures_in(table, form=form), strict=True):
        series.setdefault(figure.policy, {}).setdefault(str(name), figure)
    return dot_rows(series, ax)


def ranking(names: Sequence[Any], figures: Sequence[Figure], ax: Axes | None, label: str = "") -> Axes:
    with drawing(ax, marks.height_for(min(len(names), MOST_ROWS), marks.row_height(names, 0.2))) as ax:
        marks.bars(ax, first_rows(ax, names), figures[:MOST_ROWS], brief)
        metric, form = (figures[0].metric, figures[0].form) if figures else ("win", "level")
        scale(ax.xaxis, unit_of(metric, form))
        ax.set_xlabel(label or axis_name(metric, form))
    return ax


def curves(
    table: pd.DataFrame, x: str, by: str, ax: Axes | None, x_name: str = "", x_unit: str = "", **facts: Any
) -> Axes:
    """A line for each value of the column `by`. `facts` are for `figures_in`."""
    groups = table.sort_values(x, kind="stable").groupby(by, sort=False)
    series = {str(label): (own[x], figures_in(own, **facts)) for label, own in groups}
    any_one = figures_in(table.head(1), **facts)[0]
    unit = unit_of(any_one.metric, any_one.form)
    with drawing(ax, 2.9) as ax:
        marks.lines(ax, series, top=1 if unit == "%" else None)
        scale(ax.xaxis, x_unit, whole=not x_unit and bool((table[x] % 1 == 0).all()), grid=False)
        scale(ax.yaxis, unit)
        y_name = _("Percentage points") if unit == "points" else axis_name(any_one.metric, any_one.form)
        ax.set(xlabel=x_name or x, ylabel=y_name)
    return ax


def ranges(rows: Mapping[str, Sequence[Figure]], ax: Axes | None, places: int | None = None) -> Axes:
    """The first figure of each row is its mark."""
    any_one = next(iter(rows.values()))[0]
    unit = unit_of(any_one.metric, any_one.form)
    with drawing(ax, marks.height_for(len(rows), marks.row_height(rows))) as ax:
        marks.spans(ax, rows, partial(brief, places=places))
        scale(ax.xaxis, unit)
        if any_one.form != "level":
            ax.axvline(0, color=INK, linewidth=0.6)
        else:
            # The room at the ends is for words, and has no ticks that no figure could reach.
            top, limits = 1 + 1e-9 if unit == "%" else float("inf"), ax.get_xlim()
            ax.set(xticks=[tick for tick in ax.get_xticks() if 0 <= tick <= top], xlim=limits)
        ax.set_xlabel(axis_name(any_one.metric, any_one.form))
    return ax


def panels(draws: Mapping[str, Callable[[Axes], object]], ax: Axes | None) -> Axes:
    """Charts one above another, by title, in the place of `ax`."""
    heights = [height_needed(draw) + 0.25 for draw in draws.values()]
    with drawing(ax, sum(heights)) as ax, keeping_its_height(ax):
        place = ax.get_subplotspec()
        if place is None:
            raise InputError(_("chart: this study has a panel for each fight or metric; give an ax from subplots"))
        ax.set_visible(False)
        grid = place.subgridspec(len(draws), 1, height_ratios=heights)
        for row, (title, draw) in enumerate(draws.items()):
            draw(panel := ax.figure.add_subplot(grid[row]))
            above = panel.get_legend() or panel.title.get_text() or panel.xaxis.get_ticks_position() == "top"
            panel.set_title(title, loc="left", weight="bold", fontsize=9, parse_math=False, pad=22 if above else 6)
    return ax
