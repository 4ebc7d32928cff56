"""One move by itself, by stat and by policy."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from dracak import limits
from dracak.errors import InputError
from dracak.results.questions import Turnout, first_exchange
from dracak.rules.events import MOVES
from dracak.rules.tactics import plays_best, plays_skilled
from dracak.scenario.combatants import Hero
from dracak.scenario.fields import argument, chosen
from dracak.scenario.house_rules import CORE_BANDS
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import NAMED_POLICIES
from dracak.studies.edits import only_harming, under_policies
from dracak.studies.grids import values_of
from dracak.studies.study import About, Study, stated
from dracak.translation import _

_PLAIN = {
    "heroes": [{"name": "hero", "weapon": 2, "endurance": 9}],
    "foes": [{"name": "foe", "weapon": 2, "endurance": 9}],
}
_GEAR = ("name", "weapon", "armour", "piercing", "fixed_grade", "rules")


def exchange(
    scenario: Source | None = None,
    *,
    moves: Iterable[str] | None = None,
    stats: Iterable[int] | str = range(-3, 5),
    policies: Iterable[Any] | None = None,
) -> Study:
    """The exact chance of each result, and the mean ZÁSAH each way and NEPŘÍJEMNOST, of one roll.

    It is between the scenario's first hero and first foe (or danger), unhurt and on even ground; with no
    scenario, both have a weapon of 2 and no armour. NAVZDORY is a roll to avoid the foe's hit.
    """
    base = load(_PLAIN if scenario is None else scenario)
    wanted = [chosen("move", move, MOVES) for move in ([moves] if isinstance(moves, str) else moves or MOVES)]
    levels = [argument("stat", stat, -limits.STAT, limits.STAT) for stat in values_of("stat", stats, "")]
    played = under_policies(base, NAMED_POLICIES if policies is None else policies)
    if any(plays_best(each) or plays_skilled(each) for each in played.values()):
        raise InputError(_("policy: best play and skilled play need a whole fight to aim at; use dracak plan"))
    bands = (*CORE_BANDS, *base.rules_for(base.heroes[0]).bands)
    rows = []
    for move, (policy, variant), level in product(wanted, played.items(), levels):
        turnouts = first_exchange(_alone(variant, move, level))
        rows.append(
            {"move": move, "policy": policy, "stat": level}
            | band_chances(turnouts, bands)
            | {
                "dealt": sum(each.chance * each.dealt for each in turnouts),
                "taken": sum(each.chance * each.taken for each in turnouts),
                "complications": sum(each.chance * len(each.event.complications) for each in turnouts),
            }
        )
    hero, foe = base.heroes[0], _opponent(base)
    nameless = (
        {"hero": "hero", "foe": "foe"} if scenario is None else {} if base.first_fight().foes else {"foe": "danger"}
    )
    gear = stated(
        "gear",
        stand_ins=nameless,
        hero=hero.name,
        weapon=hero.weapon,
        armour=hero.armour,
        foe=foe["name"],
        foe_weapon=foe["weapon"],
        foe_armour=foe.get("armour", 0),
    )
    has_abilities = any(each.abilities for each in (hero, *base.first_fight().foes[:1]))
    remarks = (gear, *[stated("without abilities")] * has_abilities, stated("exact"))
    return Study.of(rows, About("exchange", "dealt", (), remarks, bands, scenario=base))


def band_chances(turnouts: list[Turnout], bands: Iterable[str]) -> dict[str, float]:
    return {band: sum(each.chance for each in turnouts if each.event.story.band == band) for band in bands}


def plain_attack(fight: Scenario, hero: Hero, foe: dict[str, Any], policy: Any = None) -> Scenario:
    """A fight that opens with this hero attacking one such foe, with no script or objective to come between."""
    attacker = hero.written() | {"count": 1, "policy": policy or only_harming(fight.policy_for(hero))}
    stage = dict.fromkeys(("script", "objective", "campaign", "gm.style"))
    return fight.derived().vary(stage | {"heroes": [attacker], "foes": [foe | {"count": 1}]})


def _opponent(scenario: Scenario) -> dict[str, Any]:
    scene = scenario.first_fight()
    if scene.foes:
        return {key: value for key, value in scene.foes[0].written().items() if key in _GEAR}
    danger = next(entry.danger for entry in scene.script if entry.danger).written()
    return {"name": "danger", "weapon": danger["harm"]} | {key: danger[key] for key in danger if key in _GEAR}


def _alone(scenario: Scenario, move: str, level: int) -> Scenario:
    first, foe = scenario.heroes[0], _opponent(scenario)
    hero = {key: value for key, value in first.written().items() if key in _GEAR}
    hero |= {"stats": {"SIL": level}, "endurance": 1, "policy": only_harming(scenario.policy_for(first))}
    danger = {"harm": foe["weapon"], "stat": "SIL"} | {k: foe[k] for k in ("piercing", "fixed_grade") if k in foe}
    # Who falls changes no tally.
    changes = dict.fromkeys(("script", "objective", "campaign", "gm.style")) | {"heroes": [hero]}
    if move == "navzdory":
        return scenario.derived().vary(changes | {"foes": [], "script": [{"danger": danger}]})
    return scenario.derived().vary(changes | {"foes": [foe | {"endurance": 1, "opponents": int(move == "ztec")}]})
