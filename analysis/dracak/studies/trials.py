"""One variant's figures, by the exact engine where it fits and by simulation where it does not."""

import hashlib
import json
from contextlib import suppress
from typing import Literal, NamedTuple

from dracak.engine.answers import simulate, solve
from dracak.engine.estimates import Estimate, difference
from dracak.engine.graph import FULL_BUDGET, Budget
from dracak.engine.results import Result
from dracak.engine.samplers import conceivable_states
from dracak.errors import TooLargeError
from dracak.rules.cast import Cast
from dracak.rules.intents import stats_in_play
from dracak.rules.tactics import needs_plan, plays_best
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.edits import GM_PROFILES, with_gm

Engine = Literal["auto", "solve", "simulate"]

QUICK_BUDGET = Budget(states=60_000, transitions=3_000_000)
_WORTH_A_QUICK_TRY = 2_000_000
_WORTH_A_FULL_TRY = 10**11
_ROUNDING = 1e-9


class Method(NamedTuple):
    engine: Engine
    fights: int
    seed: int


class Trial(NamedTuple):
    """`stand_in` says what was run in place of best play or a GM style that the fight is too large for."""

    figures: dict[str, Estimate]
    engine: str
    policy: str
    at_least: bool = False
    stand_in: str = ""
    fingerprint: str = ""

    def less(self, other: "Trial", metric: str) -> Estimate:
        """This trial's figure less the other's. The same fight twice differs by exactly nothing."""
        gap = difference(self.figures[metric], other.figures[metric])
        is_nothing = self.fingerprint == other.fingerprint or (gap.is_exact and abs(gap.value) < _ROUNDING)
        return Estimate.exact(0) if is_nothing else gap


def is_tie(gap: Estimate) -> bool:
    return gap.low <= 0 <= gap.high


def fingerprint(scenario: Scenario) -> str:
    """The same for scenarios that differ only in what no rule reads: titles, names and idle stats."""
    data = scenario.model_dump(mode="json", exclude_defaults=True, exclude={"title"})
    policies = [scenario.policy_for(hero) for hero in scenario.heroes]
    names_matter = scenario.turn_order or any(p.function or p.ally or any(w.ally for w in p.when) for p in policies)
    for hero, written, policy in zip(scenario.heroes, data["heroes"], policies, strict=True):
        written["stats"] = {stat: getattr(hero.stats, stat) for stat in sorted(stats_in_play(scenario, hero))}
        written["policy"] = policy.model_dump(mode="json", exclude_defaults=True)
    data.pop("policy", None)
    # A house rule that sets a key to its default still overrides the chapter.
    data["rules"] = [rules and rules.written() for rules in (scenario.rules, *(h.rules for h in scenario.heroes))]
    for combatant in () if names_matter else (*data["heroes"], *data.get("foes", ())):
        del combatant["name"]
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def could_fit(scenario: Scenario, most: int = _WORTH_A_FULL_TRY) -> bool:
    """False where exploring the fight would all but surely be a waste of time."""
    return all(conceivable_states(Cast(scenario, s)) <= most for s in scenario.scenes if s.foes or s.script)


def result_for(scenario: Scenario, method: Method) -> Result:
    """Each variant draws from a stream of its own, so differences between variants are independent."""
    if method.engine == "solve":
        return solve(scenario)
    is_planned = needs_plan(scenario)
    if is_planned and not could_fit(scenario):
        raise TooLargeError(f"{scenario.source}: this fight is far past the limit for best play and GM styles")
    if method.engine == "auto" and is_planned:
        return solve(scenario, budget=FULL_BUDGET)
    if method.engine == "auto" and could_fit(scenario, _WORTH_A_QUICK_TRY):
        with suppress(TooLargeError):
            return solve(scenario, budget=QUICK_BUDGET)
    return simulate(scenario, method.fights, seed=method.seed ^ int(fingerprint(scenario), 16), workers=1)


def run_trial(method: Method, scenario: Scenario) -> Trial:
    try:
        result = result_for(scenario, method)
    except TooLargeError:
        if method.engine == "solve":
            raise
        return _stand_in(method, scenario)
    return Trial(
        result.figures, result.engine, scenario.policy_label, bool(result.campaign and result.campaign.at_least)
    )


def _stand_in(method: Method, scenario: Scenario) -> Trial:
    def win(trial: Trial) -> float:
        return trial.figures["win"].value

    if plays_best(scenario):
        best = max((run_trial(method, scenario.with_policy(name)) for name in LISTED_POLICIES), key=win)
        note = "Too large for best play: the best named policy stands in for optimal."
        return best._replace(policy=f"{best.policy} (best named)", stand_in=f"{note} {best.stand_in}".strip())
    pick = min if scenario.gm.style == "cruel" else max
    extreme = pick((run_trial(method, with_gm(scenario, profile)) for profile in GM_PROFILES), key=win)
    return extreme._replace(
        stand_in="Too large for a cruel or kind GM: the worst or best GM profile stands in, and is not a bound."
    )
