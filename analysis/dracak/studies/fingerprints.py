"""Tells which scenarios are the same fight."""

import hashlib
import json
from typing import Any

from dracak.rules.intents import stats_in_play
from dracak.rules.tactics import targeting_of
from dracak.scenario.model import Scenario
from dracak.scenario.words import STATS, fold


def fingerprint(scenario: Scenario, every_stat: bool = False) -> str:
    """The same for scenarios that differ only in what no rule reads: titles, names and stats never rolled."""
    data = scenario.model_dump(
        mode="json", exclude_defaults=True, exclude={"values", "policy", "skill", "targeting", "turn_order"}
    )
    names = [fold(hero.name) for hero in scenario.heroes]

    def places(name: str) -> list[int]:
        return [number for number, own in enumerate(names) if own == fold(name)]

    for hero, written in zip(scenario.heroes, data["heroes"], strict=True):
        stats = STATS if every_stat else sorted(stats_in_play(scenario, hero))
        written["stats"] = {stat: getattr(hero.stats, stat) for stat in stats}
        written["policy"] = policy = scenario.policy_for(hero).model_dump(mode="json", exclude_defaults=True)
        written["skill"] = scenario.skill_of(hero)
        written["targeting"] = (
            targeting_of(scenario, scenario.policy_for(hero)) if scenario.has_targets_to_pick else None
        )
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
    policies = list(map(scenario.policy_for, scenario.heroes))
    nameless = [] if any(policy.function for policy in policies) else list(data["heroes"])
    if not any(policy.tells_foes_by_name or policy.targets for policy in policies):
        nameless += [foe for scene in scenes for foe in scene.get("foes", ())]
    for combatant in nameless:
        del combatant["name"]
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]
