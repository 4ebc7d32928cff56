"""The chart of each study of a game."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from dracak.present.charts import marks
from dracak.present.charts.figures import curves, dot_rows, first_rows, panels, ranking
from dracak.present.charts.style import drawing
from dracak.present.games.listings import level_name, party_name
from dracak.present.games.terms import word
from dracak.present.study_parts import figures_in
from dracak.scenario.games.settings import GRADES
from dracak.studies.figure import Figure
from dracak.studies.games.classes import ALONE, EVERY_KIND
from dracak.studies.study import Study
from dracak.translation import _


def _usual(study: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    parties = list(dict.fromkeys(study.party))
    party = parties[len(parties) // 2]
    return study[study.party == party], party_name(party)


def encounters(study: pd.DataFrame, ax: Axes | None) -> Axes:
    own, party = _usual(study)
    # The fewest that make a fight hard or worse.
    starts = own.assign(start=own[[f"{name}_from" for name in GRADES[2:]]].astype(float).min(axis=1))
    grid = starts.pivot(index="monster", columns="level", values="start").reindex(own.monster.unique())
    with drawing(ax, marks.height_for(min(len(grid), 40), 0.17)) as ax:
        grid = grid.loc[list(first_rows(ax, list(grid.index)))]
        texts = [["–" if pd.isna(count) else f"{count:.0f}" for count in row] for row in grid.to_numpy()]
        marks.cells(ax, list(grid.index), [*map(level_name, grid.columns)], (1 / grid).fillna(0), texts)
        ax.xaxis.tick_top()
        ax.tick_params(length=0)
        ax.set_xlabel(_("{party}: the fewest that make a fight hard or worse", party=party))
    return ax


def _groups(study: pd.DataFrame, ax: Axes | None) -> Axes:
    series = {}
    for party, own in study.groupby("party", sort=False):
        names = (f"{group}, {level_name(level)}" for group, level in zip(own.group, own.level, strict=True))
        series[party_name(str(party))] = dict(zip(names, figures_in(own, "hero_out", metric="hero_out"), strict=True))
    return dot_rows(series, ax)


def classes(study: pd.DataFrame, ax: Axes | None) -> Axes:
    kind = next((kind for kind in (EVERY_KIND, ALONE) if (study.situation == kind).any()), study.situation.iloc[0])
    own, form = study[study.situation == kind], "level" if kind == ALONE else "change"
    label = _("Success alone") if kind == ALONE else _("Success added, in points")
    if own.level.nunique() == 1:
        return ranking(list(own["class"]), figures_in(own, form=form), ax, label)
    ax = curves(own, "level", "class", ax, _("Level"), form=form)
    ax.set_ylabel(label, fontsize=8.5)
    return ax


def stats(study: pd.DataFrame, ax: Axes | None) -> Axes:
    own = study[study.situation == study.situation.iloc[0]]
    return panels({level_name(level): partial(_worth, rows) for level, rows in own.groupby("level")}, ax)


def _worth(own: pd.DataFrame, ax: Axes) -> Axes:
    series = {
        str(name): dict(zip(rows.stat, figures_in(rows, form="change"), strict=True))
        for name, rows in own.groupby("class", sort=False)
    }
    return dot_rows(series, ax, _("What +1 adds to success, in points"), height=0.06 * max(4, min(8, len(series))))


def _names(study: pd.DataFrame) -> list[str]:
    return [
        ": ".join(filter(None, (word(check), subject)))
        for check, subject in zip(study.check, study.subject, strict=True)
    ]


def _faults(study: pd.DataFrame, ax: Axes | None) -> Axes:
    return ranking(_names(study), figures_in(study), ax, _("The size of each finding"))


def change(study: pd.DataFrame, ax: Axes | None) -> Axes:
    """What was not left alone, if there is any."""
    own = study[~study.outcome.isin(["left alone", "too close"])]
    own = own if len(own) else study[study.check.isin(["adds", "worth", "danger"])]
    own = own if len(own) else study
    series: dict[str, dict[str, Figure]] = {
        label: dict(zip(_names(own), figures_in(own, column, form="size"), strict=True))
        for label, column in ((_("Before"), "before"), (_("After"), "after"))
    }
    return dot_rows(series, ax, _("The size of each, in per cent or in points"))


CHARTS: dict[str, Callable[[Study, Axes | None], Axes]] = {
    "encounters": encounters,
    "groups": _groups,
    "classes": classes,
    "stats": stats,
    "faults": _faults,
    "change": change,
}
