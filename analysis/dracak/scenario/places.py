"""The scenes, heroes and foes of a scenario, each by the path that names it."""

from typing import TYPE_CHECKING

from dracak.scenario.combatants import Combatant, Foe, Hero
from dracak.scenario.encounters import Scene

if TYPE_CHECKING:
    from dracak.scenario.model import Scenario


def scenes_by_prefix(scenario: "Scenario") -> dict[str, Scene]:
    """By what comes before a key of the scene in a path."""
    encounters = scenario.scenes[1:]
    return {"": scenario} | {f"campaign.encounters.{number}.": scene for number, scene in enumerate(encounters)}


def heroes_by_place(scenario: "Scenario") -> dict[str, Hero]:
    return {f"heroes.{number}": hero for number, hero in enumerate(scenario.heroes)}


def foes_by_place(scenario: "Scenario") -> dict[str, Foe]:
    scenes = scenes_by_prefix(scenario).items()
    return {f"{prefix}foes.{number}": foe for prefix, scene in scenes for number, foe in enumerate(scene.foes)}


def combatants_by_place(scenario: "Scenario") -> dict[str, Combatant]:
    return {**heroes_by_place(scenario), **foes_by_place(scenario)}
