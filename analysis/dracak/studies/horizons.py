"""Plays a fight or a campaign to its end, raising max_exchanges and max_fights where they would cut it short."""

from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Literal, NamedTuple

from dracak import limits
from dracak.engine.exact.chain import solve_campaign
from dracak.engine.exact.graph import FULL_BUDGET, Budget
from dracak.engine.exact.sizes import conceivable_states
from dracak.engine.learning.skilled import in_the_campaign, in_the_fight
from dracak.engine.metrics import AT_LEAST_FROM, CampaignResult
from dracak.engine.runs import Run
from dracak.engine.tables.exchanges import too_large
from dracak.errors import TooLargeError
from dracak.results.answers import simulate, simulate_campaign, solve
from dracak.results.questions import share_cut_short
from dracak.results.result import Result
from dracak.rules.cast import Cast
from dracak.rules.tactics import needs_plan
from dracak.scenario.fights import fights_of
from dracak.scenario.model import Scenario
from dracak.studies.figure import ROUNDING

Engine = Literal["auto", "solve", "simulate"]

QUICK_BUDGET = Budget(states=60_000, transitions=3_000_000)
_WORTH_A_QUICK_TRY = 2_000_000
_WORTH_A_FULL_TRY = 10**11

_STEP = 10
_MOST_SIMULATED_EXCHANGES = 100_000
"""Of one fight, or of one campaign unless the question needs more."""
_EXCHANGES_AFFORDED = 20_000_000
_FEWEST_RUNS = 500
_PROBE_FIGHTS = 2_000


class Method(NamedTuple):
    engine: Engine
    fights: int
    seed: int
    keeps_limits: bool = False
    """For a question that is about max_exchanges or max_fights themselves."""
    fights_needed: int = 0
    """A simulated campaign is followed at least this far, whatever that takes."""
    shares_dice: bool = False
    """For a search, which tells variants apart better so. Their intervals are then not independent."""
    measures: Literal["chances", "metrics", "further"] = "metrics"
    """How much is worked out: only how a simulated fight ends, the usual metrics, or the further ones too."""


class PlayedFight(NamedTuple):
    result: Result
    cut: float
    """At most this share of fights was stopped by max_exchanges and might yet have ended."""
    as_written: Result


class PlayedCampaign(NamedTuple):
    campaign: CampaignResult
    engine: str
    max_exchanges: int
    is_cut: bool
    """Whether max_exchanges stopped enough of its fights to spare the heroes."""


def could_fit(scenario: Scenario, most: int = _WORTH_A_FULL_TRY) -> bool:
    """False where exploring the fight would all but surely be a waste of time."""
    return all(conceivable_states(Cast(scenario, s)) <= most for s in scenario.scenes if s.foes or s.script)


def _budget(scenario: Scenario, engine: Engine) -> Budget | None:
    """How large an exact solution may be; None where none is tried."""
    if engine != "solve" and needs_plan(scenario) and not could_fit(scenario):
        raise too_large(Cast(scenario, scenario.first_fight()), "it is far too large even to try")
    if engine == "solve" or (engine == "auto" and needs_plan(scenario)):
        return FULL_BUDGET
    if engine != "auto":
        return None
    if skilled := in_the_campaign(scenario) if scenario.campaign else in_the_fight(scenario):
        # The luck in learning outweighs that in a simulation, which is the quicker.
        return None if skilled.tables else FULL_BUDGET
    return QUICK_BUDGET if could_fit(scenario, _WORTH_A_QUICK_TRY) else None


def _falling_back(budget: Budget) -> AbstractContextManager[None]:
    """A quick try that proves too large gives way to a simulation."""
    return suppress(TooLargeError) if budget == QUICK_BUDGET else nullcontext()


def _fight(scenario: Scenario, method: Method) -> Result:
    if budget := _budget(scenario, method.engine):
        with _falling_back(budget):
            return solve(scenario, budget=budget)
    return simulate(scenario, method.fights, seed=method.seed, workers=1)


def _share_cut(result: Result) -> float:
    """A simulation cannot tell a long fight from one that never ends, so it counts them both."""
    if result["unfinished"].value < ROUNDING:
        return 0.0
    share = share_cut_short(result) if result.engine == "solve" else result["unfinished"].high
    return share if share > ROUNDING else 0.0


def _got_further(longer: Result, shorter: Result) -> bool:
    more_harm = any(longer[side].low > shorter[side].high for side in ("dealt", "taken"))
    return longer.engine == "solve" or more_harm or longer["unfinished"].high < shorter["unfinished"].low


def _affordable(method: Method, exchanges_each: float) -> Method:
    """Longer runs are fewer, and their intervals are wider to match."""
    return method._replace(fights=min(method.fights, max(_FEWEST_RUNS, int(_EXCHANGES_AFFORDED / exchanges_each))))


def play_fight(scenario: Scenario, method: Method) -> PlayedFight:
    """Of a scenario with no campaign."""
    result = as_written = _fight(scenario, method)
    cut = _share_cut(result)
    while cut and not method.keeps_limits:
        limit = result.scenario.max_exchanges
        most = limits.EXCHANGES if result.engine == "solve" else _MOST_SIMULATED_EXCHANGES
        if limit >= most:
            break
        limit = min(most, max(_STEP * limit, 1000))
        try:
            longer = _fight(scenario.vary({"max_exchanges": limit}), _affordable(method, cut * limit))
        except TooLargeError:
            break
        if _share_cut(longer) and not _got_further(longer, result):
            break
        result, cut = longer, _share_cut(longer)
    return PlayedFight(result, cut, as_written)


def _solved_campaign(scenario: Scenario, engine: Engine, lengthens: bool) -> CampaignResult | None:
    assert scenario.campaign
    if budget := _budget(scenario, engine):
        with _falling_back(budget):
            return solve_campaign(scenario, scenario.campaign, budget, in_the_campaign(scenario), lengthens)
    return None


def _simulated_campaign(scenario: Scenario, method: Method, lengthens: bool, exchanges: float) -> CampaignResult:
    """`exchanges` is about how long one fight is."""
    campaign = simulate_campaign(Run(scenario, method.seed), method.fights, workers=1)
    most = min(limits.CAMPAIGN_FIGHTS, max(int(_MOST_SIMULATED_EXCHANGES / exchanges), method.fights_needed))
    while lengthens and campaign.at_least and len(campaign.survival) < most:
        # Where next to nobody goes out, a longer run would only give a higher bound.
        if campaign.survival[-1].low > 0.99 and len(campaign.survival) >= max(100, method.fights_needed):
            break
        horizon = min(most, _STEP * len(campaign.survival))
        fights_each = campaign.survival[-1].value * horizon + campaign.fights_to_out.value
        run = Run(scenario.vary({"campaign.max_fights": horizon}), method.seed)
        campaign = simulate_campaign(run, _affordable(method, fights_each * exchanges).fights, workers=1)
    return campaign


def play_campaign(scenario: Scenario, method: Method, lengthens: bool = True) -> PlayedCampaign:
    """Unless it `lengthens`, it stops at max_fights, though each fight is still played to its end."""
    lengthens &= not method.keeps_limits
    probe = method._replace(fights=min(method.fights, _PROBE_FIGHTS))
    fights = [play_fight(fight, probe) for fight in fights_of(scenario).values()]
    if (limit := max(fight.result.scenario.max_exchanges for fight in fights)) > scenario.max_exchanges:
        scenario = scenario.vary({"max_exchanges": limit})
    solved = _solved_campaign(scenario, method.engine, lengthens)
    exchanges = max(fight.result["exchanges"].value for fight in fights)
    campaign = solved or _simulated_campaign(scenario, method, lengthens, exchanges)
    is_cut = max(fight.cut for fight in fights) * campaign.fights_to_out.value > AT_LEAST_FROM
    return PlayedCampaign(campaign, "solve" if solved else "simulate", limit, is_cut)
