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
class Status:
    """What abilities and teamwork add to a combatant's state."""

    bursts_left: int = 0
    stuns_left: int = 0
    guards_left: int = 0
    stunned_until: int = 0  # a round
    poison_strength: int = 0
    poison_rounds: int = 0
    bonus: int = 0
    treated: int = 0
    aside_in_round: int = 0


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
    # Only abilities read these.
    strong_attack: bool = False
    sneaks: bool = False
    idle: bool = False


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
    # Only abilities and teamwork read these.
    round_number: int = 0
    aided: int = 0
    statuses: list[Status] | None = None


@dataclass(slots=True)
class Totals:
    outcomes: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))
    sums: list[int] = field(default_factory=lambda: [0] * len(TALLIES))
    squares: list[int] = field(default_factory=lambda: [0] * len(TALLIES))


def blank_fight(combatants: int, seed: int, has_statuses: bool) -> Fight:
    conditions = [Condition() for _ in range(combatants)]
    statuses = [Status() for _ in range(combatants)] if has_statuses else None
    rosters = ([0] * combatants for _ in range(3))
    return Fight(Random(seed).getrandbits, conditions, *rosters, statuses=statuses)
