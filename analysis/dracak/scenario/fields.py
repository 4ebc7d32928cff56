"""The base of every table in a scenario, and value types that accept what people type."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from dracak import limits
from dracak.errors import InputError
from dracak.foreign import if_english
from dracak.scenario import notation, patterns, words
from dracak.scenario.czech import ARGUMENTS
from dracak.scenario.dice import Dice
from dracak.scenario.nesting import refusal
from dracak.translation import N_, _, current

Schema = dict[str, Any]
Retold = Callable[[str, str], tuple[str, str]]
"""Puts a mistake's place and message in other words."""


class _UnknownKey(NamedTuple):
    """Stands in for the value of an unknown key, to carry the hint into pydantic's error."""

    message: str


_TOP_LEVEL_KEYS = ("title", "policy", "skill", "targeting", "turn_order", "max_exchanges", "gm", "rules")
_SHAPES = {
    "model_type": N_("must be a table of keys and values, like {{ key = 1 }}"),
    "dict_type": N_("must be a table of keys and values, like {{ key = 1 }}"),
    "tuple_type": N_("must be a list, like [a, b]; a list of tables is headed with double brackets, [[like_this]]"),
    "bool_type": N_("must be true or false"),
    "bool_parsing": N_("must be true or false"),
    "missing": N_("is needed; add it"),
}


def explain(error: ErrorDetails) -> tuple[str, str]:
    # Where a key takes one of two types, pydantic adds the name of each to its place.
    parts = (part for part in error["loc"] if not re.fullmatch(r"(function-\w+|literal)\[.*\]", str(part)))
    place = ".".join(str(part) if str(part).isprintable() else repr(part) for part in parts)
    place = place.removesuffix(".base")  # policy = "name" is shorthand for it
    if isinstance(error["input"], _UnknownKey):
        return place, error["input"].message
    if error["type"] == "too_long":
        return place, _("has more entries than the limit of {limit}", limit=error["ctx"]["max_length"])
    if error["type"] in _SHAPES:
        return place, _(_SHAPES[error["type"]])
    if error["type"] == "value_error":
        return place, error["msg"].removeprefix("Value error, ")
    if error["type"] == "too_short":
        return place, if_english(
            error["msg"], _("needs more entries: at least {least}", least=error["ctx"]["min_length"])
        )
    return place, if_english(error["msg"], _("is not a value that fits here"))


@contextmanager
def explained(
    source: str, whole: bool = True, retold: Retold = lambda *problem: problem, within: str = "Scenario"
) -> Iterator[None]:
    """Turns pydantic's errors into one InputError that lists them all.

    Unless the table is `whole`, what it lacks is no error, since the table that uses it may add that.
    """
    try:
        yield
    except ValidationError as error:
        errors = [e for e in error.errors() if whole or not (e["type"] == "missing" or isinstance(e["input"], Mapping))]
        if errors:
            raise refusal(source, (retold(*explain(each)) for each in errors), within) from None


if TYPE_CHECKING:
    _Base = BaseModel
else:

    class _Explaining(type(BaseModel)):
        # Overriding __init__ instead would also run for nested tables, and lose their places.
        def __call__(cls, *args, **kwargs):
            with explained(cls.__name__, within=cls.__name__):
                return super().__call__(*args, **kwargs)

    class _Base(BaseModel, metaclass=_Explaining):
        model_config = ConfigDict(defer_build=True)


def given_twice(first: object, second: object) -> str:
    return _("one key is given twice, as {first!r} and as {second!r}; keep one spelling", first=first, second=second)


def respell(table: Mapping[Any, Any], spelling: Callable[[str], str] = words.fold) -> dict[str, Any]:
    """The table with each key in its proper spelling."""
    respelt: dict[str, Any] = {}
    for key, value in table.items():
        proper = spelling(str(key))
        if proper in respelt:
            first = next(other for other in table if spelling(str(other)) == proper)
            raise ValueError(given_twice(first, key))
        respelt[proper] = value
    return respelt


def _misplaced(key: str, table: type[BaseModel]) -> str | None:
    if key.upper() in words.STATS and "stats" in table.model_fields:
        return _("unknown key {key!r}; a stat belongs in stats, like stats.{stat} = 1", key=key, stat=key.upper())
    if words.readings("Scenario").get(words.fold(key)) in _TOP_LEVEL_KEYS:
        return _(
            "unknown key {key!r} in this table; for the whole scenario, move it above the first [heading]", key=key
        )
    return None


class Table(_Base):
    """A frozen table whose keys may be typed in any case, and where an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    @cache
    def _spellings(cls) -> dict[str, str]:
        czech = {word: name for word, name in words.readings(cls.__name__).items() if name in cls.model_fields}
        return czech | {words.fold(name): name for name in cls.model_fields}

    @classmethod
    @cache
    def _keys(cls) -> frozenset[str]:
        return frozenset(cls.model_fields)

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return value

    @model_validator(mode="before")
    @classmethod
    def _proper_keys(cls, value: Any) -> Any:
        value = cls._from_shorthand(value)
        if not isinstance(value, dict | Mapping) or (isinstance(value, dict) and value.keys() <= cls._keys()):
            return value
        spellings = cls._spellings()
        table = respell(value, lambda key: spellings.get(words.fold(key), key))
        for key in table.keys() - cls._keys():
            table[key] = _UnknownKey(
                _misplaced(key, cls) or words.unknown("key", key, cls.model_fields, within=cls.__name__)
            )
        return table

    def is_given(self, key: str) -> bool:
        """Whether its value is other than the default."""
        return bool(getattr(self, key) != type(self).model_fields[key].get_default(call_default_factory=True))

    def written(self) -> dict[str, Any]:
        """Only the values that were given, as plain data."""
        return self.model_dump(exclude_unset=True)


@dataclass(frozen=True)
class Reader:
    """How a typed value is read, and what that makes of the JSON Schema of its plain type.

    One call builds both from the same bounds or words, so the schema follows the loader.
    """

    read: Callable[[Any], Any]
    schema: Callable[[Schema], Schema]
    what: str = ""
    """Of `one_of`: the sort of word, as `vocabulary.label` takes it."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.read, handler(source))

    def __get_pydantic_json_schema__(self, source: CoreSchema, handler: GetJsonSchemaHandler) -> Schema:
        return self.schema(handler(source))


class Percentage(float):
    """A number that was typed like 36%. Only a chance accepts one, so that 200% is never a weapon of 2."""

    @classmethod
    def parse(cls, text: str) -> "Percentage | None":
        found = re.fullmatch(r"\+?(\d{1,30}\.?\d*|\.\d+)\s*%", plain_number(text))
        return cls(Decimal(found[1]) / 100) if found else None

    def __repr__(self) -> str:
        return f"{100 * self:.12g}%"


def _number(value: Any) -> float:
    if isinstance(value, str):
        text = plain_number(value)
        if re.fullmatch(r"[+-]?\d+,\d+(\s*%)?", text):
            raise ValueError(
                _("{value!r} has a decimal comma; write {number}", value=value, number=text.replace(",", "."))
            )
        if re.fullmatch(r"[+-]?(\d{1,30}\.?\d*|\.\d+)", text):
            return float(text) if "." in text else int(text)
    if isinstance(value, Real) and not isinstance(value, bool | Percentage):
        return value  # type: ignore[return-value]
    return math.nan


def number_in(value: Any) -> float | None:
    """Plain, quoted or a percentage, and within the limit."""
    with suppress(ValueError):
        share = Percentage.parse(value) if isinstance(value, str) else value
        number = float(share) if isinstance(share, Percentage) else _number(value)
        if abs(number) <= limits.POINTS:
            return int(number) if number == int(number) else float(number)
    return None


def _value(value: Any) -> float:
    if isinstance(value, str) and re.fullmatch(r"\s*[1-9]\d{0,2}[.,]000\s*", value):
        raise ValueError(_("{value!r} is ambiguous; write a whole number with digits only, like 1000", value=value))
    _number(value)  # It names a decimal comma.
    if (number := number_in(value)) is None:
        raise ValueError(
            _(
                "must be a number within the limit of {limit}, or a formula, not {value!r}",
                limit=limits.POINTS,
                value=value,
            )
        )
    return number


def plain_number(text: str) -> str:
    return re.sub(r"^([+-])\s+", r"\1", words.plain_signs(text).strip())


def whole_number(value: Any, low: int, high: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[1-9]\d{0,2}([.,\s]\d{3})+\s*", value):
        raise ValueError(_("{value!r} is ambiguous; write a whole number with digits only, like 1000", value=value))
    number = _number(value)
    if not low <= number <= high or number != int(number):
        raise ValueError(
            _(
                "must be a whole number from {low} to the limit of {high}, not {value!r}",
                low=low,
                high=high,
                value=value,
            )
        )
    return int(number)


def _argument(name: str) -> str:
    """In Czech, with the English that is typed for it."""
    return f"{ARGUMENTS[name]} ({name})" if current() == "cs" and name in ARGUMENTS else name


def argument(name: str, value: Any, low: int, high: int) -> int:
    """A whole number that was passed to a function or a command."""
    try:
        return whole_number(value, low, high)
    except ValueError as error:
        raise InputError(f"{_argument(name)}: {error}") from None


def chosen(what: str, word: Any, known: Iterable[str]) -> str:
    """A word that was passed to a function or a command, in its proper spelling."""
    try:
        return words.match(what, word, known)
    except ValueError as error:
        raise InputError(str(error)) from None


def _matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


_FORMULA = _matching(patterns.FORMULA)


def whole_schema(low: int, high: int) -> Schema:
    quoted = _matching(patterns.whole_number(low, high))
    return {"anyOf": [{"type": "integer", "minimum": low, "maximum": high}, quoted, _FORMULA]}


def word_schema(choices: Iterable[str], aliases: Iterable[str] = ()) -> Schema:
    """The proper spellings are listed as well, for an editor to offer."""
    return {"anyOf": [{"enum": list(choices)}, _matching(patterns.any_of([*choices, *aliases]))]}


def czech_spellings(words_meant: Collection[str], within: str) -> list[str]:
    return [spelling for spelling, word in words.readings(within).items() if word in words_meant]


def whole(low: int, high: int) -> Reader:
    return Reader(lambda value: whole_number(value, low, high), lambda _: whole_schema(low, high))


def up_to(high: int, what: str, percentages: bool = False) -> Reader:
    """Any number from 0 to `high`."""

    def read(value: Any) -> float:
        share = Percentage.parse(value) if isinstance(value, str) else value
        if isinstance(share, Percentage) and not percentages:
            raise ValueError(
                _("must be {what} from 0 to {high} with no % sign, not {value!r}", what=_(what), high=high, value=value)
            )
        number = share if isinstance(share, Percentage) else _number(value)
        if not 0 <= number <= high:
            also = _(', or from "0%" to "{percent}%"', percent=100 * high) if percentages else ""
            raise ValueError(
                _(
                    "must be {what} from 0 to {high}{also}, not {value!r}",
                    what=_(what),
                    high=high,
                    also=also,
                    value=value,
                )
            )
        return float(number)

    def schema(plain: Schema) -> Schema:
        quoted = [patterns.number(high), *([patterns.number(100 * high, "%")] if percentages else [])]
        return {"anyOf": [plain | {"minimum": 0, "maximum": high}, *map(_matching, quoted), _FORMULA]}

    return Reader(read, schema)


def one_of(what: str, *choices: str) -> Reader:
    return Reader(
        lambda value: words.match(what, value, choices),
        lambda _: word_schema(choices, czech_spellings(choices, what)),
        what,
    )


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Percentage):
        raise ValueError(_('must be text in quotes, like "Skřet", not {value!r}', value=value))
    text = unicodedata.normalize("NFC", str(value))
    if len(text) > limits.TEXT_LENGTH:
        raise ValueError(_("is longer than the limit of {limit} characters", limit=limits.TEXT_LENGTH))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError(_("{text!r} holds a control character (from a backslash?); use 'single quotes'", text=text))
    return text


def _name(value: Any) -> str:
    if not (text := _text(value)).strip():
        raise ValueError(_("must not be empty"))
    return text


def _truth(value: Any) -> Any:
    return words.readings("truth").get(words.fold(value), value) if isinstance(value, str) else value


def _dice(value: Any) -> Dice:
    return value if isinstance(value, Dice) else notation.parse_dice(str(value))


def _weapon(value: Any) -> Dice:
    if isinstance(value, Dice) or (isinstance(value, str) and math.isnan(_number(value))):
        return _dice(value)
    return Dice(bonus=whole_number(value, 0, limits.POINTS))


def _named(table: Any) -> Any:
    if not isinstance(table, Mapping):
        return table
    if len(table) > limits.TABLE_ROWS:
        raise ValueError(_("has more entries than the limit of {limit}", limit=limits.TABLE_ROWS))
    return respell(table, lambda key: words.fold(_name(key)))


_TEXT = {"type": ["string", "integer"], "maxLength": limits.TEXT_LENGTH, "pattern": r"^[^\x00-\x1f\x7f-\x9f]*$"}
_NAME = _TEXT | {"allOf": [{"pattern": r"\S"}]}
_DICE = _matching(notation.PATTERN) | {"allOf": [{"pattern": notation.SOME_DICE}]}

Named = Reader(_named, lambda table: table | {"maxProperties": limits.TABLE_ROWS, "propertyNames": _NAME})
Listed = Reader(
    lambda value: [value] if isinstance(value, str) else value,
    lambda listed: {"anyOf": [listed, listed["items"] | {"type": "string"}]},
)

Flag = Annotated[bool, BeforeValidator(_truth)]
Text = Annotated[str, Reader(_text, lambda _: dict(_TEXT))]
Name = Annotated[str, Reader(_name, lambda _: dict(_NAME))]
Word = Annotated[str, Reader(lambda value: words.fold(_name(value)), lambda _: dict(_NAME))]
Words = Annotated[tuple[Word, ...], Listed]
Chance = Annotated[float, up_to(1, N_("a chance"), percentages=True)]
Weight = Annotated[float, up_to(limits.POINTS, N_("a weight"))]
Points = Annotated[int, whole(0, limits.POINTS)]
Modifier = Annotated[int, whole(-limits.STAT, limits.STAT)]
Counter = Annotated[int, whole(1, limits.COUNTER)]
Level = Annotated[int, whole(0, limits.LEVEL)]
Values = Annotated[dict[str, Annotated[int | float, Reader(_value, lambda _: {"type": ["number", "string"]})]], Named]
Stat = Annotated[words.Stat, one_of("stat", *words.STATS)]
Position = Annotated[words.Position, one_of("position", *words.POSITIONS)]
Intents = Annotated[tuple[Annotated[words.Intent, one_of("intent", *words.INTENTS)], ...], Listed]
Roll = Annotated[Dice, PlainValidator(_dice), PlainSerializer(str), WithJsonSchema({"anyOf": [_DICE, _FORMULA]})]
Weapon = Annotated[
    Dice,
    PlainValidator(_weapon),
    PlainSerializer(lambda dice: str(dice) if dice.count else dice.bonus),
    WithJsonSchema({"anyOf": [whole_schema(0, limits.POINTS), _DICE]}),
]
