"""The simulator beside a Numba loop: long runs, and the default million fights."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import agreement
import dracak
from caches import forget
from dracak.results.answers import DEFAULT_FIGHTS
from peers.loop import Run, prepare
from timing import Goal, duration, timed, written

RUN_SECONDS = 2.0
_PILOT = 20_000
_HURT = 4


@cache
def compiled(name: str) -> tuple[float, Run]:
    """The peer of a benchmark scenario, and how long it took to compile."""
    return timed(lambda: prepare(written(name), compiled=True))


def _fill(play: Callable[[int], Any]) -> tuple[int, float]:
    """A number of fights that takes about RUN_SECONDS, and how long it did take."""
    fights = _PILOT
    while (took := timed(partial(play, fights))[0]) < 0.8 * RUN_SECONDS:
        fights = int(fights * min(10, 1.1 * RUN_SECONDS / took))
    return fights, took


def _race(job: str, goal: float, scenario: dracak.Scenario, peer: Run, rival: str = "") -> Goal:
    """With a `rival`, the peer plays that policy and we a learned one, which is kept from run to run."""
    simulate = partial(dracak.simulate, scenario, seed=1, workers=1)
    (fights, first), (peer_fights, peer_first) = _fill(simulate), _fill(lambda fights: peer(fights, 2))
    second, result = timed(lambda: simulate(fights))
    peer_second, estimates = timed(lambda: peer(peer_fights, 2))
    if not rival:
        agreement.check(job, result.metrics.__getitem__, estimates, peer_fights)
    ours = fights * result["exchanges"].value / min(first, second) / 1e6
    theirs = peer_fights * estimates["exchanges"][0] / min(peer_first, peer_second) / 1e6
    note = f" under `{rival}`; only a rate, with no check of agreement" if rival else ""
    return Goal(job, f"{ours:,.0f} M/s", f"Numba {theirs:,.0f} M/s{note}", ours / theirs, goal)


def long_run(name: str, goal: float, job: str) -> Goal:
    return _race(job, goal, dracak.load(written(name)), compiled(name)[1])


def _bold_until_hurt(seen: dracak.Seen) -> str:
    return "guarded" if seen.hero.harm >= _HURT else "steady"


def python_policy(name: str, goal: float, job: str) -> Goal:
    """Numba cannot call a function, so the peer has the same choice written into its loop."""
    lists = {"base": "steady", "when": [{"harm": _HURT, "base": "guarded"}]}
    peer = prepare(written(name), compiled=True, policy=lists)
    return _race(job, goal, dracak.load(written(name)).with_policy(_bold_until_hurt), peer)


def learned_policy(name: str, goal: float, job: str) -> Goal:
    scenario = dracak.load(written(name)).with_policy("skilled")
    named = dracak.simulate(scenario, 1, seed=1, workers=1).named_policies
    rival = max(named, key=lambda policy: named[policy].value)
    return _race(job, goal, scenario, prepare(written(name), compiled=True, policy=rival), rival)


def default_run(name: str, goal: float, job: str) -> Goal:
    scenario, (_, peer) = dracak.load(written(name)), compiled(name)
    dracak.simulate(scenario, 1, workers=1)  # Imports are no part of it.

    def from_nothing() -> dracak.Result:
        forget()
        return dracak.simulate(scenario, seed=1, workers=1)

    ours, result = timed(from_nothing, 3, RUN_SECONDS)
    theirs, estimates = timed(lambda: peer(DEFAULT_FIGHTS, 2), 3, RUN_SECONDS)
    agreement.check(job, result.metrics.__getitem__, estimates, DEFAULT_FIGHTS)
    return Goal(job, duration(ours), f"Numba {duration(theirs)}", theirs / ours, goal)
