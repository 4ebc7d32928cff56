"""Tells which scenarios are the same fight."""

import hashlib
import json
from typing import Any

from dracak.rules.intents import stats_in_play
from dracak.scenario.model import Scenario
from dracak.scenario.words import STATS, fold


def fingerprint(scenario: Scenario, every_stat: bool = False) -> str:
    """The same for scenarios that differ only in what no rule reads: titles, names and stats never rolled."""
    data = scenario.model_dump(mode="json", exclude_defaults=True, exclude={"policy", "turn_order"})
    names = [fold(hero.name) for hero in scenario.heroes]

    def places(name: str) -> list[int]:
        return [number for number, own in enumerate(names) if own == fold(name)]

    for hero, written in zip(scenario.heroes, data["heroes"], strict=True):
        stats = STATS if every_stat else sorted(stats_in_play(scenario, hero))
        written["stats"] = {stat: getattr(hero.stats, stat) for stat in stats}
        written["policy"] = policy = scenario.policy_for(hero).model_dump(mode="json", exclude_defaults=True)
        for lists in (policy, *policy.get("when", ())):
            lists["ally"] = places(lists.get("ally", ""))
    data["turn_order"] = list(filter(None, map(places, scenario.turn_order)))
    # A house rule that sets a key to its default still overrides the chapter.
    layers = (scenario.rules, *(hero.rules for hero in scenario.heroes))
    data["rules"] = [rules.model_dump(mode="json", exclude_unset=True) if rules else {} for rules in layers]
    for table in ("gm", "best_play"):
        data.setdefault(table, {})

    scenes: list[dict[str, Any]] = [data, *data.get("campaign", {}).get("encounters", ())]
    for scene in scenes:
        scene.pop("title", None)
    # Only a policy function can read a name.
    if not any(scenario.policy_for(hero).function for hero in scenario.heroes):
        for combatant in (*data["heroes"], *(foe for scene in scenes for foe in scene.get("foes", ()))):
            del combatant["name"]
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]
