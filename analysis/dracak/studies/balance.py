"""Which bonuses bring these classes close to each other across these foes?"""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple, Unpack

from dracak import limits
from dracak.engine.estimates import Estimate, average
from dracak.engine.metrics import CHANCES
from dracak.errors import InputError
from dracak.scenario.fields import argument, chosen
from dracak.scenario.loading import Source
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.edits import BONUSES, Changes, campaign_note, for_metrics, metric_named, raised
from dracak.studies.grids import Grid, described, points_of, values_of
from dracak.studies.lineups import foe_entries, meeting, origin_note, parties, stage, usual_foes, usual_heroes
from dracak.studies.phrases import gap_said
from dracak.studies.runner import Options, Runner, running
from dracak.studies.study import Study
from dracak.studies.trials import Trial

USUAL_BONUSES = {"attack": range(-2, 3), "toughness": range(-2, 3), "armour": range(-1, 2)}


class Build(NamedTuple):
    """A class with some bonuses, and its fights against each foe."""

    bonuses: dict[str, int]
    changes: Changes
    fights: list[Scenario]

    @property
    def cost(self) -> int:
        return sum(map(abs, self.bonuses.values()))


Scored = tuple[Build, Estimate]


def balance(
    scenario: Source | None = None,
    *,
    heroes: Iterable[Any] | None = None,
    foes: Iterable[Any] | None = None,
    within: float = 0.03,
    bonuses: Grid | None = None,
    only: Iterable[str] | None = None,
    metric: str = "win",
    policy: Any = None,
    **options: Unpack[Options],
) -> Study:
    """The fewest points of bonus that bring each hero's mean `metric` over the foes `within` of the others'.

    `bonuses` gives the amounts to try for any of: attack (the attack stat), a stat, weapon, armour and
    toughness (a light box, or a point of endurance). `only` names the heroes that may be changed.
    """
    base, metric = stage(scenario), metric_named(metric)
    if not (isinstance(within, int | float) and within > 0):
        raise InputError(f"within: must be a number above 0, like 0.03 for 3 points, not {within!r}")
    own = None if scenario is None else base
    sides = parties(base, usual_heroes(own) if heroes is None else heroes)
    enemies = foe_entries(base, usual_foes(own) if foes is None else foes)
    if len(sides) < 2 or any(len(side) > 1 for side in sides.values()):
        raise InputError("heroes: name at least two heroes to balance, each alone")
    free = (
        sides if only is None else [chosen("hero", name, sides) for name in ([only] if isinstance(only, str) else only)]
    )
    points = _points(bonuses or USUAL_BONUSES, len(sides) * len(enemies))
    builds = {}
    for name, side in sides.items():
        fights = [for_metrics(meeting(base, side, foe), [metric]) for foe in enemies.values()]
        fights = fights if policy is None else [fight.with_policy(policy) for fight in fights]
        tried = [{}, *(point for point in points if name in free and any(point.values()))]
        builds[name] = [build for point in tried if (build := _build(fights, point))]

    with running(**options) as runner:
        scored, trials = _scored(runner, builds, metric)
        picked = _closest(scored, within)
        others = ", ".join(
            f"{name} {gap_said(_spread_under(runner, picked, name, metric), metric)}" for name in LISTED_POLICIES
        )
    rows = [
        {
            "hero": name,
            "bonuses": ", ".join(f"{what} {amount:+}" for what, amount in build.bonuses.items() if amount) or "none",
            "before": scored[name][0][1].value,
            **score._asdict(),
            "set": described({path.replace("heroes.0.", ""): value for path, value in build.changes.items()}),
            "policy": build.fights[0].policy_label,
        }
        for name, (build, score) in picked.items()
    ]
    spread = _spread([score for _, score in picked.values()])
    widest = max(row["high"] for row in rows) - min(row["low"] for row in rows)
    gap, goal = gap_said(spread, metric), gap_said(within, metric)
    if spread > within:
        answer = f"No bonuses tried bring them within {goal}. The nearest leave {gap} between them in {metric}."
    else:
        lead = "These bonuses leave" if any(build.cost for build, _ in picked.values()) else "As they are, there are"
        answer = f"{lead} {gap} between them in {metric}."
        answer += " Sampling leaves that too close to call; run more fights." * (widest > within)
    if metric in CHANCES and not any(0.01 < row["value"] < 0.99 for row in rows):
        answer += " But these fights are all but settled, so pick foes that tell the heroes apart."
    notes = (
        f"Each figure is the mean over {', '.join(enemies)}; a matrix shows each foe.",
        f"A balance holds for one policy. With these bonuses the spread is about: {others}.",
        origin_note(own, sides, enemies),
        campaign_note(base, [metric]),
    )
    return Study.of(rows, runner.about("balance", metric, trials, answer, *notes))


def _points(bonuses: Grid, fights: int) -> list[dict[str, int]]:
    axes = {
        chosen("bonus", what, BONUSES): sorted({0, *(argument(what, n, -20, 20) for n in values_of(what, amounts, ""))})
        for what, amounts in bonuses.items()
    }
    size = fights
    for amounts in axes.values():
        size *= len(amounts)
    if size > limits.VARIANTS:
        raise InputError(f"bonuses: these make {size:,} variants, past the limit of {limits.VARIANTS:,}")
    return points_of(axes)


def _build(fights: list[Scenario], bonuses: dict[str, int]) -> Build | None:
    steps = [raised("heroes.0", fights[0].heroes[0], what, amount) for what, amount in bonuses.items() if amount]
    changes = {path: value for step in steps for path, value in (step or {}).items()}
    return Build(bonuses, changes, [fight.vary(changes) for fight in fights]) if len(changes) == len(steps) else None


def _scored(runner: Runner, builds: dict[str, list[Build]], metric: str) -> tuple[dict[str, list[Scored]], list[Trial]]:
    trials = runner.run(
        {
            (name, number, foe): fight
            for name, own in builds.items()
            for number, build in enumerate(own)
            for foe, fight in enumerate(build.fights)
        }
    )
    scored = {
        name: [
            (build, average([trials[name, number, foe].figures[metric] for foe in range(len(build.fights))]))
            for number, build in enumerate(own)
        ]
        for name, own in builds.items()
    }
    return scored, list(trials.values())


def _spread(scores: list[Estimate]) -> float:
    return max(score.value for score in scores) - min(score.value for score in scores)


def _closest(scored: dict[str, list[Scored]], within: float) -> dict[str, Scored]:
    """Tries each score as the lowest of a window, in which every class then takes its cheapest build."""
    floors = sorted({score.value for own in scored.values() for _, score in own})
    lineups = []
    for floor, fits in product(floors, (True, False)):
        above = {name: [entry for entry in own if entry[1].value >= floor] for name, own in scored.items()}
        if all(above.values()):
            # Failing a fit, the narrowest window wins, whatever it costs.
            ceiling = floor + within if fits else max(min(score.value for _, score in own) for own in above.values())
            inside = {name: [entry for entry in own if entry[1].value <= ceiling] for name, own in above.items()}
            if all(inside.values()):
                lineups.append({name: min(own, key=lambda e: (e[0].cost, e[1].value)) for name, own in inside.items()})

    def merit(lineup: dict[str, Scored]) -> tuple[float, int, float]:
        spread = _spread([score for _, score in lineup.values()])
        return round(max(spread, within), 9), sum(build.cost for build, _ in lineup.values()), spread

    return min(lineups, key=merit)


def _spread_under(runner: Runner, picked: dict[str, Scored], policy: str, metric: str) -> float:
    builds = {
        name: [build._replace(fights=[fight.with_policy(policy) for fight in build.fights])]
        for name, (build, _) in picked.items()
    }
    return _spread([own[0][1] for own in _scored(runner, builds, metric)[0].values()])
