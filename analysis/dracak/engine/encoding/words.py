"""How a combatant's state is held: one 64-bit word, so that thousands of fights move in one array operation.

From the low bits up a word holds: the flags that the round reads; the posture and the harm as far as any rule
or policy can tell it apart, which together are the *sight*; why they are out; and the cell of the harm table.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

from dracak.arrays import Array
from dracak.rules.state import Counter, Fate, Posture

OUT, LEFT, PASSIVE, ENGAGED = 1, 2, 4, 8
GONE = OUT | LEFT
SIGHT_SHIFT, SIGHT_END = 4, 33
POSITION_BITS = 0b11 << SIGHT_SHIFT
EXHAUSTED, KNOCKED_OUT, DEAD, YIELDED, ROUTED, WAITING = (OUT | 1 << SIGHT_END + cause for cause in range(6))
# One spare bit below the cell takes the carry when two words are added.
CELL_SHIFT = SIGHT_END + 7
BELOW_CELL = (1 << CELL_SHIFT) - 1

FLAGS_OF_FATE = {
    Fate.STANDS: 0,
    Fate.EXHAUSTED: EXHAUSTED,
    Fate.KNOCKED_OUT: KNOCKED_OUT,
    Fate.DEAD: DEAD,
    Fate.YIELDED: YIELDED,
    Fate.ROUTED: ROUTED,
    Fate.LEFT: LEFT,
}
# Harm comes first: it is the cause when a blow and a position take someone out together.
FATES = {
    "death": DEAD,
    "knockout": KNOCKED_OUT,
    "endurance": EXHAUSTED,
    "position": ROUTED,
    "yielded": YIELDED,
    "left": LEFT,
}
ANY_FATE = reduce(or_, FATES.values())

# The fight's shared word counts the heroes' progress in half steps, and above it the foes' steps.
FOE_STEP = 1 << 16
HALF_STEPS = FOE_STEP - 1
_USABLE_BITS = 63


def fate_of(word: int) -> str | None:
    """A key of FATES; None for someone who stands, or has yet to arrive."""
    return next((name for name, flags in FATES.items() if word & flags == flags), None)


def position_of(words: Array) -> Array:
    return (words & POSITION_BITS) >> SIGHT_SHIFT


class Layout:
    """Bit fields for a posture, each only as wide as the scenario needs."""

    def __init__(self, highest: Posture) -> None:
        self.highest = highest
        widths = [value.bit_length() for value in highest]
        self.shifts = Posture(*(SIGHT_SHIFT + sum(widths[:field]) for field in range(len(widths))))
        self.masks = Posture(*((1 << width) - 1 << shift for width, shift in zip(widths, self.shifts, strict=True)))
        self.end = SIGHT_SHIFT + sum(widths)
        self.posture_bits = sum(self.masks)
        self._postures: dict[int, Posture] = {}

    def pack(self, posture: Posture) -> int:
        return sum(map(int.__lshift__, posture, self.shifts))

    def unpack(self, word: int) -> Posture:
        if (bits := word & self.posture_bits) not in self._postures:
            fields = zip(self.masks, self.shifts, strict=True)
            self._postures[bits] = Posture(*((bits & mask) >> shift for mask, shift in fields))
        return self._postures[bits]


class Field(NamedTuple):
    """Where a counter lies: in which of a combatant's further words, and where in it."""

    word: int
    shift: int
    mask: int


def lay_out(counters: Iterable[Counter]) -> dict[Counter, Field]:
    """In as many words as they need."""
    fields, word, used = {}, 0, 0
    for counter in counters:
        width = counter.highest.bit_length()
        if used + width > _USABLE_BITS:
            word, used = word + 1, 0
        fields[counter] = Field(word, used, (1 << width) - 1 << used)
        used += width
    return fields
