"""The sampler for any fight: a block of fights moves through the round in step, an exchange at a time."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from dracak.arrays import Array, Bools, Ints, Lanes
from dracak.engine.sampling.alias import random_bits
from dracak.engine.sampling.kernels import Kernel, Landed
from dracak.engine.sampling.records import Finished, Lumped, Steps
from dracak.engine.sampling.scorecards import Scorecards, columns
from dracak.engine.tables.exchanges import Meeting, Tables
from dracak.rules.rounds import Slot
from dracak.rules.state import GONE, Cue, Ending

_SWEEP_UP_FROM = 0.2
_EVERY = slice(None)
_QUICKER_THAN_A_SCATTER = 24
"""Up to so many bytes of words for a fight, it is quicker to read again who stands than to note who fell."""


class SteppingSampler:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel

    @property
    def tables(self) -> Tables:
        return self._kernel.tables

    def _fresh(self, fights: int) -> Array:
        return np.repeat(self._kernel.stored(self.tables.cast.fresh(1)), fights, axis=1)

    def play(self, stream: np.random.BitGenerator, fights: int) -> list[Finished | Lumped]:
        return [finished for finished, _ in self.play_from(stream, self._fresh(fights))]

    def play_from(self, stream: np.random.BitGenerator, words: Array) -> Iterator[tuple[Finished, Array]]:
        """Yields fights as they stop, with their last words."""
        return _Block(self._kernel, stream, words, None).run()

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps:
        block = _Block(self._kernel, stream, self._fresh(fights), watched)
        unfinished = len(watched)
        for finished, _ in block.run():
            unfinished -= int(np.sum((finished.fight >= watched.start) & (finished.fight < watched.stop)))
            if not unfinished:
                break
        return Steps.joined(block.steps)


class _Block:
    """A *lane* is a column of `words`. Lanes whose fight is over stay until enough of them are."""

    def __init__(self, kernel: Kernel, stream: np.random.BitGenerator, words: Array, watched: range | None) -> None:
        self.kernel, self.stream = kernel, stream
        self.cast, self.rounds = kernel.tables.cast, kernel.tables.rounds
        self.words, self.standing = words, self.rounds.standing(words)
        self.fights = self.every_lane = np.arange(words.shape[1])
        self.going: Bools = np.ones(len(self.fights), bool)
        self.cards = Scorecards(len(self.fights))
        self.exchanges = np.zeros(len(self.fights), np.min_scalar_type(self.cast.scenario.max_exchanges))
        self.watched, self.steps = watched, list[Steps]()
        self.last_round_seen = np.full(len(watched or ()), -1)

    def run(self) -> Iterator[tuple[Finished, Array]]:
        most, slots_run = self.cast.scenario.max_exchanges, 0
        for round_number in count():
            going = np.count_nonzero(self.going)
            if expiry := self.rounds.expired(round_number):
                yield self._finished(self.every_lane, expiry)
                return
            if going <= (1 - _SWEEP_UP_FROM) * len(self.going):
                yield self._finished((~self.going).nonzero()[0])
                if not going:
                    return
                self._keep(self.going.nonzero()[0])
            self.rounds.open(self.words, round_number, lambda word: int(self.kernel.stored(np.array([word]))[0]))
            for slot in self.rounds.slots(round_number):
                due = self.rounds.due(slot, self.words, self.standing) & self.going
                if slots_run >= most:
                    cut_off = due & (self.exchanges >= most)
                    self.going ^= cut_off
                    due ^= cut_off
                if exchanges := np.count_nonzero(due):
                    self._exchange(slot, round_number, _EVERY if exchanges == len(due) else due.nonzero()[0])
                    self.exchanges += due.view(np.uint8)
                    self.going &= self.rounds.goes_on(self.words, self.standing)
                    slots_run += 1

    def _finished(self, lanes: Ints, expiry: Ending = Ending.UNFINISHED) -> tuple[Finished, Array]:
        words = columns(self.words, lanes)
        ending = self.rounds.ending(words)
        if expiry:
            ending[self.going] = expiry
        return Finished(self.fights.take(lanes), self.cards.read(lanes), ending, self.rounds.hero_is_out(words)), words

    def _keep(self, lanes: Ints) -> None:
        self.words = columns(self.words, lanes)
        self.standing = self.rounds.standing(self.words)
        self.fights, self.exchanges = self.fights.take(lanes), self.exchanges.take(lanes)
        self.every_lane, self.going = self.every_lane[: len(lanes)], np.ones(len(lanes), bool)
        self.cards.keep(lanes)

    def _exchange(self, slot: Slot, round_number: int, lanes: Lanes) -> None:
        hero, foe, cue = self._who(slot, lanes)
        hero_line, hero_place = self._place(hero, lanes)
        foe_line, foe_place = self._place(foe, lanes)
        meeting = Meeting(
            lanes, hero, foe, cue, round_number, columns(hero_line, hero_place), columns(foe_line, foe_place)
        )
        landed = self.kernel.exchange(self.words, meeting, self.stream, self.cards)
        if self.watched:
            self._record(meeting, landed)
        hero_line[hero_place] = landed.hero
        self._note_who_stands(hero, self.cast.hero_rows, hero_place, landed.hero)
        if slot.cue != Cue.DANGER:
            foe_line[foe_place] = landed.foe
            self._note_who_stands(foe, self.cast.foe_rows, foe_place, landed.foe)

    def _who(self, slot: Slot, lanes: Lanes) -> tuple[Array | int, Array | int, Array | int]:
        if not slot.is_a_foes:
            foe, cue = self.rounds.matchup(slot, self.words, self.standing)
            return slot.row, _each(foe, lanes), _each(cue, lanes)
        if len(self.cast.heroes) == 1:
            return 0, slot.row, slot.cue
        heroes = columns(self.standing[self.cast.hero_rows], lanes)
        rank = random_bits(self.stream, heroes.shape[1]) >> np.uint32(5)
        rank *= self.rounds.count(heroes)
        return self.rounds.nth_standing(heroes, (rank >> np.uint32(27)).astype(np.uint8)), slot.row, slot.cue

    def _place(self, row: Array | int, lanes: Lanes) -> tuple[Array, Lanes]:
        """A line of words, and where in it those of `row` lie."""
        if not isinstance(row, np.ndarray):
            return self.words[row], lanes
        place: Ints = row.astype(np.int64)
        place *= len(self.fights)
        place += self.every_lane if isinstance(lanes, slice) else lanes
        return self.words.reshape(-1), place

    def _note_who_stands(self, row: Array | int, side: slice, place: Lanes, after: Array) -> None:
        rows = side if isinstance(row, np.ndarray) else slice(row, row + 1)
        if isinstance(place, slice) or (rows.stop - rows.start) * after.itemsize <= _QUICKER_THAN_A_SCATTER:
            self.standing[rows] = self.rounds.standing(self.words[rows])
        else:
            self.standing.reshape(-1)[place.take((after & GONE != 0).nonzero()[0])] = False

    def _record(self, meeting: Meeting, landed: Landed) -> None:
        assert self.watched
        fights = self.fights[meeting.lanes]
        seen = np.arange(*np.searchsorted(fights, [self.watched.start, self.watched.stop]))
        if len(seen):
            fights = fights[seen]
            opens_round = self.last_round_seen[fights - self.watched.start] != meeting.round_number
            self.last_round_seen[fights - self.watched.start] = meeting.round_number
            hero, foe = (np.broadcast_to(_each(row, seen), len(seen)).astype(np.int64) for row in meeting[1:3])
            self.steps.append(Steps(fights, opens_round, hero, foe, *landed.tell(seen)))


def _each(values: Array | int, lanes: Lanes) -> Array | int:
    return columns(values, lanes) if isinstance(values, np.ndarray) else values
