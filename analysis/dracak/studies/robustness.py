"""Does this conclusion survive our assumptions?"""

from collections.abc import Mapping
from typing import Any, Unpack

import pandas as pd

from dracak.engine.estimates import Estimate
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.assumptions import Alternatives, alternatives
from dracak.studies.bounds import STYLES
from dracak.studies.edits import campaign_note, for_metrics, metric_named
from dracak.studies.phrases import gap_said
from dracak.studies.runner import Options, running
from dracak.studies.study import Study
from dracak.studies.targets import Target
from dracak.studies.trials import is_tie

AS_WRITTEN = ("as written", "")
GM_BOUNDS = "gm bounds"


def robustness(
    scenario: Source,
    against: Source | None = None,
    *,
    change: Mapping[str, Any] | None = None,
    target: str | None = None,
    metric: str = "win",
    with_bounds: bool = True,
    **options: Unpack[Options],
) -> Study:
    """Runs a conclusion again under each assumption in turn, and ranks them by `swing`: how far they move it.

    The conclusion is the figure itself, or that it meets `target`, or the difference that `change` makes, or
    the scenario less the baseline `against`. `holds` says whether the target is met, or the sign kept.
    """
    wanted = Target.parse(target) if target else None
    metric = wanted.metric if wanted else metric_named(metric)
    loaded = load(scenario)
    sides = [loaded.vary(change), loaded] if change else [loaded] if against is None else [loaded, load(against)]
    sides = [for_metrics(side, [metric]) for side in sides]
    variants = [_variants(side, with_bounds and metric == "win" and len(sides) == 1) for side in sides]
    keys = [key for key in variants[0] if all(key in side for side in variants)]
    with running(**options) as runner:
        trials = runner.run({(key, number): side[key] for key in keys for number, side in enumerate(variants)})
    unbounded = [key for key in keys if key[0] == GM_BOUNDS and trials[key, 0].stand_in]
    keys = [key for key in keys if key not in unbounded]
    trials = {place: trial for place, trial in trials.items() if place[0] in keys}
    figures = {
        key: trials[key, 0].less(trials[key, 1], metric) if len(sides) > 1 else trials[key, 0].figures[metric]
        for key in keys
    }
    table = pd.DataFrame(
        {"assumption": key[0], "setting": key[1], **figure._asdict(), "engine": trials[key, 0].engine}
        | _holds(figure, figures[AS_WRITTEN], wanted, len(sides) > 1)
        for key, figure in figures.items()
    )
    base = figures[AS_WRITTEN].value
    table["swing"] = table.groupby("assumption")["value"].transform(lambda v: max(base, v.max()) - min(base, v.min()))
    rank = table.swing.where(table.assumption != AS_WRITTEN[0], float("inf"))
    table = table.loc[rank.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
    notes = (
        "One assumption is changed at a time.",
        "Too large for the cruel and kind bounds; only the GM profiles are shown." * bool(unbounded),
        campaign_note(loaded, [metric]),
    )
    return Study.of(
        table,
        runner.about(
            "robustness",
            metric,
            trials.values(),
            _answer(table, metric, len(sides) > 1),
            *notes,
            varied=["difference"] * (len(sides) > 1),
        ),
    )


def _variants(scenario: Scenario, with_bounds: bool) -> dict[tuple[str, str], Scenario]:
    changes: Alternatives = {AS_WRITTEN: {}, **alternatives(scenario)}
    if with_bounds:
        changes |= {(GM_BOUNDS, style): {"gm.style": style} for style in STYLES}
    return {key: scenario.vary(change) for key, change in changes.items()}


def _holds(figure: Estimate, base: Estimate, wanted: Target | None, is_difference: bool) -> dict[str, str]:
    if wanted:
        return {"holds": wanted.verdict(figure)}
    if not is_difference:
        return {}
    if is_tie(figure):
        return {"holds": "yes" if is_tie(base) else "tie"}
    return {"holds": "yes" if not is_tie(base) and figure.value * base.value > 0 else "no"}


def _answer(table: pd.DataFrame, metric: str, is_difference: bool) -> str:
    ranked = table[~table.assumption.isin([AS_WRITTEN[0], GM_BOUNDS])]
    if is_difference and not table.value.any():
        return f"The change makes no difference to {metric}, under any assumption tried."
    subject = f"the difference in {metric}" if is_difference else metric
    aside = " (the GM bounds apart)" * (GM_BOUNDS in set(table.assumption))
    mover = (
        f"{ranked.assumption.iloc[0]} moves {subject} most{aside}, by about {gap_said(ranked.swing.iloc[0], metric)}."
    )
    if "holds" not in table:
        return f"Of the assumptions, {mover}"
    if table.holds.iloc[0] != "yes":
        return f"The conclusion is not shown even as written. Of the assumptions, {mover}"
    failing = table.assumption[table.holds != "yes"].unique()
    verdict = f"It depends on: {', '.join(failing)}." if len(failing) else "It holds under every assumption tried."
    return f"{verdict} Of the assumptions, {mover}"
