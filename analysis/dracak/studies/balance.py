"""Which bonuses bring these classes close to each other across these foes?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import permutations, product
from math import inf
from typing import Any, NamedTuple, TypeVar, Unpack

from dracak import limits
from dracak.engine.metrics import CHANCES
from dracak.errors import InputError
from dracak.scenario.fields import argument, chosen
from dracak.scenario.loading import Source
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.arguments import named
from dracak.studies.edits import BONUSES, Changes, raised
from dracak.studies.figure import Figure, highest, mean
from dracak.studies.grids import Grid, described, points_of, values_of
from dracak.studies.lineups import (
    Entry,
    counted,
    foe_entries,
    meeting,
    origin_remarks,
    own_place,
    parties,
    stage,
    usual_foes,
    usual_heroes,
)
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import asks_about_limits, campaign_remarks, fights_for, metric_named
from dracak.studies.study import About, Statement, Study, Suggestion, Varied, stated
from dracak.studies.targets import Target
from dracak.translation import _, grouped

Key = TypeVar("Key")
USUAL_BONUSES = {"attack": range(-2, 3), "toughness": range(-2, 3), "armour": range(-1, 2)}


class Build(NamedTuple):
    """A class with some bonuses, and its fights against each foe."""

    bonuses: dict[str, int]
    changes: Changes
    fights: list[Scenario]

    @property
    def cost(self) -> int:
        return sum(map(abs, self.bonuses.values()))


class Scored(NamedTuple):
    build: Build
    score: Figure


def balance(
    scenario: Source | None = None,
    *,
    heroes: Iterable[Any] | None = None,
    foes: Iterable[Any] | None = None,
    within: float = 0.03,
    bonuses: Grid | None = None,
    only: Iterable[str] | None = None,
    metric: str = "win",
    policy: Any = None,
    **options: Unpack[Options],
) -> Study:
    """The fewest points of bonus that bring each hero's mean `metric` over the foes `within` of the others'.

    `bonuses` gives the amounts to try for any of: attack (the attack stat), a stat, weapon, armour and
    toughness (a light box, or a point of endurance). `only` names the heroes that may be changed.
    """
    base, metric = stage(scenario), metric_named(metric)
    if not (isinstance(within, int | float) and within > 0):
        raise InputError(_("within: must be a number above 0, like 0.03 for 3 points, not {within!r}", within=within))
    if policy is not None:
        base.with_policy(policy)  # A mistake in it is refused here, where the whole scenario is known.
    own = None if scenario is None else base
    sides = parties(base, usual_heroes(own) if heroes is None else heroes)
    enemies = foe_entries(base, usual_foes(own) if foes is None else foes)
    if len(sides) < 2 or any(len(side) > 1 for side in sides.values()):
        raise InputError(_("heroes: name at least two heroes to balance, each alone"))
    free = (
        sides if only is None else [chosen("hero", name, sides) for name in ([only] if isinstance(only, str) else only)]
    )
    points = _points(bonuses or USUAL_BONUSES, len(sides) * len(enemies))
    builds = {}
    for name, side in sides.items():
        fights = against_each(base, side, enemies.values(), metric)
        fights = fights if policy is None else [fight.with_policy(policy) for fight in fights]
        tried = [{}, *(point for point in points if name in free and any(point.values()))]
        builds[name] = [build for point in tried if (build := _build(fights, point))]

    with running(metric, **options) as runner:
        first_trial = len(runner.handed_out)
        scored = _scored(runner, builds, metric)
        picked = _closest(scored, within)
        others = tuple(_spread_under(runner, picked, name, metric) for name in LISTED_POLICIES)
        trials = runner.handed_out[first_trial:]
    rows = [
        {
            "hero": name,
            "bonuses": ", ".join(f"{what} {amount:+}" for what, amount in build.bonuses.items() if amount) or "none",
            **scored[name][0].score.cells("before"),
            **score.row(),
            "set": described({path.replace("heroes.0.", ""): value for path, value in build.changes.items()}),
            "policy": score.policy,
        }
        for name, (build, score) in picked.items()
    ]
    gap = spread([each.score for each in picked.values()])
    verdict = Target(metric, -inf, within).verdict(gap)
    is_changed = any(each.build.cost for each in picked.values())
    conclusions = [
        Statement(
            "already balanced" if verdict == "yes" and not is_changed else f"balance {verdict}",
            {"gap": gap, "goal": gap.exactly(within)},
            tuple(dict.fromkeys(row["policy"] for row in rows)),
        )
    ]
    if all(_is_settled(each.score) for each in picked.values()):
        conclusions.append(stated("settled fights"))
    remarks = [
        stated("mean over", names=tuple(counted(label, foe.get("count", 1)) for label, foe in enemies.items())),
        stated("balanced for others", by_policy=others),
        *origin_remarks(own, [*(hero for side in sides.values() for hero in side), *enemies.values()]),
        *campaign_remarks(base, [metric]),
    ]
    variants = {name: Varied("", builds[name][0].fights[0], each.build.changes) for name, each in picked.items()}
    about = About.of("balance", metric, trials, conclusions, remarks)
    return Study.of(rows, about._replace(suggestions=_suggestions(own, sides, picked, gap), variants=variants))


def _suggestions(
    scenario: Scenario | None, sides: Mapping[str, list[Entry]], picked: dict[str, Scored], gap: Figure
) -> tuple[Suggestion, ...]:
    """There is none unless every hero with a bonus is the scenario's own."""
    changes: Changes = {}
    for name, (build, _score) in picked.items():
        if not (place := scenario and own_place(scenario, sides[name][0])) and build.changes:
            return ()
        changes |= {f"{place}{path.removeprefix('heroes.0')}": value for path, value in build.changes.items()}
    return (Suggestion(changes, gap, stated("balance", scenario=scenario, gap=gap)),) if changes else ()


def against_each(base: Scenario, heroes: list[Entry], foes: Iterable[Entry], metric: str) -> list[Scenario]:
    """The fights that a class is scored by."""
    return [fight for foe in foes for fight in fights_for(meeting(base, heroes, foe), metric).values()]


def scores(runner: Runner, fights: Mapping[Key, list[Scenario]], metric: str) -> dict[Key, Figure]:
    """The mean over each list of fights."""
    planned = {(key, place): fight for key, own in fights.items() for place, fight in enumerate(own)}
    trials = runner.run(planned, keeps_limits=asks_about_limits([metric]))
    return {key: mean([trials[key, place][metric] for place in range(len(own))]) for key, own in fights.items()}


def spread(figures: list[Figure]) -> Figure:
    """From the lowest to the highest. Its interval allows for any two of them being those."""
    gaps = [first.less(second) for first, second in permutations(figures, 2)]
    widest = highest(gaps)
    return replace(widest, low=max(0, widest.low), high=max(gap.high for gap in gaps)).as_size()


def _points(bonuses: Grid, fights: int) -> list[dict[str, int]]:
    axes = {
        named("bonus", what, BONUSES): sorted({0, *(argument(what, n, -20, 20) for n in values_of(what, amounts, ""))})
        for what, amounts in bonuses.items()
    }
    size = fights
    for amounts in axes.values():
        size *= len(amounts)
    if size > limits.VARIANTS:
        raise InputError(
            _(
                "bonuses: these make {size} variants, past the limit of {limit}",
                size=grouped(size),
                limit=grouped(limits.VARIANTS),
            )
        )
    return points_of(axes)


def _build(fights: list[Scenario], bonuses: dict[str, int]) -> Build | None:
    steps = [raised("heroes.0", fights[0].heroes[0], what, amount) for what, amount in bonuses.items() if amount]
    changes = {path: value for step in steps for path, value in (step or {}).items()}
    return Build(bonuses, changes, [fight.vary(changes) for fight in fights]) if len(changes) == len(steps) else None


def _scored(runner: Runner, builds: dict[str, list[Build]], metric: str) -> dict[str, list[Scored]]:
    fights = {(name, number): build.fights for name, own in builds.items() for number, build in enumerate(own)}
    found = scores(runner, fights, metric)
    return {name: [Scored(build, found[name, n]) for n, build in enumerate(own)] for name, own in builds.items()}


def _is_settled(score: Figure) -> bool:
    return score.metric in CHANCES and not 0.01 < score.value < 0.99


def _closest(scored: dict[str, list[Scored]], within: float) -> dict[str, Scored]:
    """Tries each score as the lowest of a window, in which every class then takes its cheapest build."""
    # Two scores that were cut off look alike whatever they really are.
    scored = {name: [each for each in own if not each.score.is_bound] or own[:1] for name, own in scored.items()}
    # Classes that all lose for sure, or all win, are level too, and that is no balance.
    scored = {
        name: [each for each in own if _is_settled(own[0].score) or not _is_settled(each.score)]
        for name, own in scored.items()
    }
    floors = sorted({each.score.value for own in scored.values() for each in own})
    lineups = []
    for floor, fits in product(floors, (True, False)):
        above = {name: [each for each in own if each.score.value >= floor] for name, own in scored.items()}
        if all(above.values()):
            # Failing a fit, the narrowest window wins, whatever it costs.
            ceiling = floor + within if fits else max(min(each.score.value for each in own) for own in above.values())
            inside = {name: [each for each in own if each.score.value <= ceiling] for name, own in above.items()}
            if all(inside.values()):
                lineups.append(
                    {
                        name: min(own, key=lambda each: (each.build.cost, each.score.value))
                        for name, own in inside.items()
                    }
                )

    def merit(lineup: dict[str, Scored]) -> tuple[float, int, float]:
        values = [each.score.value for each in lineup.values()]
        width = max(values) - min(values)
        return round(max(width, within), 9), sum(each.build.cost for each in lineup.values()), width

    return min(lineups, key=merit)


def _spread_under(runner: Runner, picked: dict[str, Scored], policy: str, metric: str) -> Figure:
    fights = {name: [fight.with_policy(policy) for fight in each.build.fights] for name, each in picked.items()}
    return spread(list(scores(runner, fights, metric).values()))
