"""Every state that a fight can reach, and where each exchange can lead.

A state has one *turn* for each exchange that may come next: several where a foe picks a hero. A turn has one
successor for each *branch* of its row, a branch being all the outcomes that change the fight alike.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Bools, Growing, Ints, Lanes, pieces, runs
from dracak.engine.encoding.keys import Index, column_keys, distinct, key_of, row_salts, scramble
from dracak.engine.encoding.landing import land, land_beyond_the_pair
from dracak.engine.tables.exchanges import Meeting, Tables, too_large
from dracak.rules.cast import Cast
from dracak.rules.state import ENGAGED, GONE, LEFT, OUT, ROUTED, Cue

# Below a state's words comes its clock: the round, the slot, whether the round has just begun, the ending.
_ENDING, _OPENS_ROUND, _SLOT_SHIFT, _ROUND_SHIFT = 0b111, 0b1000, 4, 20
_SLOTS = (1 << _ROUND_SHIFT - _SLOT_SHIFT) - 1
_PIECE = 1 << 17
_WORDS_AT_ONCE = 1 << 22


class Budget(NamedTuple):
    states: int
    transitions: int


FULL_BUDGET = Budget(limits.STATES, limits.TRANSITIONS)


class _Results(NamedTuple):
    """Exchanges: the state before each, the rows of its pair, their words after it, and its outcome."""

    state: Ints
    hero: Ints
    foe: Ints
    hero_after: Ints
    foe_after: Ints
    outcome: Ints


class Graph:
    """With `keep_harm`, fights that end with different harm to the heroes are different states."""

    def __init__(self, cast: Cast, budget: Budget = FULL_BUDGET, keep_harm: bool = False) -> None:
        self.cast, self.tables = cast, Tables(cast)
        self._rounds = self.tables.rounds
        self._budget = budget._replace(states=min(budget.states, limits.STATE_CELLS // (cast.rows + 1)))
        self._keep_harm = keep_harm
        self._salts = row_salts(cast.rows + 1)
        self._index = Index()
        self._states = Growing(np.int64, cast.rows + 1)
        self._expanded = 0
        self._turns = Growing(np.int32, 4)
        self.successors = Growing(np.int32)
        self.branch_of = Growing(np.int64)
        """For each outcome, its branch, counted within its row."""
        self._branch_outcome, self._first_branch = Growing(np.int64), Growing(np.int64)
        self._first_branch.add(np.zeros(2))

    def __len__(self) -> int:
        return len(self._states)

    @property
    def words(self) -> Ints:
        return self._states.all[:-1]

    @property
    def ending(self) -> Ints:
        return self._states.all[-1] & _ENDING

    @property
    def opens_round(self) -> Bools:
        return (self._states.all[-1] & _OPENS_ROUND).astype(bool)

    @property
    def round_number(self) -> Ints:
        return self._states.all[-1] >> _ROUND_SHIFT

    @property
    def hero_is_out(self) -> Bools:
        return self._rounds.hero_is_out(self.words)

    @property
    def turns(self) -> Array:
        """Four rows: each turn's state (ascending), hero, foe and table row."""
        return self._turns.all

    def branch_counts(self, rows: Array) -> Ints:
        return self._first_branch.all[rows + 1] - self._first_branch.all[rows]

    def explore(self, starts: Ints, depth: int | None = None) -> Ints:
        """Adds fights with these words and all that follows within `depth` exchanges; returns their states."""
        states = self._intern(partial(self._opened, starts), starts.shape[1])
        level = 0
        while self._expanded < len(self) and level != depth:
            frontier = len(self)
            for first in range(self._expanded, frontier, _PIECE // 8):
                self._expand(first, min(frontier, first + _PIECE // 8))
            self._expanded, level = frontier, level + 1
        return states

    def check_size(self, states: int) -> None:
        if states > self._budget.states:
            raise too_large(self.cast, f"it has more than {self._budget.states:,} reachable states")

    def _opened(self, starts: Ints, lanes: Lanes) -> Ints:
        words = starts[:, lanes].copy()
        self._rounds.open(words, 0)
        before_first_slot = np.full(words.shape[1], -1)
        return self._moved_on(words, 0 * before_first_slot, before_first_slot)

    def _expand(self, first: int, stop: int) -> None:
        state, hero, foe, cue = self._turns_of(first, stop)
        if not len(state):
            return
        words, clock = self.words, self._states.all[-1, state]
        hero_words, foe_words = words[hero, state], words[foe, state]
        rows = self.tables.rows_for(words, Meeting(state, hero, foe, cue, clock >> _ROUND_SHIFT, hero_words, foe_words))
        self._add_branches()
        counts = self.branch_counts(rows)
        if len(self.successors) + counts.sum() > self._budget.transitions:
            raise too_large(self.cast, f"it has more than {self._budget.transitions:,} transitions")
        self._turns.add(np.array([state, hero, foe, rows]))

        pair = np.array([hero_words, foe_words]) + self._salts[[hero, foe]]
        the_rest = self._index.keys.all[state] - np.add.reduce(scramble(pair)) + (hero << 16) + foe
        changes = self.tables.changes
        for piece in pieces(counts, _PIECE):
            turn, branch = runs(self._first_branch.all[rows[piece]], counts[piece])
            turn += piece.start
            which = self._branch_outcome.all.take(branch)
            hero_after, foe_after = land(self.cast, hero_words.take(turn), foe_words.take(turn), changes, which)
            beyond = [part[which] for part in changes[2:]] if self.cast.has_effects_beyond_the_pair else []
            # Far fewer results differ than there are branches, and only those need the rest of the round.
            leaders, same_as = distinct(key_of(the_rest.take(turn) + hero_after, foe_after, *beyond))
            turn = turn[leaders]
            results = _Results(
                state[turn], hero[turn], foe[turn], hero_after[leaders], foe_after[leaders], which[leaders]
            )
            self.successors.add(self._intern(partial(self._after, results), len(leaders)).take(same_as))

    def _after(self, results: _Results, lanes: Lanes) -> Ints:
        state, hero, foe, hero_after, foe_after, outcome = (part[lanes] for part in results)
        words, clock, each = self.words[:, state], self._states.all[-1, state], np.arange(len(state))
        words[hero, each], words[foe, each] = hero_after, foe_after
        land_beyond_the_pair(self.cast, words, each, self.tables.changes, outcome)
        return self._moved_on(words, clock >> _ROUND_SHIFT, clock >> _SLOT_SHIFT & _SLOTS)

    def _turns_of(self, first: int, stop: int) -> Ints:
        clock = self._states.all[-1, first:stop]
        places = np.where(clock & _ENDING, -1, clock >> _SLOT_SHIFT)
        parts = [np.empty((4, 0), np.int64)]
        for place in sorted(set(places.tolist()) - {-1}):
            states = (places == place).nonzero()[0] + first
            slot = self._rounds.slots(place >> _ROUND_SHIFT - _SLOT_SHIFT)[place & _SLOTS]
            standing = self._rounds.standing(here := self.words[:, states])
            if slot.is_a_foes:
                lanes, heroes = standing[self.cast.hero_rows].T.nonzero()
                facts: tuple[Array | int, ...] = (states[lanes], heroes, slot.row, slot.cue)
            else:
                facts = (states, slot.row, *self._rounds.matchup(slot, here, standing))
            parts.append(np.empty((4, np.size(facts[0])), np.int64))
            for number, fact in enumerate(facts):
                parts[-1][number] = fact
        if len(parts) <= 2:
            return parts[-1]
        turns = np.concatenate(parts, axis=1)
        return turns[:, np.argsort(turns[0], kind="stable")]

    def _add_branches(self) -> None:
        tables, first = self.tables, len(self.branch_of)
        if first == len(tables.event):
            return
        bounds = tables.first_outcome.all[len(self._first_branch) - 1 :] - first
        row = np.repeat(np.arange(len(bounds) - 1), bounds[1:] - bounds[:-1])
        foe, hero, *beyond = tables.changes
        effects = np.array([row, foe[first:], *hero[2 * first :].reshape(-1, 2).T, *(part[first:] for part in beyond)])
        leaders, branch = distinct(column_keys(effects, row_salts(len(effects))))
        branch_bounds = np.searchsorted(leaders, bounds)
        self.branch_of.add(branch - branch_bounds[row])
        self._first_branch.add(branch_bounds[1:] + len(self._branch_outcome))
        self._branch_outcome.add(leaders + first)

    def _intern(self, states_at: Callable[[Lanes], Ints], count: int) -> Ints:
        """The numbers of so many states, of which the new ones are added."""
        size = _WORDS_AT_ONCE // len(self._salts)
        keys = []
        for first in range(0, max(1, count), size):
            states = states_at(slice(first, first + size))
            keys.append(column_keys(states, self._salts))
        numbers, new = self._index.number(np.concatenate(keys))
        self.check_size(len(self._index))
        if count <= size:
            self._states.add(states[:, new])
            return numbers
        # With a large cast they would not all fit in memory, so the new ones are worked out again.
        for first in range(0, len(new), size):
            self._states.add(states_at(new[first : first + size]))
        return numbers

    def _moved_on(self, words: Ints, round_number: Ints, slot: Ints) -> Ints:
        """The states that fights reach when the round moves on from `slot`."""
        ending = self._rounds.ending(words).astype(np.int64)
        opens_round = slot < 0
        waiting = (ending == 0).nonzero()[0]
        while len(waiting):
            number = int(round_number[waiting].min())
            is_there = round_number[waiting] == number
            lanes, waiting = waiting[is_there], waiting[~is_there]
            if expiry := self._rounds.expired(number):
                ending[lanes] = expiry
                continue
            slot[lanes] = self._next_slot(words, lanes, number, slot[lanes])
            if len(over := lanes[slot[lanes] < 0]):
                round_number[over] = following = min(number + 1, self._rounds.horizon)
                opens_round[over] = True
                opened = words[:, over]
                self._rounds.open(opened, following)
                words[:, over] = opened
                waiting = np.concatenate([waiting, over])

        clock = round_number << _ROUND_SHIFT | slot << _SLOT_SHIFT | opens_round * _OPENS_ROUND
        self._forget_what_cannot_matter(words, ending > 0)
        return np.concatenate([words, np.where(ending, ending, clock)[None]])

    def _next_slot(self, words: Ints, lanes: Ints, number: int, last: Ints) -> Ints:
        """The first slot after `last` that has an exchange, or -1."""
        slots = self._rounds.slots(number)
        upcoming = np.full(len(lanes), -1)
        if (first := int(last.min()) + 1) >= len(slots):
            return upcoming
        here = words[:, lanes]
        standing = self._rounds.standing(here)
        for place, slot in enumerate(slots[first:], first):
            passing = (upcoming < 0) & (last < place)
            upcoming[passing & self._rounds.due(slot, here, standing)] = place
            if slot.cue == Cue.IDLE:
                words[slot.row, lanes[passing]] &= ~ENGAGED
        return upcoming

    def _forget_what_cannot_matter(self, words: Ints, over: Bools) -> None:
        cast = self.cast
        heroes, foes = words[cast.hero_rows], words[cast.foe_rows]
        if len(cast.combatants) > 2:
            foes[:] = np.where(foes & OUT, ROUTED, np.where(foes & GONE, LEFT, foes))
            heroes[heroes & OUT != 0] = ROUTED
        if not self._keep_harm:
            heroes[:, over] = ROUTED * self._rounds.hero_is_out(words[:, over])
        words[len(heroes) :, over] = 0
