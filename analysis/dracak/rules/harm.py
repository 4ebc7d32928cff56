"""ZÁSAH: how strong a hit is, and what it does to a harm track."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Ints
from dracak.rules.state import Fate
from dracak.scenario.combatants import Combatant, Wounds

LIGHT, HEAVY, KNOCKOUT, DEATH = range(1, 5)


def strength(
    roll: Array | int,
    adjustment: Array | int,
    armour: Array | int,
    piercing: Array | int = 0,
    fixed_grade: Array | bool = False,
) -> Array:
    """The strength of a hit whose weapon shows `roll`."""
    change = adjustment - np.maximum(0, np.subtract(armour, piercing))
    return np.maximum(0, roll + change * np.logical_not(fixed_grade))


class Harm(NamedTuple):
    """Harm carried. A light wound is one point and a heavy wound two."""

    points: Array
    light: Array
    heavy: Array


class Pool:
    """Endurance: strengths add up."""

    def __init__(self, endurance: int) -> None:
        self.endurance = self.hardest = self.states = endurance
        self.cells = 2 * endurance

    def landing(self) -> tuple[Ints, Ints]:
        """For each cell (a state plus a hit no stronger than `hardest`): the next state, and the Fate."""
        points = np.arange(self.cells)
        return points, np.where(points >= self.endurance, Fate.EXHAUSTED, Fate.STANDS)

    def read(self, cell: Array) -> Harm:
        return Harm(cell, cell * 0, cell * 0)

    def healed(self, cell: Array, amount: int) -> Array:
        return np.maximum(0, cell - amount)


class Boxes:
    """The game's wound boxes: a wound with no free box becomes the next grade."""

    hardest = DEATH

    def __init__(self, boxes: Wounds) -> None:
        self.boxes = boxes
        self.states = (boxes.light + 1) * (boxes.heavy + 1)
        self.cells = self.states * (DEATH + 1)

    def _cell(self, light: Array, heavy: Array) -> Ints:
        return (heavy * (self.boxes.light + 1) + light) * (DEATH + 1)

    def landing(self) -> tuple[Ints, Ints]:
        cell = np.arange(self.cells)
        _, light, heavy = self.read(cell)
        grade = cell % (DEATH + 1)
        grade += (grade == LIGHT) & (light == self.boxes.light)
        grade += (grade == HEAVY) & (heavy == self.boxes.heavy)
        out = (grade == KNOCKOUT) * Fate.KNOCKED_OUT + (grade == DEATH) * Fate.DEAD
        return self._cell(light + (grade == LIGHT), heavy + (grade == HEAVY)), out

    def read(self, cell: Array) -> Harm:
        heavy, light = divmod(cell // (DEATH + 1), self.boxes.light + 1)
        return Harm(light + HEAVY * heavy, light, heavy)

    def healed(self, cell: Array, amount: int) -> Array:
        _, light, heavy = self.read(cell)
        left_for_heavy = np.maximum(0, amount - light)
        return self._cell(np.maximum(0, light - amount), np.maximum(0, heavy - left_for_heavy))


class Track:
    """A combatant's harm. A horde's members fall one at a time, and no hit fells more than one."""

    def __init__(self, combatant: Combatant, members: int = 1) -> None:
        self.member = Boxes(combatant.wounds) if combatant.wounds else Pool(combatant.endurance or 0)
        self.members, self._capacity = members, combatant.capacity
        self.cells = members * self.member.cells
        self.states = members * self.member.states

    def landing(self) -> tuple[Ints, Ints]:
        after, out = self.member.landing()
        if self.members == 1:
            return np.where(out, 0, after), out
        member = np.arange(self.members)[:, None]
        after = member * self.member.cells + np.where(out, self.member.cells, after)
        return (after % self.cells).ravel(), (out * (member == self.members - 1)).ravel()

    def read(self, cell: Array) -> Harm:
        fallen, own = divmod(cell, self.member.cells)
        harm = self.member.read(own)
        return harm._replace(points=harm.points + fallen * self._capacity)

    def healed(self, cell: Array, amount: int) -> Array:
        """A horde's fallen stay down."""
        fallen, own = divmod(cell, self.member.cells)
        healed: Array = fallen * self.member.cells + self.member.healed(own, amount)
        return healed


def hits_to_fell(combatant: Combatant, hit: int) -> int:
    """How many hits of this strength, which is above 0, put an unhurt combatant out."""
    track = Track(combatant).member
    after, fate = track.landing()
    cell, hits = min(hit, track.hardest), 1
    while fate[cell] == Fate.STANDS:
        cell, hits = after[cell] + min(hit, track.hardest), hits + 1
    return hits


def first_wound(boxes: Wounds, hit: int) -> int:
    """The grade that a hit of this strength comes to on empty boxes."""
    track = Boxes(boxes)
    after, fate = (column[min(hit, DEATH)] for column in track.landing())
    return {Fate.KNOCKED_OUT: KNOCKOUT, Fate.DEAD: DEATH}.get(Fate(fate), int(track.read(after).points))
