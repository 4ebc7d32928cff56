"""The chart of each study."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dracak.errors import InputError
from dracak.present import figures
from dracak.present.change_words import is_a_chance, path_words, values_words
from dracak.present.charts import marks
from dracak.present.charts.figures import MOST_ROWS, by_policy, curves, dot_rows, first_rows, panels, ranges, ranking
from dracak.present.charts.style import drawing, keeping_its_height, scale, wrapped
from dracak.present.games.charts import CHARTS as GAME_CHARTS
from dracak.present.study_parts import figures_in, parts_of
from dracak.present.study_tables import bonus_words, unused_words
from dracak.present.study_words import variant_words
from dracak.present.terms import choice, improvement, policy, term
from dracak.studies.figure import Figure, highest, lowest
from dracak.studies.lineups import counted
from dracak.studies.robustness import AS_WRITTEN
from dracak.studies.study import Study
from dracak.studies.weights import AS_WRITTEN as FIGHT_AS_WRITTEN
from dracak.translation import _, listed

_MOST_LINES, _LONGEST_LABEL = 7, 32


def _titled(ax: Axes, title: str) -> Axes:
    with keeping_its_height(ax), drawing(ax):
        ax.set_title(title)
    return ax


def _under(study: pd.DataFrame) -> str:
    return _("Policy: {policy}.", policy=", ".join(map(policy, dict.fromkeys(study.policy))))


def _note_unused(ax: Axes, names: list[str]) -> None:
    if names:
        marks.footnote(ax, _("Never used: {names}.", names="; ".join(dict.fromkeys(names))))


def _compare(study: Study, ax: Axes | None) -> Axes:
    study = study.assign(variant=[variant_words(study.about, label) for label in study.variant])
    # What stood in for a variant goes by its own name.
    names = [
        own if verdict == "not run" else name for name, own, verdict in study[["variant", "policy", "verdict"]].values
    ]
    if not study.variant.is_unique:
        ax = by_policy(study.assign(variant=study.variant.map(policy)), "variant", ax)
    elif (study.variant == study.policy).any():
        ax = ranking([*map(policy, names)], figures_in(study), ax)
    else:
        ax = _titled(ranking([*map(policy, study.variant)], figures_in(study), ax), _under(study))
    if idle := [*map(policy, dict.fromkeys(study.policy[study.verdict == "never used"]))]:
        marks.footnote(ax, _("What differs is never used under: {policies}.", policies=listed(idle)))
    if not_run := list(dict.fromkeys(study.variant[study.verdict == "not run"])):
        marks.footnote(ax, _("Too large to run as written: {names}.", names=listed(map(policy, not_run))))
    return ax


def _in_words(study: Study, path: str) -> list[str]:
    assert study.about.scenario
    return values_words(study.about.scenario, path, study[path].tolist())


def _joined(study: Study, paths: list[str]) -> tuple[list[str], str]:
    """A label for each row. Where that would be too long it has the values alone, and a note says what they are of."""
    assert study.about.scenario
    names = [path_words(study.about.scenario, path) for path in paths]
    rows = list(zip(*(_in_words(study, path) for path in paths), strict=True))
    labels = ["; ".join(f"{name} = {value}" for name, value in zip(names, row, strict=True)) for row in rows]
    if max(map(len, labels)) <= _LONGEST_LABEL:
        return labels, ""
    return [*map("; ".join, rows)], _("The labels give: {names}.", names="; ".join(names))


def _sweep(study: Study, ax: Axes | None) -> Axes:
    metric = study.about.metric
    facts: dict[str, Any] = {"name": metric, "metric": metric, "unused": False}
    first, *others = sorted(study.about.varied, key=lambda path: study[path].dtype.kind not in "if")
    labels, note = (list(study.policy), "") if others in ([], ["policy"]) else _joined(study, others)
    table = pd.DataFrame(study).assign(others=labels)
    assert study.about.scenario
    name = path_words(study.about.scenario, first)
    if table[first].dtype.kind in "if" and table.others.nunique() <= _MOST_LINES:
        x_unit = "%" * is_a_chance(study.about.scenario, first)
        ax = curves(table, first, "others", ax, name, x_unit, **facts)
    elif not others:
        labels, note = _joined(study, [first]) if first != "policy" else (_in_words(study, first), "")
        ax = ranking(labels, figures_in(table, **facts), ax)
    else:
        table[first] = _in_words(study, first)
        table["others"] = table.others.map(policy)
        table["text"] = [*map(figures.brief, figures_in(table, **facts))]
        grid, texts = (table.pivot_table(cell, "others", first, "first", sort=False) for cell in (metric, "text"))
        fits = len(grid) <= MOST_ROWS and grid.shape[1] <= 12
        # Without its words a cell could not be marked as a bound, so it is left blank.
        is_bound = texts.map(lambda text: not fits and not str(text)[0].isdigit() and str(text)[0] not in "<>")
        with drawing(ax, marks.height_for(min(len(grid), MOST_ROWS))) as ax:
            top = 1 if figures.is_chance(metric) else None
            shown = texts.to_numpy() if fits else None
            marks.cells(ax, list(grid.index), list(grid.columns), grid.mask(is_bound), shown, top)
            ax.set_xlabel(name)
            if is_bound.any(axis=None):
                marks.footnote(ax, _("A blank cell is a run that was cut off."))
    if note:
        marks.footnote(ax, note)
    idle = zip(unused_words(study), study.policy, strict=True)
    _note_unused(ax, [f"{paths} ({policy(label)})" for paths, label in idle if paths])
    return _titled(ax, f"{term('metric', metric)}. {_under(study)}")


def _tune(study: Study, ax: Axes | None) -> Axes:
    metric, study = study.about.metric, study.drop_duplicates("set")
    changes = (variant_words(study.about, typed, with_old=True) for typed in study.set)
    names = [changed + "*" * (meets == "yes") for changed, meets in zip(changes, study.meets, strict=True)]
    ax = _titled(ranking(names, figures_in(study, metric, metric=metric), ax), _under(study))
    is_met = (study.meets == "yes").any()
    marks.footnote(
        ax, _("* marks what meets the target.") if is_met else _("None of these is shown to meet the target.")
    )
    return ax


def _weights(study: Study, ax: Axes | None) -> Axes:
    now = pd.DataFrame(study[study.current & (study.fight == FIGHT_AS_WRITTEN)])
    now = now.assign(name=now.change.map(improvement), order=-now.groupby("change")["value"].transform("mean").abs())
    is_idle = now.groupby("change")["unused"].transform("all")
    ax = by_policy((now if is_idle.all() else now[~is_idle]).sort_values("order", kind="stable"), "name", ax, "change")
    _note_unused(ax, list(now.name[is_idle]))
    return ax


def _matrix(study: Study, ax: Axes | None) -> Axes:
    """The first policy's figure is shaded; below it is the range over them all."""
    metric = study.about.metric
    cells: dict[str, dict[str, list[Figure]]] = {}
    ease = study.groupby("foe", sort=False)["value"].transform("mean")
    ordered = study.assign(ease=-ease).sort_values(["ease", "foe", "count"], kind="stable")
    for foe, count, heroes, figure in zip(
        ordered.foe, ordered["count"], ordered.heroes, figures_in(ordered), strict=True
    ):
        cells.setdefault(counted(foe, count), {}).setdefault(heroes, []).append(figure)
    sides, policies = list(dict.fromkeys(study.heroes)), list(dict.fromkeys(study.policy))

    def bare(figure: Figure) -> str:
        return figures.brief(figure, 0 if figures.is_chance(metric) else 1).replace(figures.NO_BREAK, "").rstrip("%")

    def text(own: list[Figure]) -> str:
        ends = list(dict.fromkeys([bare(lowest(own)), bare(highest(own))]))
        return bare(own[0]) + (_(" ({low} to {high})", low=ends[0], high=ends[-1]) if len(ends) > 1 else "")

    with drawing(ax, marks.height_for(min(len(cells), MOST_ROWS) + 2, 0.26)) as ax:
        rows = first_rows(ax, list(cells))
        values = [[own[0].value if (own := cells[row].get(side)) else np.nan for side in sides] for row in rows]
        texts = [[text(own) if (own := cells[row].get(side)) else "" for side in sides] for row in rows]
        if len(sides) > 6:
            texts = [[each.replace(" (", "\n(") for each in row] for row in texts]
        marks.cells(ax, rows, sides, values, texts, top=1 if figures.is_chance(metric) else None)
        ax.xaxis.tick_top()
        ax.tick_params(length=0, labelsize=8)
        name = term("metric", metric) + " (%)" * figures.is_chance(metric)
        ax.set_xlabel(f"{name}. {_under(study.head(1))}")
        if len(policies) > 1:
            marks.footnote(ax, _("In brackets, the range over: {policies}.", policies=listed(map(policy, policies))))
    return ax


def _robustness(study: Study, ax: Axes | None) -> Axes:
    form = "change" if study.about.varied else "level"
    written = study[study.assumption == AS_WRITTEN]
    rows = {
        term("assumption", str(name)): figures_in(pd.concat([written, own[own.kind != "not run"]]), form=form)
        for name, own in study[study.assumption != AS_WRITTEN].groupby("assumption", sort=False)
    }
    ax = ranges(rows, ax)
    if len(written):
        marks.footnote(ax, _("The diamond is the fight with no assumption changed.") + f" {_under(written)}")
    return ax


def _exchange(study: Study, ax: Axes | None) -> Axes:
    once = study.drop_duplicates("stat").sort_values("stat")
    with drawing(ax, 2.7) as ax:
        marks.lines(ax, {term("band", band): (once.stat, once[[band] * 3].to_numpy()) for band in study.about.varied})
        scale(ax.xaxis, "+", whole=True, grid=False)
        scale(ax.yaxis, "%")
        ax.set(xlabel=_("Stat"), ylabel=_("Chance"))
    return ax


def _either(picks: str) -> str:
    return wrapped(" / ".join(map(choice, picks.split("/"))), 24)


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
    option = own["strong"].map(_either) if "strong" in own else ""
    own = own.assign(pick=(own.intent.map(_either) + "\n" + option).str.strip())
    totals = own.groupby(["harm", "pair", "pick"], as_index=False)["visits"].sum()
    visits = totals.pivot_table("visits", "harm", "pair", "sum")
    picks = totals.sort_values("visits").pivot_table("pick", "harm", "pair", "last")
    with drawing(ax, marks.height_for(len(visits) + 1, 0.42)) as ax:
        marks.cells(ax, list(visits.index), list(visits.columns), np.sqrt(visits), picks.to_numpy(), top=None)
        ax.set(xlabel=_("Position of the hero / of the foe. Darker is met more often."), ylabel=_("Harm to the hero"))
        ax.set_title(_("{hero}: the usual intent, and the option on a strong hit", hero=own.hero.iloc[0]))
    return ax


def _choices(study: Study, ax: Axes | None) -> Axes:
    label = _("Percentage points lost when it is forbidden")
    return ranking([*map(choice, study.forbidden)], figures_in(study, form="size"), ax, label)


def _balance(study: Study, ax: Axes | None) -> Axes:
    names = [f"{hero} ({bonuses})" for hero, bonuses in zip(study.hero, bonus_words(study), strict=True)]
    series = {_("before"): figures_in(study, "before"), _("after"): figures_in(study)}
    ax = dot_rows({label: dict(zip(names, own, strict=True)) for label, own in series.items()}, ax)
    marks.footnote(ax, _under(study))
    return ax


def _audit(study: Study, ax: Axes | None) -> Axes:
    names = [
        f"{term('check', check)}: {choice(policy(subject))}" + "*" * (level != "fault")
        for check, subject, level in zip(study.check, study.subject, study.level, strict=True)
    ]
    ax = ranking(names, [finding.size for finding in study.finding], ax, _("The size of each finding"))
    if (study.level != "fault").any():
        marks.footnote(ax, _("* marks what is no fault."))
    return ax


_CHARTS: dict[str, Callable[[Study, Axes | None], Axes]] = {
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
    "weights": _weights,
    "matrix": _matrix,
    "robustness": _robustness,
    "exchange": _exchange,
    "plan": _plan,
    "choices": _choices,
    "balance": _balance,
    "audit": _audit,
    "bounds": lambda study, ax: by_policy(
        study.assign(gm=[_("GM") + ": " + term("gm", gm) for gm in study.gm]), "gm", ax
    ),
    **GAME_CHARTS,
}


def study_chart(study: Study, ax: Axes | None) -> Axes:
    """With a panel for each fight and each metric, if there are several."""
    kind = study.about.kind
    if kind not in _CHARTS or (study.empty and kind not in ("audit", "choices", "faults")):
        raise InputError(_("chart: there is nothing to draw; chart the study itself, or some of its rows"))
    if missing := set(study.about.columns) - set(study.columns):
        raise InputError(
            _(
                "chart: it needs the columns {names}; chart the study before dropping any",
                names=", ".join(sorted(missing)),
            )
        )
    # A campaign's figure is the same in the row of each of its encounters.
    if kind == "sweep" and study.about.metric == "fights_to_out":
        study = Study.of(study[study.encounter == study.encounter.iloc[0]], study.about)
    parts = {"": study} if kind in GAME_CHARTS else parts_of(study, "encounter", "metric")
    if len(parts) == 1:
        return _CHARTS[kind](next(iter(parts.values())), ax)
    return panels({title: partial(_CHARTS[kind], part) for title, part in parts.items()}, ax)
