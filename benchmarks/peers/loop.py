"""Simulates a scenario one fight at a time, as plain Python or compiled by Numba."""

from collections.abc import Callable
from functools import partial
from math import sqrt

from peers.defaults import Table
from peers.rounds import play_fights
from peers.scene import Scene, build_scene
from peers.state import Totals, blank_fight
from peers.terms import OUTCOMES, TALLIES

Estimates = dict[str, tuple[float, float]]
Run = Callable[[int, int], Estimates]


def play_interpreted(scene: Scene, fights: int, seed: int) -> Totals:
    totals = Totals()
    play_fights(scene, blank_fight(len(scene.sheets), seed, scene.has_statuses), totals, fights)
    return totals


def mean_and_error(total: int, squares: int, fights: int) -> tuple[float, float]:
    variance = (fights * squares - total * total) / (fights * max(fights - 1, 1))
    return total / fights, sqrt(variance / fights)


def estimate(totals: Totals, fights: int) -> Estimates:
    # An outcome counts 0 or 1, so its sum is also its sum of squares.
    columns = zip(OUTCOMES + TALLIES, totals.outcomes + totals.sums, totals.outcomes + totals.squares, strict=True)
    return {metric: mean_and_error(total, squares, fights) for metric, total, squares in columns}


def estimating(play: Callable[[int, int], Totals]) -> Run:
    return lambda fights, seed: estimate(play(fights, seed), fights)


def prepare(scenario: Table, *, compiled: bool, policy: str | Table | None = None) -> Run:
    """Returns `run(fights, seed)`, which gives each metric's mean and standard error.

    `scenario` is a file's content as `tomllib` reads it, and `policy` replaces every hero's. Compilation
    happens here, not in `run`. The two forms use different generators, so a seed means other fights in each.
    """
    scene = build_scene(scenario, policy)
    if not compiled:
        return estimating(partial(play_interpreted, scene))
    from peers.native import compile_loop  # the plain form must work without Numba

    return estimating(compile_loop(scene))


def prepare_variant(scenario: Table) -> Run:
    """As `prepare` when it compiles, but variants that differ only in their numbers share one compilation."""
    from peers.native import compile_variant

    return estimating(compile_variant(build_scene(scenario)))
