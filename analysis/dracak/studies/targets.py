"""What a figure should be: win=0.8, win>=80%, exchanges=3..5."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from dracak.engine.metrics import CHANCES
from dracak.errors import InputError
from dracak.studies.figure import ROUNDING, Figure
from dracak.studies.scope import metric_named
from dracak.translation import _

Targets = str | Sequence[str] | Mapping[str, Any]
_NUMBER = r"(\d{1,15}(?:\.\d+)?|\.\d+)\s*(%?)"
_TARGET = re.compile(rf"\s*(\w+(?: \w+)*)\s*(=|>=?|<=?|≥|≤)\s*{_NUMBER}\s*(?:(?:\.\.|[-–])\s*{_NUMBER}\s*)?")
VERDICTS = ("yes", "too close", "cut off", "no")
NEAR_A_CHANCE, NEAR_A_COUNT = 0.025, 0.5


class Target(NamedTuple):
    metric: str
    low: float
    high: float

    @classmethod
    def parse(cls, text: str) -> "Target":
        if not (found := _TARGET.fullmatch(text)) or (found[5] and found[2] != "="):
            if "," in text:
                raise InputError(_("target {text!r}: write a decimal point, not a comma", text=text))
            raise InputError(_("target {text!r}: write win=0.8, win>=80% or exchanges=3..5", text=text))
        metric = metric_named(found[1])
        scale = 100 if found[4] or found[6] else 1
        if scale > 1 and metric not in CHANCES:
            raise InputError(
                _("target {text!r}: {metric} is a count, not a chance; leave out the %", text=text, metric=found[1])
            )
        first, last = float(found[3]) / scale, float(found[5] or found[3]) / scale
        if first > last or (metric in CHANCES and last > 1):
            raise InputError(_("target {text!r}: go from low to high, and write a chance as 0.8 or 80%", text=text))
        if found[2] != "=":
            return cls(metric, first, inf) if found[2][0] in ">≥" else cls(metric, -inf, first)
        near = 0 if found[5] else NEAR_A_CHANCE if metric in CHANCES else NEAR_A_COUNT
        return cls(metric, max(0, first - near), min(1 if metric in CHANCES else inf, last + near))

    def verdict(self, figure: Figure) -> str:
        """One of VERDICTS. Where the figure may lie on either side, it says whether dice or a cut are to blame."""
        low, high = self.low - ROUNDING, self.high + ROUNDING
        if low <= figure.low and figure.high <= high:
            return "yes"
        return "no" if figure.high < low or figure.low > high else "cut off" if figure.is_bound else "too close"

    def miss(self, figure: Figure) -> float:
        """How far off: in chance, or as a share of the bound."""
        gap = max(0.0, self.low - figure.value, figure.value - self.high)
        return gap if self.metric in CHANCES else gap / max(1, self.low if figure.value < self.low else self.high)


def parse_targets(targets: Targets) -> list[Target]:
    if isinstance(targets, Mapping):
        targets = [
            f"{metric}={'..'.join(map(str, wish)) if isinstance(wish, tuple | list) else wish}"
            for metric, wish in targets.items()
        ]
    if not (
        parsed := [Target.parse(str(text)) for text in (targets if isinstance(targets, list | tuple) else [targets])]
    ):
        raise InputError(_("target: give at least one, like win=0.8"))
    return parsed


def overall(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index)
