"""Many fights of one cast, as the round and abilities read and change them. The engine decides how they are held."""

from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from dracak.arrays import Array, Bools, Lanes
from dracak.rules.abilities.powers import Power
from dracak.rules.cast import Cast
from dracak.rules.harm import Harm
from dracak.rules.state import Counter
from dracak.scenario.triggers import Danger

EVERY = slice(None)
NOBODY = -1


class Who(NamedTuple):
    """A combatant in each of some fights, or with a slice of rows, a side."""

    row: Array | int | slice
    fight: Lanes = EVERY


class Fights(Protocol):
    """Arrays have a column for each fight."""

    going: Bools
    targets: Array
    """For each hero, the row of their target, or 0 for none; if the cast keeps targets."""

    @property
    def cast(self) -> Cast: ...

    @property
    def standing(self) -> Bools:
        """For each hero and foe."""

    def round_of(self, fights: Lanes | int) -> Array | int:
        """Counted from 0."""

    def stands(self, who: Who) -> Bools: ...

    def is_out(self, who: Who) -> Bools: ...

    def has_left(self, who: Who) -> Bools:
        """By escaping or withdrawing, and not out."""

    def is_waiting(self, who: Who) -> Bools:
        """It has yet to arrive. Until then it counts as out."""

    def is_hostile(self, who: Who) -> Bools:
        """A foe that stands and fights."""

    def is_idle(self, who: Who) -> Bools:
        """A hostile foe that nobody has engaged in this round."""

    def has_nerve(self, who: Who) -> Bools:
        """A foe that stands, and that the fall of others has not broken."""

    def position(self, who: Who) -> Array: ...

    def mag(self, who: Who) -> Array: ...

    def harm(self, who: Who) -> Harm: ...

    def counter(self, counter: Counter, who: Who) -> Array: ...

    def progress(self) -> tuple[Array, Array]:
        """The heroes' half steps towards the objective, and the foes' steps."""

    def set_counter(self, counter: Counter, who: Who, value: Array | int) -> None: ...

    def set_danger(self, danger: Danger | None) -> None: ...

    def disengage(self, who: Who) -> None: ...

    def place(self, who: Who, position: Array | int) -> None:
        """Pushes against footing count anew for whoever is moved."""

    def spend_mag(self, who: Who, amount: Array | int) -> None: ...

    def wound(self, who: Who, strength: Array) -> None:
        """It counts as dealt or taken, also for someone who is out already."""

    def heal(self, who: Who, amount: int) -> None: ...

    def leave(self, who: Who) -> None: ...

    def wait(self, who: Who) -> None: ...

    def renew(self, who: Who) -> None:
        """They stand unhurt in their starting position, with the MAG and counters that they had."""

    def note_use(self, power: Power, owner: Who, ally: Array | int) -> None:
        """For replays and the table of uses. `ally` is whom an action is meant for, or NOBODY."""

    def noting_effect(self, power: Power, owner: Who, target: Who) -> AbstractContextManager[None]:
        """Likewise, for whatever happens to the target within it."""


def fallen(fights: Fights, side: slice) -> Bools:
    """Who of a side no longer stands. One who has yet to arrive has not fallen."""
    return ~fights.standing[side] & ~fights.is_waiting(Who(side))
