"""Fills in everything that a scenario file may leave out."""

from typing import Any

from peers.terms import EVEN, POSITIONS

Table = dict[str, Any]

# In order of initiative.
ATTACK_STATS = {"spell": "MAG", "ranged": "OBR", "melee": "SIL", "touch": "MAG"}

SCENARIO = {"policy": "skilled", "targeting": "focus", "max_exchanges": 1000, "foes": [], "script": []}
RULES = {"dice": "2d6", "strong": 10, "weak": 7, "trauma": 1, "help": False, "first_aid": False}
GM = {
    "style": "fair",
    "hard": 0.5,
    "story_only": 0,
    "hard_moves": {"harm": 2, "position": 1},
    "complications": {"partial": 1, "price": 1, "lesser_evil": 1, "future": 1},
    "idle": {"danger": 2, "clash": 1, "move": 1},
}
COMBATANT = {
    "armour": 0,
    "best_position": "advantage",
    "worst_position": "disadvantage",
    "ignores_advantage": False,
    "count": 1,
    "stats": {},
    "attack": "melee",
    "stance": "fights",
    "opponents": 1,
    "defy": "OBR",
    "abilities": [],
}


def complete_combatant(written: Table) -> Table:
    """Positions become numbers."""
    combatant = COMBATANT | written
    best = POSITIONS.index(combatant["best_position"])
    worst = POSITIONS.index(combatant["worst_position"])
    start = POSITIONS.index(written["position"]) if "position" in written else min(max(EVEN, worst), best)
    return combatant | {
        "position": start,
        "best_position": best,
        "worst_position": worst,
        "stat": written.get("stat", ATTACK_STATS[combatant["attack"]]),
        "at_range": combatant["attack"] in ("spell", "ranged"),
    }


def complete_side(written: list[Table]) -> list[Table]:
    return [complete_combatant(entry) for entry in written for _ in range(entry.get("count", 1))]


def complete_scenario(written: Table, policy: str | Table | None = None) -> Table:
    """`policy`, if given, replaces every hero's."""
    scenario = SCENARIO | written
    gm = GM | written.get("gm", {})
    if gm["style"] != "fair":
        raise ValueError(f"the peers play only a fair GM, not a {gm['style']} one")
    heroes = complete_side(scenario["heroes"])
    for hero in heroes:
        own = policy or hero.get("policy", scenario["policy"])
        hero["policy"] = "random" if own == {"base": "random"} else own
    foes = complete_side(scenario["foes"])
    return scenario | {"heroes": heroes, "foes": foes, "gm": gm, "rules": RULES | written.get("rules", {})}
