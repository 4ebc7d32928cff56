"""What changes while fights are played."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from peers.terms import OUTCOMES, TALLIES


@dataclass(slots=True)
class Condition:
    """One combatant's state."""

    standing: bool = False
    position: int = 0
    harm: int = 0
    light_wounds: int = 0
    heavy_wounds: int = 0
    under_threat: bool = False
    target: int = 0
    engaged_in_round: int = 0


@dataclass(slots=True)
class Effects:
    """What the current exchange has brought about; it all lands together at the end."""

    achieved: bool = False
    deals: bool = False
    takes: bool = False
    dealt_bonus: int = 0
    taken_bonus: int = 0
    gives_ground: bool = False
    forced_back: bool = False
    foe_escapes: bool = False


@dataclass(slots=True)
class Fight:
    """Reused from fight to fight, so that nothing is allocated in the loop."""

    random_bits: Callable[[int], int]
    conditions: list[Condition]
    standing_heroes: list[int]
    standing_foes: list[int]
    idle_foes: list[int]
    heroes_left: int = 0
    foes_left: int = 0
    foe_escaped: bool = False
    roster_changed: bool = False
    targets_held_over: bool = False
    stopped: bool = False
    effects: Effects = field(default_factory=Effects)
    tallies: list[int] = field(default_factory=lambda: [0] * len(TALLIES))


@dataclass(slots=True)
class Totals:
    outcomes: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))
    sums: list[int] = field(default_factory=lambda: [0] * len(TALLIES))
    squares: list[int] = field(default_factory=lambda: [0] * len(TALLIES))


def blank_fight(combatants: int, seed: int) -> Fight:
    conditions = [Condition() for _ in range(combatants)]
    return Fight(Random(seed).getrandbits, conditions, [0] * combatants, [0] * combatants, [0] * combatants)
