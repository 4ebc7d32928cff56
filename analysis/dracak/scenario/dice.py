"""Dice notation and its exact distribution."""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from dracak import limits
from dracak.scenario.words import plain_signs

_NOTATION = re.compile(r"(\d{0,12}) ?[dk] ?(\d{1,12}) ?(?:(k[hl]?) ?(\d{1,12}))? ?(?:([+-]) ?(\d{1,12}))?")


@dataclass(frozen=True)
class Dice:
    """`count` dice plus `bonus`. `keep` is the highest so many, or if negative the lowest; 0 keeps all."""

    count: int = 0
    sides: int = 1
    keep: int = 0
    bonus: int = 0

    @classmethod
    def parse(cls, text: str) -> "Dice":
        found = _NOTATION.fullmatch(" ".join(plain_signs(text).lower().split()))
        if not found:
            raise ValueError(f"{text!r} is not dice; write them like 2d6, 2k6, 1d4-1 or 3d6kh2+1")
        count, sides, keep = int(found[1] or 1), int(found[2]), int(found[4] or 0)
        bonus = int(found[5] + found[6]) if found[5] else 0
        if found[3] == "k":
            raise ValueError(f"{text!r} is ambiguous: write kh{keep} to keep the highest or kl{keep} the lowest")
        if not (1 <= count <= limits.DICE and 1 <= sides <= limits.SIDES) or count * sides > limits.DICE_TOTAL:
            raise ValueError(
                f"{text!r} is outside the limit: 1 to {limits.DICE} dice of 1 to {limits.SIDES} sides, "
                f"adding up to at most {limits.DICE_TOTAL}"
            )
        if found[3] and not 1 <= keep <= count:
            raise ValueError(f"{text!r} must keep from 1 to {count} dice")
        if keep and (count > limits.KEEP_DICE or sides > limits.KEEP_SIDES):
            raise ValueError(
                f"{text!r} is past the limit for kh and kl: {limits.KEEP_DICE} dice of {limits.KEEP_SIDES} sides"
            )
        if abs(bonus) > limits.POINTS:
            raise ValueError(f"{text!r} adds more than the limit of {limits.POINTS}")
        return cls(count, sides, -keep if found[3] == "kl" else keep, bonus)

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{self.count}d{self.sides}{keep}{f'{self.bonus:+}' if self.bonus else ''}"

    @property
    def lowest(self) -> int:
        return (abs(self.keep) or self.count) + self.bonus

    @property
    def highest(self) -> int:
        return (abs(self.keep) or self.count) * self.sides + self.bonus

    def chances(self) -> dict[int, float]:
        """The chance of each total, lowest first."""
        return dict(enumerate(_spread(self.count, self.sides, self.keep).tolist(), start=self.lowest))


@lru_cache(maxsize=256)
def _spread(count: int, sides: int, keep: int) -> NDArray[np.float64]:
    if keep:
        highest = _keep_highest(count, sides, abs(keep))
        return highest if keep > 0 else highest[::-1]
    spread = np.ones(1)
    for _ in range(count):
        spread = np.convolve(spread, np.full(sides, 1 / sides))
    return spread


def _keep_highest(count: int, sides: int, keep: int) -> NDArray[np.float64]:
    """Deals the dice out to faces from the top down, so the first `keep` dealt are the kept ones."""
    width = keep * (sides - 1) + 1
    by_dealt = np.zeros((count + 1, width))
    by_dealt[0, 0] = 1
    for face in reversed(range(sides)):
        for dealt in reversed(range(count)):
            for showing in range(1, count - dealt + 1):
                gain = face * min(showing, max(0, keep - dealt))
                chance = comb(count - dealt, showing) / sides**showing
                by_dealt[dealt + showing, gain:] += chance * by_dealt[dealt, : width - gain]
    return by_dealt[count]
