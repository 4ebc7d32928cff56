"""One formula: what it may hold, and what it comes to. It is data, and can run nothing."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from dracak import limits
from dracak.scenario.words import STATS, fold, plain_signs, unknown
from dracak.translation import _

LEVEL = "level"
Numbers = Mapping[str, float]
"""By folded name."""

FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": lambda number: math.floor(round(number, 9)),
    "ceil": lambda number: math.ceil(round(number, 9)),
    # As at the table and in a spreadsheet; Python's own would take 2.5 to 2.
    "round": lambda number: math.copysign(math.floor(round(abs(number), 9) + 0.5), number),
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}  # fmt: skip
_PARTS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.BoolOp, ast.And, ast.Or, ast.Name, ast.Load, *_OPERATORS)
BY_LEVEL = "by_level"


def _help() -> str:
    return _(
        "a formula has numbers, names, + - * / //, brackets and {listing}", listing=", ".join([*FUNCTIONS, BY_LEVEL])
    )


def _is_allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and bool(node.args) and not node.keywords
    return type(node.value) in (int, float) if isinstance(node, ast.Constant) else isinstance(node, _PARTS)


@lru_cache(maxsize=4096)
def parsed(formula: str) -> ast.expr:
    """With its names folded. Raises ValueError with the cure."""
    if len(formula) > limits.TEXT_LENGTH:
        raise ValueError(_("is longer than the limit of {limit} characters", limit=limits.TEXT_LENGTH))
    plain = " ".join(plain_signs(formula).replace("×", "*").split())
    if re.search(r"\d,\d", plain) and (";" in plain or not re.search(r"(min|max|by_level) ?\(", plain, re.IGNORECASE)):
        raise ValueError(_("has a decimal comma; write a point, like 0.5"))
    # max(1, level * 0,5) would be read as the greatest of three numbers.
    if re.search(r"\d,\d", plain) and re.search(r", |[*/] ?\d+,\d|\d,\d+ ?[*/]", plain):
        raise ValueError(_("may have a decimal comma; write a point, like 0.5, or a space after each comma"))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain.replace(";", ",").replace("#", "?"), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise ValueError(_("is no number, and cannot be read as a formula; {help}", help=_help())) from None
    if not all(map(_is_allowed, ast.walk(tree))):
        raise ValueError(_("is more than a formula can say; {help}", help=_help()))
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = fold(node.id)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) not in (*FUNCTIONS, BY_LEVEL):
            raise ValueError(_("has an {problem}", problem=unknown("function", name, [*FUNCTIONS, BY_LEVEL])))
    return tree


def names_in(formula: str) -> set[str]:
    nodes = list(ast.walk(parsed(formula)))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in functions}
    return names | {LEVEL for function in functions if ast.unparse(function) == BY_LEVEL}


def at_level(level: float, count: int) -> int:
    """Which of so many entries of by_level holds: the first at level 1, and the last from its own level on."""
    return max(1, min(count, int(level))) - 1


def worked_out(formula: str, numbers: Numbers) -> int | float:
    from simpleeval import SimpleEval

    for name in sorted(names_in(formula) - numbers.keys()):
        if name.upper() in STATS:
            raise ValueError(_("speaks of {stat}, but only a hero's own numbers can go by stats", stat=name.upper()))
        known = [each.upper() if each.upper() in STATS else each for each in numbers]
        raise ValueError(
            _(
                "is no number, and as a formula has an {problem}; or add it to [values]",
                problem=unknown("name", name, known, within="value"),
            )
        )
    functions = FUNCTIONS | {BY_LEVEL: lambda *entries: entries[at_level(numbers[LEVEL], len(entries))]}
    try:
        number = float(SimpleEval(_OPERATORS, functions, dict(numbers)).eval(formula, parsed(formula)))
    except ZeroDivisionError:
        raise ValueError(_("divides by 0")) from None
    except TypeError:
        raise ValueError(_("gives a function too few or too many numbers")) from None
    except (OverflowError, ValueError):
        number = math.inf
    if not abs(number) <= limits.POINTS:
        raise ValueError(_("comes to more than the limit of {limit}", limit=limits.POINTS))
    return round(number) if abs(number - round(number)) < 1e-9 else number
