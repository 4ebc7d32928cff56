"""The values that a study varies, as typed: -2..3, 0..1:0.25, or steady,guarded."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any

import numpy as np

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.fields import Percentage, Table, plain_number
from dracak.scenario.model import Scenario
from dracak.scenario.paths import locate, parse_value
from dracak.scenario.vocabulary import proper_key
from dracak.scenario.words import fold, plain_signs
from dracak.translation import _, grouped

Grid = Mapping[str, Any]
"""For each path: its values, as any iterable or as text."""

_CHECKED_FIRST = 30
_NUMBER = r"\s*([+-]?\s*\d{1,15}(?:\.\d{1,15})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|…){_NUMBER}(?::{_NUMBER})?")
_PIECE = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|.""", re.DOTALL)


def _split(text: str) -> list[str]:
    """At the commas that are outside quotes and brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def parse_values(text: str) -> list[Any]:
    """Raises ValueError with the cure."""
    if re.match(r"\s*0,\d+\.\.\d+,\d", text) or re.search(r":\s*0,\d", text):
        raise ValueError(_("has a decimal comma; write a point, like 0.2..0.8:0.1"))
    values: list[Any] = []
    for part in _split(text):
        if "%" in part and (found := _RANGE.fullmatch(part.replace("%", ""))):
            shares = _range(*(Decimal(plain_number(number)) if number else None for number in found.groups()))
            values += [Percentage(Decimal(str(share)) / 100) for share in shares]
        elif found := _RANGE.fullmatch(plain_signs(part)):
            values += _range(*(Decimal(plain_number(number)) if number else None for number in found.groups()))
        elif not part.strip() or re.match(rf"{_NUMBER}\.\.", plain_signs(part)):
            raise ValueError(_("is not a list of values; write them like -2..3, 0..1:0.25 or steady,guarded"))
        else:
            values.append(parse_value(plain_number(part) if re.fullmatch(_NUMBER, plain_signs(part)) else part))
    return values


def _range(first: Any, last: Any, step: Decimal | None) -> list[int | float]:
    is_whole = all(number is None or number == int(number) for number in (first, last, step))
    if step is None and not is_whole:
        raise ValueError(_("a range of fractions needs a step, like 0.2..0.8:0.1"))
    if first > last or (step is not None and step <= 0):
        raise ValueError(_("a range goes from low to high with a step above 0, like -2..3"))
    count = int((last - first) / (step or 1)) + 1
    if count > limits.VARIANTS:
        raise ValueError(_("has more values than the limit of {limit}", limit=grouped(limits.VARIANTS)))
    return [(int if is_whole else float)(first + number * (step or 1)) for number in range(count)]


def values_of(path: str, values: Any, source: str) -> list[Any]:
    try:
        if isinstance(values, str):
            return parse_values(values)
        if isinstance(values, Mapping | Table) or not isinstance(values, Iterable):
            return [values]
        listed = [value for value, _place in zip(values, range(limits.VARIANTS + 1), strict=False)]
        if not listed:
            raise ValueError(_("has no values; give at least one"))
    except ValueError as error:
        raise InputError.at(source, [(path, str(error))]) from None
    return [value.item() if isinstance(value, np.generic) else value for value in listed]


def axes_of(scenario: Scenario, grid: Grid) -> dict[str, list[Any]]:
    """The values for each path, checked far enough that a bad one is refused before a long study starts."""
    if not isinstance(grid, Mapping):
        raise InputError(_('vary: give a dict, like {{"heroes.0.weapon": "1..3"}}, not {grid!r}', grid=grid))
    axes = {path: values_of(path, values, scenario.source) for path, values in grid.items()}
    if not axes:
        raise InputError(_("vary: name something to vary, like heroes.0.stats.SIL=-2..3"))
    if (size := prod(map(len, axes.values()))) > limits.VARIANTS:
        problem = _(
            "the grid has {size} variants, past the limit of {limit}; use fewer values",
            size=grouped(size),
            limit=grouped(limits.VARIANTS),
        )
        raise InputError.at(scenario.source, [("vary", problem)])
    written, seen = scenario.written(), dict[object, str]()
    for path, values in grid.items():
        for keys in locate(written, path, scenario.source):
            if seen.setdefault(keys, path) != path:
                raise InputError.at(
                    scenario.source, [(path, _("is the same value as {path}; vary it once", path=seen[keys]))]
                )
            takes_fractions = keys[0] in ("gm", "best_play")
            if (
                takes_fractions
                and isinstance(values, str)
                and re.fullmatch(r"\s*(0,(?!1\s*$)\d+|\d+,\d+\s*%)\s*", values)
            ):
                cure = _("has a decimal comma; write 0.5 for a half, or 0, 5 with a space for two values")
                raise InputError.at(scenario.source, [(path, cure)])
    first = {path: values[0] for path, values in axes.items()}
    for path, values in axes.items():
        for value in values[::-1][:_CHECKED_FIRST]:
            scenario.vary(first | {path: value})
    return axes


def keys_of(path: str) -> list[str]:
    """Its parts in English, however they were typed."""
    return [fold(proper_key(part)) for part in path.split(".")]


def sets_a_policy(paths: Iterable[str], given: object) -> bool:
    """Whether any path changes a policy. If so, no other may be `given`: one would silently hide the other."""
    found = any("policy" in keys_of(path) for path in paths)
    if found and given is not None:
        raise InputError(_("policy: it is both varied and given; drop one of the two"))
    return found


def points_of(axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def shown(value: Any) -> Any:
    """A varied value as one cell of a table."""
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Table):
        return getattr(value, "name", None) or shown(value.written())
    return getattr(value, "__name__", None) or json.dumps(value, ensure_ascii=False, default=str)


def described(changes: Mapping[str, Any]) -> str:
    return " ".join(f"{path}={_typed(value)}" for path, value in changes.items())


def as_arguments(changes: Mapping[str, Any]) -> str:
    """Changes as they are typed on a command line."""
    return " ".join(f"--set {quoted(described({path: value}))}" for path, value in changes.items())


def quoted(argument: str) -> str:
    """In double quotes where that is safe, since they alone work in every shell."""
    if re.fullmatch(r"[\w.=+/:-]+", argument):
        return argument
    return shlex.quote(argument) if re.search(r'["$`!\\]', argument) else f'"{argument}"'


def _typed(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}={_nested(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_nested, value)) + "]"
    return _nested(value) if isinstance(value, bool) else str(shown(value))


def _nested(value: Any) -> str:
    if isinstance(value, str) and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else _typed(value)
