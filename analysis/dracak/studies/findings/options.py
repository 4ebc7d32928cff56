"""The claims that rest on best play: that an option is no real choice, and the price of a NEPŘÍJEMNOST."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from dracak import limits
from dracak.results.questions import offers
from dracak.scenario.model import Scenario
from dracak.studies.choices import NEXT_TO_NOTHING, at_best, deterrent_price, loss, without
from dracak.studies.edits import Changes
from dracak.studies.figure import Figure
from dracak.studies.findings.records import Claim, Measure, at_least, at_most
from dracak.studies.runner import Runner

_SETTLED = 0.01
_NEARLY_NOTHING = 5 * NEXT_TO_NOTHING


def _at_best(fight: Scenario) -> Scenario:
    return fight.vary(at_best(fight) | {"best_play": None})


def _is_open(win: Figure) -> bool:
    return _SETTLED < win.value < 1 - _SETTLED


def about_options(runner: Runner, fight: Scenario) -> list[Claim]:
    """Of a fight that is small enough for best play."""
    win = runner.one(best := _at_best(fight), engine="solve")["win"]
    if not _is_open(win):
        return [Claim("foregone", "figure", lambda _fight: Measure(win, "optimal", {}, at_best(fight)), at_least(0))]
    claims = []
    for row in (row for row in runner.once(offers, best).rows if "." in row[0]):
        for option in row:
            rivals = tuple(other for other in row if other != option)
            claims.append(_no_real_choice(runner, "never needed", option, (option,)))
            if claims[-1].verdict(claims[-1].measure(fight)) != "holds":
                claims.append(_no_real_choice(runner, "always taken", option, rivals))
    return [*claims, about_the_price(runner)]


def about_the_price(runner: Runner) -> Claim:
    return Claim("price", "figure", partial(_price, runner), at_least(0))


def _no_real_choice(runner: Runner, name: str, option: str, forbidden: tuple[str, ...]) -> Claim:
    def measure(fight: Scenario) -> Measure | None:
        best = _at_best(fight)
        free, restricted = runner.run({0: best, 1: without(best, forbidden)}, engine="solve").values()
        # In a fight that is settled, or that never offers the option, the claim would be true for nothing.
        if not _is_open(free["win"]) or not any(option in row for row in runner.once(offers, best).rows):
            return None
        shown_by = at_best(fight) | {"best_play.forbid": list(forbidden)}
        return Measure(loss(runner, free, restricted), option, {"choice": option}, shown_by)

    return Claim(
        name,
        "fault",
        measure,
        bar=at_most(NEXT_TO_NOTHING),
        near=at_most(_NEARLY_NOTHING),
        assumptions=lambda assumption: assumption == "gm",
        remedies=lambda fight, _measure: strengthened(fight, forbidden),
    )


def strengthened(fight: Scenario, options: tuple[str, ...]) -> Iterator[Changes]:
    """Each option made better by one, in what it is already for."""
    for option in options:
        place = f"rules.options.{option.rpartition('.')[2]}"
        dealt, taken = (fight.value_at(f"{place}.{key}") for key in ("dealt", "taken"))
        if dealt is not None and max(abs(dealt), abs(taken)) < limits.STAT:
            ways = [{f"{place}.dealt": dealt + 1}, {f"{place}.taken": taken - 1}]
            yield from ways[::-1] if taken < 0 else ways


def _price(runner: Runner, fight: Scenario) -> Measure:
    price = deterrent_price(runner, fight)
    at = 1.0 if price is None else price
    size = replace(runner.one(_at_best(fight), engine="solve")["win"].exactly(at), metric="share")
    if price is None:
        size = replace(size, high=inf, kind="at least")
    return Measure(size, "NEPŘÍJEMNOST", {}, at_best(fight) | {"best_play.complication_price": at})
