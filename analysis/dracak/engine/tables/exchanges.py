"""The exchange tables of one scene, filled in as situations come up. Both engines read only these.

A *row* is a menu with the weapons of one hero and one kind of foe. Its *outcomes* are its events, each with
every pair of strengths that the two hits can have.
"""

from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Floats, Growing, Ints, Lanes, offsets, runs
from dracak.engine.encoding.keys import Index, distinct, key_of
from dracak.engine.encoding.landing import Changes, as_hit
from dracak.engine.tables.menus import Menu, menu_for
from dracak.engine.tables.sight import Sight
from dracak.errors import InputError, TooLargeError
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES, Event
from dracak.rules.harm import strength
from dracak.rules.rounds import Rounds
from dracak.rules.state import SIGHT_SHIFT, Cue

DEALT, TAKEN = TALLIES.index("dealt"), TALLIES.index("taken")
_DIRECT_KEY_BITS = 22
_MOST_OUTCOMES = 3_000_000


class Row(NamedTuple):
    menu: Menu
    hero: int
    kind: int


class Meeting(NamedTuple):
    """One exchange in each of some fights. A field that is the same for all may be a single number."""

    lanes: Lanes
    hero: Array | int
    foe: Array | int
    cue: Array | int
    round_number: Array | int
    hero_words: Ints
    foe_words: Ints


class Hits:
    """The distributions of strength that hits can have. Number 0 is no hit."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._numbers: dict[tuple[int, int, int], int] = {}
        self.strength, self.chance, self.bounds = Growing(np.int64), Growing(np.float64), Growing(np.int64)
        self.bounds.add(np.zeros(1))
        self._add(np.zeros(1), np.ones(1))

    def _add(self, strengths: Array, chances: Floats) -> int:
        self.strength.add(strengths)
        self.chance.add(chances)
        self.bounds.add(np.array([len(self.strength)]))
        return len(self.bounds) - 2

    def number(self, attacker: int, target: int, adjustment: int | None) -> int:
        if adjustment is None:
            return 0
        if (key := (attacker, target, adjustment)) not in self._numbers:
            kinds = self._cast.kinds
            rolls = kinds[attacker].weapon.chances()
            found = strength(kinds[attacker], kinds[target], np.array(list(rolls)), adjustment)
            chances = np.bincount(found - found[0], list(rolls.values()))
            self._numbers[key] = self._add(np.arange(found[0], found[-1] + 1), chances.astype(np.float64))
        return self._numbers[key]


class Tables:
    """With `roll_hits_apart` an outcome is just an event, and its hits are left to the caller."""

    def __init__(self, cast: Cast, roll_hits_apart: bool = False) -> None:
        self.cast, self.rounds, self.hits = cast, Rounds(cast), Hits(cast)
        self.roll_hits_apart = roll_hits_apart
        self._sight = Sight(cast)
        key_bits = 2 * cast.sight_end - SIGHT_SHIFT
        direct = key_bits <= _DIRECT_KEY_BITS and not self._sight.looks_around
        self._row_of_key = np.zeros(1 << key_bits, np.int32) if direct else None
        self._keys, self._row_of_number = Index(), Growing(np.int32)

        # Row 0 is empty: it is what an unfilled entry of the key table reads as.
        self.rows: list[Row] = []
        self._row_numbers: dict[tuple[object, ...], int] = {}
        self.first_outcome, self.first_event = Growing(np.int64), Growing(np.int64)
        self.first_outcome.add(np.zeros(2))
        self.first_event.add(np.zeros(2))
        self.events: list[Event] = []
        self.event_hits = Growing(np.int64, 4)
        """For each event: the numbers of its two hits, and the hardest that each target tells apart."""

        self.event = Growing(np.int64)
        self.share = Growing(np.float64)
        """The chance of an outcome, given its event."""
        self.chance = Growing(np.float64)
        """The chance of an outcome, given its row; meaningless in an open row."""
        self.tallies = Growing(np.int64, len(TALLIES))
        self._changes = [Growing(np.int64) for _ in Changes._fields]
        self.changes = Changes(*(np.empty(0, np.int64) for _ in Changes._fields))

    def row(self, number: int) -> Row:
        return self.rows[number - 1]

    def strengths(self, outcomes: Array) -> tuple[Ints, Ints]:
        """Of the hit dealt, and of the hit taken."""
        return self.tallies.all[DEALT, outcomes], self.tallies.all[TAKEN, outcomes]

    def rows_for(self, words: Ints, meeting: Meeting) -> Array:
        """The row of each exchange. `meeting.lanes` are its columns of `words`."""
        end = self.cast.sight_end
        sight = (1 << end) - (1 << SIGHT_SHIFT)
        key = meeting.hero_words & sight
        key <<= end - SIGHT_SHIFT
        key |= meeting.foe_words & sight
        key |= meeting.cue
        if self._row_of_key is None:
            around = self._sight.surroundings(words, meeting.lanes, meeting.round_number)
            numbers, new = self._keys.number(key_of(key, *around))
            if len(self._keys) > limits.SIGHTS:
                self._refuse(limits.SIGHTS)
            self._row_of_number.add(self._fill(words, meeting, new))
            return self._row_of_number.all.take(numbers)
        rows = self._row_of_key.take(key)
        if not rows.min():
            unknown = (rows == 0).nonzero()[0]
            new = unknown[distinct(key_of(key[unknown]))[0]]
            self._row_of_key[key[new]] = self._fill(words, meeting, new)
            rows = self._row_of_key.take(key)
        return rows

    def _refuse(self, limit: int) -> None:
        message = f"the heroes meet more than the limit of {limit} different situations; let it read fewer things"
        raise InputError.at(self.cast.scenario.source, [("policy", message)])

    def _fill(self, words: Ints, meeting: Meeting, new: Ints) -> Ints:
        if not len(new):
            return new
        lanes = new if isinstance(meeting.lanes, slice) else meeting.lanes[new]
        facts = [part[new].tolist() if isinstance(part, np.ndarray) else [part] * len(new) for part in meeting[1:5]]
        known = len(self.rows)
        numbers = []
        for lane, hero, foe, cue, round_number in zip(lanes.tolist(), *facts, strict=True):
            column = words[:, lane].tolist()
            situation = self._sight.situation(column, hero, foe, Cue(cue), round_number)
            kind = self.cast.kind_of(column[foe])
            numbers.append(self._row_numbers.setdefault((situation, hero, kind), len(self.rows) + 1))
            if numbers[-1] > len(self.rows):
                self.rows.append(Row(menu_for(situation), hero, kind))
        if len(self.rows) > limits.SITUATIONS:
            self._refuse(limits.SITUATIONS)
        if len(self.rows) > known:
            self._add_outcomes(self.rows[known:])
        return np.array(numbers)

    def _add_outcomes(self, rows: list[Row]) -> None:
        cast, hits = self.cast, self.hits
        sizes = [len(row.menu.events) for row in rows]
        numbers = [
            [hits.number(hero, kind, event.dealt) for menu, hero, kind in rows for event in menu.events],
            [hits.number(kind, hero, event.taken) for menu, hero, kind in rows for event in menu.events],
        ]
        hardest = [[cast.tracks[target].member.hardest for target in (row.kind, row.hero)] for row in rows]
        encoded = np.concatenate([row.menu.encoded(cast) for row in rows], axis=1)
        facts = np.concatenate([numbers, np.repeat(hardest, sizes, axis=0).T, encoded])
        self.event_hits.add(facts[:4])
        folded_in = facts[:2] * (not self.roll_hits_apart)
        first = hits.bounds.all[folded_in]
        faces = hits.bounds.all[folded_in + 1] - first
        pairs = faces[0] * faces[1]
        if len(self.event) + pairs.sum() > _MOST_OUTCOMES:
            raise too_large(cast, f"its exchanges have more than {_MOST_OUTCOMES:,} outcomes")
        event, pair = runs(0 * pairs, pairs)
        rolls = first[:, event] + divmod(pair, faces[1, event])
        strengths, facts = hits.strength.all[rolls], facts[:, event]

        event_bounds = offsets(np.array(sizes))[1:]
        self.first_outcome.add(offsets(pairs)[event_bounds] + len(self.event))
        self.first_event.add(event_bounds + len(self.events))
        self.event.add(event + len(self.events))
        self.events += [event for row in rows for event in row.menu.events]
        share = hits.chance.all[rolls].prod(axis=0)
        self.share.add(share)
        self.chance.add(share * np.concatenate([row.menu.chances for row in rows])[event])
        tallies = np.concatenate([row.menu.counts for row in rows], axis=1)[:, event]
        tallies[DEALT], tallies[TAKEN] = strengths
        self.tallies.add(tallies)
        on_foe, on_hero = as_hit(strengths, facts[2:4])
        changes = (facts[4] + on_foe, (facts[5:7] + on_hero).T.ravel(), *facts[7:])
        for store, more in zip(self._changes, changes, strict=True):
            store.add(more)
        self.changes = Changes(*(store.all for store in self._changes))


def too_large(cast: Cast, why: str) -> TooLargeError:
    return TooLargeError(
        f"{cast.scenario.source}: this fight is past the limit for exact odds, best play and a cruel or kind "
        f"GM: {why}. Use `dracak simulate` with a named policy and a fair GM, or make the fight smaller"
    )
