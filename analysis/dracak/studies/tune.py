"""Which values meet these targets, with the smallest change?"""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, Unpack

from dracak.scenario.loading import Source, load_under
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.edits import campaign_note, for_metrics, main_stat, under_policies
from dracak.studies.grids import Grid, axes_of, described, points_of, sets_a_policy, shown
from dracak.studies.phrases import said
from dracak.studies.runner import Options, Runner, running
from dracak.studies.study import Study
from dracak.studies.sweep import figure_columns
from dracak.studies.targets import Target, Targets, overall, parse_targets
from dracak.studies.trials import Trial

_NEAREST_SHOWN = 5


def tune(
    scenario: Source, targets: Targets, vary: Grid | None = None, *, policy: Any = None, **options: Unpack[Options]
) -> Study:
    """Tries the grid from the smallest total change outwards, and stops at the first size that meets them all.

    The rows that meet the targets come first, then the nearest misses. Without `vary`, it tries the first
    hero's attack stat, weapon and armour.
    """
    loaded = load_under(scenario, policy)
    wanted = parse_targets(targets)
    metrics = list(dict.fromkeys(target.metric for target in wanted))
    base = for_metrics(loaded, metrics)
    axes = axes_of(base, vary or _usual_grid(base))
    sets_a_policy(axes, policy)
    now = {path: _current(base, path) for path in axes}
    points = sorted(points_of(axes), key=lambda point: _distance(point, now))

    rows: list[dict[str, Any]] = []
    tried: list[Trial] = []
    with running(**options) as runner:
        for distance, group in groupby(points, key=lambda point: _distance(point, now)):
            shell = list(group)
            trials = runner.run({place: base.vary(point) for place, point in enumerate(shell)}).values()
            tried += trials
            rows += [_row(point, distance, trial, wanted) for point, trial in zip(shell, trials, strict=True)]
            if any(row["meets"] == "yes" for row in rows):
                break
        rows.sort(
            key=lambda row: (("yes", "too close", "no").index(row["meets"]), round(row["miss"], 9), row["change"])
        )
        best, *_rest = (row.pop("point") for row in rows)
        caution = _across_policies(runner, base.vary(best), wanted)
    moved = described({path: value for path, value in best.items() if value != now[path]}) or "the scenario as it is"
    goal = " and ".join(map(str, wanted))
    answer = {
        "yes": f"The smallest change that gives {goal}: {moved}.",
        "too close": f"Too close to call whether {moved} gives {goal}; run more fights. Nothing else does.",
        "no": f"Nothing among these {len(points):,} variants gives {goal}. The nearest is {moved}.",
    }[rows[0]["meets"]]
    kept = sum(row["meets"] != "no" for row in rows) + _NEAREST_SHOWN
    notes = caution, campaign_note(loaded, metrics)
    return Study.of(rows[:kept], runner.about("tune", metrics[0], tried, answer, *notes, varied=axes))


def _usual_grid(scenario: Scenario) -> Grid:
    hero = scenario.heroes[0]
    pooled = hero.mag is not None and hero.attack_stat == "MAG"
    grid = {"heroes.0.mag": range(9)} if pooled else {f"heroes.0.stats.{main_stat(scenario, hero)}": range(-2, 4)}
    if scenario.first_fight().foes and not hero.weapon.count:
        grid["heroes.0.weapon"] = range(min(hero.weapon.bonus, max(1, hero.weapon.bonus - 1)), hero.weapon.bonus + 2)
    return grid | {"heroes.0.armour": range(max(0, hero.armour - 1), hero.armour + 2)}


def _current(scenario: Scenario, path: str) -> Any:
    value = scenario.value_at(path)
    return value.get("base") if isinstance(value, Mapping) and "base" in value else value


def _distance(point: Mapping[str, Any], now: Mapping[str, Any]) -> float:
    """Numbers count by how far they move, and anything else as 1 if it differs."""
    steps = (
        abs(value - now[path]) if all(isinstance(v, int | float) for v in (value, now[path])) else value != now[path]
        for path, value in point.items()
    )
    return round(sum(steps), 9)


def _row(point: dict[str, Any], distance: float, trial: Trial, wanted: list[Target]) -> dict[str, Any]:
    return {path: shown(value) for path, value in point.items()} | {
        "change": distance,
        "meets": overall(target.verdict(trial.figures[target.metric]) for target in wanted),
        **figure_columns(trial, dict.fromkeys(target.metric for target in wanted)),
        "miss": sum(target.miss(trial.figures[target.metric]) for target in wanted),
        "policy": trial.policy,
        "engine": trial.engine,
        "point": point,
    }


def _across_policies(runner: Runner, tuned: Scenario, wanted: list[Target]) -> str:
    trials = runner.run(under_policies(tuned, LISTED_POLICIES))
    metric = wanted[0].metric
    figures = ", ".join(f"{name} {said(trial.figures[metric], metric)}" for name, trial in trials.items())
    return f"This is tuned for the policy {tuned.policy_label}. With the first row's values, {metric} is: {figures}."
