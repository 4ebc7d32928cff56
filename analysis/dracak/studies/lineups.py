"""Heroes, parties and foes named for a study: from the scenario, a preset, a file or plain data."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dracak.errors import InputError
from dracak.rules.cast import numbered
from dracak.scenario.fields import Table
from dracak.scenario.includes import resolve_includes
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.presets import preset_names
from dracak.scenario.words import fold
from dracak.studies.edits import recast

Entry = dict[str, Any]


def stage(scenario: Source | None) -> Scenario:
    """The scenario whose rules, GM and script a line-up plays under; the chapter's own if there is none."""
    return load({"heroes": ["valecnik"], "foes": ["orc"]} if scenario is None else scenario)


def _entry(base: Scenario, side: str, given: Any) -> Entry:
    if isinstance(given, Table):
        return given.written()
    if isinstance(given, str):
        own = base.heroes if side == "heroes" else base.first_fight().foes
        if named := [entry for entry in own if fold(entry.name) == fold(given)]:
            return named[0].written()
    entry = resolve_includes({side: [given if isinstance(given, Mapping) else str(given)]}, Path(), "")[side][0]
    return dict(
        getattr(Scenario.from_data({"heroes": [_NOBODY], "foes": [_NOBODY], side: [entry]}, str(given)), side)[
            0
        ].written()
    )


_NOBODY = {"name": "-", "weapon": 0, "endurance": 1}


def parties(base: Scenario, given: Iterable[Any]) -> dict[str, list[Entry]]:
    """By label. A party is a list of heroes, or their names joined by +."""
    found = []
    for party in [given] if isinstance(given, str) else given:
        is_own = isinstance(party, str) and any(fold(hero.name) == fold(party) for hero in base.heroes)
        members = party.split("+") if isinstance(party, str) and not is_own else party
        found.append(
            [_entry(base, "heroes", hero) for hero in (members if isinstance(members, list | tuple) else [party])]
        )
    return _labelled("heroes", [" + ".join(hero["name"] for hero in party) for party in found], found)


def foe_entries(base: Scenario, given: Iterable[Any]) -> dict[str, Entry]:
    found = [_entry(base, "foes", foe) for foe in ([given] if isinstance(given, str) else given)]
    return _labelled("foes", [foe["name"] for foe in found], found)


def _labelled(side: str, labels: list[str], found: list[Any]) -> dict[str, Any]:
    if not found:
        raise InputError(f"{side}: there are none to try; name some, as with --hero valecnik --foe orc")
    return dict(zip(numbered(labels), found, strict=True))


def usual_heroes(scenario: Scenario | None) -> list[Any]:
    return list(scenario.heroes) if scenario else list(preset_names("heroes"))


def usual_foes(scenario: Scenario | None) -> list[Any]:
    return list(scenario.first_fight().foes) if scenario else list(preset_names("foes"))


def origin_note(scenario: Scenario | None, sides: dict[str, list[Entry]], enemies: dict[str, Entry]) -> str:
    if scenario is None:
        return "Presets are illustrative; only the ranger's gear is the game's."
    own = [combatant.written() for combatant in (*scenario.heroes, *scenario.first_fight().foes)]
    entries = (*(hero for side in sides.values() for hero in side), *enemies.values())
    others = ", ".join(dict.fromkeys(entry["name"] for entry in entries if entry not in own))
    return others and f"Taken from presets or files, and not from the scenario or its --set: {others}."


def meeting(base: Scenario, heroes: list[Entry], foe: Entry, count: int | None = None) -> Scenario:
    names = {fold(hero["name"]) for hero in heroes}
    changes = {
        "heroes": [
            hero | ({"policy": _without_strangers(hero["policy"], names)} if hero.get("policy") else {})
            for hero in heroes
        ],
        "policy": _without_strangers(base.policy.written(), names),
        "foes": [foe | ({"count": count} if count else {})],
        "campaign.encounters": None,
    }
    return recast(base, changes)


def _without_strangers(policy: Entry, names: set[str]) -> Entry:
    """A preferred ally who is not in this party is no preference."""
    kept = {key: value for key, value in policy.items() if key != "ally" or fold(value or "") in names}
    return kept | ({"when": [_without_strangers(when, names) for when in kept["when"]]} if "when" in kept else {})
