"""Are the choices real? What best play loses without each, and what a NEPŘÍJEMNOST must cost to be shunned."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, Unpack

from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact.graph import Budget
from dracak.engine.exact.reuse import explored
from dracak.engine.learning.skilled import QUICK_BEST_PLAY, is_quick
from dracak.results.questions import offers
from dracak.rules.tactics import aim_of, plays_best, plays_skilled
from dracak.scenario.fights import fights_of
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.edits import Changes, policy_name
from dracak.studies.figure import Figure
from dracak.studies.horizons import QUICK_BUDGET
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import Encounter, fights_for, in_no_language
from dracak.studies.study import About, Statement, Study, by_fight, stated
from dracak.studies.trials import AIM, Trial

NEXT_TO_NOTHING = 0.001
PRICES = (0, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 1)
_REFINEMENTS = 4


def at_best(scenario: Scenario) -> Changes:
    """`optimal`, with as free a hand in its targets as `skilled` would have. It could else be the worse of the two."""
    return {"policy": "optimal"} | (
        {"targeting": "free"} if scenario.has_targets_to_pick and not scenario.targeting else {}
    )


def best_play_is_quick(scenario: Scenario, budget: Budget = QUICK_BEST_PLAY) -> bool:
    """The usual budget is for what runs best play unasked, or dozens of times."""
    fights = fights_of(scenario.vary(at_best(scenario))).values()
    return all(
        is_quick(fight, [fight], partial(explored, EncodedCast(fight, fight), budget), budget) for fight in fights
    )


def played_well(scenario: Scenario, unless_skilled: bool = False) -> Scenario:
    """Under `optimal` where the scenario asks for it or that is quick, and else under `skilled`."""
    if plays_best(scenario):
        return scenario.with_policy("optimal")
    if (unless_skilled and plays_skilled(scenario)) or not best_play_is_quick(scenario, QUICK_BUDGET):
        return scenario.with_policy("skilled")
    return scenario.vary(at_best(scenario))


def without(scenario: Scenario, forbidden: Iterable[str]) -> Scenario:
    return scenario.vary({"best_play.forbid": [*scenario.best_play.forbid, *forbidden]})


def loss(runner: Runner, free: Trial, restricted: Trial) -> Figure:
    """Of what best play aims for. It is in wins, so it is shown as a chance."""
    return replace(runner.gap(free, restricted, AIM), metric="win").as_size()


def choices(
    scenario: Source, forbid: Iterable[str] | None = None, *, encounter: Encounter = None, **options: Unpack[Options]
) -> Study:
    """For each option, intent, move or ability in `forbid` (by default all): what best play loses without it.

    `value` is the loss in `win`, or in the scenario's own aim less its prices. Where the fight is too large for
    best play, it is skilled play's.
    """
    best = load(scenario)
    asked = None if forbid is None else list(dict.fromkeys([forbid] if isinstance(forbid, str) else forbid))
    without(best, asked or ())  # A mistyped word is refused here, where the whole scenario is known.
    rows: list[dict[str, Any]] = []
    ran: list[Trial] = []
    conclusions = {}
    with running(**options) as runner:
        for name, written in fights_for(best, "win", encounter).items():
            fight = played_well(written).vary({"best_play.aim": written.best_play.aim or "win", "skill": None})
            words = _on_offer(runner, fight) if asked is None else asked
            trials = runner.run({"": fight} | {word: without(fight, [word]) for word in words}, **_exactly(fight))
            losses = {word: loss(runner, trials[""], trials[word]) for word in words}
            losses = dict(sorted(losses.items(), key=lambda entry: -entry[1].value))
            rows += [
                {"forbidden": word, **trials[word]["win"].cells("win"), **lost.row()}
                | {"unused": lost.unused, "policy": lost.policy, "encounter": name}
                for word, lost in losses.items()
            ]
            conclusions[name] = [stated(f"wins {policy_name(fight)}", win=trials[""]["win"]), _dearest(losses)]
            ran += trials.values()
    remarks = [stated("forbidden alone"), *aim_remarks(fight), *[stated("loss of aim")] * bool(aim_remarks(fight))]
    about = About.of("choices", "win", ran, by_fight(conclusions), remarks)
    return in_no_language(Study.of(rows, about, ["forbidden", "win", "value", "low", "high", "kind"]), best)


def _exactly(fight: Scenario) -> dict[str, str]:
    return {"engine": "solve"} if plays_best(fight) else {}


def aim_remarks(scenario: Scenario) -> list[Statement]:
    wish = scenario.best_play
    is_plain = aim_of(scenario) == "win" and not (wish.complication_price or wish.harm_price)
    return [stated("own aim", aim=aim_of(scenario))] * (not is_plain)


def _on_offer(runner: Runner, fight: Scenario) -> list[str]:
    offered = runner.once(offers, fight)
    words = [*(intent for intent in offered.intents if intent != "harm"), *(o for row in offered.rows for o in row)]
    words += [ability.word for hero in fight.heroes for ability in hero.abilities]
    return [word for word in dict.fromkeys(words) if word not in fight.best_play.forbid]


def _dearest(losses: dict[str, Figure]) -> Statement:
    for word, lost in losses.items():
        if lost.is_clear and lost.value > 0:
            return stated("dearest choice", choice=word, loss=lost)
    if any(lost.kind != "exact" for lost in losses.values()):
        return stated("no choice shows")
    return stated("no choice needed" if losses else "nothing to choose")


def worth_of_risk(runner: Runner, fight: Scenario, prices: Iterable[float]) -> dict[float, Figure]:
    """At each price of a NEPŘÍJEMNOST, in wins: what best play gains from being free to choose one."""
    best = fight.vary(at_best(fight) | {"best_play": None})
    risky = runner.once(offers, best).risky
    free = {price: best.vary({"best_play.complication_price": price}) for price in prices}
    planned = {(price, True): variant for price, variant in free.items()}
    planned |= {(price, False): without(variant, risky) for price, variant in free.items()}
    trials = runner.run(planned, engine="solve")
    return {price: loss(runner, trials[price, True], trials[price, False]) for price in free}


def deterrent_price(runner: Runner, fight: Scenario) -> float | None:
    """The price from which choosing a NEPŘÍJEMNOST gains next to nothing; None if a whole win is too little."""
    gains = worth_of_risk(runner, fight, PRICES)
    tempting = [price for price, gain in gains.items() if gain.value >= NEXT_TO_NOTHING]
    if not tempting or tempting[-1] == PRICES[-1]:
        return None if tempting else 0.0
    low, high = tempting[-1], PRICES[PRICES.index(tempting[-1]) + 1]
    for _ in range(_REFINEMENTS):
        middle = (low + high) / 2
        still_tempts = worth_of_risk(runner, fight, [middle])[middle].value >= NEXT_TO_NOTHING
        low, high = (middle, high) if still_tempts else (low, middle)
    # Rounded up to a whole per cent, so that the price as it is shown does deter.
    return ceil(round(100 * high, 9)) / 100
