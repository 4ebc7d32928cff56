"""A fight between two exchanges, as one column: its words, the heroes' targets, and a clock.

Whatever can no longer matter is left out of it, so that fights which will go on alike are one state.
"""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Bools, Ints
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.recovery import lasting_counters
from dracak.engine.encoding.words import ENGAGED, GONE, LEFT, OUT, ROUTED, WAITING
from dracak.rules.endings import endings, hero_is_out
from dracak.rules.fights import Who
from dracak.rules.rounds import Rounds, Turn
from dracak.rules.state import Cue

_ENDING, _OPENS_ROUND, _PLACE_SHIFT = 0b111, 0b1000, 4
_SLOTS = 1 << 16


class Clock(NamedTuple):
    """The last row of states. A *place* counts slots from the first of the first round."""

    packed: Ints

    @property
    def ending(self) -> Ints:
        return self.packed & _ENDING

    @property
    def opens_round(self) -> Bools:
        return (self.packed & _OPENS_ROUND).astype(bool)

    @property
    def place(self) -> Ints:
        return self.packed >> _PLACE_SHIFT

    @property
    def round_number(self) -> Ints:
        return self.place // _SLOTS


class States:
    def __init__(self, rounds: Rounds, cast: EncodedCast, keep_harm: bool) -> None:
        self._rounds, self._cast, self._keep_harm = rounds, cast, keep_harm
        self.height = cast.rows + len(cast.heroes) * cast.keeps_targets + 1
        self._lasting = lasting_counters(cast) if keep_harm else []
        self._reads_the_round = bool(cast.powers or cast.scene.objective)

    def clock(self, states: Ints) -> Clock:
        return Clock(states[-1])

    def turn_at(self, place: int) -> Turn:
        number, slot = divmod(place, _SLOTS)
        turn = self._rounds.slots(number)[slot].turn
        assert turn
        return turn

    def batch(self, states: Ints) -> Batch:
        """It shares their memory."""
        number = self.clock(states).round_number if self._reads_the_round else 0
        return Batch(self._cast, states[: self._cast.rows], number, states[self._cast.rows : -1])

    def opened(self, words: Ints) -> Ints:
        """The first states of fights that start with these words."""
        states = np.zeros((self.height, words.shape[1]), np.int64)
        states[: len(words)] = words
        return self._moved_on(states, self.batch(states), np.zeros(words.shape[1], np.int64))

    def after_the_exchange(self, states: Ints, batch: Batch) -> Ints:
        """Moves on states whose exchange has landed in their `batch`."""
        return self._moved_on(states, batch, self.clock(states).place + 1)

    def _moved_on(self, states: Ints, batch: Batch, place: Ints) -> Ints:
        ending = endings(batch).astype(np.int64)
        opens_round = place == 0
        waiting = (ending == 0).nonzero()[0]
        while len(waiting):
            is_first = place[waiting] == (first := int(place[waiting].min()))
            lanes, waiting = waiting[is_first], waiting[~is_first]
            number, slot = divmod(first, _SLOTS)
            if slot == len(self._rounds.slots(number)):
                number, slot = self._rounds.following(number), 0
                opens_round[lanes] = True
            if slot == 0 and (expiry := self._rounds.expired(number)):
                ending[lanes] = expiry
                continue
            stops, passes, ending[lanes] = self._enter(batch, lanes, number, slot)
            place[lanes] = number * _SLOTS + stops
            waiting = np.concatenate([waiting, lanes[passes]])
        self._forget_what_cannot_matter(batch, ending > 0)
        states[-1] = np.where(ending, ending, place << _PLACE_SHIFT | opens_round * _OPENS_ROUND)
        return states

    def _enter(self, batch: Batch, lanes: Ints, number: int, first: int) -> tuple[Ints, Bools, Ints | int]:
        """Enters a slot and those after it that have no chores.

        Returns the slot that each fight has come to, whether it has yet to enter that one, and how it has ended.
        """
        slots, part = self._rounds.slots(number), batch.part(lanes)
        part.round_number = number
        stops, passes = np.full(len(lanes), first), np.ones(len(lanes), bool)
        for place in range(first, len(slots)):
            slot = slots[place]
            if place > first and (slot.chores or not passes.any()):
                break
            passes &= ~self._rounds.enter(slot, part)
            stops += passes
            if slot.turn and slot.turn.cue == Cue.IDLE:
                part.words[slot.turn.row, passes] &= ~ENGAGED
        if slots[first].chores or self._cast.can_have_idle_foes:
            batch.put_back(lanes, part)
        return stops, passes & part.going, 0 if part.going.all() else endings(part).astype(np.int64)

    def _forget_what_cannot_matter(self, batch: Batch, over: Bools) -> None:
        cast, words = self._cast, batch.words
        heroes, foes = words[cast.hero_rows], words[cast.foe_rows]
        if len(cast.combatants) > 2:
            out = np.where(foes & WAITING == WAITING, WAITING, ROUTED) if cast.powers else ROUTED
            foes[:] = np.where(foes & OUT, out, np.where(foes & GONE, LEFT, foes))
            heroes[heroes & OUT != 0] = ROUTED
        if cast.keeps_targets:
            is_gone = words[: len(cast.combatants)] & GONE != 0
            batch.targets[is_gone[cast.hero_rows] | np.take_along_axis(is_gone, batch.targets, axis=0) | over] = 0
        kept = []
        if cast.rows > cast.first_counter_row:
            everyone = Who(slice(0, len(cast.combatants)))
            is_past = batch.is_out(everyone) & ~batch.is_waiting(everyone)
            words[cast.first_counter_row :] *= ~np.tile(
                is_past, ((cast.rows - cast.first_counter_row) // len(is_past), 1)
            )
            kept = [(counter, Who(row), batch.counter(counter, Who(row))) for row, counter in self._lasting]
        if not self._keep_harm:
            heroes[:, over] = ROUTED * hero_is_out(batch)[over]
        words[len(heroes) :, over] = 0
        for counter, who, value in kept:
            batch.set_counter(counter, who, value)
