"""How a combatant's state is held: one 64-bit word, so that thousands of fights move in one array operation.

From the low bits up a word holds: the flags that the round reads; the posture and the harm as far as any rule
or policy can tell it apart, which together are the *sight*; why they are out; and the cell of the harm table.
"""

from enum import IntEnum
from functools import reduce
from operator import or_
from typing import NamedTuple

from dracak.arrays import Array

DISADVANTAGE, EVEN, ADVANTAGE = range(3)

OUT, LEFT, PASSIVE, ENGAGED = 1, 2, 4, 8
GONE = OUT | LEFT
SIGHT_SHIFT, SIGHT_END = 4, 34
POSITION_BITS = 0b11 << SIGHT_SHIFT
EXHAUSTED, KNOCKED_OUT, DEAD, YIELDED, ROUTED = (OUT | 1 << SIGHT_END + cause for cause in range(5))
# One spare bit below the cell takes the carry when two words are added.
CELL_SHIFT = SIGHT_END + 6
BELOW_CELL = (1 << CELL_SHIFT) - 1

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


class Posture(NamedTuple):
    """Everything about a combatant that an exchange sets outright."""

    position: int = EVEN
    threat: int = 0
    pushed: int = 0
    broken: int = 0
    mag: int = 0
    bonus: int = 0
    treated: int = 0


class Layout:
    """Bit fields for a posture, each only as wide as the scenario needs."""

    def __init__(self, highest: Posture) -> None:
        self.highest = highest
        widths = [value.bit_length() for value in highest]
        self.shifts = Posture(*(SIGHT_SHIFT + sum(widths[:field]) for field in range(len(widths))))
        self.masks = Posture(*((1 << width) - 1 << shift for width, shift in zip(widths, self.shifts, strict=True)))
        self.end = SIGHT_SHIFT + sum(widths)

    def pack(self, posture: Posture) -> int:
        return sum(map(int.__lshift__, posture, self.shifts))

    def unpack(self, word: int) -> Posture:
        return Posture(*((word & mask) >> shift for mask, shift in zip(self.masks, self.shifts, strict=True)))

    def field(self, words: Array, name: str) -> Array:
        return (words & getattr(self.masks, name)) >> getattr(self.shifts, name)


# The fight's shared word counts the heroes' progress in half steps, and above it the foes' steps.
FOE_STEP = 1 << 16
HALF_STEPS = FOE_STEP - 1


class Cue(IntEnum):
    """Why an exchange happens."""

    OPPOSED = 0
    UNOPPOSED = 1
    IDLE = 2
    DANGER = 3
    NERVE = 4


class Ending(IntEnum):
    UNFINISHED = 0
    WIN = 1
    OBJECTIVE = 2
    ESCAPED = 3
    MUTUAL = 4
    LOSS = 5
    RETREATED = 6
    FOILED = 7


OUTCOMES = {
    "win": (Ending.WIN, Ending.OBJECTIVE),
    "escaped": (Ending.ESCAPED,),
    "mutual": (Ending.MUTUAL,),
    "loss": (Ending.LOSS, Ending.RETREATED, Ending.FOILED),
    "unfinished": (Ending.UNFINISHED,),
}


def is_win(ending: Array) -> Array:
    return (ending == int(Ending.WIN)) | (ending == int(Ending.OBJECTIVE))


def outcome_of(ending: Ending) -> str:
    return next(name for name, endings in OUTCOMES.items() if ending in endings)


def position_of(words: Array) -> Array:
    return (words & POSITION_BITS) >> SIGHT_SHIFT
