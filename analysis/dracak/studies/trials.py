"""One variant's figures, by the exact engine where it fits and by simulation where it does not."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from dracak.engine.aims import aim_from
from dracak.engine.estimates import Estimate
from dracak.engine.learning.skilled import in_the_campaign, in_the_fight
from dracak.engine.metrics import CHANCES, FURTHER, SHARES, UNKNOWN
from dracak.errors import TooLargeError
from dracak.results.questions import aim_attained, chances_alone
from dracak.results.result import Found
from dracak.rules.tactics import plays_best, plays_skilled
from dracak.scenario.fights import title_of
from dracak.scenario.model import Scenario
from dracak.studies.edits import GM_PROFILES, policy_name, with_gm
from dracak.studies.figure import ROUNDING, Figure, kind_of
from dracak.studies.fingerprints import fingerprint
from dracak.studies.horizons import Method, play_campaign, play_fight
from dracak.studies.luck import allowing_for_luck

AIM, OVERLONG = "aim", "overlong"
"""Two figures that are no metric: what best play attains, and `unfinished` at the scenario's own max_exchanges."""


class Outcome(NamedTuple):
    """What running a variant gave, as plain data. A campaign gives only `fights_to_out`."""

    estimates: dict[str, Estimate]
    engine: str
    cut: float
    """At most this share of fights was stopped by max_exchanges and might yet have ended."""
    outlasts: bool
    """Whether campaigns were still going at max_fights."""
    raised: dict[str, int]
    """The limits that were raised, and to what."""
    stand_in: str
    """The GM profile that was run in place of a style that the fight is too large for."""
    learned: int
    """The checksum of skilled play, if that was learned, or else 0."""


@dataclass(frozen=True, eq=False)
class Trial:
    """`trial["win"]` is a Figure."""

    scenario: Scenario
    method: Method
    key: str
    outcome: Outcome

    def label(self, policy: str = "") -> str:
        """What was run. `policy` is the study's own name for the scenario's."""
        label = policy or policy_name(self.scenario)
        return f"{label} ({self.outcome.stand_in} GM)" if self.outcome.stand_in else label

    @cached_property
    def _of_what(self) -> tuple[str, str]:
        return title_of(self.scenario), self.label()

    def __getitem__(self, metric: str) -> Figure:
        outcome = self.outcome
        estimate = outcome.estimates[metric]
        like = {AIM: "win", OVERLONG: "unfinished"}.get(metric, metric)
        value, low, high = allowing_for_luck(like, estimate) if outcome.learned else estimate
        may_be_higher = may_be_lower = False
        if metric == "fights_to_out":
            may_be_higher, may_be_lower = outcome.outlasts, bool(outcome.cut)
            low, high = 1 if may_be_lower else low, inf if may_be_higher else high
        elif metric == "unfinished":
            may_be_lower = bool(outcome.cut) and not self.method.keeps_limits
            low = max(0, low - outcome.cut) if may_be_lower else low
        elif metric in SHARES:
            may_be_higher = may_be_lower = bool(outcome.cut) or estimate == UNKNOWN
            low, high = (0, 1) if may_be_higher else (low, high)
        elif metric in (*CHANCES, AIM):
            may_be_higher, high = bool(outcome.cut), min(1, high + outcome.cut)
        elif metric != OVERLONG:
            # Even a true stalemate goes on rolling, though it does no more harm.
            goes_on = metric not in ("dealt", "taken", "deaths") and outcome.estimates["unfinished"].value > ROUNDING
            may_be_higher = bool(outcome.cut) or goes_on
            high = inf if may_be_higher else high
        kind = kind_of(may_be_higher, may_be_lower, outcome.engine == "solve" and not outcome.learned)
        return Figure(value, low, high, kind, metric, *self._of_what, outcome.engine)


class Variant(NamedTuple):
    """`dice` is the fingerprint of the variant whose stream it draws from, which as a rule is its own."""

    scenario: Scenario
    dice: str

    @classmethod
    def of(cls, scenario: Scenario) -> "Variant":
        return cls(scenario, fingerprint(scenario))

    def seeded(self, method: Method) -> Method:
        """Each variant draws from a stream of its own, so that the errors of two variants are independent."""
        return method if method.shares_dice else method._replace(seed=method.seed ^ int(self.dice, 16))


def run_trial(method: Method, variant: Variant) -> Outcome:
    try:
        return _outcome(variant.seeded(method), variant.scenario)
    except TooLargeError:
        if method.engine == "solve" or variant.scenario.gm.style == "fair":
            raise
        return _stand_in(method, variant.scenario)


def _outcome(method: Method, scenario: Scenario) -> Outcome:
    if scenario.campaign:
        campaign, engine, max_exchanges, is_cut = play_campaign(scenario, method)
        raised = _raised(scenario, max_exchanges, len(campaign.survival))
        learned = _checksum(Found.of(in_the_campaign(scenario)))
        estimates = {"fights_to_out": campaign.fights_to_out}
        return Outcome(estimates, engine, float(is_cut), campaign.at_least, raised, "", learned)
    if method.measures == "chances":
        estimates = chances_alone(scenario, method.fights, method.seed)
        return Outcome(estimates, "simulate", 0, False, {}, "", _checksum(Found.of(in_the_fight(scenario))))
    result, cut, as_written = play_fight(scenario, method)
    estimates = {**result.metrics, OVERLONG: as_written["unfinished"]}
    estimates |= {name: result[name] for name in FURTHER if method.measures == "further"}
    if result.engine == "solve" and (plays_best(scenario) or plays_skilled(scenario)):
        estimates[AIM] = Estimate.exact(aim_attained(result))
    elif scenario.best_play.aim or plays_best(scenario) or plays_skilled(scenario):
        estimates[AIM] = aim_from(scenario, result.metrics)
    raised = _raised(scenario, result.scenario.max_exchanges)
    return Outcome(estimates, result.engine, cut, False, raised, "", _checksum(result.skilled))


def _checksum(found: Found | None) -> int:
    return found.checksum + 1 if found and found.exchanges else 0


def _raised(written: Scenario, max_exchanges: int, max_fights: int = 0) -> dict[str, int]:
    raised = {"max_exchanges": max_exchanges} if max_exchanges > written.max_exchanges else {}
    if written.campaign and max_fights > written.campaign.max_fights:
        raised["max_fights"] = max_fights
    return raised


def _stand_in(method: Method, scenario: Scenario) -> Outcome:
    tried = {profile: run_trial(method, Variant.of(with_gm(scenario, profile))) for profile in GM_PROFILES}
    metric, pick = "fights_to_out" if scenario.campaign else "win", min if scenario.gm.style == "cruel" else max
    name = pick(tried, key=lambda name: tried[name].estimates[metric].value)
    return tried[name]._replace(stand_in=name)
