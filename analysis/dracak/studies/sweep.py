"""How do the metrics move over a grid of values?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from dracak.engine.metrics import METRICS
from dracak.scenario.loading import Source, load_under
from dracak.studies.edits import OWN, policy_name
from dracak.studies.figure import Figure
from dracak.studies.grids import Grid, axes_of, keys_of, points_of, sets_a_policy, shown
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import (
    Encounter,
    as_campaign,
    asks_about_limits,
    campaign_remarks,
    every_trial,
    in_no_language,
    metric_named,
    run_by_fight,
    side_by_side,
)
from dracak.studies.study import About, Statement, Study, by_fight, stated
from dracak.studies.trials import Trial


def figure_columns(figures: Iterable[Figure]) -> dict[str, Any]:
    """`win`, `win_low`, `win_high`, `win_kind` and so on, with the values first."""
    figures = list(figures)
    cells = {column: cell for figure in figures for column, cell in figure.cells(figure.metric).items()}
    return {figure.metric: figure.value for figure in figures} | cells


def sweep(
    scenario: Source,
    vary: Grid,
    *,
    metric: str = "win",
    policy: Any = None,
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Study:
    """A row for each variant, with a column for each varied path and each metric. The chart shows `metric`.

    `unused` names the paths whose values all play exactly alike, with the row's other values as they are.
    """
    loaded, metric = load_under(scenario, policy), metric_named(metric)
    axes = {"policy" if keys_of(path) == ["policy"] else path: own for path, own in axes_of(loaded, vary).items()}
    points = points_of(axes)
    sets_a_policy(vary, policy)
    variants = {place: loaded.vary(point) for place, point in enumerate(points)}
    of_campaigns = metric == "fights_to_out"
    fights = side_by_side(variants, "win" if of_campaigns else metric, encounter)
    keeps_limits = asks_about_limits([metric], vary)
    with running(metric, **options) as runner:
        trials = run_by_fight(runner, fights, keeps_limits=keeps_limits)
        lasting = {place: as_campaign(v) for place, v in variants.items() if of_campaigns or v.campaign}
        campaigns = runner.run(lasting, keeps_limits=keeps_limits)
        charted = {name: campaigns if of_campaigns else own for name, own in trials.items()}
        unused = {name: _unused(runner, points, own, metric) for name, own in charted.items()}

    rows = []
    for name, own in trials.items():
        for place, trial in own.items():
            figures = [trial[each] for each in trial.outcome.estimates if each in METRICS]
            figures += [campaigns[place]["fights_to_out"]] if place in campaigns else []
            values = {path: shown(value) for path, value in points[place].items()}
            label = trial.label(str(values.get("policy", "")) if policy_name(trial.scenario) == OWN else "")
            rows.append(
                values
                | {"policy": label}
                | figure_columns(figures)
                | {"engine": charted[name][place].outcome.engine, "unused": ", ".join(unused[name][place])}
                | {"encounter": name}
            )
    policies = list(dict.fromkeys(row["policy"] for row in rows))
    remarks = [stated("one policy", policy=policies[0])] * (len(policies) == 1) + campaign_remarks(loaded, [metric])
    said_of = list(charted)[:1] if of_campaigns else charted
    conclusions = by_fight({name: _never_used(charted[name], unused[name]) for name in said_of})
    ran = [*every_trial(trials), *campaigns.values()]
    return in_no_language(
        Study.of(rows, About.of("sweep", metric, ran, conclusions, remarks, axes)._replace(scenario=loaded)), loaded
    )


def _unused(
    runner: Runner, points: list[dict[str, Any]], trials: dict[int, Trial], metric: str
) -> dict[int, list[str]]:
    """For each trial, the paths that it never uses. Trials that play alike are given one outcome."""
    found: dict[int, list[str]] = {place: [] for place in trials}
    for path in points[0]:
        lines: dict[tuple[int, ...], list[int]] = {}
        for place in trials:
            # Values need not be hashable, but every point holds the very same ones.
            lines.setdefault(tuple(id(value) for key, value in points[place].items() if key != path), []).append(place)
        for first, *others in lines.values():
            if others and all(runner.gap(trials[other], trials[first], metric).unused for other in others):
                for place in (first, *others):
                    found[place].append(path)
                    # They are one fight, and must not differ in their figures by the luck of the dice.
                    trials[place] = replace(trials[place], outcome=trials[first].outcome)
    return found


def _never_used(trials: dict[int, Trial], unused: dict[int, list[str]]) -> list[Statement]:
    found = []
    for path in dict.fromkeys(path for paths in unused.values() for path in paths):
        using = {trial.label() for place, trial in trials.items() if path not in unused[place]}
        idle = tuple(dict.fromkeys(trial.label() for trial in trials.values() if trial.label() not in using))
        found += [Statement("path never used", {"path": path}, idle)] * bool(idle)
    return found
