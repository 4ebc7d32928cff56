"""The solver beside icepool, for both answer and time."""

from copy import deepcopy
from itertools import product

import dracak
from dracak.engine.exact import reuse
from dracak.engine.tables.menus import menu_for
from dracak.engine.tables.trees import tree_for
from dracak.rules import exchange
from peers import exact_icepool
from timing import Goal, duration, timed, written

GRID = {
    "heroes.0.stats.SIL": range(-1, 4),
    "foes.0.weapon": range(1, 5),
    "heroes.0.endurance": range(4, 14),
    "foes.0.endurance": range(6, 11),
}


def _check_agreement(job: str, ours: dict[str, float], theirs: dict[str, float]) -> None:
    if wrong := [metric for metric in theirs if abs(ours[metric] - theirs[metric]) > 1e-9]:
        raise SystemExit(f"{job}: {wrong} differ from icepool's")


def _forget() -> None:
    """What an earlier repeat has left behind."""
    menu_for.cache_clear()
    tree_for.cache_clear()
    exchange.forget()
    reuse.forget()


def solving(name: str, goal: float, repeats: int) -> Goal:
    scenario = dracak.load(written(name))

    def from_nothing() -> dracak.Result:
        _forget()
        return dracak.solve(scenario)

    ours, result = timed(from_nothing, 5)
    theirs, answers = timed(lambda: exact_icepool.solve(written(name)), repeats)
    _check_agreement(name, {metric: figure.value for metric, figure in result.metrics.items()}, answers)
    return Goal(f"solve `{name}`", duration(ours), f"icepool {duration(theirs)}", theirs / ours, goal)


def sweeping() -> Goal:
    duel, variants = written("duel"), []
    for stat, weapon, own, other in product(*GRID.values()):
        variant = deepcopy(duel)
        variant["heroes"][0] |= {"stats": {"SIL": stat}, "endurance": own}
        variant["foes"][0] |= {"weapon": weapon, "endurance": other}
        variants.append(variant)

    def from_nothing() -> dracak.Study:
        _forget()
        return dracak.sweep(duel, GRID, workers=1)

    ours, study = timed(from_nothing, 2)
    theirs, answers = timed(lambda: [*map(exact_icepool.solve, variants)], 2)
    for row, answer in zip(study.to_dict("records"), answers, strict=True):
        _check_agreement("sweep", row, answer)
    return Goal(f"sweep of {len(variants):,} duels", duration(ours), f"icepool {duration(theirs)}", theirs / ours, 2)
