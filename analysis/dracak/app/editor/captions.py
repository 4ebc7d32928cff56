"""What a closed card says of the hero, ability or rule inside it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dracak.app.widgets import capitalised
from dracak.editing.shapes import Shape
from dracak.errors import InputError
from dracak.present.abilities import described
from dracak.present.games import terms as game_terms
from dracak.present.rule_tables import effect_in_words
from dracak.present.terms import ability_word, dice, term
from dracak.scenario.abilities import Ability
from dracak.scenario.house_rules import Effect
from dracak.scenario.vocabulary import label
from dracak.studies.lineups import counted
from dracak.translation import N_, _

_NUMBERED = {
    "Hero": N_("Hero {number}"),
    "Foe": N_("Foe {number}"),
    "Ability": N_("ability {number}"),
    "ScriptRound": N_("Round {number}"),
    "Encounter": N_("Encounter {number}"),
    "TypicalFight": N_("Situation {number}"),
    "Trigger": N_("Trigger {number}"),
}
_ANY_OTHER = N_("Case {number}")


def numbered(shape: Shape, number: int) -> str:
    return _(_NUMBERED.get(shape.table, _ANY_OTHER), number=number)


def of_an_entry(shape: Shape, written: Any, in_force: Any) -> tuple[str, str]:
    """Its title, if it has one of its own, and a line on it. `in_force` is None while the file has a mistake."""
    written = written if isinstance(written, Mapping) else {}
    title = str(written.get("name") or written.get("title") or "")
    if shape.table == "Ability":
        title = capitalised(ability_word(title))
    elif "title" in written:
        title = game_terms.title(title)
    if not isinstance(in_force, Mapping):
        return title, ""
    if shape.table in ("Hero", "Foe"):
        return counted(title, in_force["count"]), _figures(in_force)
    with suppress(InputError):
        if shape.table == "Ability":
            return title, described(Ability(**written))
        if shape.table == "Effect":
            return title, effect_in_words(Effect(**in_force))
    if shape.table == "ScriptRound":
        return title, _imposed(in_force)
    if shape.table == "Encounter":
        return title, ", ".join(counted(foe["name"], foe["count"]) for foe in in_force["foes"])
    word = in_force.get("on") or in_force.get("kind")
    return title, label(word, "trigger" if "on" in in_force else "kind") if isinstance(word, str) else ""


def _figures(combatant: Mapping[str, Any]) -> str:
    boxes = combatant["wounds"]
    parts = [
        f"{label('weapon')} {dice(combatant['weapon'])}",
        f"{label('armour')} {combatant['armour']}",
        _("{light} light, {heavy} heavy", **boxes) if boxes else _("endurance {points}", points=combatant["endurance"]),
        *(ability_word(ability["name"]) for ability in combatant["abilities"]),
    ]
    return " · ".join(parts)


def _imposed(entry: Mapping[str, Any]) -> str:
    parts = [f"{label(side, 'side')}: {term('position', entry[side])}" for side in ("heroes", "foes") if entry[side]]
    parts += [label(key, "ScriptRound") for key in ("ambush", "danger") if entry[key]]
    return " · ".join(parts) or _("nothing is imposed")
