"""A kernel for long runs of parties: a table over the states of one hero and one foe, held in 16 bits each."""

from itertools import pairwise

import numpy as np

from dracak.arrays import Array, Growing, Ints, offsets, runs
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import distinct, key_of
from dracak.engine.encoding.landing import land
from dracak.engine.encoding.words import CELL_SHIFT, OUT, SIGHT_SHIFT
from dracak.engine.sampling.alias import Alias
from dracak.engine.sampling.kernels import Landed, pairs_of_rolls
from dracak.engine.sampling.scorecards import PackedTable, Scorecards
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.sight import Sight
from dracak.rules.state import Cue

_MOST_PAIRS = 24_000
"""Pairs of harm, times pairs of rolls, times postures. Each stands for some dozens of outcomes."""


class PairKernel:
    """A short word is the flags and posture of a word, and above them a number for the kind and its harm."""

    plays = None

    @staticmethod
    def fits(cast: EncodedCast) -> bool:
        states = [track.states for track in cast.tracks]
        heroes, foes = sum(states[: len(cast.heroes)]), sum(states[len(cast.heroes) :])
        postures = 2 ** (cast.layout.end - SIGHT_SHIFT)
        is_small = heroes * foes * pairs_of_rolls(cast) * postures <= _MOST_PAIRS
        fits_a_short_word = (heroes + foes) * 2**cast.layout.end <= 2**15
        reads_only_the_pair = not (Sight(cast).looks_around or any(each.rule == "weakest" for each in cast.targeting))
        return is_small and fits_a_short_word and cast.stays_within_a_pair and reads_only_the_pair

    def __init__(self, cast: EncodedCast) -> None:
        self.tables = Tables(cast)
        self._harm_shift, self._low = cast.layout.end, (1 << cast.layout.end) - 1
        standing = cast.after_hit[cast.after_hit & OUT == 0]
        cells, first = np.unique(standing >> CELL_SHIFT, return_index=True)
        self._harm_words = standing[first] & ~self._low
        self._harm_of_cell = np.zeros(len(cast.after_hit), np.int64)
        self._harm_of_cell[cells] = np.arange(len(cells))
        self._harms_of_kind = [np.arange(*bounds) for bounds in pairwise(np.searchsorted(cells, cast.first_cells))]
        self._sights = len(cells) << self._harm_shift - SIGHT_SHIFT
        hero_sights = self._harms_of_kind[len(cast.heroes)][0] << self._harm_shift - SIGHT_SHIFT
        self._handles = np.zeros(hero_sights * self._sights * len(Cue), np.uint32)
        self._alias, self._tallies = Alias(), PackedTable()
        self._outcome, self._after = Growing(np.int32), Growing(np.int32)

    def stored(self, words: Ints) -> Array:
        short: Array = self._harm_of_cell[words >> CELL_SHIFT] << self._harm_shift | words & self._low
        return short.astype(np.int16)

    def _whole(self, short: Array) -> Ints:
        return self._harm_words[short >> self._harm_shift] | short & self._low

    def _keys(self, hero: Array, foe: Array, cue: Array | int) -> Array:
        key = (hero >> SIGHT_SHIFT).astype(np.int32)
        key *= self._sights * len(Cue)
        foe = foe >> SIGHT_SHIFT
        foe *= len(Cue)
        foe += cue if isinstance(cue, np.ndarray) else int(cue)
        key += foe
        return key

    def exchange(self, batch: Batch, meeting: Meeting, stream: np.random.BitGenerator, cards: Scorecards) -> Landed:
        keys = self._keys(meeting.hero_words, meeting.foe_words, meeting.cue)
        handles = self._handles.take(keys)
        if not handles.min():
            self._fill(batch.words, meeting, (handles == 0).nonzero()[0])
            handles = self._handles.take(keys)
        items = self._alias.draw(handles, stream)
        cards.add(self._tallies.packing, self._tallies.packed, items, meeting.lanes, 1)
        after = self._after.all.take(items)

        def tell(places: Ints) -> tuple[Array, ...]:
            tables, outcomes = self.tables, self._outcome.all[items[places]].astype(np.int64)
            before = self._whole(meeting.hero_words[places]), self._whole(meeting.foe_words[places])
            landed = land(tables.cast, *before, tables.changes, outcomes)
            return (tables.event.all[outcomes], *tables.strengths(outcomes), *before, *landed)

        return Landed(after.astype(np.int16), (after >> 16).astype(np.int16), tell)

    def _fill(self, words: Array, meeting: Meeting, unknown: Ints) -> None:
        """Adds the missing pairs, and with each every other harm that its two combatants could have."""
        tables, cast = self.tables, self.tables.cast
        lanes = np.arange(words.shape[1])[meeting.lanes][unknown]
        hero, foe, cue = (
            np.broadcast_to(part, len(meeting.hero_words))[unknown] for part in (meeting.hero, meeting.foe, meeting.cue)
        )
        columns = self._whole(words[:, lanes])
        place = np.arange(len(lanes))
        kind = np.searchsorted(cast.first_cells, columns[foe, place] >> CELL_SHIFT, side="right") - 1
        postures = (columns[row, place] >> SIGHT_SHIFT & self._low >> SIGHT_SHIFT for row in (hero, foe))
        grids = [
            np.meshgrid(at, self._harms_of_kind[hero[at]], self._harms_of_kind[kind[at]])
            for at in distinct(key_of(hero, kind, cue, *postures))[0]
        ]
        at, *harms = (np.concatenate([grid[axis].ravel() for grid in grids]) for axis in range(3))
        columns, place = columns[:, at], np.arange(len(at))
        for row, harm in zip((hero[at], foe[at]), harms, strict=True):
            columns[row, place] = self._harm_words[harm] | columns[row, place] & self._low
        pair = columns[hero[at], place], columns[foe[at], place]
        pairings = tables.pairings_for(Batch(cast, columns), Meeting(place, hero[at], foe[at], cue[at], 0, *pair))

        first = tables.first_outcome.all[pairings]
        counts = tables.first_outcome.all[pairings + 1] - first
        owner, outcomes = runs(first, counts)
        hero_after, foe_after = map(self.stored, land(cast, pair[0][owner], pair[1][owner], tables.changes, outcomes))
        handles = self._alias.add(tables.chance.all[outcomes], offsets(counts), len(self._outcome))
        self._handles[self._keys(self.stored(pair[0]), self.stored(pair[1]), cue[at].astype(np.int16))] = handles
        self._outcome.add(outcomes)
        self._after.add(foe_after.astype(np.int32) << 16 | hero_after)
        self._tallies.add(tables.tallies.all[:, outcomes])
