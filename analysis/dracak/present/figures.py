"""Numbers as a designer reads them. Nothing is shown as 0 % or 100 % unless that is proved."""

from math import ceil, floor, log10

from babel.numbers import format_decimal

from dracak.engine.estimates import Estimate, as_percentage
from dracak.engine.metrics import CHANCES
from dracak.present.language import _, current

NO_BREAK = "\N{NO-BREAK SPACE}"


def number(value: float, places: int = 1, signed: bool = False) -> str:
    rounded = round(float(value), places)
    text = format_decimal(abs(rounded), "#,##0" + ("." + "0" * places) * bool(places), locale=current())
    return ("\N{MINUS SIGN}" if rounded < 0 else "+" * (signed and rounded > 0)) + text


def short(value: float) -> str:
    """With only the decimals that it needs."""
    return format_decimal(value, "#,##0.######", locale=current()).replace("-", "\N{MINUS SIGN}")


def percent(chance: Estimate | float, places: int = 1) -> str:
    relation, value, places = as_percentage(chance, places)
    return NO_BREAK.join(filter(None, (relation, number(value, places), "%")))


def _places(width: float, fewest: int) -> int:
    return min(fewest + 4, max(fewest, ceil(-log10(width)))) if width > 0 else fewest


def interval(figure: Estimate, scale: float = 1, fewest_places: int = 1) -> str:
    """Rounded outwards, so it never shows as narrower than it is. Empty for an exact figure."""
    if figure.is_exact:
        return ""
    places = _places(scale * (figure.high - figure.low), fewest_places)
    low, high = (
        rounding(bound * scale * 10**places) / 10**places
        for rounding, bound in ((floor, figure.low), (ceil, figure.high))
    )
    if low < 0:
        return _("{low} to {high}", low=number(low, places), high=number(high, places))
    return f"{number(low, places)}–{number(high, places)}"


def _with_interval(value: str, bounds: str) -> str:
    return f"{value} ({bounds})" if bounds else value


def value_and_interval(figure: Estimate, metric: str, is_difference: bool = False) -> tuple[str, str]:
    """A difference of chances is in percentage points, without its unit."""
    if metric not in CHANCES:
        places = min(3, _places(figure.high - figure.low, 2))
        return number(figure.value, places, is_difference), interval(figure, 1, places)
    if is_difference:
        return number(100 * figure.value, 1, signed=True), interval(figure, 100)
    places = min(2, _places(100 * (figure.high - figure.low), 1)) if 0.001 <= figure.value <= 0.999 else 1
    return percent(figure, places), interval(figure, 100, places)


def estimate(figure: Estimate, metric: str = "win", is_difference: bool = False) -> str:
    return _with_interval(*value_and_interval(figure, metric, is_difference))


def count(figure: Estimate) -> str:
    return number(figure.value) if figure.is_exact else estimate(figure, "exchanges")


def points(gap: Estimate, signed: bool = False) -> str:
    """A difference of chances, with its unit; its size alone unless `signed`."""
    if not signed and gap.value < 0:
        gap = Estimate(-gap.value, -gap.high, -gap.low)
    return _with_interval(_("{gap} points", gap=number(100 * gap.value, 1, signed)), interval(gap, 100))
