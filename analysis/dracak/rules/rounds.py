"""The round: the script, who acts on whom, idle foes, and when the fight is over.

Functions take a batch of fights as its words and, where that is quicker, as the matrix of who stands.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.rules.cast import Cast, nearest_allowed
from dracak.rules.state import (
    ADVANTAGE,
    ENGAGED,
    FOE_STEP,
    GONE,
    HALF_STEPS,
    LEFT,
    OUT,
    PASSIVE,
    POSITION_BITS,
    SIGHT_SHIFT,
    Cue,
    Ending,
    position_of,
)
from dracak.scenario.encounters import ScriptRound
from dracak.scenario.words import INITIATIVE, fold

_UNSCRIPTED = ScriptRound.model_construct()


class Slot(NamedTuple):
    """A place in the round. `row` is the hero whose turn it is, or the foe, which then picks a hero."""

    cue: Cue
    row: int

    @property
    def is_a_foes(self) -> bool:
        return self.cue in (Cue.IDLE, Cue.NERVE)


class Rounds:
    """Rounds are numbered from 0. From `horizon` on they are all alike."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.script, self.objective = cast.scene.script, cast.scene.objective
        self.deadline = self.objective.deadline if self.objective else None
        self.horizon = max(len(self.script), self.deadline or 0)
        heroes = range(len(cast.heroes))
        first = [fold(name) for name in cast.scenario.turn_order]

        def initiative(hero: int) -> tuple[int, int]:
            name = fold(cast.heroes[hero].name)
            return first.index(name) if name in first else len(first), INITIATIVE.index(cast.heroes[hero].attack)

        self._order = sorted(heroes, key=initiative)
        faced_first = sorted(heroes, key=lambda hero: cast.heroes[hero].at_range)
        self._faced_before = [faced_first[: faced_first.index(hero)] for hero in heroes]
        self._small = np.min_scalar_type(len(cast.combatants))
        opponents = [min(foe.opponents * foe.horde, len(heroes)) for foe in cast.foes]
        self._opponents = np.array(opponents, self._small)
        self._must_close_in = np.array([foe.must_close_in for foe in cast.foes], bool)
        self._usual_opponents = max(opponents, key=opponents.count, default=0)
        self._unusual = [foe for foe, count in enumerate(opponents) if count != self._usual_opponents]

    def _entry(self, number: int) -> ScriptRound:
        return self.script[number] if number < len(self.script) else _UNSCRIPTED

    def expired(self, number: int) -> Ending | None:
        """How a fight ends by reaching this round, if it does."""
        if not self.cast.foes and number >= len(self.script):
            return Ending.WIN
        return Ending.FOILED if self.deadline and number >= self.deadline else None

    def open(self, words: Array, number: int, as_stored: Callable[[int], int] = int) -> None:
        """`as_stored` is for words that are held in a narrower form."""
        cast, entry = self.cast, self._entry(number)
        if len(cast.foes) > 1:
            words[cast.foe_rows] &= ~ENGAGED
        for rows, position in ((cast.hero_rows, entry.heroes), (cast.foe_rows, entry.foes)):
            for row, combatant in enumerate(cast.combatants[rows], rows.start) if position else ():
                placed = nearest_allowed(combatant, position or "even") << SIGHT_SHIFT
                if pushed := cast.layout.masks.pushed:
                    words[row, words[row] & POSITION_BITS != placed] &= ~pushed
                words[row] = words[row] & ~POSITION_BITS | placed
        if cast.dangers:
            words[cast.danger_row] = as_stored(cast.danger_word(entry.danger)) if entry.danger else 0

    def slots(self, number: int) -> list[Slot]:
        cast, entry = self.cast, self._entry(number)
        foes = list(enumerate(cast.foes, cast.foe_rows.start))
        slots = [Slot(Cue.NERVE, row) for row, foe in foes if foe.morale and foe.morale.fallen]
        if entry.danger:
            slots += [Slot(Cue.DANGER, hero) for hero in self._order]
        if foes:
            slots += [Slot(Cue.UNOPPOSED if entry.ambush else Cue.OPPOSED, hero) for hero in self._order]
        # A lone foe is always engaged.
        if len(foes) > 1 and not entry.ambush:
            slots += [Slot(Cue.IDLE, row) for row, foe in foes if foe.stance == "fights"]
        return slots

    def standing(self, words: Ints) -> Bools:
        return words[: len(self.cast.combatants)] & GONE == 0

    def due(self, slot: Slot, words: Ints, standing: Bools) -> Array:
        """In which fights the slot has an exchange."""
        cast = self.cast
        broken = cast.layout.masks.broken
        if slot.cue == Cue.IDLE:
            return np.equal(words[slot.row] & (GONE | PASSIVE | ENGAGED | broken), 0)
        if slot.cue == Cue.NERVE:
            morale = cast.foes[slot.row - cast.foe_rows.start].morale
            fallen = len(cast.foes) - self.count(standing[cast.foe_rows])
            return np.logical_and(words[slot.row] & (GONE | broken) == 0, fallen >= (morale and morale.fallen))
        return np.asarray(standing[slot.row])

    def count(self, rows: Bools) -> Array:
        return np.add.reduce(rows.view(np.uint8), axis=0, dtype=self._small)

    def nth_standing(self, side: Bools, rank: Array | int) -> Array:
        """Which member of a side has `rank` standing ones before it."""
        found = np.zeros(side.shape[1], self._small)
        seen = np.zeros_like(found)
        for row in side.view(np.uint8)[:-1]:
            seen += row
            found += (seen <= rank).view(np.uint8)
        return found

    def matchup(self, slot: Slot, words: Array, standing: Bools) -> tuple[Array | int, Array | int]:
        """For a hero's slot: the row of the foe that they face, and the cue."""
        cast = self.cast
        if slot.cue == Cue.DANGER:
            return cast.danger_row, slot.cue
        heroes, foes = standing[cast.hero_rows], standing[cast.foe_rows]
        rivals = [heroes[hero] for hero in self._faced_before[slot.row]]
        target: Array | int = 0
        if len(foes) > 1 and cast.scenario.targeting == "spread":
            ranks = self._spread(heroes, self.count(foes), max([slot.row, *self._faced_before[slot.row]]))
            rivals = [heroes[hero] & (ranks[hero] == ranks[slot.row]) for hero in self._faced_before[slot.row]]
            target = self.nth_standing(foes, ranks[slot.row])
        elif len(foes) > 1:
            target = self.nth_standing(foes, 0)
        if slot.cue == Cue.UNOPPOSED:
            return target + cast.foe_rows.start, slot.cue
        if self._must_close_in.any():
            above = position_of(words[self._faced_before[slot.row]]) == ADVANTAGE
            rivals = list(np.array(rivals, bool).reshape(above.shape) & ~(above & self._must_close_in[target]))
        ahead = sum(rival.view(np.uint8) for rival in rivals)
        unopposed = np.asarray(ahead >= self._usual_opponents)
        for foe in self._unusual:
            unopposed = unopposed ^ ((target == foe) & (unopposed ^ (ahead >= self._opponents[foe])))
        return target + cast.foe_rows.start, unopposed.view(np.uint8) if unopposed.ndim else int(unopposed)

    def _spread(self, heroes: Bools, foes_standing: Array, last: int) -> list[Array]:
        """For each hero up to `last`, the rank among standing foes of their target."""
        ranks = [np.zeros_like(foes_standing)]
        for stands in heroes.view(np.uint8)[:last]:
            rank = ranks[-1] + stands
            rank *= (rank < foes_standing).view(np.uint8)
            ranks.append(rank)
        return ranks

    def goes_on(self, words: Ints, standing: Bools) -> Bools:
        cast = self.cast
        on: Bools = np.logical_or.reduce(standing[cast.hero_rows])
        if cast.foes:
            on &= np.logical_or.reduce(standing[cast.foe_rows])
        if self.objective:
            on &= ~np.logical_or(*self._aims_reached(words))
        return on

    def _aims_reached(self, words: Ints) -> tuple[Array, Array]:
        assert self.objective
        shared, never = words[self.cast.shared_row], FOE_STEP
        return (
            shared & HALF_STEPS >= 2 * (self.objective.steps or never),
            shared >= FOE_STEP * (self.objective.foe_steps or never),
        )

    def ending(self, words: Ints) -> Array:
        """How each fight stands; UNFINISHED where it goes on."""
        cast = self.cast
        heroes, foes = words[cast.hero_rows], words[cast.foe_rows]
        hero_stands = np.logical_or.reduce(heroes & GONE == 0)
        foes_gone = np.logical_and.reduce(foes & GONE != 0) & bool(cast.foes)
        foes_out = np.logical_and.reduce(foes & OUT != 0) & foes_gone
        withdrew = np.logical_or.reduce(heroes & GONE == LEFT)
        cases = [
            (~hero_stands & withdrew, Ending.RETREATED),
            (~hero_stands & foes_out, Ending.MUTUAL),
            (~hero_stands, Ending.LOSS),
            (foes_out, Ending.WIN),
            (foes_gone, Ending.ESCAPED),
        ]
        if self.objective:
            achieved, foiled = self._aims_reached(words)
            cases[:0] = [(achieved & hero_stands, Ending.OBJECTIVE), (achieved, Ending.MUTUAL)]
            cases.insert(-2, (foiled, Ending.FOILED))
        ending = np.zeros(words.shape[1], np.uint8)
        for holds, result in cases:
            ending += (holds & (ending == 0)).view(np.uint8) * np.uint8(result)
        return ending

    def hero_is_out(self, words: Ints) -> Bools:
        return np.bitwise_or.reduce(words[self.cast.hero_rows]) & OUT != 0
