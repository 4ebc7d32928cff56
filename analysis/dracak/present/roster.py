"""Heroes and foes as the rows of a table."""

from collections.abc import Iterable
from typing import Any

from dracak.present.figures import number
from dracak.present.listing import Listing
from dracak.present.sentences import value_words
from dracak.present.terms import ability_word, dice, setting
from dracak.scenario.combatants import Combatant, Hero
from dracak.studies.lineups import counted
from dracak.translation import _

_IN_COLUMNS = {"name", "count", "stats", "wounds", "endurance", "weapon", "armour", "abilities"}


def departures(table: Any, left_out: set[str]) -> dict[str, Any]:
    """What differs from the defaults. A house rule that is set to a default may still differ from the chapter."""
    found: dict[str, Any] = table.model_dump(mode="json", exclude_defaults=True, exclude=left_out | {"rules"})
    if rules := getattr(table, "rules", None):
        found["rules"] = rules.model_dump(mode="json", exclude_unset=True)
    if "policy" in found and table.policy.label != "custom":
        found["policy"] = table.policy.label
    return {key: value for key, value in found.items() if value != {} or key == "campaign"}


def row_of(combatant: Combatant) -> list[str]:
    stats = _("foe")
    if isinstance(combatant, Hero):
        values = {stat: value for stat, value in combatant.stats if value}
        stats = ", ".join(f"{stat}\N{NO-BREAK SPACE}{number(value, 0, signed=True)}" for stat, value in values.items())
    track = (
        _("{light} light, {heavy} heavy", **combatant.wounds.model_dump())
        if combatant.wounds
        else _("endurance {points}", points=combatant.endurance)
    )
    others = (f"{setting(key)}: {value_words(key, value)}" for key, value in departures(combatant, _IN_COLUMNS).items())
    name = counted(combatant.name, combatant.count)
    return [name, stats or "–", track, "; ".join(others), dice(combatant.weapon), str(combatant.armour)]


def listing_of(caption: str, rows: list[list[str]]) -> Listing:
    """Without the columns that are empty."""
    header = [_("Who"), _("Stats"), _("Harm track"), _("Also"), _("Weapon"), _("Armour")]
    shown = [place for place in range(len(header)) if any(row[place] for row in rows)]
    return Listing(caption, [header[at] for at in shown], [[row[at] for at in shown] for row in rows], len(shown) - 2)


def roster(caption: str, side: Iterable[Combatant]) -> Listing:
    """With their abilities by name."""
    rows = []
    for combatant in side:
        name, stats, track, others, *gear = row_of(combatant)
        also = filter(None, [others, ", ".join(ability_word(each.name) for each in combatant.abilities)])
        rows.append([name, stats * isinstance(combatant, Hero), track, "; ".join(also), *gear])
    return listing_of(caption, rows)
