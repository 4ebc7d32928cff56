"""Numbers as a designer reads them. None is shown as surer than its interval, or its being cut off, allows."""

from math import ceil, floor, isfinite, log10

from babel.numbers import format_decimal

from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES
from dracak.studies.figure import ROUNDING, Figure
from dracak.translation import _, current

NO_BREAK = "\N{NO-BREAK SPACE}"
SIGNS = {"at least": "≥", "at most": "≤", "between": "?", "not run": "?"}
_SLACK = 1e-7
"""Keeps rounding outwards from turning 29.99999999 into 29.9."""


def is_chance(metric: str) -> bool:
    return metric in (*CHANCES, "share")


def figure_of(estimate: Estimate | float, metric: str = "win") -> Figure:
    """For what a result, a table or the scenario itself gives."""
    numbers = estimate if isinstance(estimate, Estimate) else Estimate.exact(estimate)
    return Figure(*numbers, "exact" if numbers.is_exact else "estimate", metric)


def number(value: float, places: int = 1, signed: bool = False) -> str:
    rounded = round(float(value), places)
    text = format_decimal(abs(rounded), "#,##0" + ("." + "0" * places) * bool(places), locale=current())
    return ("\N{MINUS SIGN}" if rounded < 0 else "+" * (signed and rounded > 0)) + text


def short(value: float) -> str:
    """With only the decimals that it needs."""
    return format_decimal(value, "#,##0.######", locale=current()).replace("-", "\N{MINUS SIGN}")


def _down(value: float, places: int) -> float:
    return floor(value * 10**places + _SLACK) / 10**places


def _up(value: float, places: int) -> float:
    return ceil(value * 10**places - _SLACK) / 10**places


def percent(chance: Estimate | float, places: int = 1) -> str:
    """Only what is proved is 0 or 100. Near either end, it says as much as the interval does."""
    value, low, high = (100 * part for part in figure_of(chance).estimate)
    smallest, relation = 10.0**-places, ""
    if low == high and value in (0, 100):
        places = 0
    elif value < smallest:
        relation, value = "<", max(smallest, _up(high, places))
    elif value > 100 - smallest:
        relation, value = ">", min(100 - smallest, _down(low, places))
    return NO_BREAK.join(filter(None, (relation, number(value, places), "%")))


def _places(width: float, fewest: int) -> int:
    return min(fewest + 4, max(fewest, ceil(-log10(width)))) if width > 0 else fewest


def _interval(figure: Figure, scale: float, fewest_places: int) -> str:
    """Rounded outwards, so it never shows as narrower than it is. Empty for an exact figure."""
    if figure.low == figure.high:
        return ""
    places = _places(scale * (figure.high - figure.low), fewest_places)
    low, high = number(_down(scale * figure.low, places), places), number(_up(scale * figure.high, places), places)
    return _("{low} to {high}", low=low, high=high) if figure.low < 0 else f"{low}–{high}"


def _bound(figure: Figure, places: int) -> str:
    scale = 100 if is_chance(figure.metric) else 1
    unit, signed = f"{NO_BREAK}%" * (scale > 1 and figure.form == "level"), figure.form == "change"
    low = isfinite(figure.low) and number(_down(scale * figure.low, places), places, signed) + unit
    high = isfinite(figure.high) and number(_up(scale * figure.high, places), places, signed) + unit
    if low and high and figure.kind == "between":
        return _("{low} to {high}", low=low, high=high)
    end = low if figure.kind == "at least" else high if figure.kind == "at most" else ""
    return f"{SIGNS[figure.kind]}{NO_BREAK}{end}" if end else _("not run") if figure.kind == "not run" else _("unknown")


def value_and_interval(figure: Figure, places: int | None = None) -> tuple[str, str]:
    """A change of chances is in percentage points, without its unit."""
    width, signed = figure.high - figure.low, figure.form == "change"
    if figure.is_bound:
        return _bound(figure, 1 if places is None else places), ""
    if not is_chance(figure.metric):
        places = min(3, _places(width, 2)) if places is None else places
        return number(figure.value, places, signed), _interval(figure, 1, places)
    if figure.form == "size" and places is None and figure.low > ROUNDING and figure.high < 0.0005:
        return f"<{NO_BREAK}{number(0.1)}", ""
    if figure.form != "level":
        return number(100 * figure.value, 1 if places is None else places, signed), _interval(figure, 100, 1)
    if places is None:
        places = min(2, _places(100 * width, 1)) if 0.001 <= figure.value <= 0.999 else 1
    return percent(figure.estimate, places), _interval(figure, 100, places)


def _with_interval(value: str, bounds: str) -> str:
    return f"{value} ({bounds})" if bounds else value


def brief(figure: Figure, places: int | None = None) -> str:
    """For a chart, which draws the interval."""
    return _("never used") if figure.unused else value_and_interval(figure, places)[0]


def cell(figure: Figure) -> str:
    """For a table, whose heading gives the unit."""
    return _("never used") if figure.unused else _with_interval(*value_and_interval(figure))


def estimate(figure: Estimate, metric: str = "win") -> str:
    return cell(figure_of(figure, metric))


def told(figure: Figure) -> str:
    """For a sentence."""
    is_plain_count = figure.kind == "exact" and not is_chance(figure.metric) and not 0 < abs(figure.value) < 1
    value, bounds = value_and_interval(figure, 1 if is_plain_count else None)
    if is_chance(figure.metric) and figure.form != "level" and any(map(str.isdigit, value)):
        value = _("{gap} points", gap=value)
    return _with_interval(value, bounds)
