"""Turns the Czech keys and words of plain data into the English ones that the tables have.

Options, bands and kinds of GM move are named by the chapter and by designers alike. Under a Czech key, the Czech name
of one of the chapter's is the chapter's. Elsewhere it is so unless the scenario defines that name as its own.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from dracak import limits
from dracak.scenario.abilities import parameters_in
from dracak.scenario.czech import KEYS
from dracak.scenario.fields import given_twice
from dracak.scenario.nesting import inside, refusal
from dracak.scenario.words import fold, readings

Sorts = tuple[str, ...]
Place = tuple[object, ...]

# fmt: off
_SPEAKS_OF: dict[str, dict[str, Sorts]] = {
    "Effect": {"options": ("option",)}, "Policy": {"options": ("option",)}, "When": {"options": ("option",)},
    "BestPlay": {"forbid": ("option", "intent", "move", "choice")},
    "Campaign": {"heal": ("recovery",), "mag": ("recovery",)},
    "Trigger": {"end": ("status",)},
    "State": {"has": ("status",), "lacks": ("status",)},
    "Condition": {"has": ("status",), "lacks": ("status",), "band": ("band",), "intent": ("intent", "choice")},
}
"""The keys whose words may be a designer's own."""
_NAMED: dict[str, Sorts] = {
    "option": ("option",), "complication": ("complication",), "hard move": ("hard move",), "band": ("band",),
    "row": ("row", "band"), "intent or move": ("intent", "move", "choice"), "choice": ("choice",),
}
"""The tables whose keys may be."""
_KEPT_AS_TYPED = {
    "Ability": {"against": "attack"},
    "Trigger": {"on": "trigger", "whose": "word", "prefer": "word", "move": "move", "to": "target"},
    "State": {"position": "position"},
    "Condition": {"position": "position", "move": "move"},
}
"""The sorts of the words that no table puts in its proper spelling, since an ability keeps its plain data."""
# fmt: on
_DEFINES = {
    ("Ability", "name"): "choice",
    ("Trigger", "intent"): "choice",
    ("Trigger", "give"): "status",
    ("Effect", "options"): "offered",
}


@cache
def from_czech(within: str) -> dict[str, str]:
    """The readings that are not English ones too."""
    return {spelling: word for spelling, word in readings(within).items() if spelling != fold(word)}


class OwnWords:
    """The names that a scenario defines, by sort."""

    def __init__(self) -> None:
        self.defined: set[tuple[str, str]] = set()
        self.in_english: set[tuple[str, str]] = set()
        """From the `czech` of its abilities."""

    def _has(self, sort: str, word: str) -> bool:
        # An option that no row offers can only be meant for one of the chapter's.
        return (sort, word) in self.defined and (sort != "option" or ("offered", word) in self.defined)

    def meant(self, typed: str, sorts: Sorts) -> str:
        """The English for a Czech word of one of these sorts. Any other stays as it was typed."""
        word = fold(typed)
        if any(self._has(sort, word) for sort in sorts):
            return typed
        if "." in typed and "move" in sorts:
            move, _dot, option = typed.partition(".")
            return f"{self.meant(move, ('move',))}.{self.meant(option, ('option',))}"
        for sort in sorts:
            own = (english for czech, english in sorted(self.in_english) if czech == word and self._has(sort, english))
            if found := from_czech(sort).get(word) or next(own, None):
                return found
        return typed


def _ability_keys(table: Mapping[Any, Any], base: Mapping[str, Any] | None) -> dict[str, str]:
    """Whatever its triggers speak of is a parameter, so all but `use` must wait until they are known."""
    keys = {fold(str(key)): value for key, value in table.items()}
    czech = {spelling: key for spelling, key in from_czech("Ability").items() if key != "use" or "use" not in keys}
    if keys.keys().isdisjoint(czech) and keys.keys().isdisjoint(from_czech("parameter")):
        return {}
    triggers = [value for key, value in keys.items() if czech.get(key, key) == "triggers"]
    if not triggers and base is None:
        return {spelling: key for spelling, key in czech.items() if key == "use"}
    spoken_of = parameters_in([triggers, (base or {}).get("triggers")])
    czech |= {spelling: key for spelling, key in from_czech("parameter").items() if key in spoken_of}
    return {spelling: key for spelling, key in czech.items() if spelling not in spoken_of}


def _worded(value: Any, english: Callable[[str], object]) -> Any:
    if isinstance(value, list | tuple):
        return [english(each) if isinstance(each, str) else each for each in value]
    return english(value) if isinstance(value, str) else value


class _Walk:
    """One pass over the data, which copies its tables. With `own`, it settles the words that might be one's own."""

    def __init__(self, root: str, source: str, own: OwnWords | None = None) -> None:
        self._root, self._source, self._own = root, source, own
        self.found = OwnWords()
        self.unsettled: set[tuple[str, Sorts]] = set()

    def _settled(self, word: str, sorts: Sorts) -> str:
        self.unsettled.add((word, sorts))
        return self._own.meant(word, sorts) if self._own else word

    def table(
        self, table: Any, within: str, place: Place = (), is_czech: bool = False, base: Mapping[str, Any] | None = None
    ) -> Any:
        """`is_czech` tells whether the key that holds it was. `base` is the ability that it is laid over."""
        if len(place) > limits.NESTING:
            return table
        if isinstance(table, list | tuple):
            return [self.table(each, within, (*place, number), is_czech) for number, each in enumerate(table)]
        if not isinstance(table, dict | Mapping):
            return table
        sorts = _NAMED.get(within)
        czech = _ability_keys(table, base) if within == "Ability" else from_czech(within)
        respelt: dict[Any, Any] = {}
        typed_as: dict[str, Any] = {}
        for typed, value in table.items():
            word = fold(str(typed))
            key = czech.get(word, word) if is_czech or not sorts else fold(self._settled(word, sorts))
            # Two English spellings are left to the table, which lists them among its other mistakes.
            if (first := typed_as.setdefault(key, typed)) is not typed and fold(str(first)) != word:
                raise refusal(self._source, [(".".join(map(str, place)), given_twice(first, typed))], self._root)
            if type(value) is not int:
                value = self._value(value, within, key, place, key != word or (is_czech and within not in KEYS))
            respelt[typed if key == word or first is not typed else key] = value
        return respelt

    def _value(self, value: Any, within: str, key: str, place: Place, is_czech: bool) -> Any:
        if inner := inside(within, key):
            if isinstance(value, str):
                return value
            value = self.table(value, inner, (*place, key), is_czech)
            if within == "Rules" and isinstance(value, Mapping):
                self.found.defined.update((inner, fold(str(name))) for name in value)
            return value
        if isinstance(value, Mapping):
            if key == "values":
                self.found.defined.update(("recovery", fold(str(name))) for name in value)
            elif key == "czech":
                self.found.in_english.update((fold(str(czech)), fold(str(word))) for word, czech in value.items())
            return value
        if sort := _DEFINES.get((within, key)):
            _worded(value, lambda word: self.found.defined.add((sort, fold(word))))
        if within in _SPEAKS_OF and (sorts := _SPEAKS_OF[within].get(key)):
            return _worded(value, lambda word: self._settled(word, sorts))
        if is_czech and (what := "attack" if key == "harm_kind" else _KEPT_AS_TYPED.get(within, {}).get(key)):
            return _worded(value, lambda word: readings(what).get(fold(word), word))
        return value


def in_english(data: Any, within: str, source: str, base: Mapping[str, Any] | None = None) -> Any:
    """A copy with English keys, of one table that may yet be laid over others, or have others laid over it."""
    return _Walk(within, source).table(data, within, base=base)


def all_in_english(data: Any, source: str) -> Any:
    """Of a whole scenario, whose own words are all known."""
    first = _Walk("Scenario", source)
    data = first.table(data, "Scenario")
    if all(first.found.meant(word, sorts) == word for word, sorts in first.unsettled):
        return data
    return _Walk("Scenario", source, first.found).table(data, "Scenario")


def english_key(word: str, within: str, table: Mapping[str, Any], scenario: Mapping[str, Any]) -> str:
    """For a part of a path that is not yet a key of its `table`."""
    if within == "Ability":
        return _ability_keys({word: None}, table).get(fold(word), word)
    if within not in _NAMED:
        return from_czech(within).get(fold(word), word)
    (walk := _Walk("Scenario", "")).table(scenario, "Scenario")
    return walk.found.meant(word, _NAMED[within])
