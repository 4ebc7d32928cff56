"""Which scenarios the loop can play. It refuses the others, so that no rule is ever silently left out."""

from collections.abc import Iterator
from typing import Any

from peers.defaults import COMBATANT, GM, RULES, SCENARIO, Table
from peers.policies import NAMED_POLICIES
from peers.powers import PARAMETERS

# A campaign is no part of a single fight's figures.
_SCENARIO = {*SCENARIO, "title", "format", "heroes", "gm", "rules", "campaign"}
_COMBATANT = {*COMBATANT, "name", "weapon", "endurance", "wounds", "position", "stat", "policy", "rules"}
_LISTS = {"base", "intents", "options"}
_SWITCHED_OFF = {"reach": "any", "linked_positions": False}


def _strange(table: Table, known: Any) -> list[str]:
    return [key for key, value in table.items() if key not in known and (key, value) not in _SWITCHED_OFF.items()]


def _in_policy(policy: str | Table, has_aid: bool) -> Iterator[str]:
    lists = {"base": policy} if isinstance(policy, str) else policy
    clauses = lists.get("when", [])
    yield from _strange(lists, {*_LISTS, "when"})
    yield from ["a second `when`"] * (len(clauses) > 1)
    for clause in clauses:
        yield from _strange(clause, {*_LISTS, "harm", "heavy"})
    if lists.get("base") == "random":
        yield from ["random with lists or teamwork"] * (has_aid or len(lists) > 1)
    else:
        yield from (each["base"] for each in (lists, *clauses) if "base" in each and each["base"] not in NAMED_POLICIES)


def _in_abilities(abilities: list[Any]) -> Iterator[str]:
    """Each must be one of the nine, only once, and with all its parameters given."""
    left = dict(PARAMETERS)
    for ability in abilities:
        name = ability if isinstance(ability, str) else ability.get("use", "an ability of one's own")
        if name not in left or set(ability) != {"use", *left.pop(name)}:
            yield name


def unplayable(written: Table, policy: str | Table | None = None) -> list[str]:
    """What the loop would have to leave out of this scenario."""
    scenario = SCENARIO | written
    rules, gm = written.get("rules", {}), written.get("gm", {})
    if isinstance(rules, str) or isinstance(gm, str):
        return ["a preset"]
    found = [*_strange(written, _SCENARIO), *_strange(rules, RULES), *_strange(gm, GM)]
    found += ["anything but a fair GM"] * (gm.get("style", "fair") != "fair")
    found += [scenario["targeting"]] * (scenario["targeting"] not in ("focus", "spread"))
    for combatant in scenario["heroes"] + scenario["foes"]:
        found += _strange(combatant, _COMBATANT) + _strange(combatant.get("rules", {}), {"dice"})
        found += _in_abilities(combatant.get("abilities", []))
    has_aid = rules.get("help", False) or rules.get("first_aid", False)
    for hero in scenario["heroes"]:
        found += _in_policy(policy or hero.get("policy", scenario["policy"]), has_aid)
    return list(dict.fromkeys(found))
