"""Dice and their exact distribution."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from math import comb

import numpy as np
from numpy.typing import NDArray

from dracak import limits
from dracak.translation import _


@dataclass(frozen=True)
class Group:
    """`count` like dice, added or with a `sign` of -1 subtracted.

    `keep` is the highest so many, or if negative the lowest; 0 keeps all.
    """

    count: int
    sides: int
    keep: int = 0
    sign: int = 1

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{'+' if self.sign > 0 else '-'}{self.count}d{self.sides}{keep}"

    @property
    def ends(self) -> tuple[int, int]:
        """The totals with every die at 1, and with every die at its top."""
        kept = self.sign * (abs(self.keep) or self.count)
        return kept, kept * self.sides


@dataclass(frozen=True)
class Dice:
    """The sum of some groups of dice and a `bonus`. With no groups it is a flat number."""

    groups: tuple[Group, ...] = ()
    bonus: int = 0

    @classmethod
    def sum_of(cls, groups: list[Group], bonus: int) -> "Dice":
        """With like dice gathered, so that d6+d6 is 2d6."""
        alike = Counter[tuple[int, int]]()
        for group in groups:
            if not group.keep:
                alike[group.sides, group.sign] += group.count
        gathered = (
            group if group.keep else replace(group, count=alike.pop((group.sides, group.sign), 0)) for group in groups
        )
        return cls(tuple(group for group in gathered if group.count), bonus)

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus or not self.groups else ""
        return ("".join(map(str, self.groups)) + bonus).removeprefix("+")

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def lowest(self) -> int:
        return sum(min(group.ends) for group in self.groups) + self.bonus

    @property
    def highest(self) -> int:
        return sum(max(group.ends) for group in self.groups) + self.bonus

    @property
    def mean(self) -> float:
        return sum(total * chance for total, chance in self.chances().items())

    def chances(self) -> dict[int, float]:
        """The chance of every total from `lowest` to `highest`, in that order."""
        return dict(enumerate(_spread(self.groups).tolist(), start=self.lowest))

    def broken_limit(self) -> str | None:
        """The limit that these dice are past, if any."""
        if (
            self.count > limits.DICE
            or any(group.sides > limits.SIDES for group in self.groups)
            or sum(group.count * group.sides for group in self.groups) > limits.DICE_TOTAL
        ):
            return _(
                "{dice} dice of {sides} sides, adding up to at most {total}",
                dice=limits.DICE,
                sides=limits.SIDES,
                total=limits.DICE_TOTAL,
            )
        if any(
            group.keep and (group.count > limits.KEEP_DICE or group.sides > limits.KEEP_SIDES) for group in self.groups
        ):
            return _(
                "{dice} dice of {sides} sides for kh and kl",
                dice=limits.KEEP_DICE,
                sides=limits.KEEP_SIDES,
            )
        return _("{limit} added or taken off", limit=limits.POINTS) if abs(self.bonus) > limits.POINTS else None

    def plus(self, amount: int) -> "Dice | None":
        """None past a limit, or if even the highest roll would be below 0."""
        dice = replace(self, bonus=self.bonus + amount)
        return None if dice.broken_limit() or dice.highest < 0 else dice

    def with_advantage(self) -> "Dice | None":
        """One more die, and the lowest dropped. None past a limit, and unless the dice are alike and kept high."""
        if len(self.groups) != 1:
            return None
        (group,) = self.groups
        dice = replace(self, groups=(replace(group, count=group.count + 1, keep=group.keep or group.count),))
        return None if group.keep < 0 or group.sign < 0 or dice.broken_limit() else dice


@lru_cache(maxsize=256)
def _spread(groups: tuple[Group, ...]) -> NDArray[np.float64]:
    spreads = (_group_spread(group)[:: group.sign] for group in groups)
    return reduce(np.convolve, spreads, np.ones(1))


def _group_spread(group: Group) -> NDArray[np.float64]:
    if group.keep:
        highest = _keep_highest(group.count, group.sides, abs(group.keep))
        return highest if group.keep > 0 else highest[::-1]
    return reduce(np.convolve, [np.full(group.sides, 1 / group.sides)] * group.count)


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
