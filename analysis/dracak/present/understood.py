"""A scenario with every default filled in, as data and as a file that means the same."""

from typing import Any

import tomli_w

from dracak.rules.cast import starting_position
from dracak.scenario.house_rules import TABLES
from dracak.scenario.model import Scenario
from dracak.scenario.words import POSITIONS


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: _without_blanks(item)
            for key, item in value.items()
            if item is not None and (key, item) != ("when", [])
        }
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


def understood(scenario: Scenario) -> dict[str, Any]:
    """The move tables are given only where they are changed; `dracak rules` has them whole."""
    data = scenario.in_full()
    changed = scenario.rules.model_dump(mode="json", exclude_unset=True)
    data["rules"] = {key: value for key, value in data["rules"].items() if key not in (*TABLES, "bands")} | changed
    for entry, combatant in zip([*data["heroes"], *data["foes"]], [*scenario.heroes, *scenario.foes], strict=True):
        # Where range may protect, a hero's position depends on the encounter.
        if len({starting_position(combatant, scene) for scene in scenario.scenes}) == 1:
            entry["position"] = POSITIONS[starting_position(combatant, scenario)]
    for entry, hero in zip(data["heroes"], scenario.heroes, strict=True):
        entry["stat"] = hero.attack_stat
        entry["rules"] = hero.rules and hero.rules.model_dump(mode="json", exclude_unset=True)
    data["values"] = data["values"] or None
    order = ("format", "title", "values", "policy", "heroes", "foes")
    return _without_blanks({key: data[key] for key in (*order, *data)})


def understood_as_toml(scenario: Scenario) -> str:
    return tomli_w.dumps(understood(scenario))
