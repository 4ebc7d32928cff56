"""A value as it is typed in a box, and back. What is no number stays text, for the loader to judge."""

import re
from decimal import Decimal
from typing import Any

import tomlkit

from dracak.editing.shapes import Shape
from dracak.editing.writing import inline
from dracak.scenario.fields import plain_number
from dracak.scenario.paths import parse_value
from dracak.translation import current

_CHANCE_STEP = Decimal("0.05")
_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def _is_a_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


def _exactly(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)


def as_typed(value: Any, shape: Shape) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if _is_a_number(value):
        number = Decimal(str(value)) * (100 if shape.kind == "chance" else 1)
        text = f"{number.normalize():f}".replace(".", "," if current() == "cs" else ".")
        return f"{text} %" if shape.kind == "chance" else text
    text = tomlkit.item(inline(value)).as_string()
    return text.strip()[1:-1] if shape.kind == "list" and isinstance(value, list) else text


def from_typed(text: str, shape: Shape) -> Any:
    """None for an empty box. A chance is in per cent, with or without the sign."""
    if not text.strip():
        return None
    if shape.kind == "text":
        return text
    if shape.kind == "list":
        listed = parse_value(f"[{text}]")
        return listed if isinstance(listed, list) and ".." not in text else text
    plain = plain_number(text).removesuffix("%" * (shape.kind == "chance")).strip()
    if re.fullmatch(r"[+-]?\d{1,12}([.,]\d{1,12})?", plain) and not re.fullmatch(_THOUSANDS, plain):
        return _exactly(Decimal(plain.replace(",", ".")) / (100 if shape.kind == "chance" else 1))
    return parse_value(text) if shape.kind == "any" else text


def stepped(value: Any, shape: Shape, step: int) -> int | float | None:
    """One step up or down, within its bounds; None for dice or a formula."""
    if value is None:
        return int(max(shape.low or 0, 0)) if shape.low is None or shape.low >= 0 else step
    if not _is_a_number(value):
        return None
    number = _exactly(Decimal(str(value)) + step * (_CHANCE_STEP if shape.kind == "chance" else 1))
    low, high = (number if end is None else end for end in (shape.low, shape.high))
    return max(low, min(high, number))
