"""The sampler for any fight: a block of fights moves through the round in step, an exchange at a time."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from dracak.arrays import Array, Bools, Ints, Lanes, columns
from dracak.engine.encoding.batch import Batch, Meeting, Notes, stand
from dracak.engine.sampling.alias import below, happens, random_bits
from dracak.engine.sampling.kernels import Kernel, Landed
from dracak.engine.sampling.records import Finished, Lumped, Steps
from dracak.engine.sampling.scorecards import Scorecards
from dracak.engine.tables.exchanges import DEALT, TAKEN, Tables
from dracak.rules.endings import endings, goes_on, hero_is_out
from dracak.rules.fights import EVERY, NOBODY
from dracak.rules.rounds import Turn
from dracak.rules.state import Cue, Ending
from dracak.rules.targets import headcount, must_pick, nth_standing

_SWEEP_UP_FROM = 0.2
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
        return Block(self._kernel, stream, words, None).run()

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps:
        block = Block(self._kernel, stream, self._fresh(fights), watched)
        unfinished = len(watched)
        for finished, _ in block.run():
            unfinished -= int(np.sum((finished.fight >= watched.start) & (finished.fight < watched.stop)))
            if not unfinished:
                break
        return block.told()


class Block:
    """Lanes whose fight is over stay in the batch until enough of them are."""

    def __init__(self, kernel: Kernel, stream: np.random.BitGenerator, words: Array, watched: range | None) -> None:
        self.kernel, self.stream = kernel, stream
        self.cast, self.rounds = kernel.tables.cast, kernel.tables.rounds
        self.batch = Batch(self.cast, words, stored=kernel.stored)
        self.fights = self.every_lane = np.arange(words.shape[1])
        self.cards = Scorecards(len(self.fights))
        self.exchanges = np.zeros(len(self.fights), np.min_scalar_type(self.cast.scenario.max_exchanges))
        self.watched, self._steps = watched, list[Steps]()
        self._last_round_seen = np.full(len(watched or ()), -1)
        self._notes: list[tuple[Notes, Array]] = []
        """With the number of the fight in place of the lane, and how many exchanges it had had."""
        if watched and self.cast.powers:
            self.batch.notes = []

    def run(self) -> Iterator[tuple[Finished, Array]]:
        most, slots_run = self.cast.scenario.max_exchanges, 0
        for round_number in count():
            going = np.count_nonzero(self.batch.going)
            if expiry := self.rounds.expired(round_number):
                yield self._finished(self.every_lane, expiry)
                return
            if going <= (1 - _SWEEP_UP_FROM) * len(self.batch):
                yield self._finished((~self.batch.going).nonzero()[0])
                if not going:
                    return
                self._keep(self.batch.going.nonzero()[0])
            batch = self.batch
            batch.round_number = round_number
            for slot in self.rounds.slots(round_number):
                due = self.rounds.enter(slot, batch)
                self._collect_notes()
                if slots_run >= most:
                    cut_off = due & (self.exchanges >= most)
                    batch.going ^= cut_off
                    due ^= cut_off
                if slot.turn and (exchanges := np.count_nonzero(due)):
                    self._take_targets(slot.turn, due)
                    self.exchange(slot.turn, EVERY if exchanges == len(due) else due.nonzero()[0])
                    self.exchanges += due.view(np.uint8)
                    self._collect_notes()
                    batch.going &= goes_on(batch)
                    slots_run += 1

    def _finished(self, lanes: Ints, expiry: Ending = Ending.UNFINISHED) -> tuple[Finished, Array]:
        over, tallies = self.batch.part(lanes), self.cards.read(lanes)
        ending = endings(over)
        if expiry:
            ending[self.batch.going] = expiry
        if self.cast.powers:
            tallies[[DEALT, TAKEN]] = over.harm_done
        return Finished(self.fights.take(lanes), tallies, ending, hero_is_out(over)), over.words

    def _keep(self, lanes: Ints) -> None:
        self.batch = self.batch.part(lanes)
        self.fights, self.exchanges = self.fights.take(lanes), self.exchanges.take(lanes)
        self.every_lane = self.every_lane[: len(lanes)]
        self.cards.keep(lanes)

    def _take_targets(self, turn: Turn, due: Bools) -> None:
        for hero in turn.choosers:
            if len(lanes := (due & must_pick(hero, self.batch)).nonzero()[0]):
                self.batch.targets[hero, lanes] = self.target_for(hero, lanes) + self.cast.foe_rows.start

    def target_for(self, hero: int, lanes: Ints) -> Array:
        """Its place among the foes."""
        plays, skill = self.kernel.plays, self.cast.skills[hero]
        if not plays or self.cast.targeting[hero].rule != "best":
            return self.any_target(lanes)
        targets = plays.target_for(hero, self.batch, lanes)
        if skill < 1:
            slips = (~happens(self.stream, skill, len(lanes))).nonzero()[0]
            targets[slips] = self.any_target(lanes[slips])
        return targets

    def any_target(self, lanes: Ints) -> Array:
        standing = self.batch.standing[self.cast.foe_rows].take(lanes, axis=1)
        return nth_standing(standing, below(self.stream, headcount(standing))).astype(np.int64)

    def exchange(self, turn: Turn, lanes: Lanes) -> None:
        way = self._way(turn, lanes)
        hero, foe, cue = self.rounds.meet(turn, self.batch, lanes, way)
        hero_line, hero_place = self._place(hero, lanes)
        foe_line, foe_place = self._place(foe, lanes)
        pair = columns(hero_line, hero_place), columns(foe_line, foe_place)
        # Abilities write to the batch while the words from before the exchange are still needed.
        meeting = Meeting(lanes, hero, foe, cue, way, *(map(np.copy, pair) if self.cast.powers else pair))
        landed = self.kernel.exchange(self.batch, meeting, self.stream, self.cards)
        if self.watched:
            self._record(meeting, landed)
        if self.cast.powers:
            return
        hero_line[hero_place] = landed.hero
        self._note_who_stands(hero, self.cast.hero_rows, hero_place, landed.hero)
        if turn.cue != Cue.DANGER:
            foe_line[foe_place] = landed.foe
            self._note_who_stands(foe, self.cast.foe_rows, foe_place, landed.foe)

    def _way(self, turn: Turn, lanes: Lanes) -> Array | int:
        """One of the ways to cast the turn, at random."""
        is_learned = self.kernel.plays and not turn.is_a_foes and self.cast.is_skilled(turn.row)
        skill = self.cast.skills[turn.row] if is_learned else 0
        if skill == 1:  # Learned play leaves the pick of an ally to the ability.
            return NOBODY
        ways = self.rounds.ways(turn, self.batch)
        if not isinstance(ways, np.ndarray):
            return 0
        ways = columns(ways, lanes)
        if not turn.is_a_foes:
            way = below(self.stream, ways)
            return np.where(happens(self.stream, skill, len(way)), NOBODY, way) if skill else way
        bits = random_bits(self.stream, len(ways))
        # With fewer than 32 heroes, 27 random bits times their number fit the same 32 bits.
        bits >>= np.uint32(5)
        bits *= ways
        return (bits >> np.uint32(27)).astype(np.uint8)

    def _place(self, row: Array | int, lanes: Lanes) -> tuple[Array, Lanes]:
        """A line of words, and where in it those of `row` lie."""
        if not isinstance(row, np.ndarray):
            return self.batch.words[row], lanes
        place: Ints = row.astype(np.int64)
        place *= len(self.fights)
        place += self.every_lane if isinstance(lanes, slice) else lanes
        return self.batch.words.reshape(-1), place

    def _note_who_stands(self, row: Array | int, side: slice, place: Lanes, after: Array) -> None:
        rows, standing = side if isinstance(row, np.ndarray) else slice(row, row + 1), self.batch.standing
        if isinstance(place, slice) or (rows.stop - rows.start) * after.itemsize <= _QUICKER_THAN_A_SCATTER:
            standing[rows] = stand(self.batch.words[rows])
        else:
            standing.reshape(-1)[place.take((~stand(after)).nonzero()[0])] = False

    def _record(self, meeting: Meeting, landed: Landed) -> None:
        assert self.watched
        fights = self.fights[meeting.lanes]
        seen = np.arange(*np.searchsorted(fights, [self.watched.start, self.watched.stop]))
        if len(seen):
            fights, round_number = fights[seen], self.batch.round_number
            opens_round = self._last_round_seen[fights - self.watched.start] != round_number
            self._last_round_seen[fights - self.watched.start] = round_number
            pair = (
                np.broadcast_to(row, len(landed.hero))[seen].astype(np.int64) for row in (meeting.hero, meeting.foe)
            )
            self._steps.append(Steps(fights, opens_round, *pair, *landed.tell(seen), np.zeros_like(seen)))  # type: ignore[call-arg]

    def _collect_notes(self) -> None:
        """Those from before a fight's first exchange are the same in every fight, and are left out."""
        while self.watched and self.batch.notes:
            notes = self.batch.notes.pop(0)
            fights, exchanges = self.fights[notes.lane], self.exchanges[notes.lane]
            seen = (fights >= self.watched.start) & (fights < self.watched.stop) & (exchanges > 0)
            self._notes.append((Notes(*(part[seen] for part in notes._replace(lane=fights))), exchanges[seen]))

    def told(self) -> Steps:
        """The exchanges of the watched fights."""
        steps = Steps.joined(self._steps)
        noted = [notes._replace(lane=np.searchsorted(steps.fight, notes.lane) + had - 1) for notes, had in self._notes]
        return steps._replace(sequel=self.kernel.tables.sequels.numbers(noted, len(steps.fight)))
