"""What the chapter leaves open, and the other ways of settling each."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from dracak.rules.tactics import plays_skilled
from dracak.scenario.house_rules import in_force
from dracak.scenario.model import Scenario
from dracak.scenario.paths import value_at
from dracak.scenario.places import combatants_by_place, foes_by_place
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.presets import FOLDER
from dracak.scenario.toml_file import read_toml
from dracak.studies.edits import GM_PROFILES, Changes, all_raised, gm_profile, on_the_other_track

Alternatives = dict[tuple[str, str], Changes]
OPEN_READINGS = ("consequences", "get_free_first", "firm_refusal", "soft_navzdory")
"""Shipped house rules that read the chapter another way."""


def alternatives(scenario: Scenario) -> Alternatives:
    """For each (assumption, setting) that can matter in this scenario: the changes that make it."""
    heroes = sum(hero.count for hero in scenario.heroes)
    foes = foes_by_place(scenario)
    everyone = combatants_by_place(scenario)
    is_skilled = plays_skilled(scenario)
    found: Alternatives = {("policy", name): {"policy": name} for name in ("skilled", *LISTED_POLICIES)}
    if is_skilled:
        found["skill", "75 %"] = {"skill": 0.75}
    found |= {("gm", profile): gm_profile(scenario, profile) for profile in GM_PROFILES}
    if other_track := on_the_other_track(scenario):
        found["harm track", "the other track"] = other_track
    for setting, amount in (("one less", -1), ("one more", 1)):
        found["track length", setting] = all_raised(everyone, "toughness", amount)
    if any(hero.wounds and hero.wounds.heavy for hero in scenario.heroes):
        found["trauma", "none"] = {"rules.trauma": 0}
    if foes and heroes > 1:
        for setting, count in (("1", 1), ("2", 2), ("all", heroes)):
            found["opponents", setting] = {f"{place}.opponents": count for place in foes}
        if scenario.has_targets_to_pick:
            found |= {("targeting", way): {"targeting": way} for way in ("focus", "spread", *["free"] * is_skilled)}
    if foes:
        linked = scenario.rules.linked_positions
        found["linked positions", "off" if linked else "on"] = {"rules.linked_positions": not linked}
        found |= {("reach", reach): {f"{place}.reach": reach for place in foes} for reach in ("any", "close")}
        for reading in OPEN_READINGS:
            found |= _other_way(scenario, reading)
    return found


def _other_way(scenario: Scenario, reading: str) -> Alternatives:
    """The shipped house rule laid over the scenario's own; or if it is in force already, taken away."""
    changes = _reading(reading)
    rules = {"rules": in_force(scenario.rules).model_dump()}
    if all(value_at(rules, tuple(path.split("."))) == value for path, value in changes.items()):
        return {(reading, "off"): dict.fromkeys(changes)}
    return {(reading, "on"): changes}


@cache
def _reading(name: str) -> Changes:
    return dict(_by_path("rules", read_toml(FOLDER / "rules" / f"{name}.toml")))


def _by_path(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield path, value
        return
    for key, inner in value.items():
        yield from _by_path(f"{path}.{key}", inner)
