"""The sampler for any fight: a block of fights moves through the round in step, an exchange at a time."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from dracak.arrays import Array, Bools, Ints, Lanes, gather
from dracak.engine.alias import Alias, random_bits
from dracak.engine.records import Finished, Lumped, Steps
from dracak.engine.scorecards import Packing, Scorecards, columns
from dracak.engine.tables import DEALT, TAKEN, Meeting, Tables
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES
from dracak.rules.landing import as_hit, land, land_beyond_the_pair
from dracak.rules.rounds import Slot
from dracak.rules.state import GONE, Cue, Ending

_MOST_PAIRS_OF_ROLLS = 150
_SWEEP_UP_FROM = 0.3
_EVERY = slice(None)


class SteppingSampler:
    def __init__(self, cast: Cast) -> None:
        heroes = len(cast.heroes)
        faces = [kind.weapon.highest - kind.weapon.lowest + 1 for kind in cast.kinds]
        self.tables = Tables(
            cast, roll_hits_apart=max(faces[:heroes]) * max(faces[heroes:]) > _MOST_PAIRS_OF_ROLLS
        )
        self.outcomes, self.strengths = Alias(), Alias()
        self._most = np.zeros(len(TALLIES), np.int64)
        self.packing = Packing.for_at_most(self._most.tolist())
        self._packed = np.empty((1, 0), np.int64)
        self._packed_outcomes = 0

    def packed_tallies(self) -> Ints:
        """Catches up with any rows that the tables have gained."""
        tables, known = self.tables, self._packed_outcomes
        if known == len(tables.event):
            return self._packed
        self.outcomes.add(tables.chance.all, tables.first_outcome.all[len(self.outcomes) :])
        if tables.roll_hits_apart and len(tables.hits.bounds) > len(self.strengths) + 1:
            self.strengths.add(tables.hits.chance.all, tables.hits.bounds.all[len(self.strengths) :])
        self._most = np.maximum(self._most, tables.tallies.all[:, known:].max(axis=1))
        self._most[[DEALT, TAKEN]] = tables.hits.strength.all.max()
        packing, self._packed_outcomes = Packing.for_at_most(self._most.tolist()), len(tables.event)
        if packing != self.packing or self._packed_outcomes > self._packed.shape[1]:
            self.packing, known = packing, 0
            self._packed = np.empty((packing.words, 2 * self._packed_outcomes), np.int64)
        self._packed[:, known : self._packed_outcomes] = packing.pack(tables.tallies.all[:, known:])
        return self._packed

    def play(self, stream: np.random.BitGenerator, fights: int) -> list[Finished | Lumped]:
        return [finished for finished, _ in self.play_from(stream, self.tables.cast.fresh(fights))]

    def play_from(self, stream: np.random.BitGenerator, words: Ints) -> Iterator[tuple[Finished, Ints]]:
        """Yields fights as they stop, with their last words."""
        return _Block(self, stream, words, None).run()

    def trace(self, stream: np.random.BitGenerator, fights: int, watched: range) -> Steps:
        block = _Block(self, stream, self.tables.cast.fresh(fights), watched)
        for _ in block.run():
            if not np.any((block.fights >= watched.start) & (block.fights < watched.stop)):
                break
        return Steps.joined(block.steps)


class _Block:
    """A *lane* is a column of `words`. Lanes whose fight is over stay until enough of them are."""

    def __init__(
        self, sampler: SteppingSampler, stream: np.random.BitGenerator, words: Ints, watched: range | None
    ) -> None:
        self.sampler, self.tables, self.stream = sampler, sampler.tables, stream
        self.cast, self.rounds = self.tables.cast, self.tables.rounds
        self.words, self.standing = words, self.rounds.standing(words)
        self.fights = np.arange(words.shape[1])
        self.every_lane = self.fights
        self.going: Bools = np.ones(len(self.fights), bool)
        self.cards = Scorecards(sampler.packing, len(self.fights))
        self.exchanges = np.zeros(len(self.fights), np.min_scalar_type(self.cast.scenario.max_exchanges))
        self.watched, self.steps = watched, list[Steps]()
        self.last_round_seen = np.full(len(watched or ()), -1)

    def run(self) -> Iterator[tuple[Finished, Ints]]:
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
            self.rounds.open(self.words, round_number)
            for slot in self.rounds.slots(round_number):
                due = self.rounds.due(slot, self.words, self.standing) & self.going
                if slots_run >= most:
                    cut_off = due & (self.exchanges >= most)
                    self.going ^= cut_off
                    due ^= cut_off
                if exchanges := np.count_nonzero(due):
                    self._exchange(slot, round_number, _EVERY if exchanges == len(due) else due.nonzero()[0])
                    self.exchanges += due
                    self.going &= self.rounds.goes_on(self.words, self.standing)
                    slots_run += 1

    def _finished(self, lanes: Ints, expiry: Ending = Ending.UNFINISHED) -> tuple[Finished, Ints]:
        words = columns(self.words, lanes)
        ending = self.rounds.ending(words)
        if expiry:
            ending[self.going] = expiry
        hero_is_out = self.rounds.hero_is_out(words)
        return Finished(gather(self.fights, lanes), self.cards.read(lanes), ending, hero_is_out), words

    def _keep(self, lanes: Ints) -> None:
        self.words = columns(self.words, lanes)
        self.standing = self.rounds.standing(self.words)
        self.fights, self.exchanges = gather(self.fights, lanes), gather(self.exchanges, lanes)
        self.every_lane, self.going = self.every_lane[: len(lanes)], np.ones(len(lanes), bool)
        self.cards.keep(lanes)

    def _exchange(self, slot: Slot, round_number: int, lanes: Lanes) -> None:
        cast, tables, sampler = self.cast, self.tables, self.sampler
        hero, foe, cue = self._who(slot, lanes)
        hero_place, foe_place = self._place(hero, lanes), self._place(foe, lanes)
        meeting = Meeting(lanes, hero, foe, cue, round_number, self._read(hero_place), self._read(foe_place))
        rows = tables.rows_for(self.words, meeting)
        packed = sampler.packed_tallies()
        outcomes = sampler.outcomes.draw(rows, random_bits(self.stream, len(rows)))
        self.cards.add(sampler.packing, packed, outcomes, lanes, 1)
        strengths, hits = self._roll_hits(outcomes, lanes) if tables.roll_hits_apart else (None, None)
        hero_after, foe_after, foe_gone = land(
            cast, meeting.hero_words, meeting.foe_words, tables.changes, outcomes, hits
        )
        if self.watched:
            self._record(meeting, outcomes, strengths, hero_after, foe_after)
        self._write(hero_place, hero_after, (hero_after & GONE).astype(bool))
        if slot.cue != Cue.DANGER:
            self._write(foe_place, foe_after, foe_gone)
        if cast.has_effects_beyond_the_pair:
            land_beyond_the_pair(cast, self.words, self.every_lane[lanes], tables.changes, outcomes)

    def _who(self, slot: Slot, lanes: Lanes) -> tuple[Array | int, Array | int, Array | int]:
        if not slot.is_a_foes:
            foe, cue = self.rounds.matchup(slot, self.standing)
            return slot.row, _at(foe, lanes), _at(cue, lanes)
        if len(self.cast.heroes) == 1:
            return 0, slot.row, slot.cue
        heroes = self.standing[self.cast.hero_rows]
        standing = _at(self.rounds.count(heroes), lanes)
        rank = np.zeros(heroes.shape[1], np.uint8)
        rank[lanes] = random_bits(self.stream, np.size(standing)).astype(np.int64) * standing >> 32
        return _at(self.rounds.nth_standing(heroes, rank), lanes), slot.row, slot.cue

    def _place(self, row: Array | int, lanes: Lanes) -> Lanes:
        """Where the words of `row` lie, with the matrix read as one line."""
        width = len(self.fights)
        if not isinstance(row, np.ndarray):
            return slice(row * width, (row + 1) * width) if isinstance(lanes, slice) else lanes + row * width
        place: Ints = row.astype(np.int64)
        place *= width
        place += self.every_lane if isinstance(lanes, slice) else lanes
        return place

    def _read(self, place: Lanes) -> Ints:
        line = self.words.reshape(-1)
        return line[place] if isinstance(place, slice) else gather(line, place)

    def _write(self, place: Lanes, words: Ints, gone: Bools) -> None:
        self.words.reshape(-1)[place] = words
        if isinstance(place, slice):
            np.logical_not(gone, out=self.standing.reshape(-1)[place])
        else:
            self.standing.reshape(-1)[gather(place, gone.nonzero()[0])] = False

    def _roll_hits(self, outcomes: Ints, lanes: Lanes) -> tuple[Ints, tuple[Ints, Ints]]:
        tables, sampler = self.tables, self.sampler
        # Outcomes are events here, so they index the events' table.
        facts = [gather(fact, outcomes) for fact in tables.event_hits.all]
        rolls = [sampler.strengths.draw(hit, random_bits(self.stream, len(hit))) for hit in facts[:2]]
        strengths = gather(tables.hits.strength.all, np.array(rolls))
        self.cards.add_plainly({DEALT: strengths[0], TAKEN: strengths[1]}, lanes)
        return strengths, (as_hit(strengths[0], facts[2]), as_hit(strengths[1], facts[3]))

    def _record(self, meeting: Meeting, outcomes: Ints, strengths: Ints | None, *after: Ints) -> None:
        assert self.watched
        fights = self.fights[meeting.lanes]
        seen = np.arange(*np.searchsorted(fights, [self.watched.start, self.watched.stop]))
        if not len(seen):
            return
        fights, outcomes = fights[seen], outcomes[seen]
        opens_round = self.last_round_seen[fights - self.watched.start] != meeting.round_number
        self.last_round_seen[fights - self.watched.start] = meeting.round_number
        hits = (
            self.tables.tallies.all[[[DEALT], [TAKEN]], outcomes] if strengths is None else strengths[:, seen]
        )
        rows = (np.broadcast_to(_at(row, seen), len(seen)) for row in (meeting.hero, meeting.foe))
        words = (part[seen] for part in (meeting.hero_words, meeting.foe_words, *after))
        self.steps.append(Steps(fights, opens_round, *rows, self.tables.event.all[outcomes], *hits, *words))


def _at(values: Array | int, lanes: Lanes) -> Array | int:
    return (
        gather(values, lanes) if isinstance(values, np.ndarray) and not isinstance(lanes, slice) else values
    )
