"""The solver beside icepool, for both answer and time."""

from copy import deepcopy
from itertools import product
from math import prod

import dracak
from caches import forget
from peers import exact_icepool
from timing import Goal, duration, timed, written

GRID = {
    "heroes.0.stats.SIL": range(-1, 4),
    "foes.0.weapon": range(1, 5),
    "heroes.0.endurance": range(4, 14),
    "foes.0.endurance": range(6, 11),
}
SWEPT = prod(map(len, GRID.values()))
_ENOUGH_SECONDS = 4


def _check_agreement(job: str, ours: dict[str, float], theirs: dict[str, float]) -> None:
    if wrong := [metric for metric in theirs if abs(ours[metric] - theirs[metric]) > 1e-9]:
        raise SystemExit(f"{job}: {wrong} differ from icepool's")


def solving(name: str, goal: float, job: str) -> Goal:
    scenario = dracak.load(written(name))

    def from_nothing() -> dracak.Result:
        forget()
        return dracak.solve(scenario)

    ours, result = timed(from_nothing, 5, _ENOUGH_SECONDS)
    theirs, answers = timed(lambda: exact_icepool.solve(written(name)), 5, _ENOUGH_SECONDS)
    _check_agreement(job, {metric: figure.value for metric, figure in result.metrics.items()}, answers)
    return Goal(job, duration(ours), f"icepool {duration(theirs)}", theirs / ours, goal)


def sweeping(goal: float, job: str) -> Goal:
    duel, variants = written("duel"), []
    for stat, weapon, own, other in product(*GRID.values()):
        variant = deepcopy(duel)
        variant["heroes"][0] |= {"stats": {"SIL": stat}, "endurance": own}
        variant["foes"][0] |= {"weapon": weapon, "endurance": other}
        variants.append(variant)

    dracak.sweep(duel, {"foes.0.weapon": [1]}, workers=1)  # Imports are no part of it.

    def from_nothing() -> dracak.Study:
        forget()
        return dracak.sweep(duel, GRID, workers=1)

    ours, study = timed(from_nothing, 2, _ENOUGH_SECONDS)
    theirs, answers = timed(lambda: [*map(exact_icepool.solve, variants)], 2, _ENOUGH_SECONDS)
    for row, answer in zip(study.to_dict("records"), answers, strict=True):
        _check_agreement(job, row, answer)
    return Goal(job, duration(ours), f"icepool {duration(theirs)}", theirs / ours, goal)
