"""What is +1 to each stat worth, against +1 weapon, +1 armour, a wound box or advantage dice?"""

from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

from dracak import limits
from dracak.scenario.fights import first_fight_of
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.places import foes_by_place
from dracak.scenario.words import STATS
from dracak.studies.edits import (
    Changes,
    advantage_dice,
    all_raised,
    hero_number,
    most_toughening,
    raised,
    toughened,
    under_policies,
)
from dracak.studies.figure import ROUNDING, Figure
from dracak.studies.grids import described
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import (
    Encounter,
    asks_about_limits,
    campaign_remarks,
    in_no_language,
    metric_named,
    side_by_side,
)
from dracak.studies.study import About, Statement, Study, by_fight, stated

LEVELS = range(-2, 4)
AS_WRITTEN, EVEN_ODDS = "as written", "even odds"
EVEN_ENOUGH = 0.05
NEAR_EVEN = 0.1
_TOUGHNESS = (1.25, 0.75, 1.5, 0.5, 2, 0.25, 4)
_WEAPON_STEPS = (0, 1, -1, 2, -2)


class Step(NamedTuple):
    """One improvement. A stat goes from `level` to one above it."""

    change: str
    level: int | None


class Setting(NamedTuple):
    encounter: str
    fight: str
    policy: str
    evened_by: str = ""


def weights(
    scenario: Source,
    *,
    hero: int | str = 0,
    metric: str = "win",
    policies: Iterable[Any] | None = None,
    even_odds: bool = True,
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Study:
    """What each improvement to one hero adds to `metric`. A stat goes from `level` to one above it.

    `current` marks the rows that start from the hero as they are. With `even_odds`, all is done again on
    the fight with its foes changed (`evened_by`) to bring `win` near 50 % under that policy.
    """
    loaded, metric = load(scenario), metric_named(metric)
    number = hero_number(loaded, hero)
    steps, stats = improvements(loaded, number), loaded.heroes[number].stats
    written = side_by_side(under_policies(loaded, policies), metric, encounter)
    fights = {Setting(name, AS_WRITTEN, label): fight for name, own in written.items() for label, fight in own.items()}
    remarks: dict[str, list[Statement]] = {name: [] for name in written}
    with running(metric, **options) as runner:
        for setting, fight in list(fights.items()) if even_odds else ():
            # The foes of several encounters have no one chance of winning to bring near even.
            if fight.foes and len(fight.scenes) == 1:
                changes, win = evened(runner, fight)
                fights[setting._replace(fight=EVEN_ODDS, evened_by=described(changes))] = fight.vary(changes)
                if abs(win.value - 0.5) > NEAR_EVEN:
                    remarks[setting.encounter].append(Statement("not even", {"win": win}, (setting.policy,)))
        planned = {
            (setting, step, end): fight.vary(changes)
            for setting, fight in fights.items()
            for step, pair in steps.items()
            for end, changes in zip(("before", "after"), pair, strict=True)
        }
        trials = runner.run(planned, keeps_limits=asks_about_limits([metric]))
        gains = {
            (setting, step): runner.gap(trials[setting, step, "after"], trials[setting, step, "before"], metric)
            for setting in fights
            for step in steps
        }

    current = [step for step in steps if step.level is None or step.level == getattr(stats, step.change)]
    rows = [
        {
            "fight": setting.fight,
            "policy": trials[setting, step, "before"].label(setting.policy),
            **step._asdict(),
            "current": step in current,
            **trials[setting, step, "before"][metric].cells("baseline"),
            **gain.row(),
            "tie": gain.is_tie,
            "unused": gain.unused,
            "evened_by": setting.evened_by,
            "encounter": setting.encounter,
        }
        for (setting, step), gain in gains.items()
    ]
    conclusions: dict[str, list[Statement]] = {name: [] for name in written}
    name = loaded.heroes[number].name
    for setting in (setting for setting in fights if setting.fight == AS_WRITTEN):
        leaders = _leaders(name, {step.change: gains[setting, step] for step in current})
        label = trials[setting, current[0], "before"].label(setting.policy)
        conclusions[setting.encounter].append(leaders._replace(policies=(label,)))
    for fight_name, own in remarks.items():
        used = {step.change for (s, step), gain in gains.items() if s.encounter == fight_name and not gain.unused}
        if idle := tuple(stat for stat in STATS if stat not in used):
            own.append(Statement("never rolled", {"hero": name, "stats": idle}, tuple(written[fight_name])))
    notes = [*by_fight(remarks), *campaign_remarks(loaded, [metric])]
    study = Study.of(rows, About.of("weights", metric, trials.values(), by_fight(conclusions), notes))
    return in_no_language(Study.of(study.astype({"level": "Int64"}), study.about), loaded)


def improvements(scenario: Scenario, number: int) -> dict[Step, tuple[Changes, Changes]]:
    """The changes that give the hero before and after each step. One that would pass a limit is left out."""
    hero, place = scenario.heroes[number], f"heroes.{number}"
    steps: dict[Step, tuple[Changes, Changes]] = {}
    for stat in STATS:
        for level in sorted({*LEVELS, getattr(hero.stats, stat)} - {limits.STAT}):
            steps[Step(stat, level)] = {f"{place}.stats.{stat}": level}, {f"{place}.stats.{stat}": level + 1}
    gear = {
        "weapon": raised(place, hero, "weapon", 1),
        "armour": raised(place, hero, "armour", 1),
        "light box" if hero.wounds else "endurance": raised(place, hero, "toughness", 1),
        "heavy box": raised(place, hero, "wounds.heavy", 1) if hero.wounds else None,
        "MAG pool": raised(place, hero, "mag", 1) if hero.mag is not None else None,
        "advantage dice": advantage_dice(scenario, number),
    }
    return steps | {Step(what, None): ({}, changes) for what, changes in gear.items() if changes}


def evened(runner: Runner, scenario: Scenario) -> tuple[Changes, Figure]:
    """The smallest change to the foes' toughness and weapons that brings `win` near a half, and that `win`."""
    fight = first_fight_of(scenario)
    foes = foes_by_place(fight)
    nudges = [all_raised(foes, "toughness", amount) for amount in (0, 1, -1)]
    toughenings = [*nudges, *(toughened(fight, factor) for factor in _TOUGHNESS if factor <= most_toughening(fight))]
    best: Changes = {}
    win = nearest = runner.one(fight)["win"]

    def miss(figure: Figure) -> float:
        return max(abs(figure.low - 0.5), abs(figure.high - 0.5)) if figure.is_bound else abs(figure.value - 0.5)

    for weapon in (step for step in _WEAPON_STEPS if step * (win.value - 0.5) >= 0):
        if miss(nearest) <= EVEN_ENOUGH:
            break
        tried = [changes | all_raised(foes, "weapon", weapon) for changes in toughenings]
        for changes, trial in zip(tried, runner.run(dict(enumerate(map(fight.vary, tried)))).values(), strict=True):
            if miss(nearest) > EVEN_ENOUGH and miss(trial["win"]) < miss(nearest) - 0.01:
                best, nearest = changes, trial["win"]
    return best, nearest


def _leaders(hero: str, gains: dict[str, Figure]) -> Statement:
    clear = [what for what, gain in gains.items() if gain.is_clear]
    if not clear:
        is_cut = any(gain.is_bound for gain in gains.values())
        metric = next(iter(gains.values())).metric
        return stated("weights undecided" if is_cut else "no improvement", hero=hero, metric=metric)
    top = max(clear, key=lambda what: abs(gains[what]).low)
    least = abs(gains[top]).low - ROUNDING
    rivals = tuple(what for what, gain in gains.items() if what != top and max(-gain.low, gain.high) >= least)
    facts = {"hero": hero, "improvement": top, "gain": gains[top]}
    return stated("best improvements", **facts, improvements=rivals) if rivals else stated("best improvement", **facts)
