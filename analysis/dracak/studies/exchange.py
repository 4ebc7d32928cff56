"""One move by itself, by stat and by policy."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from dracak import limits
from dracak.engine.answers import solve
from dracak.errors import InputError
from dracak.rules.events import MOVES
from dracak.rules.rolls import band_chances
from dracak.scenario.fields import argument, chosen
from dracak.scenario.house_rules import CORE_BANDS
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import NAMED_POLICIES
from dracak.studies.edits import recast, under_policies
from dracak.studies.grids import values_of
from dracak.studies.study import About, Study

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
    rules = base.rules_for(base.heroes[0])
    rows = []
    for move in wanted:
        played = under_policies(_alone(base, move), NAMED_POLICIES if policies is None else policies)
        if "optimal" in played:
            raise InputError("policy: best play needs a whole fight to aim at; use dracak plan")
        for (policy, variant), level in product(played.items(), levels):
            result = solve(variant.vary({"heroes.0.stats.SIL": level}))
            bands = dict.fromkeys((*CORE_BANDS, *rules.bands), 0.0) | band_chances(rules, level)
            means = {name: result[name].value for name in ("dealt", "taken", "complications")}
            rows.append({"move": move, "policy": policy, "stat": level, **bands, **means})
    hero, foe = variant.heroes[0], _opponent(base)
    gear = (
        f"The hero has weapon {hero.weapon} and armour {hero.armour}; "
        f"the foe has {foe['weapon']} and {foe.get('armour', 0)}."
    )
    return Study.of(rows, About("exchange", "dealt", "", (gear, "All figures are exact."), (*CORE_BANDS, *rules.bands)))


def _opponent(scenario: Scenario) -> dict[str, Any]:
    scene = scenario.first_fight()
    if scene.foes:
        return {key: value for key, value in scene.foes[0].written().items() if key in _GEAR}
    danger = next(entry.danger for entry in scene.script if entry.danger).written()
    return {"name": "danger", "weapon": danger["harm"]} | {key: danger[key] for key in danger if key in _GEAR}


def _alone(scenario: Scenario, move: str) -> Scenario:
    hero = {key: value for key, value in scenario.heroes[0].written().items() if key in _GEAR}
    foe = _opponent(scenario)
    # With nowhere to climb or be pushed, every policy's intent is harm. Who falls changes no tally.
    danger = {"harm": foe["weapon"], "stat": "SIL"} | {
        key: foe[key] for key in ("piercing", "fixed_grade") if key in foe
    }
    return recast(
        scenario,
        {
            "heroes": [hero | {"endurance": 1, "best_position": "even"}],
            "foes": []
            if move == "navzdory"
            else [foe | {"endurance": 1, "worst_position": "even", "opponents": int(move == "ztec")}],
            "script": [{"danger": danger}] if move == "navzdory" else None,
            "max_exchanges": 1,
            "policy": "steady",
            "gm.style": None,
            **dict.fromkeys(("objective", "campaign", "rules.retreat", "rules.levelling")),
        },
    )
