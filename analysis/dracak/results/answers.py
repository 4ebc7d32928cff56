"""`simulate`, `solve` and `replay`."""

import secrets
from collections.abc import Callable
from contextlib import closing
from typing import Any

from dracak import limits
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.estimates import Estimate
from dracak.engine.exact.chain import Chain, solve_campaign
from dracak.engine.exact.graph import FULL_BUDGET, Budget
from dracak.engine.exact.settling import fight_odds
from dracak.engine.metrics import CampaignResult, Metrics, endings_reported
from dracak.engine.sampling.runs import Run
from dracak.errors import InputError
from dracak.results.replays import Replay, replay_of
from dracak.results.result import Result
from dracak.results.sources import Sampled, Solved
from dracak.rules.events import TALLIES
from dracak.scenario.fields import argument, chosen
from dracak.scenario.fights import fights_of
from dracak.scenario.loading import Source, load_under
from dracak.scenario.model import Scenario

DEFAULT_FIGHTS = 1_000_000
Progress = Callable[[str, int, int], None]
"""Called with what is being counted, how many are done, and how many there will be."""

_MOST_FOR_AN_ERROR = 10**10
_FEWEST_FOR_AN_ERROR = 4_000


def seed_or_new(seed: int | None) -> int:
    return secrets.randbits(31) if seed is None else argument("seed", seed, 0, limits.SEED)


def simulate(
    scenario: Source,
    fights: int | None = None,
    *,
    seed: int | None = None,
    policy: Any = None,
    workers: int | None = None,
    error: float | None = None,
    metric: str = "win",
    progress: Progress | None = None,
) -> Result:
    """Plays `fights` fights (a million by default), and as many campaigns if the scenario has one.

    With `error` it stops once the interval of `metric` reaches no further than that on either side, and
    `fights` is only a cap. `policy` overrides every hero's. A seed gives the same result for any `workers`.
    """
    loaded, seed = load_under(scenario, policy), seed_or_new(seed)
    if error is not None and not (isinstance(error, int | float) and 0 < error < float("inf")):
        raise InputError(f"error: must be a number above 0, like 0.001, not {error!r}")
    usual = _MOST_FOR_AN_ERROR if error else DEFAULT_FIGHTS
    most = usual if fights is None else argument("fights", fights, 1, limits.FIGHTS)
    workers = None if workers is None else argument("workers", workers, 1, limits.WORKERS)
    run = Run(loaded, seed)
    metric = chosen("metric", metric, (*endings_reported(run.cast), "hero_out", "flawless", *TALLIES))

    with closing(run.totals(most, workers)) as running:
        for totals in running:
            expected = most
            if error and totals.fights >= _FEWEST_FOR_AN_ERROR:
                expected = _needed(totals.metrics(run.cast)[metric], error, totals.fights)
                if fights is None and expected > 10 * most:
                    raise InputError(f"error: {error} would take more than {most:,} fights; allow more, or use solve")
                expected = min(most, expected)
            if progress:
                progress("fights", totals.fights, max(expected, totals.fights))
            if expected <= totals.fights:
                break

    campaign = simulate_campaign(run, totals.fights, workers, progress) if loaded.campaign else None
    metrics = totals.metrics(run.cast)
    encounters = _each_encounter(
        loaded, metrics, lambda fight: simulate(fight, totals.fights, seed=seed, workers=workers, progress=progress)
    )
    source = Sampled(run, totals.fights, metrics["exchanges"].value)
    return Result(
        loaded, "simulate", metrics, campaign, source, totals.fights, seed, totals.examples(), encounters=encounters
    )


def simulate_campaign(
    run: Run, campaigns: int, workers: int | None, progress: Progress | None = None
) -> CampaignResult:
    with closing(run.campaigns(campaigns, workers)) as running:
        for done, survivors in running:  # noqa: B007
            if progress:
                progress("campaigns", done, campaigns)
    return CampaignResult.sampled(survivors, done)


def _each_encounter(scenario: Scenario, first: Metrics, play: Callable[[Scenario], Result]) -> dict[str, Metrics]:
    """The metrics of every fight by name, given those of the first; nothing for a scenario of one fight."""
    if not (scenario.campaign and scenario.campaign.encounters):
        return {}
    (name, _), *others = fights_of(scenario).items()
    return {name: first} | {name: play(fight).metrics for name, fight in others}


def _needed(figure: Estimate, error: float, done: int) -> int:
    excess = figure.reach / error
    # What has not varied yet narrows with the count itself, and not with its root.
    power = 1 if figure.value in (0, 1) else 2
    return done if excess <= 1 else int(done * min(excess, 1e12) ** power) + 1


def solve(scenario: Source, *, policy: Any = None, budget: Budget = FULL_BUDGET) -> Result:
    """The exact odds. Raises TooLargeError, an InputError, for a fight with too many states."""
    loaded = load_under(scenario, policy)
    odds = fight_odds(EncodedCast(loaded, loaded.first_fight()), budget)
    chain = Chain(odds)
    course = chain.run_from_the_start()
    metrics = chain.metrics(course)
    del chain
    campaign = solve_campaign(loaded, loaded.campaign, budget) if loaded.campaign else None
    encounters = _each_encounter(loaded, metrics, lambda fight: solve(fight, budget=budget))
    return Result(loaded, "solve", metrics, campaign, Solved(odds, course), encounters=encounters)


def replay(scenario: Source, *, seed: int, fight: int = 1, policy: Any = None) -> Replay:
    """Fight number `fight`, from 1, of any run of this scenario with this seed."""
    return replay_of(Run(load_under(scenario, policy), seed_or_new(seed)), argument("fight", fight, 1, limits.FIGHTS))
