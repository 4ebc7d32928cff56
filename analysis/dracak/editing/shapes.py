"""What kind of value each key takes, read from the schema, so that a form needs no description of its own."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from dracak import limits
from dracak.scenario.abilities import parameter_in
from dracak.scenario.fields import Schema, Table
from dracak.scenario.games.game import SHARED, SIDE_OF
from dracak.scenario.games.settings import GameSettings
from dracak.scenario.model import Scenario
from dracak.scenario.paths import Keys
from dracak.scenario.triggers import Trigger
from dracak.scenario.vocabulary import proper_key, sort_of
from dracak.scenario.words import fold, match

Kind = Literal["table", "list", "named", "choice", "flag", "whole", "chance", "number", "text", "any"]
_NOT_FOR_A_FORM = ("format", "function")


@dataclass(frozen=True)
class Shape:
    kind: Kind = "any"
    table: str = ""
    """Of a table: the name of its class."""
    item: "Shape | None" = None
    """Of a list, or of named entries."""
    choices: tuple[str, ...] = ()
    """Of a number, the words that may stand in its place."""
    low: float | None = None
    high: float | None = None
    is_optional: bool = False
    is_required: bool = False
    default: Any = None
    description: str = ""

    @property
    def holds_tables(self) -> bool:
        return self.kind == "table" or bool(self.item and self.item.holds_tables)


SCENARIO, GAME = Shape("table", "Scenario"), Shape("table", "Game")


@cache
def _schemas() -> dict[str, Schema]:
    found: dict[str, Schema] = {}
    for root in (Scenario, GameSettings, Trigger):
        schema = root.model_json_schema()
        found |= schema.pop("$defs") | {root.__name__: schema}
    return found


@cache
def _classes() -> dict[str, type[Table]]:
    def below(table: type[Table]) -> Iterator[type[Table]]:
        for child in table.__subclasses__():
            yield from (child, *below(child))

    return {table.__name__: table for table in below(Table)}


def _alternatives(schema: Schema) -> Iterator[Schema]:
    if "anyOf" in schema:
        for each in schema["anyOf"]:
            yield from _alternatives(each)
    else:
        yield schema


def _shape(schema: Schema) -> Shape:
    """The first alternative is the plain form; the others are further ways of typing it."""
    plain, *others = _alternatives(schema)
    words = tuple(
        str(word) for each in (plain, *others) for word in each.get("enum", [each["const"]] if "const" in each else ())
    )
    shape = Shape(
        choices=words,
        low=plain.get("minimum"),
        high=plain.get("maximum"),
        is_optional={"type": "null"} in others,
        default=schema.get("default"),
        description=schema.get("description", ""),
    )
    if "$ref" in plain:
        return replace(shape, kind="table", table=plain["$ref"].rpartition("/")[2])
    if "enum" in plain:
        return replace(shape, kind="choice")
    match plain.get("type"):
        case "array":
            return replace(shape, kind="list", item=_shape(plain["items"]))
        case "object" if isinstance(plain.get("additionalProperties"), dict):
            return replace(shape, kind="named", item=_shape(plain["additionalProperties"]))
        case "boolean":
            return replace(shape, kind="flag")
        case "integer":
            return replace(shape, kind="whole")
        case "number" | ["number", "string"]:
            return replace(shape, kind="chance" if shape.high == 1 else "number")
        case "string" | ["string", *_]:
            return replace(shape, kind="text")
    return shape


@cache
def _fields(table: str) -> dict[str, Shape]:
    if table == GAME.table:
        scenario = _fields(SCENARIO.table)
        sides = {key: scenario[side] for key, side in SIDE_OF.items()}
        return sides | _fields(GameSettings.__name__) | {key: scenario[key] for key in SHARED}
    schema = _schemas()[table]
    fields = {
        key: replace(_shape(own), is_required=key in schema.get("required", ()))
        for key, own in schema["properties"].items()
        if key not in _NOT_FOR_A_FORM
    }
    # The schema leaves these open, since they are checked only once parameters or levels are filled in.
    if table == "Ability":
        fields["triggers"] = replace(fields["triggers"], item=Shape("table", "Trigger"))
    if table == "TypicalFight":
        fields |= {key: _fields(SCENARIO.table)[key] for key in ("script", "objective")}
    return fields


def fields_of(shape: Shape, value: Any = None) -> dict[str, Shape]:
    """The keys of a table. An ability's parameters come first, each shaped like the place that speaks of it."""
    fields = _fields(shape.table)
    if shape.table != "Ability" or not isinstance(value, Mapping):
        return fields
    spoken_of = {
        parameter_in(own): replace(place, is_required=True, is_optional=False, description="")
        for _keys, place, own in leaves(value.get("triggers"), fields["triggers"])
    }
    return {key: spoken_of.get(key, Shape(is_required=True)) for key in value if key not in fields} | fields


def leaves(value: Any, shape: Shape, keys: Keys = ()) -> Iterator[tuple[Keys, Shape, Any]]:
    """Every single value in tidied data, with its place."""
    if isinstance(value, Mapping) and shape.kind in ("table", "named"):
        fields = fields_of(shape, value) if shape.kind == "table" else {}
        for key, own in value.items():
            yield from leaves(own, shape.item or fields.get(key, Shape()), (*keys, key))
    elif isinstance(value, list) and shape.item and shape.holds_tables:
        for number, own in enumerate(value):
            yield from leaves(own, shape.item, (*keys, number))
    else:
        yield keys, shape, value


def shape_at(shape: Shape, keys: Keys) -> Shape:
    for key in keys:
        shape = shape.item or (_fields(shape.table).get(str(key), Shape()) if shape.table else Shape())
    return shape


def key_of(typed: object, shape: Shape) -> str:
    """The proper spelling of a key of a table of this shape."""
    if shape.kind != "table":
        return fold(str(typed))
    key = proper_key(str(typed), shape.table)
    return next((own for own in _fields(shape.table) if fold(own) == fold(key)), fold(key))


def tidied(value: Any, shape: Shape, depth: int = 0) -> Any:
    """With keys and words in their proper spelling, and shorthands written out. What is wrong stays as it is."""
    if depth > limits.NESTING or parameter_in(value) is not None:
        return value
    if shape.table in _classes():
        with suppress(ValueError):
            value = _classes()[shape.table]._from_shorthand(value)
    if shape.kind == "list" and isinstance(value, Mapping if shape.holds_tables else str):
        value = [value] if shape.item and shape.item.kind not in ("whole", "any") else value
    if isinstance(value, Mapping):
        keys = {typed: key_of(typed, shape) for typed in value}
        return {key: tidied(value[typed], shape_at(shape, (key,)), depth + 1) for typed, key in keys.items()}
    if isinstance(value, list | tuple):
        return [tidied(each, shape.item or Shape(), depth + 1) for each in value]
    if shape.choices and isinstance(value, str):
        with suppress(ValueError):
            return match(sort_of(shape.choices), value, shape.choices)
    return value
