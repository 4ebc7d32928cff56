"""The chart of each study."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES
from dracak.present import figures
from dracak.present.charts import marks
from dracak.present.charts.results import bounds_of
from dracak.present.charts.style import INK, drawing, scale
from dracak.present.language import _
from dracak.present.terms import choice, policy, term
from dracak.studies.robustness import AS_WRITTEN
from dracak.studies.study import Study
from dracak.studies.weights import AS_WRITTEN as FIGHT_AS_WRITTEN

_MOST_LINES = 7
_MOST_ROWS = 40


def unit_of(metric: str, is_difference: bool = False) -> str:
    return "" if metric not in CHANCES else "points" if is_difference else "%"


def _axis_name(metric: str, is_difference: bool = False) -> str:
    if not is_difference:
        return term("metric", metric)
    name = term("metric", metric)
    return (
        _("{metric}: change in percentage points", metric=name)
        if metric in CHANCES
        else _("{metric}: change", metric=name)
    )


def _value(figure: Estimate, metric: str, is_difference: bool = False) -> str:
    return figures.value_and_interval(figure, metric, is_difference)[0]


def by_policy(table: pd.DataFrame, rows: str, metric: str, ax: Axes | None, is_difference: bool = False) -> Axes:
    """A row for each value of the column `rows`, and a mark for each policy."""
    names = list(dict.fromkeys(table[rows]))[:_MOST_ROWS]
    series = {
        str(label): bounds_of(own.drop_duplicates(rows).set_index(rows).reindex(names))
        for label, own in table.groupby("policy", sort=False)
    }
    with drawing(ax, marks.height_for(len(names) + 1, 0.3)) as ax:
        marks.dots(ax, names, series)
        if is_difference:
            ax.axvline(0, color=INK, linewidth=0.6)
        scale(ax.xaxis, unit_of(metric, is_difference))
        ax.set_xlabel(_axis_name(metric, is_difference))
    return ax


def ranking(names: list[Any], table: pd.DataFrame, metric: str, ax: Axes | None, is_difference: bool = False) -> Axes:
    with drawing(ax, marks.height_for(min(len(names), _MOST_ROWS), 0.2)) as ax:
        marks.bars(
            ax,
            names[:_MOST_ROWS],
            bounds_of(table)[:_MOST_ROWS],
            lambda f: _value(f, metric, is_difference).lstrip("+"),
        )
        scale(ax.xaxis, unit_of(metric, is_difference))
        ax.set_xlabel(_axis_name(metric, is_difference))
    return ax


def curves(
    table: pd.DataFrame, x: str, by: str, metric: str, ax: Axes | None, x_name: str = "", is_difference: bool = False
) -> Axes:
    """A line for each value of the column `by`."""
    series = {str(label): (own[x], bounds_of(own)) for label, own in table.sort_values(x).groupby(by, sort=False)}
    with drawing(ax, 2.9) as ax:
        marks.lines(ax, series, top=1 if metric in CHANCES and not is_difference else None)
        scale(ax.xaxis, whole=bool((table[x] % 1 == 0).all()), grid=False)
        scale(ax.yaxis, unit_of(metric, is_difference))
        ax.set(xlabel=x_name or x, ylabel=_("Percentage points") if is_difference else _axis_name(metric))
    return ax


def _compare(study: Study, ax: Axes | None) -> Axes:
    if study.variant.is_unique:
        return ranking([*map(policy, study.variant)], study, study.about.metric, ax)
    return by_policy(study, "variant", study.about.metric, ax)


def _of_metric(study: Study) -> pd.DataFrame:
    metric = study.about.metric
    return study.assign(value=study[metric], low=study[f"{metric}_low"], high=study[f"{metric}_high"])


def _brief(path: str) -> str:
    return ".".join(part for part in path.split(".") if part not in ("0", "stats"))


def _joined(table: pd.DataFrame, paths: list[str]) -> list[str]:
    return [", ".join(f"{_brief(path)}={row[path]}" for path in paths) for row in table[paths].to_dict("records")]


def _sweep(study: Study, ax: Axes | None) -> Axes:
    metric, table = study.about.metric, _of_metric(study)
    first, *others = sorted(study.about.varied, key=lambda path: table[path].dtype.kind not in "if")
    table["others"] = table.policy if others in ([], ["policy"]) else _joined(table, others)
    if table[first].dtype.kind in "if" and table.others.nunique() <= _MOST_LINES:
        ax = curves(table, first, "others", metric, ax)
    elif not others:
        ax = ranking(list(table[first]), table, metric, ax)
    else:
        grid = table.pivot_table("value", "others", first, sort=False)
        fits = grid.shape[0] <= _MOST_ROWS and grid.shape[1] <= 12
        shown = table.assign(text=[_value(Estimate(*row), metric) for row in bounds_of(table)])
        texts = shown.pivot_table("text", "others", first, "first", sort=False).to_numpy() if fits else None
        with drawing(ax, marks.height_for(min(len(grid), _MOST_ROWS))) as ax:
            marks.cells(ax, list(grid.index), list(grid.columns), grid, texts, top=1 if metric in CHANCES else None)
            ax.set_xlabel(first)
    policies = ", ".join(map(policy, dict.fromkeys(table.policy)))
    ax.set_title(f"{term('metric', metric)} ({policies})", fontsize=8.5, parse_math=False)
    return ax


def _tune(study: Study, ax: Axes | None) -> Axes:
    names = [
        f"{name} ({meets})" for name, meets in zip(_joined(study, [*study.about.varied]), study.meets, strict=True)
    ]
    return ranking(names, _of_metric(study), study.about.metric, ax)


def improvement_name(change: str) -> str:
    return term("improvement", change) if change == "advantage dice" else f"+1 {term('improvement', change)}"


def weights_chart(study: Study, ax: Axes | None, fight: str = FIGHT_AS_WRITTEN) -> Axes:
    now = study[study.current & (study.fight == fight)]
    now = now[now.level.isna() | (now.groupby("change")["value"].transform(lambda gains: gains.abs().max()) > 0)]
    now = now.assign(order=-now.groupby("change")["value"].transform("mean"), name=now.change.map(improvement_name))
    return by_policy(now.sort_values("order", kind="stable"), "name", study.about.metric, ax, is_difference=True)


def _matrix(study: Study, ax: Axes | None) -> Axes:
    """Shaded by the best policy tried; the text gives the range over them all."""
    metric = study.about.metric
    names = [f"{count}× {foe}" if count > 1 else foe for foe, count in zip(study.foe, study["count"], strict=True)]
    by_cell = study.assign(foes=names).groupby(["foes", "heroes"], sort=False)
    ease = study.groupby("foe", sort=False)["value"].transform("mean")
    order = study.assign(foes=names, ease=-ease).sort_values(["ease", "foe", "count"]).foes.unique()
    best = by_cell["value"].max().unstack(sort=False).reindex(order)

    def span(cell: pd.DataFrame) -> str:
        ends = (Estimate(*row) for row in bounds_of(cell.sort_values("value").iloc[[0, -1]]))
        shown = (figures.percent(end, 0)[:-2] if metric in CHANCES else figures.number(end.value) for end in ends)
        return " – ".join(dict.fromkeys(shown)).replace(figures.NO_BREAK, "")

    spans = {key: span(cell) for key, cell in by_cell}
    texts = [[spans[foes, heroes] for heroes in best.columns] for foes in best.index]
    with drawing(ax, marks.height_for(len(best) + 1, 0.26)) as ax:
        marks.cells(ax, list(best.index), list(best.columns), best, texts, top=1 if metric in CHANCES else None)
        ax.xaxis.tick_top()
        ax.tick_params(length=0, labelsize=8)
        name = term("metric", metric) + " (%)" * (metric in CHANCES)
        ax.set_xlabel(
            _(
                "{metric}: lowest to highest of the policies {policies}",
                metric=name,
                policies=", ".join(map(policy, dict.fromkeys(study.policy))),
            )
        )
    return ax


def _robustness(study: Study, ax: Axes | None) -> Axes:
    metric, is_difference = study.about.metric, bool(study.about.varied)
    base = Estimate(*bounds_of(study)[0])
    names, ranges, ends = [], [], []
    for name, own in study[study.assumption != AS_WRITTEN[0]].groupby("assumption", sort=False):
        tried = [base, *(Estimate(*row) for row in bounds_of(own))]
        names.append(term("assumption", str(name)))
        ranges.append((base.value, min(tried).low, max(tried).high))
        ends.append((_value(min(tried), metric, is_difference), _value(max(tried), metric, is_difference)))
    with drawing(ax, marks.height_for(len(names))) as ax:
        marks.spans(ax, names, ranges, ends)
        scale(ax.xaxis, unit_of(metric, is_difference))
        if is_difference:
            ax.axvline(0, color=INK, linewidth=0.6)
        elif metric in CHANCES:
            ticks, limits = [tick for tick in ax.get_xticks() if 0 <= tick <= 1 + 1e-9], ax.get_xlim()
            ax.set(xticks=ticks, xlim=limits)
        ax.set_xlabel(_axis_name(metric, is_difference))
    return ax


def _exchange(study: Study, ax: Axes | None) -> Axes:
    once = study.drop_duplicates("stat").sort_values("stat")
    with drawing(ax, 2.7) as ax:
        marks.lines(ax, {term("band", band): (once.stat, once[[band] * 3]) for band in study.about.varied})
        scale(ax.xaxis, "+", whole=True, grid=False)
        scale(ax.yaxis, "%")
        ax.set(xlabel=_("Stat"), ylabel=_("Chance"))
    return ax


def _plan(study: Study, ax: Axes | None) -> Axes:
    """For the hero's commonest harm against their position: the intent and option most often picked."""
    own = study[study.hero == study.hero.iloc[0]]
    own = own[own.cue.isin(["turn", "unopposed"])] if own.cue.isin(["turn", "unopposed"]).any() else own
    own = own[own.harm.isin(own.groupby("harm")["visits"].sum().nlargest(8).index)]
    own = own.assign(
        pair=[
            f"{term('position', a)} / {term('position', b)}"
            for a, b in zip(own.position, own.foe_position, strict=True)
        ]
    )
    own = own[own.pair.isin(own.groupby("pair")["visits"].sum().nlargest(4).index)]
    option = own["strong"].map(lambda name: term("option", name)) if "strong" in own else ""
    own = own.assign(pick=(own.intent.map(lambda name: term("intent", name)) + "\n" + option).str.strip())
    totals = own.groupby(["harm", "pair", "pick"], as_index=False)["visits"].sum()
    visits = totals.pivot_table("visits", "harm", "pair", "sum")
    picks = totals.sort_values("visits").pivot_table("pick", "harm", "pair", "last")
    with drawing(ax, marks.height_for(len(visits) + 1, 0.42)) as ax:
        marks.cells(ax, list(visits.index), list(visits.columns), np.sqrt(visits), picks.to_numpy(), top=None)
        ax.set(xlabel=_("Position of the hero / of the foe. Darker is met more often."), ylabel=_("Harm to the hero"))
        ax.set_title(_("{hero}: the usual intent, and the option on a strong hit", hero=own.hero.iloc[0]))
    return ax


def _choices(study: Study, ax: Axes | None) -> Axes:
    ax = ranking([*map(choice, study.forbidden)], study, "win", ax, is_difference=True)
    ax.set_xlabel(_("Percentage points lost when it is forbidden"), fontsize=8.5)
    return ax


def _balance(study: Study, ax: Axes | None) -> Axes:
    with drawing(ax, marks.height_for(len(study) + 1, 0.36)) as ax:
        names = [f"{hero} ({bonuses})" for hero, bonuses in zip(study.hero, study.bonuses, strict=True)]
        marks.dots(ax, names, {_("before"): study[["before"] * 3], _("after"): bounds_of(study)})
        scale(ax.xaxis, unit_of(study.about.metric))
        ax.set_xlabel(_axis_name(study.about.metric))
    return ax


def _audit(study: Study, ax: Axes | None) -> Axes:
    ax = ranking(
        [f"{check}: {subject}" for check, subject in zip(study.check, study.subject, strict=True)], study, "win", ax
    )
    ax.set_xlabel(study.about.answer, fontsize=8.5)
    return ax


_CHARTS: dict[str, Callable[[Study, Axes | None], Axes]] = {
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
    "weights": weights_chart,
    "matrix": _matrix,
    "robustness": _robustness,
    "exchange": _exchange,
    "plan": _plan,
    "choices": _choices,
    "balance": _balance,
    "audit": _audit,
    "bounds": lambda study, ax: by_policy(study.assign(gm=[term("gm", gm) for gm in study.gm]), "gm", "win", ax),
}


def study_chart(study: Study, ax: Axes | None) -> Axes:
    return _CHARTS[study.about.kind](study, ax)
