"""How do the metrics move over a grid of values?"""

from collections.abc import Iterable
from typing import Any, Unpack

from dracak.scenario.loading import Source, load_under
from dracak.studies.edits import campaign_note, for_metrics, metric_named
from dracak.studies.grids import Grid, axes_of, points_of, sets_a_policy, shown
from dracak.studies.runner import Options, running
from dracak.studies.study import Study
from dracak.studies.trials import Trial


def figure_columns(trial: Trial, metrics: Iterable[str]) -> dict[str, float]:
    """`win`, `win_low`, `win_high` and so on, with the values first."""
    figures = {metric: trial.figures[metric] for metric in metrics}
    bounds = {f"{metric}_{end}": getattr(value, end) for metric, value in figures.items() for end in ("low", "high")}
    return {metric: value.value for metric, value in figures.items()} | bounds


def sweep(
    scenario: Source, vary: Grid, *, metric: str = "win", policy: Any = None, **options: Unpack[Options]
) -> Study:
    """A row for each variant, with a column for each varied path and each metric. The chart shows `metric`."""
    loaded = load_under(scenario, policy)
    metric = metric_named(metric)
    base = for_metrics(loaded, [metric, *(["fights_to_out"] if loaded.campaign else [])])
    points = points_of(axes_of(base, vary))
    sets_a_policy(vary, policy)
    with running(**options) as runner:
        trials = list(runner.run({place: base.vary(point) for place, point in enumerate(points)}).values())
    rows = (
        {"policy": trial.policy}
        | {path: shown(value) for path, value in point.items() if path != "policy" or "best named" not in trial.policy}
        | figure_columns(trial, trial.figures)
        | {"engine": trial.engine}
        for point, trial in zip(points, trials, strict=True)
    )
    policies = list(dict.fromkeys(trial.policy for trial in trials))
    caution = f"These figures are for the policy {policies[0]} alone, not for the game; vary policy too to see others."
    notes = (caution * (len(policies) == 1), campaign_note(loaded, [metric]))
    study = Study.of(rows, runner.about("sweep", metric, trials, "", *notes, varied=vary))
    return Study.of(study[list(dict.fromkeys([*vary, *study.columns]))], study.about)
