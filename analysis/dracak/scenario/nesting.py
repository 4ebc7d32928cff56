"""Which section of the vocabulary has the keys at each place of a scenario or a game, and places in Czech."""

from collections.abc import Iterable
from functools import lru_cache

from dracak.errors import InputError
from dracak.scenario.czech import KEYS, typed
from dracak.translation import current

# fmt: off
_UNDER_A_KEY = {
    "heroes": "Hero", "classes": "Hero", "foes": "Foe", "bestiary": "Foe", "stats": "Stats", "wounds": "Wounds",
    "morale": "Morale", "policy": "Policy", "when": "When", "best_play": "BestPlay", "gm": "GM", "rules": "Rules",
    "script": "ScriptRound", "danger": "Danger", "objective": "Objective", "campaign": "Campaign",
    "encounters": "Encounter", "abilities": "Ability", "triggers": "Trigger", "only_if": "Condition",
    "sensible": "Condition", "opponent": "State", "target": "State", "cost": "Cost", "difficulty": "Difficulty",
    "builds": "Builds", "situations": "TypicalFight", "bands": "band", "moves": "move", "instead": "intent or move",
    "complications": "complication", "gm_moves": "hard move", "hard_moves": "hard move",
}
_IN_ONE_TABLE = {
    ("Rules", "options"): "option", ("GM", "idle"): "idle move", ("Policy", "abilities"): "choice",
    ("When", "abilities"): "choice",
}
_UNDER_ANY_NAME = {
    "move": "row", "band": "Band", "Difficulty": "Bar",
    **dict.fromkeys(("row", "option", "complication", "hard move", "intent or move"), "Effect"),
}
# fmt: on


@lru_cache(maxsize=4096)
def inside(within: str, key: str) -> str:
    """The section for what an English key holds. It is "" where all keys are a designer's own, as in [values]."""
    if within in _UNDER_ANY_NAME or key not in KEYS.get(within, ()):
        return _UNDER_ANY_NAME.get(within, "")
    return _IN_ONE_TABLE.get((within, key)) or _UNDER_A_KEY.get(key, "")


def section_at(keys: Iterable[str | int], within: str = "Scenario") -> str:
    for key in keys:
        within = within if isinstance(key, int) else inside(within, key)
    return within


def shown_place(place: str, within: str = "Scenario") -> str:
    """A dotted path, as it is typed in the current language."""
    if current() != "cs":
        return place
    parts = []
    for part in place.split("."):
        spelling = typed(part, "key of an ability" if within == "Ability" else within)
        parts.append(spelling if spelling == part else spelling.replace(" ", "_"))
        within = within if part.isdecimal() and within in KEYS else inside(within, part)
    return ".".join(parts)


def refusal(source: str, problems: Iterable[tuple[str, str]], within: str = "Scenario") -> InputError:
    """As `InputError.at`, with the places in the current language. Those in its `problems` stay English."""
    distinct = tuple(dict.fromkeys(problems))
    error = InputError.at(source, ((shown_place(place, within), message) for place, message in distinct))
    error.problems = distinct
    return error
