"""Dice notation: `2d6`, `d6`, `1d4-1`, `3d6kh2+1`, `3d6kl2` or the Czech `2k6`."""

import re
from itertools import product
from typing import NamedTuple

NOTATION = re.compile(r"(\d*)[dk](\d+)(?:k([hl])(\d+))?([+-]\d+)?")


class Dice(NamedTuple):
    rolled: int
    sides: int
    kept: int
    keeps_highest: bool
    bonus: int


def parse_dice(notation: str | int) -> Dice:
    """Reads dice; a whole number is a bonus with no dice."""
    if isinstance(notation, int):
        return Dice(0, 1, 0, True, notation)
    match = NOTATION.fullmatch(notation.replace(" ", ""))
    if match is None:
        raise ValueError(f"{notation!r} is not dice notation")
    rolled, sides, end, kept, bonus = match.groups()
    return Dice(int(rolled or 1), int(sides), int(kept or rolled or 1), end != "l", int(bonus or 0))


def equally_likely_sums(dice: Dice) -> list[int]:
    """The sum of the kept dice, without the bonus, for every way that they can fall."""
    throws = product(range(1, dice.sides + 1), repeat=dice.rolled)
    return [sum(sorted(throw, reverse=dice.keeps_highest)[: dice.kept]) for throw in throws]
