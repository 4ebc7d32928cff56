"""Every state that a fight can reach, and where each exchange can lead.

A state has one *turn* for each way that its exchange can be cast: several where a foe picks a hero, or a hero an
ally. A turn has one *transition* for each *branch* of its pairing. A
transition is one exchange and all the chores up to the next.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Bools, Growing, Ints, Lanes, pieces, runs
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import Index, column_keys, distinct, key_of, row_salts, scramble
from dracak.engine.encoding.landing import Struck, land
from dracak.engine.exact.states import Clock, States
from dracak.engine.tables.branches import Branches
from dracak.engine.tables.exchanges import Tables, too_large
from dracak.rules.endings import hero_is_out
from dracak.rules.fights import EVERY
from dracak.rules.state import Ending

_PIECE = 1 << 17
_WORDS_AT_ONCE = 1 << 22


class Budget(NamedTuple):
    states: int
    transitions: int


FULL_BUDGET = Budget(limits.STATES, limits.TRANSITIONS)


class Turns(NamedTuple):
    """`hero` and `foe` are rows of the cast."""

    state: Array
    hero: Array
    foe: Array
    way: Array
    pairing: Array

    def where(self, chosen: Lanes) -> "Turns":
        return Turns(*(part[chosen] for part in self))


class Graph:
    """With `keep_harm`, fights that end with different harm to the heroes are different states."""

    def __init__(self, cast: EncodedCast, budget: Budget = FULL_BUDGET, keep_harm: bool = False) -> None:
        self.cast, self.tables = cast, Tables(cast)
        self._form = States(self.tables.rounds, cast, keep_harm)
        height = self._form.height
        self._budget = budget._replace(states=min(budget.states, limits.STATE_CELLS // height))
        self._salts = row_salts(height)
        self._index = Index()
        self._states = Growing(np.int64, height)
        self._expanded = 0
        self._turns = Growing(np.int32, len(Turns._fields))
        self.successors = Growing(np.int32)
        self.harm_done = Growing(np.int32, 2)
        """Dealt and taken in each transition, in a cast with abilities. Without them, the tables have it."""
        self.branches = Branches(self.tables)

    def __len__(self) -> int:
        return len(self._states)

    @property
    def words(self) -> Ints:
        return self._states.all[: self.cast.rows]

    @property
    def _clock(self) -> Clock:
        return self._form.clock(self._states.all)

    @property
    def ending(self) -> Ints:
        return self._clock.ending

    @property
    def opens_round(self) -> Bools:
        return self._clock.opens_round

    @property
    def round_number(self) -> Ints:
        return self._clock.round_number

    @property
    def hero_is_out(self) -> Bools:
        return hero_is_out(self._form.batch(self._states.all))

    @property
    def turns(self) -> Turns:
        """In order of state."""
        return Turns(*self._turns.all)

    def explore(self, starts: Ints, depth: int | None = None) -> Ints:
        """Adds fights with these words and all that follows within `depth` exchanges; returns their states."""
        states = self._intern(lambda lanes: self._form.opened(starts[:, lanes]), starts.shape[1])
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

    def _expand(self, first: int, stop: int) -> None:
        state, hero, foe, cue, way = self._castings(first, stop)
        if not len(state):
            return
        hero_words, foe_words = self.words[hero, state], self.words[foe, state]
        if self.cast.powers:  # Abilities need each exchange in a lane of its own.
            batch, lanes = self._form.batch(self._states.all[:, state]), np.arange(len(state))
        else:
            batch, lanes = self._form.batch(self._states.all[:, first:stop]), state - first
        pairings = self.tables.pairings_for(batch, Meeting(lanes, hero, foe, cue, way, hero_words, foe_words))
        self.branches.catch_up()
        counts = self.branches.counts(pairings)
        if len(self.successors) + counts.sum() > self._budget.transitions:
            raise too_large(self.cast, f"it has more than {self._budget.transitions:,} transitions")
        turns = Turns(state, hero, foe, way, pairings)
        self._turns.add(np.array(turns))

        for piece in pieces(counts, min(_PIECE, _WORDS_AT_ONCE // self._form.height) if self.cast.powers else _PIECE):
            self._add_transitions(turns.where(piece), counts[piece])

    def _add_transitions(self, turns: Turns, counts: Ints) -> None:
        turn, branch = runs(self.branches.first.all[turns.pairing], counts)
        is_possible = self.branches.is_possible.all.take(branch)
        possible = EVERY if is_possible.all() else is_possible.nonzero()[0]
        # What cannot happen leads nowhere new.
        successors = turns.state.take(turn)
        turn, outcomes = turn[possible], self.branches.outcome.all.take(branch[possible])
        if self.cast.powers:
            states, batch, _ = self.play_out(turns.where(turn), outcomes)
            successors[possible] = self._intern(lambda lanes: states[:, lanes], len(outcomes))
            harm_done = np.zeros((2, len(successors)), np.int32)
            harm_done[:, possible] = batch.harm_done
            self.harm_done.add(harm_done)
        else:
            successors[possible] = self._successors_of_pairs(turns, turn, outcomes)
        self.successors.add(successors)

    def meeting(self, turns: Turns) -> tuple[Ints, Batch, Meeting]:
        """A copy of each turn's state, as it is held and as a batch, and the exchange that is due in it."""
        states, lanes = self._states.all[:, turns.state], np.arange(len(turns.state))
        pair = states[turns.hero, lanes], states[turns.foe, lanes]
        return states, self._form.batch(states), Meeting(lanes, turns.hero, turns.foe, 0, turns.way, *pair)

    def play_out(self, turns: Turns, outcomes: Ints, with_notes: bool = False) -> tuple[Ints, Batch, Struck]:
        """The states that turns with these outcomes lead to, in a cast with abilities."""
        states, batch, meeting = self.meeting(turns)
        batch.notes = [] if with_notes else None
        self.tables.land_progress(states, outcomes)
        struck = self.tables.land_with_abilities(batch, meeting, outcomes)
        return self._form.after_the_exchange(states, batch), batch, struck

    def _successors_of_pairs(self, turns: Turns, turn: Ints, outcomes: Ints) -> Ints:
        """Where an exchange changes only its pair, far fewer results differ than there are branches."""
        changes = self.tables.changes
        pair = np.array([self.words[turns.hero, turns.state], self.words[turns.foe, turns.state]])
        hero_words, foe_words = pair.take(turn, axis=1)
        after = land(self.cast, hero_words, foe_words, changes, outcomes)
        # A state's key is a sum, so the pair's part can be taken out of it.
        own_part = np.add.reduce(scramble(pair + self._salts[[turns.hero, turns.foe]]))
        the_rest = self._index.keys.all[turns.state] - own_part + turns.hero * self._form.height + turns.foe
        progress = [changes.shared[outcomes]] if self.cast.scene.objective else []
        leaders, same_as = distinct(key_of(the_rest.take(turn), *after, *progress))
        results = partial(self._after, turns.where(turn[leaders]), [each[leaders] for each in (*after, outcomes)])
        return self._intern(results, len(leaders)).take(same_as)

    def _after(self, turns: Turns, results: list[Ints], lanes: Lanes) -> Ints:
        hero_after, foe_after, outcomes = (each[lanes] for each in results)
        states, each = self._states.all[:, turns.state[lanes]], np.arange(len(outcomes))
        states[turns.hero[lanes], each], states[turns.foe[lanes], each] = hero_after, foe_after
        self.tables.land_progress(states, outcomes)
        return self._form.after_the_exchange(states, self._form.batch(states))

    def _castings(self, first: int, stop: int) -> Ints:
        """Five rows: the state, hero, foe, cue and way of each turn of some states."""
        rounds, clock = self.tables.rounds, self._form.clock(self._states.all[:, first:stop])
        places = np.where(clock.ending == Ending.UNFINISHED, clock.place, -1)
        parts = [np.empty((5, 0), np.int64)]
        for place in sorted(set(places.tolist()) - {-1}):
            states = (places == place).nonzero()[0] + first
            turn, batch = self._form.turn_at(place), self._form.batch(self._states.all[:, states])
            ways = rounds.ways(turn, batch)
            lanes, way = (
                runs(np.zeros(len(states), np.int64), ways.astype(np.int64))
                if isinstance(ways, np.ndarray)
                else (slice(None), 0)
            )
            facts = (states[lanes], *rounds.meet(turn, batch, lanes, way), way)
            parts.append(np.empty((5, np.size(facts[0])), np.int64))
            for number, fact in enumerate(facts):
                parts[-1][number] = fact
        if len(parts) <= 2:
            return parts[-1]
        turns = np.concatenate(parts, axis=1)
        return turns[:, np.argsort(turns[0], kind="stable")]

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
