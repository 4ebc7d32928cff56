"""What is broken?"""

from collections.abc import Iterator
from statistics import median_high
from typing import NamedTuple, Unpack

from dracak.engine.estimates import Estimate
from dracak.errors import TooLargeError
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import NEXT_TO_NOTHING, at_best, deterrent_price, on_offer, without
from dracak.studies.edits import Changes, one_fight, toughened, under_policies
from dracak.studies.gear import falls_on_a_miss, is_immune
from dracak.studies.grids import as_arguments
from dracak.studies.phrases import said
from dracak.studies.routes import POSITION_ROUTE, TOUGHER, can_corner, gets_round_toughness, route_wins
from dracak.studies.runner import Options, Runner, running
from dracak.studies.study import Study
from dracak.studies.trials import Trial

FREQUENT_MUTUAL = 0.15
STALEMATE = 0.01
SPIRAL = 0.1
ONE_BLOW = 0.5


class Finding(NamedTuple):
    """`shown_by` are the changes to the scenario that show it."""

    check: str
    subject: str
    figure: Estimate
    finding: str
    shown_by: Changes
    level: str = "fault"


def audit(scenario: Source, **options: Unpack[Options]) -> Study:
    """A row for each fault found, with its figure and the changes (`shown_by`, as --set arguments) that show it.

    The price of a NEPŘÍJEMNOST is a figure to know and no fault, so its `level` is "figure".
    """
    base = one_fight(load(scenario))
    notes = []
    with running(**options) as runner:
        trials = runner.run(under_policies(base, None, LISTED_POLICIES))
        findings = [*_gear(base), *_endings(trials), *_spiral(runner, base), *_position_route(runner, base)]
        try:
            findings += _best_play(runner, base)
        except TooLargeError:
            notes.append("Too large for best play, so the options and the price of a NEPŘÍJEMNOST were not checked.")
    rows = [
        {"level": f.level, "check": f.check, "subject": f.subject, **f.figure._asdict(), "finding": f.finding}
        | {"shown_by": as_arguments(f.shown_by)}
        for f in findings
    ]
    faults = sum(finding.level == "fault" for finding in findings)
    answer = f"{faults or 'No'} fault{'s' * (faults != 1)} found."
    study = Study.of(rows, runner.about("audit", "win", trials.values(), answer, *notes))
    columns = ["level", "check", "subject", *Estimate._fields, "finding", "shown_by"]
    return Study.of(study.reindex(columns=columns), study.about)


def _gear(scenario: Scenario) -> Iterator[Finding]:
    for hero in scenario.heroes:
        for foe in scenario.foes:
            for attacker, target in ((foe, hero), (hero, foe)):
                if is_immune(attacker, target) and attacker.weapon.highest > 0:
                    text = f"The armour of {target.name} stops this share of the plain hits of {attacker.name}."
                    yield Finding("immune", f"{target.name} / {attacker.name}", Estimate.exact(1), text, {})
            chance = falls_on_a_miss(hero, foe, scenario.rules_for(hero))
            if chance >= ONE_BLOW and foe.stance == "fights":
                text = f"{foe.name} falls to one blow of {hero.name} even when ZTEČ misses; the figure is that chance."
                yield Finding("one blow", f"{foe.name} / {hero.name}", Estimate.exact(chance), text, {})


def _policy(label: str) -> Changes:
    return {} if label == "own" else {"policy": label}


def _endings(trials: dict[str, Trial]) -> Iterator[Finding]:
    def worst(metric: str) -> tuple[str, Estimate]:
        return max(((label, trial.figures[metric]) for label, trial in trials.items()), key=lambda pair: pair[1].value)

    mutuals = [trial.figures["mutual"].low for trial in trials.values()]
    if max(mutuals[0], median_high(mutuals)) >= FREQUENT_MUTUAL:
        label, figure = worst("mutual")
        yield Finding(
            "mutual falls", label, figure, f"Both sides often fall together, most under {label}.", _policy(label)
        )
    label, figure = worst("unfinished")
    if figure.low >= STALEMATE:
        yield Finding("stalemate", label, figure, f"Under {label}, fights run on past max_exchanges.", _policy(label))


def _spiral(runner: Runner, scenario: Scenario) -> Iterator[Finding]:
    played = under_policies(scenario, None)
    trials = runner.run(
        {
            (label, spared): variant.vary({"rules.trauma": 0} if spared else {})
            for label, variant in played.items()
            for spared in (0, 1)
        }
    )
    label = max(played, key=lambda label: trials[label, 1].less(trials[label, 0], "win").value)
    if (cost := trials[label, 1].less(trials[label, 0], "win")).low >= SPIRAL:
        text = f"Heavy wounds breed more: without trauma, win under {label} would be higher by this much."
        yield Finding("death spiral", label, cost, text, _policy(label) | {"rules.trauma": 0})


def _position_route(runner: Runner, scenario: Scenario) -> Iterator[Finding]:
    if can_corner(scenario) and gets_round_toughness(runner, scenario):
        now, later = (route_wins(runner, scenario, toughness)[0] for toughness in (1, TOUGHER))
        text = (
            f"Cornering ignores toughness: {POSITION_ROUTE} wins {said(now)} now, "
            f"and this against foes {TOUGHER} times as tough."
        )
        shown_by = {"policy": POSITION_ROUTE} | toughened(scenario, TOUGHER)
        yield Finding("position route", POSITION_ROUTE, later, text, shown_by)


def _best_play(runner: Runner, scenario: Scenario) -> list[Finding]:
    best = at_best(scenario).vary({"best_play": None})
    if (free := runner.one(best)).stand_in:
        raise TooLargeError
    win = free.figures["win"]
    if not 10 * NEXT_TO_NOTHING < win.value < 1 - 10 * NEXT_TO_NOTHING:
        text = "Best play all but settles this fight, so it says nothing about which options are needed."
        return [Finding("foregone", "optimal", win, text, {"policy": "optimal"}, "figure")]
    rows = [row for row in on_offer(best)[1] if "." in row[0]]
    lone = {(option,) for row in rows for option in row}
    rivals = {(row, option): tuple(other for other in row if other != option) for row in rows for option in row}
    trials = runner.run({words: without(best, words) for words in sorted({*lone, *rivals.values()})})
    loss = {words: free.less(trial, "win") for words, trial in trials.items()}

    def shown_by(words: tuple[str, ...]) -> Changes:
        return {"policy": "optimal", "best_play.forbid": list(words)}

    findings = []
    for (_, option), others in rivals.items():
        if loss[option,].value < NEXT_TO_NOTHING:
            text = f"Best play never needs {option}: forbidding it costs only this much win."
            findings.append(Finding("never needed", option, loss[option,], text, shown_by((option,))))
        elif loss[others].value < NEXT_TO_NOTHING:
            text = f"Best play can always take {option}: forbidding its rivals costs only this much win."
            findings.append(Finding("always taken", option, loss[others], text, shown_by(others)))
    price = deterrent_price(runner, scenario)
    text = (
        "Best play would choose a NEPŘÍJEMNOST even if each cost a whole win."
        if price is None
        else "Nobody should choose a NEPŘÍJEMNOST once each costs this much of a win. That rests on assumed effects."
    )
    at = 1.0 if price is None else price
    priced = {"policy": "optimal", "best_play.complication_price": at}
    return [*findings, Finding("price", "NEPŘÍJEMNOST", Estimate.exact(at), text, priced, "figure")]
