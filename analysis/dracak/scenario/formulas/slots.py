"""Where a scenario's data has numbers, as read from the types of its tables."""

from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from dracak import limits
from dracak.scenario.abilities import Ability, parameter_in
from dracak.scenario.dice import Dice
from dracak.scenario.fields import Table
from dracak.scenario.formulas.texts import is_formula
from dracak.scenario.paths import Keys
from dracak.scenario.triggers import Trigger
from dracak.scenario.words import fold


class _Number(NamedTuple):
    with_dice: bool
    words: tuple[str, ...] = ()
    """What it may be in place of a number, such as "full"."""


class _Each(NamedTuple):
    is_a_list: bool
    shape: Any


class Slot(NamedTuple):
    """A formula, which is `holder[key]`."""

    place: Keys
    holder: Any
    key: str | int
    formula: str
    with_dice: bool


def _shape(annotation: Any) -> Any:
    """A _Number, an _Each, a kind of table, or None for what holds no number."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        words = tuple(word for each in inner if get_origin(each) is Literal for word in get_args(each))
        shape = next(filter(None, map(_shape, inner)), None)
        return shape._replace(words=words) if isinstance(shape, _Number) else shape
    if origin in (tuple, dict):
        shape = _shape(inner[0 if origin is tuple else 1])
        return shape and _Each(origin is tuple, shape)
    if annotation in (int, float, Dice):
        return _Number(annotation is Dice)
    return annotation if isinstance(annotation, type) and issubclass(annotation, Table) else None


@cache
def _fields(table: type[Table]) -> dict[str, tuple[str, Any]]:
    """By folded key: its proper spelling and its shape."""
    hints = get_type_hints(table) | ({"triggers": tuple[Trigger, ...]} if table is Ability else {})
    return {fold(name): (name, shape) for name in table.model_fields if (shape := _shape(hints[name]))}


def key_for(table: Any, word: str) -> Any:
    """The key as it was typed, or None."""
    return next((key for key in table if fold(str(key)) == word), None) if isinstance(table, dict) else None


def slots(data: dict[str, Any], table: type[Table], place: Keys = ()) -> list[Slot]:
    """Of editable data."""
    found = list(_in_a_table(data, table, place))
    return [slot for slot in found if is_formula(slot.formula)]


def _in_a_table(data: dict[str, Any], table: type[Table], place: Keys) -> Iterator[Slot]:
    fields = _fields(table)
    for key, value in data.items():
        if isinstance(value, str | dict | list) and (field := fields.get(fold(str(key)))):
            name, shape = field
            for slot in _within(data, key, shape, (*place, name)):
                # A parameter is a number where a trigger takes it for one.
                if table is Ability and (parameter := parameter_in(slot.formula)):
                    if isinstance(formula := data.get(own := key_for(data, parameter)), str):
                        yield Slot((*place, parameter), data, own, formula, slot.with_dice)
                else:
                    yield slot


def _within(holder: Any, key: str | int, shape: Any, place: Keys) -> Iterator[Slot]:
    value = holder[key]
    if isinstance(shape, _Number):
        if isinstance(value, str) and fold(value) not in shape.words:
            yield Slot(place, holder, key, value, shape.with_dice)
    elif not isinstance(shape, _Each):
        if isinstance(value, dict) and len(place) < limits.NESTING:
            yield from _in_a_table(value, shape, place)
    elif shape.is_a_list and isinstance(value, dict):
        yield from _within(holder, key, shape.shape, (*place, 0))
    elif isinstance(value, list if shape.is_a_list else dict):
        for inner in range(len(value)) if shape.is_a_list else value:
            yield from _within(value, inner, shape.shape, (*place, inner if shape.is_a_list else fold(str(inner))))
