"""What is +1 to each stat worth, against +1 weapon, +1 armour, a wound box or advantage dice?"""

from collections.abc import Iterable
from itertools import product
from typing import Any, Unpack

from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.words import STATS
from dracak.studies.edits import (
    Changes,
    advantage_dice,
    all_raised,
    campaign_note,
    foes_by_place,
    for_metrics,
    hero_number,
    metric_named,
    one_fight,
    raised,
    toughened,
    under_policies,
)
from dracak.studies.grids import described
from dracak.studies.runner import Options, Runner, running
from dracak.studies.study import Study
from dracak.studies.trials import is_tie

LEVELS = range(-2, 4)
AS_WRITTEN, EVEN_ODDS = "as written", "even odds"
EVEN_ENOUGH = 0.05
_TOUGHNESS = (1.25, 0.75, 1.5, 0.5, 2, 0.25, 4)
_WEAPON_STEPS = (0, 1, -1, 2, -2)


def weights(
    scenario: Source,
    *,
    hero: int | str = 0,
    metric: str = "win",
    policies: Iterable[Any] | None = None,
    even_odds: bool = True,
    **options: Unpack[Options],
) -> Study:
    """What each improvement to one hero adds to `metric`. A stat goes from `level` to one above it.

    `current` marks the rows that start from the hero as they are. With `even_odds`, all is done again on
    the fight with its foes changed (`evened_by`) to bring `win` near 50 % under that policy.
    """
    loaded, metric = load(scenario), metric_named(metric)
    number = hero_number(loaded, hero)
    fights = {
        (AS_WRITTEN, label, ""): played
        for label, played in under_policies(for_metrics(loaded, [metric]), policies).items()
    }
    notes = [campaign_note(loaded, [metric])]
    with running(**options) as runner:
        if even_odds and loaded.first_fight().foes:
            for (_, label, _), played in list(fights.items()):
                changes, win = evened(runner, played)
                fights[EVEN_ODDS, label, described(changes)] = played.vary(changes)
                notes += [f"Under {label} the nearest to even odds is about {100 * win:.0f} %."] * (
                    abs(win - 0.5) > 2 * EVEN_ENOUGH
                )
        steps = improvements(loaded, number)
        planned = {
            (fight, step, end): played.vary(changes)
            for fight, played in fights.items()
            for step, pair in steps.items()
            for end, changes in enumerate(pair)
        }
        trials = runner.run(planned)

    rows = []
    for fight, (what, level) in product(fights, steps):
        before, after = trials[fight, (what, level), 0], trials[fight, (what, level), 1]
        gain = after.less(before, metric)
        rows.append(
            {
                "fight": fight[0],
                "policy": fight[1],
                "change": what,
                "level": level,
                "current": level is None or level == getattr(loaded.heroes[number].stats, what),
                "baseline": before.figures[metric].value,
                **gain._asdict(),
                "tie": is_tie(gain),
                "engine": after.engine,
                "evened_by": fight[2],
            }
        )
    study = Study.of(rows, runner.about("weights", metric, trials.values(), _answer(rows, metric), *notes))
    return Study.of(study.astype({"level": "Int64"}), study.about)


def improvements(scenario: Scenario, number: int) -> dict[tuple[str, int | None], tuple[Changes, Changes]]:
    """For each (what, level): the changes that give the hero before and after it."""
    hero, place = scenario.heroes[number], f"heroes.{number}"
    steps: dict[tuple[str, int | None], tuple[Changes, Changes]] = {}
    for stat in STATS:
        for level in sorted({*LEVELS, getattr(hero.stats, stat)}):
            steps[stat, level] = {f"{place}.stats.{stat}": level}, {f"{place}.stats.{stat}": level + 1}
    gear = {
        "weapon": raised(place, hero, "weapon", 1),
        "armour": raised(place, hero, "armour", 1),
        "light box" if hero.wounds else "endurance": raised(place, hero, "toughness", 1),
        "heavy box": hero.wounds and {f"{place}.wounds.heavy": hero.wounds.heavy + 1},
        "MAG pool": raised(place, hero, "mag", 1) if hero.mag is not None else None,
        "advantage dice": advantage_dice(scenario, number),
    }
    return steps | {(what, None): ({}, changes) for what, changes in gear.items() if isinstance(changes, dict)}


def evened(runner: Runner, scenario: Scenario) -> tuple[Changes, float]:
    """The smallest change to the foes' toughness and weapons that brings `win` near a half, and that `win`."""
    fight = one_fight(scenario)
    win = runner.one(fight).figures["win"].value
    if abs(win - 0.5) <= EVEN_ENOUGH:
        return {}, win
    best = abs(win - 0.5), dict[str, Any](), win
    for weapon in _WEAPON_STEPS:
        if weapon * (win - 0.5) < 0:
            continue
        ways = zip(_toughenings(fight), _toughenings(scenario), strict=True)
        tried = [
            (
                one | all_raised(foes_by_place(fight), "weapon", weapon),
                whole | all_raised(foes_by_place(scenario), "weapon", weapon),
            )
            for one, whole in ways
        ]
        trials = runner.run({place: fight.vary(changes) for place, (changes, _) in enumerate(tried)})
        for (_, changes), trial in zip(tried, trials.values(), strict=True):
            found = trial.figures["win"].value
            if abs(found - 0.5) < best[0] - 0.01:
                best = abs(found - 0.5), changes, found
            if best[0] <= EVEN_ENOUGH:
                return best[1:]
    return best[1:]


def _toughenings(scenario: Scenario) -> list[Changes]:
    """Smallest first."""
    nudges = [all_raised(foes_by_place(scenario), "toughness", amount) for amount in (0, 1, -1)]
    return [*nudges, *(toughened(scenario, factor) for factor in _TOUGHNESS)]


def _answer(rows: list[dict[str, Any]], metric: str) -> str:
    leaders: dict[str, list[str]] = {}
    now = [row for row in rows if row["current"] and row["fight"] == AS_WRITTEN and not row["tie"]]
    for policy in dict.fromkeys(row["policy"] for row in now):
        own = sorted((row for row in now if row["policy"] == policy), key=lambda row: -abs(row["value"]))
        least = min(abs(own[0]["low"]), abs(own[0]["high"])) - 1e-9
        tied = [row["change"] for row in own if max(abs(row["low"]), abs(row["high"])) >= least]
        leaders.setdefault(" or ".join(tied), []).append(policy)
    if not leaders:
        return f"No single improvement moves {metric} measurably."
    return (
        f"What moves {metric} most: " + "; ".join(f"{what} under {', '.join(by)}" for what, by in leaders.items()) + "."
    )
