"""Heroes, parties and foes named for a study: from the scenario, a preset, a file or plain data."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from dracak.errors import InputError
from dracak.scenario import vocabulary
from dracak.scenario.fields import Table
from dracak.scenario.fights import numbered
from dracak.scenario.includes import resolve_includes
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.places import foes_by_place
from dracak.scenario.presets import preset_names
from dracak.scenario.sheets.books import is_a_sheet
from dracak.scenario.words import fold
from dracak.studies.grids import described
from dracak.studies.study import Statement, stated
from dracak.translation import _

Entry = dict[str, Any]


def stage(scenario: Source | None) -> Scenario:
    """The scenario whose rules, GM and script a line-up plays under; the chapter's own if there is none."""
    return load({"heroes": ["valecnik"], "foes": ["orc"]} if scenario is None else scenario)


def _own(scenario: Scenario, side: str) -> list[Entry]:
    """With their formulas, so that a bonus to a stat reaches what goes by it."""
    data = scenario.written()
    scenes = [data, *(data.get("campaign") or {}).get("encounters", ())]
    entries = (entry for scene in scenes for entry in scene.get(side, ()))
    combatants = scenario.heroes if side == "heroes" else foes_by_place(scenario).values()
    return [
        entry | {"count": each.count} if "count" in entry else entry
        for entry, each in zip(entries, combatants, strict=True)
    ]


def own_place(scenario: Scenario, hero: Entry) -> str | None:
    """The path of this hero, if they are the scenario's own."""
    own = (n for n, each in enumerate(_own(scenario, "heroes")) if each | {"count": 1} == hero | {"count": 1})
    return next((f"heroes.{number}" for number in own), None)


def _entries(base: Scenario, side: str, given: Any) -> list[Entry]:
    """One, or every row of a sheet."""
    if isinstance(given, Table):
        return [given.written()]
    if isinstance(given, str) and (named := [each for each in _own(base, side) if fold(each["name"]) == fold(given)]):
        return named[:1]
    entries = resolve_includes({side: [given if isinstance(given, Mapping) else str(given)]}, Path(), "")[side]
    stand = {"values": base.values, "heroes": [_NOBODY], "foes": [_NOBODY]}
    return [_own(Scenario.from_data(stand | {side: [entry]}, str(given)), side)[0] for entry in entries]


def _row_by_row(base: Scenario, side: str, given: Iterable[Any]) -> list[Any]:
    typed = [given] if isinstance(given, str) else given
    return [
        row
        for each in typed
        for row in (_entries(base, side, each) if is_a_sheet(each) and "+" not in each else [each])
    ]


_NOBODY = {"name": "-", "weapon": 0, "endurance": 1}


def parties(base: Scenario, given: Iterable[Any]) -> dict[str, list[Entry]]:
    """By label. A party is a list of heroes, or their names joined by +."""
    typed, found = _row_by_row(base, "heroes", given), []
    for party in typed:
        is_own = isinstance(party, str) and any(fold(hero.name) == fold(party) for hero in base.heroes)
        members = party.split("+") if isinstance(party, str) and not is_own else party
        members = members if isinstance(members, list | tuple) else [party]
        found.append([entry for hero in members for entry in _entries(base, "heroes", hero)])
    return dict(zip(_labels("heroes", typed, found), found, strict=True))


def foe_entries(base: Scenario, given: Iterable[Any]) -> dict[str, Entry]:
    typed = _row_by_row(base, "foes", given)
    found = [_entries(base, "foes", foe)[0] for foe in typed]
    return dict(zip(_labels("foes", typed, [[foe] for foe in found]), found, strict=True))


def _labels(side: str, typed: list[Any], found: list[list[Entry]]) -> list[str]:
    """Their names. Where those are the same, with the file that each came from, or else with what differs."""
    if not found:
        raise InputError(
            _(
                "{side}: there are none to try; name some, as with --hero valecnik --foe orc",
                side=vocabulary.label(side, "side"),
            )
        )
    names = [" + ".join(entry["name"] for entry in entries) for entries in found]
    labels = []
    for name, given, entries in zip(names, typed, found, strict=True):
        namesakes = [others for other, others in zip(names, found, strict=True) if other == name and others != entries]
        labels.append(f"{name} ({_file_names(given) or _differing(entries, namesakes)})" if namesakes else name)
    return numbered(labels)


def _file_names(given: Any) -> str:
    members = given.split("+") if isinstance(given, str) else given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(member, str | PathLike) for member in members):
        return ""
    return " + ".join(str(member).strip().removesuffix(".toml") for member in members)


def _differing(entries: list[Entry], namesakes: list[list[Entry]]) -> str:
    parts = []
    for entry, *others in zip(entries, *namesakes, strict=False):
        keys = dict.fromkeys(key for each in (entry, *others) for key in each if key in entry)
        parts.append(described({key: entry[key] for key in keys if any(o.get(key) != entry[key] for o in others)}))
    return " + ".join(filter(None, parts)) or "–"


def usual_heroes(scenario: Scenario | None) -> list[Any]:
    """Each alone."""
    return [hero | {"count": 1} for hero in _own(scenario, "heroes")] if scenario else list(preset_names("heroes"))


def usual_foes(scenario: Scenario | None) -> list[Any]:
    """Of every encounter, each once."""
    if scenario is None:
        return list(preset_names("foes"))
    return list({repr(foe): foe for foe in _own(scenario, "foes")}.values())


def counted(label: str, count: int) -> str:
    return f"{count}× {label}" if count > 1 else label


def origin_remarks(scenario: Scenario | None, entries: Iterable[Entry]) -> list[Statement]:
    if scenario is None:
        return [stated("illustrative")]
    own = [each | {"count": 1} for side in ("heroes", "foes") for each in _own(scenario, side)]
    others = tuple(dict.fromkeys(entry["name"] for entry in entries if entry | {"count": 1} not in own))
    return [stated("from elsewhere", names=others)] * bool(others)


def meeting(base: Scenario, heroes: list[Entry], foe: Entry, count: int | None = None) -> Scenario:
    """These heroes against this foe, under the rules, GM and script of `base`."""
    changes = {"heroes": heroes, "foes": [foe | ({"count": count} if count else {})], "title": None}
    return base.derived().vary(changes | {"campaign.encounters": None})
