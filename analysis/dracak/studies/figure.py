"""A figure that knows what it is. Every table, chart, file and verdict of a study is made of these."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import hypot
from typing import Any, Literal

from dracak.engine.estimates import Estimate, difference

Kind = Literal["exact", "estimate", "at least", "at most", "between", "not run"]
HIGHER_IS_BETTER = ("win", "flawless", "objective", "dealt", "fights_to_out", "harmless_taken", "comeback", "success")
ROUNDING = 1e-9


@dataclass(frozen=True)
class Figure:
    """The truth lies from `low` to `high`: surely if `kind` is exact, and otherwise in 95 % of runs.

    A run that was cut off gives a *bound*: `value` is what it had reached, and `low` and `high` allow for whatever
    could have followed. So a verdict that reads only `low` and `high` claims no more than the run shows.
    """

    value: float
    low: float
    high: float
    kind: Kind = "exact"
    metric: str = "win"
    fight: str = ""
    policy: str = ""
    engine: str = "solve"
    form: Literal["level", "change", "size"] = "level"
    """A change is one level less another. A size is a change whose direction is told in words."""
    unused: bool = False
    """Of a change: what was changed never came into play."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)

    @property
    def may_be_higher(self) -> bool:
        return self.kind in ("at least", "between", "not run")

    @property
    def may_be_lower(self) -> bool:
        return self.kind in ("at most", "between", "not run")

    @property
    def is_bound(self) -> bool:
        return self.may_be_higher or self.may_be_lower

    @property
    def is_clear(self) -> bool:
        """Of a change: its direction is known."""
        return self.low > ROUNDING or self.high < -ROUNDING

    @property
    def is_tie(self) -> bool:
        """Of a change: it was measured, and cannot be told from none."""
        return not (self.is_clear or self.is_bound or self.unused)

    def exactly(self, value: float) -> "Figure":
        return replace(self, value=value, low=value, high=value, kind="exact")

    def __neg__(self) -> "Figure":
        kind = kind_of(self.may_be_lower, self.may_be_higher, self.kind == "exact")
        kind = "not run" if self.kind == "not run" else kind
        return replace(self, value=-self.value + 0.0, low=-self.high + 0.0, high=-self.low + 0.0, kind=kind)

    def less(self, other: "Figure") -> "Figure":
        """For levels from independent runs. Changes may share a run, so their intervals are simply added."""
        if self.is_bound or other.is_bound or self.form != "level":
            gap = Estimate(self.value - other.value, self.low - other.high, self.high - other.low)
        else:
            gap = difference(self.estimate, other.estimate)
        change = replace(_combined(gap, [self, -other]), form="change", unused=False)
        return change.exactly(0.0) if change.kind == "exact" and abs(change.value) < ROUNDING else change

    def for_the_better(self) -> "Figure":
        """A change, turned so that above 0 is good for the heroes."""
        return self if self.metric in HIGHER_IS_BETTER else -self

    def as_level(self) -> "Figure":
        """For a change that shares no run with those that it is set against."""
        return replace(self, form="level")

    def up_to(self, high: float) -> "Figure":
        return replace(self, high=high, kind="estimate" if self.kind == "exact" and high > self.low else self.kind)

    def as_size(self) -> "Figure":
        return replace(self, form="size")

    def __abs__(self) -> "Figure":
        return (-self if self.value < 0 else self).as_size()

    def cells(self, name: str = "") -> dict[str, Any]:
        """As the columns value, low, high and kind; or given a name, as name, name_low and so on."""
        return dict(zip(columns_of(name), (self.value, self.low, self.high, self.kind), strict=True))

    def row(self) -> dict[str, Any]:
        """`cells`, and what it is a figure of."""
        return self.cells() | {"metric": self.metric, "engine": self.engine}

    @classmethod
    def of_row(cls, row: Mapping[Any, Any], name: str = "", **facts: Any) -> "Figure":
        """The reverse of `cells` and `row`. A result's tables have no kind, and theirs follows from the interval."""
        value, low, high, kind = columns_of(name)
        known = {key: row[key] for key in ("metric", "policy", "engine", "unused") if key in row}
        known["kind"] = row.get(kind, "exact" if row[low] == row[high] else "estimate")
        return cls(float(row[value]), float(row[low]), float(row[high]), **known | facts)


def columns_of(name: str) -> tuple[str, str, str, str]:
    return (name, f"{name}_low", f"{name}_high", f"{name}_kind") if name else ("value", "low", "high", "kind")


def kind_of(may_be_higher: bool, may_be_lower: bool, is_exact: bool) -> Kind:
    if may_be_higher or may_be_lower:
        return "between" if may_be_higher and may_be_lower else "at least" if may_be_higher else "at most"
    return "exact" if is_exact else "estimate"


def _combined(numbers: Estimate, parts: Sequence[Figure]) -> Figure:
    """A sum of `parts`, which is as doubtful as the most doubtful of them."""
    kind = kind_of(
        any(part.may_be_higher for part in parts),
        any(part.may_be_lower for part in parts),
        all(part.kind == "exact" for part in parts),
    )
    engine = "solve" if all(part.engine == "solve" for part in parts) else "simulate"
    return replace(parts[0], **numbers._asdict(), kind=kind, engine=engine)


def mean(figures: Sequence[Figure]) -> Figure:
    """Of levels. Figures that are equal come from one run, whose error does not average out."""
    if len({figure.estimate for figure in figures}) == 1:
        return figures[0]
    value = sum(figure.value for figure in figures) / len(figures)
    # Rounding must not turn all but certain into certain.
    value = min(value, max(figure.value for figure in figures) * (1 - 1e-15))
    copies = Counter(figure.estimate for figure in figures)
    below = [(each.value - each.low) * count / len(figures) for each, count in copies.items()]
    above = [(each.high - each.value) * count / len(figures) for each, count in copies.items()]
    if any(figure.is_bound for figure in figures):
        return _combined(Estimate(value, value - sum(below), value + sum(above)), figures)
    return _combined(Estimate(value, value - hypot(*below), value + hypot(*above)), figures)


def highest(figures: Iterable[Figure]) -> Figure:
    """It is a bound if another figure, which was cut off, could yet pass it."""
    figures = list(figures)
    top = max(figures, key=lambda figure: round(figure.value, 12))
    ceiling = max((figure.high for figure in figures if figure.may_be_higher), default=top.high)
    if ceiling <= top.high:
        return top
    return replace(top, high=ceiling, kind=kind_of(True, top.may_be_lower, False))


def lowest(figures: Iterable[Figure]) -> Figure:
    return -highest(-figure for figure in figures)
