"""What can the GM do to the chance of winning?"""

from collections.abc import Iterable
from typing import Any, Unpack

from dracak.rules.tactics import plays_skilled
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.edits import GM_PROFILES, Changes, under_policies, with_gm
from dracak.studies.figure import ROUNDING, Figure, highest, lowest
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import Encounter, every_trial, in_no_language, run_by_fight, side_by_side
from dracak.studies.study import About, Statement, Study, by_fight, stated
from dracak.studies.trials import Trial

STYLES = ("cruel", "kind")


def winning_alone(scenario: Scenario) -> Changes:
    """With a price or another aim, a cruel or kind GM would play against that, and bound nothing.

    Against skilled heroes it always goes by the chance to win.
    """
    keys = () if plays_skilled(scenario) else ("aim", "complication_price", "harm_price")
    return dict.fromkeys(f"best_play.{key}" for key in keys)


def bounds(
    scenario: Source, *, policies: Iterable[Any] | None = None, encounter: Encounter = None, **options: Unpack[Options]
) -> Study:
    """`win` under a cruel GM, the scenario's own, the shipped profiles and a kind GM, for each policy.

    Cruel and kind bound any GM who picks only what the scenario's GM gives a chance above 0.
    """
    loaded = load(scenario)
    planned: dict[tuple[str, str], Scenario] = {}
    for policy, written in under_policies(loaded, policies).items():
        played = written.vary(winning_alone(written))
        planned |= {(policy, style): played.vary({"gm.style": style}) for style in ("cruel", "fair", "kind")}
        planned |= {(policy, profile): with_gm(played, profile) for profile in GM_PROFILES}
    first, _ = next(iter(planned))
    conclusions, remarks = {}, {}
    with running(**options) as runner:
        trials = run_by_fight(runner, side_by_side(planned, "win", encounter))
        for name, own in trials.items():
            # A profile that stood in for a bound is in the table under its own name.
            trials[name] = own = {key: trial for key, trial in own.items() if not trial.outcome.stand_in}
            by_gm = {gm: trial for (policy, gm), trial in own.items() if policy == first}
            conclusions[name] = [_conclusion(by_gm)._replace(policies=(by_gm["fair"].label(first),))]
            remarks[name] = _remarks(runner, by_gm) if by_gm.keys() >= set(STYLES) else []
    rows = [
        {"policy": trial.label(policy), "gm": gm, **trial["win"].row(), "encounter": name}
        for name, own in trials.items()
        for (policy, gm), trial in own.items()
    ]
    return in_no_language(
        Study.of(rows, About.of("bounds", "win", every_trial(trials), by_fight(conclusions), by_fight(remarks))), loaded
    )


def _conclusion(by_gm: dict[str, Trial]) -> Statement:
    if by_gm.keys() >= set(STYLES):
        return stated("any gm", low=by_gm["cruel"]["win"], high=by_gm["kind"]["win"])
    wins = [by_gm[profile]["win"] for profile in GM_PROFILES]
    return stated("gm profiles", low=lowest(wins), high=highest(wins))


def without_idle_moves(runner: Runner, cruel: Trial) -> Figure | None:
    """A cruel bound of 0 again, for a GM who lets heroes roll against every idle foe; None if that is no higher."""
    idle = cruel.scenario.gm_weights()["idle"]
    if cruel["win"].high > ROUNDING or not (idle["move"] and idle["danger"] + idle["clash"]):
        return None
    again = runner.one(cruel.scenario.vary({"gm.idle.move": 0}))
    return again["win"] if again["win"].low > ROUNDING and not again.outcome.stand_in else None


def _remarks(runner: Runner, by_gm: dict[str, Trial]) -> list[Statement]:
    low, high = (by_gm[style]["win"] for style in STYLES)
    found = []
    if allowing := without_idle_moves(runner, by_gm["cruel"]):
        found.append(stated("idle foes", low=allowing))
    elif high.high - low.low < ROUNDING:
        found.append(stated("bounds meet"))
    profiles = [by_gm[profile]["win"] for profile in GM_PROFILES]
    if any(win.high < low.low - ROUNDING or win.low > high.high + ROUNDING for win in profiles):
        found.append(stated("profile outside"))
    return found
