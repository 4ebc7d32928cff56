"""Charts of one result, or of several by label."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dracak.arrays import Floats
from dracak.engine import estimates
from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CampaignResult
from dracak.errors import InputError
from dracak.present import figures
from dracak.present.charts import marks
from dracak.present.charts.style import drawing, scale
from dracak.present.terms import policy, term
from dracak.results.result import Result
from dracak.scenario.words import POSITIONS
from dracak.translation import _, listed

Results = Result | Mapping[str, Result]
_MOST_STEPS = 24


def _labelled(results: Results) -> Mapping[str, Result]:
    if isinstance(results, Result):
        return {results.scenario.policy_label: results}
    if not (isinstance(results, Mapping) and results and all(isinstance(r, Result) for r in results.values())):
        raise InputError(_("chart: give a result of simulate or solve, or a dict of them by label"))
    return {str(label): result for label, result in results.items()}


def _single(result: Result) -> Result:
    if not isinstance(result, Result):
        raise InputError(_("chart: give one result of simulate or solve"))
    return result


def bounds_of(table: pd.DataFrame) -> Floats:
    return table[list(Estimate._fields)].to_numpy(float)


def _note_unfinished(ax: Axes, each: Mapping[str, Result]) -> None:
    if cut := [policy(label) for label, result in each.items() if result["unfinished"].value >= 0.001]:
        marks.footnote(ax, _("Counted only until max_exchanges, which stops some fights: {names}.", names=listed(cut)))


def outcomes(results: Results, ax: Axes | None = None) -> Axes:
    """How fights end."""
    each = _labelled(results)
    seen = [
        name
        for name in ("win", "mutual", "loss", "escaped", "unfinished")
        if name in ("win", "mutual", "loss") or any(result[name].value >= 0.0005 for result in each.values())
    ]
    with drawing(ax, marks.height_for(len(each), 0.3)) as ax:
        parts = {term("metric", name): [result[name] for result in each.values()] for name in seen}
        marks.stacks(ax, [*map(policy, each)], parts, lambda share: figures.percent(share, 0))
        scale(ax.xaxis, "%", grid=False)
    return ax


def zasah(results: Results, ax: Axes | None = None) -> Axes:
    """Mean ZÁSAH dealt against taken in one fight."""
    each = _labelled(results)
    with drawing(ax, marks.height_for(len(each))) as ax:
        series = {term("metric", side): [result[side] for result in each.values()] for side in ("dealt", "taken")}
        marks.dots(ax, [*map(policy, each)], series)
        _note_unfinished(ax, each)
        scale(ax.xaxis)
        ax.set(xlabel=_("Total strength of hits in one fight"), xlim=(0, None))
    return ax


def hits(result: Result, ax: Axes | None = None) -> Axes:
    """The strength of single hits."""
    with drawing(ax) as ax:
        sides = _single(result).hits.groupby("side", sort=False)
        if len(sides):
            marks.lines(ax, {term("metric", str(side)): (own.strength, bounds_of(own)) for side, own in sides})
        scale(ax.xaxis, whole=True, grid=False)
        scale(ax.yaxis, "%")
        ax.set(xlabel=_("Strength of one hit"), ylabel=_("Share of hits"))
    return ax


def dealt_vs_taken(result: Result, ax: Axes | None = None) -> Axes:
    """The chance of each pair of totals in one fight."""
    table = _single(result).dealt_vs_taken
    steps = {side: 1 + int(table[side].max()) // _MOST_STEPS for side in ("dealt", "taken")}
    binned = table.assign(**{side: table[side] // step * step for side, step in steps.items()})
    grid = binned.pivot_table("value", "taken", "dealt", "sum").iloc[::-1]
    texts = grid.map(lambda chance: figures.number(100 * chance, 0) if chance >= 0.005 else "").to_numpy()
    with drawing(ax, 3.8) as ax:
        marks.cells(ax, list(grid.index), list(grid.columns), grid, texts, top=None)
        ax.set(xlabel=term("metric", "dealt"), ylabel=term("metric", "taken"), title=_("Per cent of fights"))
    return ax


def complications(results: Results, ax: Axes | None = None) -> Axes:
    """NEPŘÍJEMNOST in one fight, chosen against forced."""
    each = _labelled(results)
    tables = [
        result.complications.query("by == 'choice' and per == 'fight'").set_index("group") for result in each.values()
    ]
    with drawing(ax, marks.height_for(len(each) + 1, 0.3)) as ax:
        groups = {_("forced by the roll"): "forced", _("chosen by the player"): "chosen"}
        parts = {label: [bounds_of(table.loc[[group]])[0] for table in tables] for label, group in groups.items()}
        marks.stacks(ax, [*map(policy, each)], parts, lambda count: figures.number(count.value, 2))
        _note_unfinished(ax, each)
        scale(ax.xaxis)
        ax.set_xlabel(_("NEPŘÍJEMNOST in one fight"))
    return ax


def survival(results: Results, ax: Axes | None = None) -> Axes:
    """The chance that no hero has been out, fight after fight."""
    campaigns = {}
    for label, result in _labelled(results).items():
        if not result.campaign:
            raise InputError.at(result.scenario.source, [("campaign", _("survival needs one; add a [campaign] table"))])
        campaigns[label] = result.campaign
    return survival_curves(campaigns, ax)


def survival_curves(campaigns: Mapping[str, CampaignResult], ax: Axes | None = None) -> Axes:
    curves = {label: np.array([(1, 1, 1), *campaign.survival]) for label, campaign in campaigns.items()}
    last = max(3, *(1 + int(np.sum(curve[:, 0] > 0.01)) for curve in curves.values()))
    with drawing(ax) as ax:
        marks.lines(ax, {label: (np.arange(len(curve))[:last], curve[:last]) for label, curve in curves.items()}, top=1)
        scale(ax.xaxis, whole=True, grid=False)
        scale(ax.yaxis, "%")
        ax.set(xlabel=_("Fights fought"), ylabel=_("Nobody out yet"))
    return ax


def lengths(results: Results, ax: Axes | None = None) -> Axes:
    """The share of fights that are over after so many exchanges."""
    each = _labelled(results)
    chances = {label: result.lengths.set_index("exchanges").value for label, result in each.items()}
    last = max(2, *(int((chance.cumsum() >= 0.99).idxmax()) for chance in chances.values()))
    series = {}
    for label, result in each.items():
        over = chances[label].reindex(range(last + 1), fill_value=0).cumsum().clip(upper=1).to_numpy()
        over = np.minimum(over, 1 - result["unfinished"].low)
        fights = result.sample_size
        series[label] = (
            range(last + 1),
            (estimates.chance_bounds(over * fights, fights) if fights else np.array([over] * 3)).T,
        )
    with drawing(ax, 2.7) as ax:
        marks.lines(ax, series, top=1)
        scale(ax.xaxis, whole=True, grid=False)
        scale(ax.yaxis, "%")
        ax.set(xlabel=term("metric", "exchanges"), ylabel=_("Fights decided"))
    return ax


def positions(result: Result, ax: Axes | None = None) -> Axes:
    """The share of exchanges that begin in each pair of positions."""
    shares = {(row[0], row[1]): Estimate(*row[2:]) for row in _single(result).positions.itertuples(index=False)}
    order = POSITIONS[::-1]
    grid = [[shares.get((hero, foe)) for foe in order] for hero in order]
    names = [term("position", position) for position in order]
    with drawing(ax, 2.6) as ax:
        texts = [[figures.estimate(share) if share else "" for share in row] for row in grid]
        marks.cells(ax, names, names, [[share.value if share else 0 for share in row] for row in grid], texts)
        ax.set(xlabel=_("Foe"), ylabel=_("Hero"))
    return ax
