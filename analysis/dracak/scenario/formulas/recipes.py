"""Works out every formula of a scenario, and keeps them, so that a changed copy can work them out again."""

import keyword
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from dracak.scenario.abilities import Ability
from dracak.scenario.fields import Table, explained, number_in
from dracak.scenario.formulas.arithmetic import BY_LEVEL, FUNCTIONS, LEVEL
from dracak.scenario.formulas.slots import Slot, key_for, slots
from dracak.scenario.formulas.texts import is_formula, names_of, value_of
from dracak.scenario.nesting import refusal, shown_place
from dracak.scenario.notation import is_dice
from dracak.scenario.paths import SIDES, Keys, dotted
from dracak.scenario.words import STATS, fold
from dracak.translation import _

FIRST_LEVEL = 1


class FromACell(str):
    """A formula that knows which cell of a sheet it was typed in."""

    cell: str


@dataclass(frozen=True)
class Recipe:
    """What a scenario was written with, besides the numbers that it came to. Places count dormant abilities too."""

    formulas: tuple[tuple[Keys, str], ...] = ()
    dormant: tuple[tuple[Keys, Ability], ...] = ()
    """The abilities that their owners do not have at this level."""
    names: frozenset[str] = frozenset()
    """Those that anything goes by."""

    def with_dormant(self, data: dict[str, Any]) -> dict[str, Any]:
        for (*owner, _abilities, number), ability in self.dormant:
            holder = _at(data, owner)
            listed = list(holder.get("abilities", ()))
            holder["abilities"] = [*listed[: int(number)], ability.written(), *listed[int(number) :]]
        return data

    def put_back(self, data: dict[str, Any]) -> dict[str, Any]:
        """Into a fresh dump of the scenario."""
        self.with_dormant(data)
        for (*above, key), formula in self.formulas:
            holder = _at(data, above)
            holder[key_for(holder, fold(str(key)))] = formula
        return data


def _at(data: Any, keys: list[str | int]) -> Any:
    for key in keys:
        data = data[key if isinstance(key, int) else key_for(data, fold(key))]
    return data


class Calculation:
    """It changes `data`, which must be editable, into plain numbers."""

    def __init__(self, data: dict[str, Any], table: type[Table], source: str) -> None:
        self._data, self._source = data, source
        self._slots = {slot.place: slot for slot in slots(data, table)}
        self._names: set[str] = set()
        values = self._named(data.get(key_for(data, "values")), ("values",), {LEVEL: FIRST_LEVEL})
        heroes = data.get(key_for(data, "heroes"))
        own = {
            ("heroes", number): self._named(hero.get(key_for(hero, "stats")), ("heroes", number, "stats"), values)
            for number, hero in enumerate(heroes if self._slots and isinstance(heroes, list) else ())
            if isinstance(hero, dict)
        }
        for place, slot in self._slots.items():
            self._fill(slot, own.get(place[:2], values))  # type: ignore[arg-type]
        self._dormant = dict(self._take_out_dormant(values[LEVEL]))

    @property
    def recipe(self) -> Recipe:
        formulas = tuple((place, slot.formula) for place, slot in self._slots.items())
        return Recipe(formulas, tuple(self._dormant.items()), frozenset(self._names))

    def _where(self, slot: Slot) -> tuple[str, str]:
        return (slot.formula.cell, "") if isinstance(slot.formula, FromACell) else (self._source, dotted(slot.place))

    @contextmanager
    def _about(self, slot: Slot) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            source, place = self._where(slot)
            raise refusal(source, [(place, f"{slot.formula[:100]!r} {error}")]) from None

    def _fill(self, slot: Slot, numbers: Mapping[str, float]) -> None:
        with self._about(slot):
            slot.holder[slot.key] = value_of(slot.formula, numbers, slot.with_dice)
            self._names |= names_of(slot.formula, slot.with_dice)

    def _named(self, table: Any, place: Keys, outer: Mapping[str, float]) -> dict[str, float]:
        """`outer`, and the values or the stats of this table, which may go by one another."""
        numbers = dict(outer) | ({fold(stat): 0 for stat in STATS} if place[-1] == "stats" else {})
        waiting: dict[str, Slot] = {}
        for key, value in table.items() if isinstance(table, dict) else ():
            name = fold(str(key))
            if place == ("values",) and (problem := _name_problem(name)):
                raise refusal(self._source, [(f"values.{key}", problem)])
            if slot := self._slots.get((*place, name if place == ("values",) else name.upper())):
                waiting[name] = slot
            else:
                # What is no number is refused later, in its own place.
                numbers[name] = number_in(value) or 0
        needs = {}
        for name, slot in waiting.items():
            with self._about(slot):
                needs[name] = names_of(slot.formula, False) & waiting.keys()
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            with self._about(waiting[circle[0]]):
                raise ValueError(
                    _("goes by itself, in a circle ({listing}); make one a number", listing=" -> ".join(circle))
                ) from None
        for name in order:
            self._fill(slot := waiting[name], numbers)
            numbers[name] = slot.holder[slot.key]
        return numbers

    def _take_out_dormant(self, level: float) -> Iterator[tuple[Keys, Ability]]:
        for place, owner in _combatants(self._data, ()):
            abilities = owner.get(key_for(owner, "abilities"))
            if not isinstance(abilities, list):
                continue
            kept = []
            for number, data in enumerate(abilities):
                if key_for(data, "from_level") or key_for(data, "to_level"):
                    self._names.add(LEVEL)
                    with explained(
                        f"{self._source}: {shown_place(dotted((*place, 'abilities', number)))}", within="Ability"
                    ):
                        ability = Ability.model_validate(data)
                    if not ability.is_had_at(level):
                        yield (*place, "abilities", number), ability
                        continue
                kept.append(data)
            abilities[:] = kept

    def retold(self, place: str, message: str) -> tuple[str, str]:
        """A mistake in a number that was worked out, as one in its formula."""
        for slot in self._slots.values():
            if dotted(slot.place) == place:
                value = slot.holder[slot.key]
                needs_rounding = "." in str(value) and _("whole number") in message
                cure = _("; round it with floor(...), ceil(...) or round(...)") if needs_rounding else ""
                problem = message.removesuffix(_(", not {value}", value=value)) + cure
                told = _(
                    "{formula!r} comes to {value}, but {problem}", formula=slot.formula, value=value, problem=problem
                )
                return (slot.formula.cell if isinstance(slot.formula, FromACell) else place), told
        return place, message


def with_stand_ins(data: dict[str, Any], table: type[Table]) -> list[tuple[str, str]]:
    """Puts 1 for each formula of a table whose values are not known yet. It gives those that cannot be read."""
    problems = []
    for slot in slots(data, table):
        slot.holder[slot.key] = 1
        try:
            names_of(slot.formula, slot.with_dice)
        except ValueError as error:
            problems.append((dotted(slot.place), f"{slot.formula[:100]!r} {error}"))
    return problems


def _combatants(scene: Any, place: Keys) -> Iterator[tuple[Keys, dict[str, Any]]]:
    def entries(table: Any, key: str) -> Iterator[tuple[int, dict[str, Any]]]:
        listed = table.get(key_for(table, key)) if isinstance(table, dict) else None
        return (
            (n, each) for n, each in enumerate(listed if isinstance(listed, list) else ()) if isinstance(each, dict)
        )

    for side in SIDES:
        yield from (((*place, side, number), entry) for number, entry in entries(scene, side))
    for number, encounter in () if place else entries(scene.get(key_for(scene, "campaign")), "encounters"):
        yield from _combatants(encounter, ("campaign", "encounters", number))


def _name_problem(name: str) -> str | None:
    if not name.isidentifier() or not is_formula(name) or is_dice(name):
        return _("a formula could not name this; use letters, digits and _, like base_armour")
    is_taken = name.upper() in STATS or name in (*FUNCTIONS, BY_LEVEL, "full") or keyword.iskeyword(name)
    return _("this name already has a meaning in formulas; pick another") if is_taken else None
