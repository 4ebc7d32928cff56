"""The names for where a combatant stands, why an exchange happens and how a fight ends."""

from enum import IntEnum
from typing import NamedTuple

from dracak.arrays import Array

DISADVANTAGE, EVEN, ADVANTAGE = range(3)


class Fate(IntEnum):
    """Why a combatant no longer stands. All but LEFT count as out."""

    STANDS = 0
    EXHAUSTED = 1
    KNOCKED_OUT = 2
    DEAD = 3
    YIELDED = 4
    ROUTED = 5
    LEFT = 6


class Posture(NamedTuple):
    """Everything about a combatant that an exchange sets outright."""

    position: int = EVEN
    threat: int = 0
    pushed: int = 0
    broken: int = 0
    mag: int = 0


class Counter(NamedTuple):
    """A number that each combatant keeps. It starts at 0."""

    name: str
    highest: int


class Cue(IntEnum):
    """Why an exchange happens."""

    OPPOSED = 0
    UNOPPOSED = 1
    IDLE = 2
    DANGER = 3
    NERVE = 4


HEROS_TURN = (Cue.OPPOSED, Cue.UNOPPOSED)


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
