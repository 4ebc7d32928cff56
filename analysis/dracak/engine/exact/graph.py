"""Every state that a fight can reach, and where each exchange can lead.

A state has one *turn* for each way that its exchange can be cast: several where a foe picks a hero, or heroes
their targets or an ally. A turn has one *transition* for each *branch* of its pairing. A
transition is one exchange and all the chores up to the next.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Bools, Floats, Growing, Ints, Lanes, pieces, runs
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import Index, column_keys, distinct, key_of, row_salts, scramble
from dracak.engine.encoding.landing import Struck, land
from dracak.engine.exact.castings import castings
from dracak.engine.exact.states import Clock, States
from dracak.engine.tables.branches import Branches
from dracak.engine.tables.exchanges import Tables, too_large
from dracak.engine.tables.learned import LearnedTable
from dracak.engine.tables.plays import Plays
from dracak.rules.endings import hero_is_out
from dracak.rules.fights import EVERY
from dracak.rules.state import Ending
from dracak.translation import _, grouped

_PIECE = 1 << 17
_WORDS_AT_ONCE = 1 << 22
_FEWEST_BRANCHES = 4


class Budget(NamedTuple):
    states: int
    transitions: int


FULL_BUDGET = Budget(limits.STATES, limits.TRANSITIONS)


class Turns(NamedTuple):
    """`hero` and `foe` are rows of the cast. `targets` has a row for each of its choosers."""

    state: Array
    hero: Array
    foe: Array
    way: Array
    pairing: Array
    play: Array
    targets: Array

    @classmethod
    def of_rows(cls, rows: Array) -> "Turns":
        plain = len(cls._fields) - 1
        return cls(*rows[:plain], rows[plain:])  # type: ignore[call-arg]

    def where(self, chosen: Lanes) -> "Turns":
        return Turns(*(part[..., chosen] for part in self))


class Graph:
    """With `keep_harm`, fights that end with different harm to the heroes are different states."""

    def __init__(
        self,
        cast: EncodedCast,
        budget: Budget = FULL_BUDGET,
        keep_harm: bool = False,
        learned: LearnedTable | None = None,
    ) -> None:
        self.cast, self.tables = cast, Tables(cast)
        self.plays = Plays.of(self.tables, learned) if learned else None
        self._possible_in_play: dict[int, Bools] = {}
        self._form = States(self.tables.rounds, cast, keep_harm)
        height = self._form.height
        self._budget = budget._replace(states=min(budget.states, limits.STATE_CELLS // height))
        self._salts = row_salts(height)
        self._index = Index()
        self._states = Growing(np.int64, height)
        self._expanded = 0
        self._turns = Growing(np.int32, len(Turns._fields) - 1 + len(cast.choosers))
        self.turn_chance = Growing(np.float64)
        """Given its state, as `Castings.chance`."""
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
        return Turns.of_rows(self._turns.all)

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

    def explored(self) -> "Graph":
        """From the start of the fight."""
        self.explore(self.cast.fresh(1), None if self.has_open_choices else self.cast.scenario.max_exchanges)
        return self

    def fits(self, budget: Budget) -> bool:
        return len(self) <= budget.states and len(self.successors) <= budget.transitions

    def check_size(self, states: int) -> None:
        if states > self._budget.states:
            raise too_large(
                self.cast, _("it has more than {states} reachable states", states=grouped(self._budget.states))
            )

    @property
    def has_open_choices(self) -> bool:
        """Whether best play has anything to settle."""
        return self.cast.needs_plan or (self.cast.plays_skilled and not self.plays)

    def _expand(self, first: int, stop: int) -> None:
        turns, cue, chance = self._castings(first, stop)
        if not len(turns.state):
            return
        if self.cast.powers or self.cast.choosers:  # Then each exchange needs a lane of its own.
            _states, batch, meeting = self.meeting(turns)
        else:
            batch = self._form.batch(self._states.all[:, first:stop])
            pair = self.words[turns.hero, turns.state], self.words[turns.foe, turns.state]
            meeting = Meeting(turns.state - first, turns.hero, turns.foe, 0, turns.way, *pair)
        meeting = meeting._replace(cue=cue)
        turns.pairing[:] = self.tables.pairings_for(batch, meeting)
        if self.plays:
            turns.play[:] = self.plays.numbers_for(batch, meeting, turns.pairing)
        self.branches.catch_up()
        counts = self.branches.counts(turns.pairing)
        if len(self.successors) + counts.sum() > self._budget.transitions:
            raise too_large(
                self.cast,
                _("it has more than {transitions} transitions", transitions=grouped(self._budget.transitions)),
            )
        self._turns.add(np.vstack(turns))
        self.turn_chance.add(chance)

        for piece in pieces(counts, min(_PIECE, _WORDS_AT_ONCE // self._form.height) if self.cast.powers else _PIECE):
            self._add_transitions(turns.where(piece), counts[piece])

    def _add_transitions(self, turns: Turns, counts: Ints) -> None:
        turn, branch = runs(self.branches.first.all[turns.pairing], counts)
        is_possible = self._possible(turns.play) if self.plays else self.branches.is_possible.all.take(branch)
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

    def _possible(self, plays: Array) -> Bools:
        """For each branch of each play, one play after another."""
        assert self.plays
        tables, known = self.tables, self._possible_in_play
        for play in set(plays.tolist()) - known.keys():
            pairing = self.plays.pairing.all[play]
            outcomes = slice(*tables.first_outcome.all[pairing : pairing + 2])
            chances = self.plays.chances_of(play)[tables.event.all[outcomes] - tables.first_event.all[pairing]]
            known[play] = np.bincount(self.branches.of_outcome.all[outcomes], chances) > 0
        return np.concatenate([known[play] for play in plays.tolist()])

    def _states_of(self, turns: Turns) -> Ints:
        """A copy of each turn's state, with its targets taken."""
        states = self._states.all[:, turns.state]
        for hero, targets in zip(self.cast.choosers, turns.targets, strict=True):
            states[self.cast.rows + hero] = targets
        return states

    def meeting(self, turns: Turns) -> tuple[Ints, Batch, Meeting]:
        """A copy of each turn's state, as it is held and as a batch, and the exchange that is due in it."""
        states, lanes = self._states_of(turns), np.arange(len(turns.state))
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
        if self.cast.choosers:
            the_rest = key_of(the_rest, *turns.targets)
        progress = [changes.shared[outcomes]] if self.cast.scene.objective else []
        leaders, same_as = distinct(key_of(the_rest.take(turn), *after, *progress))
        results = partial(self._after, turns.where(turn[leaders]), [each[leaders] for each in (*after, outcomes)])
        return self._intern(results, len(leaders)).take(same_as)

    def _after(self, turns: Turns, results: list[Ints], lanes: Lanes) -> Ints:
        hero_after, foe_after, outcomes = (each[lanes] for each in results)
        states, each = self._states_of(turns.where(lanes)), np.arange(len(outcomes))
        states[turns.hero[lanes], each], states[turns.foe[lanes], each] = hero_after, foe_after
        self.tables.land_progress(states, outcomes)
        return self._form.after_the_exchange(states, self._form.batch(states))

    def _castings(self, first: int, stop: int) -> tuple[Turns, Ints, Floats]:
        """The turns of some states, as yet without their pairings; and the cue and the chance of each."""
        clock = self._form.clock(self._states.all[:, first:stop])
        places = np.where(clock.ending == Ending.UNFINISHED, clock.place, -1)
        height = len(self._turns.all) + 1
        parts, chances = [np.empty((height, 0), np.int64)], [np.empty(0)]
        room = min(self._budget.transitions // _FEWEST_BRANCHES, _WORDS_AT_ONCE * 2 // self._form.height)
        for place in sorted(set(places.tolist()) - {-1}):
            states = (places == place).nonzero()[0] + first
            batch = self._form.batch(self._states.all[:, states])
            cast = castings(self._form.turn_at(place), batch, self.tables, self.plays, room)
            parts.append(np.empty((height, len(cast.lane)), np.int64))
            facts = cast.cue, states[cast.lane], cast.hero, cast.foe, cast.way, 0, 0, *cast.targets
            for row, fact in zip(parts[-1], facts, strict=True):
                row[:] = fact
            chances.append(cast.chance)
        rows, chance = parts[-1], chances[-1]
        if len(parts) > 2:
            rows, chance = np.concatenate(parts, axis=1), np.concatenate(chances)
            order = np.argsort(Turns.of_rows(rows[1:]).state, kind="stable")
            rows, chance = rows[:, order], chance[order]
        return Turns.of_rows(rows[1:]), rows[0], chance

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
