"""Claims that are no faults, but that a designer should know before tuning. Each takes its direction from the fight."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from dracak.scenario.model import Scenario
from dracak.scenario.places import heroes_by_place
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.balance import against_each, scores, spread
from dracak.studies.edits import Changes, all_raised, gm_profile, main_stat, policy_name, raised, under_policies
from dracak.studies.effects import matters
from dracak.studies.figure import Figure, highest, lowest
from dracak.studies.findings.options import strengthened
from dracak.studies.findings.records import Claim, Measure, at_least, at_most
from dracak.studies.lineups import foe_entries, parties, usual_foes, usual_heroes
from dracak.studies.runner import Runner
from dracak.studies.trials import Trial

EVENLY_MATCHED = 0.1
_ON_A_STRONG_HIT = {
    "cover": {"base": "steady", "options": ["cover", "clean", "careful", "pay", "blood"]},
    "press": "steady",
}


class Patterns:
    """The claims about one fight, told by `metric`."""

    def __init__(self, runner: Runner, fight: Scenario, metric: str) -> None:
        self._runner, self._fight, self._metric = runner, fight, metric
        self._least = matters(runner.one(fight)[metric])

    def claims(self) -> list[Claim]:
        found = (self._play_beats_stat(), self._best_buy(), self._cover_or_press(), self._gm_sway())
        return [replace(claim, opposite=at_most(-self._least)) for claim in found if claim]

    def _claim(self, name: str, measure: Callable[[Scenario], Measure | None], **rest: Any) -> Claim:
        return Claim(name, "pattern", measure, at_least(self._least), **rest)

    def _lead(self, better: Trial, worse: Trial) -> Figure:
        return self._runner.gap(better, worse, self._metric).for_the_better().as_size()

    def _with_one_more(self, fight: Scenario, what: str) -> Trial | None:
        """For every hero; None if any is at a limit."""
        changes = all_raised(heroes_by_place(fight), main_stat(fight) if what == "stat" else what, 1)
        return self._runner.one(fight.vary(changes)) if len(changes) == len(fight.heroes) else None

    def _play_beats_stat(self) -> Claim:
        def measure(fight: Scenario) -> Measure | None:
            if not (stronger := self._with_one_more(fight, "stat")):
                return None
            levels = [
                trial[self._metric] for trial in self._runner.run(under_policies(fight, LISTED_POLICIES)).values()
            ]
            low, high = lowest(levels), highest(levels)
            gain = self._runner.gap(stronger, self._runner.one(fight), self._metric)
            return Measure(high.less(low).less(abs(gain)).as_size(), facts={"low": low, "high": high, "gain": gain})

        return self._claim("play beats stat", measure)

    def _best_buy(self) -> Claim | None:
        def buys(fight: Scenario) -> dict[str, Trial]:
            found = {what: self._with_one_more(fight, what) for what in ("stat", "weapon", "armour")}
            return {what: trial for what, trial in found.items() if trial}

        if len(now := buys(self._fight)) < 3:
            return None
        top = max(now, key=lambda what: now[what][self._metric].for_the_better().value)

        def measure(fight: Scenario) -> Measure | None:
            if len(trials := buys(fight)) < 3:
                return None
            rivals = ("weapon", "armour") if top == "stat" else ("stat",)
            base = self._runner.one(fight)
            gains = {what: self._runner.gap(trial, base, self._metric) for what, trial in trials.items()}
            lead = lowest(self._lead(trials[top], trials[rival]) for rival in rivals)
            return Measure(replace(lead, unused=False), top, gains)

        return self._claim(f"{top} is the best buy", measure, assumptions=lambda _assumption: True)

    def _cover_or_press(self) -> Claim:
        def played(fight: Scenario) -> dict[str, Trial]:
            return self._runner.run({option: fight.with_policy(way) for option, way in _ON_A_STRONG_HIT.items()})

        now = played(self._fight)
        worse, better = sorted(now, key=lambda option: now[option][self._metric].for_the_better().value)

        def measure(fight: Scenario) -> Measure:
            trials = played(fight)
            facts = {option: trial[self._metric] for option, trial in trials.items()}
            return Measure(self._lead(trials[better], trials[worse]), better, facts)

        return self._claim(
            f"{better} beats {worse}",
            measure,
            remedies=lambda fight, _measure: strengthened(fight, (worse,)),
            follows_the_policy=False,
        )

    def _gm_sway(self) -> Claim:
        def measure(fight: Scenario) -> Measure:
            trials = self._runner.run({name: fight.vary(gm_profile(fight, name)) for name in ("gentle", "harsh")})
            return Measure(self._lead(*trials.values()), facts={name: t[self._metric] for name, t in trials.items()})

        return self._claim("gm sway", measure, assumptions=lambda assumption: assumption != "gm")


def class_fights(scenario: Scenario) -> dict[str, list[Scenario]]:
    """Each hero alone against each of the scenario's foes: the fights that `balance` tunes by."""
    foes = foe_entries(scenario, usual_foes(scenario)).values()
    heroes = parties(scenario, usual_heroes(scenario))
    return {name: against_each(scenario, hero, foes, "win") for name, hero in heroes.items()}


def about_classes(runner: Runner, scenario: Scenario) -> list[Claim]:
    """That the heroes are far apart, or that they are close."""
    if len(scenario.heroes) < 2 or not usual_foes(scenario):
        return []

    def measure(variant: Scenario) -> Measure | None:
        fights = class_fights(variant)
        wins = scores(runner, fights, "win")
        weakest, *_between, strongest = sorted(wins, key=lambda name: wins[name].value)
        gap = spread(list(wins.values()))
        duels = runner.run(dict(enumerate(fight for own in fights.values() for fight in own))).values()
        # Heroes who all surely win, or surely lose, are alike only because these foes cannot tell them apart.
        if gap.low <= EVENLY_MATCHED and not any(0.1 < duel["win"].value < 0.9 for duel in duels):
            return None
        facts = {"strongest": strongest, "high": wins[strongest], "weakest": weakest, "low": wins[weakest]}
        return Measure(
            gap,
            f"{strongest} / {weakest}",
            facts | {"place": list(wins).index(weakest), "policy": policy_name(variant)},
        )

    def lift_the_weakest(variant: Scenario, now: Measure) -> Iterator[Changes | None]:
        place = now.facts["place"]
        for what in ("attack", "toughness", "weapon", "armour"):
            yield raised(f"heroes.{place}", variant.heroes[place], what, 1)

    def any_but_the_party(assumption: str) -> bool:
        return assumption not in ("opponents", "targeting")

    apart, close = at_least(EVENLY_MATCHED), at_most(EVENLY_MATCHED)
    return [
        Claim("classes apart", "pattern", measure, apart, assumptions=any_but_the_party, remedies=lift_the_weakest),
        Claim("classes close", "pattern", measure, close, assumptions=any_but_the_party),
    ]
