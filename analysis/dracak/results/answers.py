"""`simulate`, `solve` and `replay`."""

import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from dracak import limits
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.estimates import Estimate
from dracak.engine.exact.chain import Chain, solve_campaign
from dracak.engine.exact.graph import FULL_BUDGET, Budget
from dracak.engine.exact.settling import fight_odds
from dracak.engine.exact.sizes import conceivable_states
from dracak.engine.garbage import collecting_rarely
from dracak.engine.learning.skilled import Progress, in_the_campaign, in_the_fight
from dracak.engine.metrics import CampaignResult, Metrics, endings_reported
from dracak.engine.runs import Run
from dracak.engine.tables.learned import as_played
from dracak.errors import InputError, TooLargeError
from dracak.results.replays import Replay, replay_of
from dracak.results.result import Found, Result, Versions
from dracak.results.sources import Sampled, Solved
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES
from dracak.scenario.fields import argument, chosen
from dracak.scenario.fights import fights_of, first_fight_of, named_scenes
from dracak.scenario.loading import Source, load_under
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.vocabulary import label
from dracak.translation import _, grouped

DEFAULT_FIGHTS = 1_000_000

_MOST_FOR_AN_ERROR = 10**10
_FEWEST_FOR_AN_ERROR = 4_000
_FIGHTS_BESIDE, _SOLVED_BESIDE = 20_000, 100_000
"""For each named policy beside skilled play: how many fights, and up to how many states it is solved."""


def seed_or_new(seed: int | None) -> int:
    return secrets.randbits(31) if seed is None else argument("seed", seed, 0, limits.SEED)


@collecting_rarely()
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
        raise InputError(_("error: must be a number above 0, like 0.001, not {error!r}", error=error))
    usual = _MOST_FOR_AN_ERROR if error else DEFAULT_FIGHTS
    most = usual if fights is None else argument("fights", fights, 1, limits.FIGHTS)
    workers = None if workers is None else argument("workers", workers, 1, limits.WORKERS)
    endings = endings_reported(Cast(loaded, loaded.first_fight()))
    metric = chosen("metric", metric, (*endings, "hero_out", "flawless", *TALLIES))
    run = Run(loaded, seed, progress)

    with closing(run.totals(most, workers)) as running:
        for totals in running:
            expected = most
            if error and totals.fights >= _FEWEST_FOR_AN_ERROR:
                expected = _needed(totals.metrics(run.cast)[metric], error, totals.fights)
                if fights is None and expected > 10 * most:
                    raise InputError(
                        _(
                            "error: {error} would take more than {most} fights; allow more, or use solve",
                            error=error,
                            most=grouped(most),
                        )
                    )
                expected = min(most, expected)
            if progress:
                progress(label("fights", "progress"), totals.fights, max(expected, totals.fights))
            if expected <= totals.fights:
                break

    campaign = simulate_campaign(run, totals.fights, workers, progress) if loaded.campaign else None
    metrics = totals.metrics(run.cast)
    encounters = _each_encounter(
        loaded, metrics, lambda fight: simulate(fight, totals.fights, seed=seed, workers=workers, progress=progress)
    )
    source = Sampled(run, totals.fights, metrics["exchanges"].value)
    return Result(
        loaded, "simulate", metrics, campaign, source, totals.fights, seed, totals.examples(), Versions(), encounters,
        Found.of(run.skilled),
        Found.of(run.skilled_in_the_campaign if campaign else None),
        partial(_under_named_policies, loaded, seed) if run.skilled else dict,
    )  # fmt: skip


def _under_named_policies(scenario: Scenario, seed: int | None) -> dict[str, Estimate]:
    """`win` in the first fight: exact where that is quick or, with no `seed`, possible."""
    wins = {}
    for name in LISTED_POLICIES:
        fight = first_fight_of(scenario).with_policy(name)
        with suppress(TooLargeError):
            if seed is None or conceivable_states(Cast(fight, fight)) <= _SOLVED_BESIDE:
                wins[name] = solve(fight)["win"]
        with suppress(TooLargeError):
            wins[name] = wins.get(name) or simulate(fight, _FIGHTS_BESIDE, seed=seed or 0, workers=1)["win"]
    return wins


def simulate_campaign(
    run: Run, campaigns: int, workers: int | None, progress: Progress | None = None
) -> CampaignResult:
    with closing(run.campaigns(campaigns, workers)) as running:
        for done, survivors in running:  # noqa: B007
            if progress:
                progress(label("campaigns", "progress"), done, campaigns)
    return CampaignResult.sampled(survivors, done)


def _each_encounter(scenario: Scenario, first: Metrics, play: Callable[[Scenario], Result]) -> dict[str, Metrics]:
    """The metrics of every fight by name, given those of the first; nothing for a scenario of one fight."""
    if not (scenario.campaign and scenario.campaign.encounters):
        return {}
    metrics = [first, *(play(fight).metrics for fight in list(fights_of(scenario).values())[1:])]
    return dict(zip(named_scenes(scenario, as_written=True), metrics, strict=True))


def _needed(figure: Estimate, error: float, done: int) -> int:
    excess = figure.reach / error
    # What has not varied yet narrows with the count itself, and not with its root.
    power = 1 if figure.value in (0, 1) else 2
    return done if excess <= 1 else int(done * min(excess, 1e12) ** power) + 1


@collecting_rarely()
def solve(
    scenario: Source, *, policy: Any = None, budget: Budget = FULL_BUDGET, progress: Progress | None = None
) -> Result:
    """The exact odds. Raises TooLargeError, an InputError, for a fight with too many states."""
    loaded = load_under(scenario, policy)
    skilled = in_the_fight(loaded, progress)
    cast = EncodedCast(as_played(loaded, skilled), loaded.first_fight())
    odds = fight_odds(cast, budget, skilled and skilled.table_for(0))
    chain = Chain(odds)
    course = chain.run_from_the_start()
    metrics = chain.metrics(course)
    del chain
    lasting = in_the_campaign(loaded, progress) if loaded.campaign else None
    campaign = solve_campaign(loaded, loaded.campaign, budget, lasting) if loaded.campaign else None
    encounters = _each_encounter(loaded, metrics, lambda fight: solve(fight, budget=budget, progress=progress))
    return Result(
        loaded, "solve", metrics, campaign, Solved(odds, course),
        _encounters=encounters,
        skilled=Found.of(skilled),
        skilled_in_the_campaign=Found.of(lasting),
        _named=partial(_under_named_policies, loaded, None) if skilled else dict,
    )  # fmt: skip


def replay(scenario: Source, *, seed: int, fight: int = 1, policy: Any = None) -> Replay:
    """Fight number `fight`, from 1, of any run of this scenario with this seed."""
    return replay_of(Run(load_under(scenario, policy), seed_or_new(seed)), argument("fight", fight, 1, limits.FIGHTS))
