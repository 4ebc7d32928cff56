"""A learned table bound to the tables of one run: which play each exchange gets, and the chances of its events."""

from functools import lru_cache

import numpy as np

from dracak.arrays import Array, Floats, Growing, Ints, offsets, runs, sums
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.tables.aiming import Aiming
from dracak.engine.tables.decisions import Decisions
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.learned import LearnedTable
from dracak.engine.tables.trees import Tree
from dracak.engine.tables.view import View
from dracak.rules.events import Event
from dracak.rules.state import Fate


def _at_a_glance(event: Event) -> float:
    """What an event seems to be worth, for a situation that never came up in learning."""
    dealt, taken = (0 if hit is None else 2 + hit for hit in (event.dealt, event.taken))
    falls = (event.foe_fate == Fate.ROUTED) - 2 * (event.hero_fate != Fate.STANDS)
    ground = min(1, event.hero.position) - event.hero.threat / 2 - event.foe.position / 2
    return dealt - taken / 2 + 4 * falls + ground + event.half_steps


@lru_cache(maxsize=4096)
def _glances(tree: Tree) -> Floats:
    return np.array(list(map(_at_a_glance, tree.events)))


class Plays:
    """It numbers plays as it meets them, in an order of its own."""

    def __init__(self, tables: Tables, learned: LearnedTable, view: View, decisions: Decisions) -> None:
        self.tables, self.learned, self.view, self._decisions = tables, learned, view, decisions
        self.aiming = Aiming(view)
        self._skills = np.array(tables.cast.skills)
        self._situation, self._first = Growing(np.int64), Growing(np.int64)
        """For each pairing: the learned table's number for it or -1, and what its plays' numbers are shifted by."""
        self.pairing, self.first_pick, self.first_chance = (Growing(np.int64) for _ in range(3))
        for store in (self._situation, self._first, self.first_pick, self.first_chance):
            store.add(np.zeros(1))
        self.picks, self.chance = Growing(np.uint8), Growing(np.float64)

    @classmethod
    def of(cls, tables: Tables, learned: LearnedTable) -> "Plays":
        return cls(tables, learned, View(tables.cast), Decisions(tables))

    def numbers_for(self, batch: Batch, meeting: Meeting, pairings: Array) -> Ints:
        self.catch_up()
        keys = self.view.keys(batch, meeting, self._situation.all.take(pairings))
        numbers: Ints = self.learned.plays_for(keys) + self._first.all.take(pairings)
        return numbers

    def target_for(self, hero: int, batch: Batch, lanes: Ints) -> Array:
        """Its place among the foes."""
        return self.aiming.best(self.learned.target_scores, self.aiming.cells(hero, batch, lanes), batch, lanes)

    def catch_up(self) -> None:
        """Takes in every play of the pairings that the tables have gained."""
        learned, known = self.learned, len(self._situation)
        if not (new := self.tables.pairings[known - 1 :]):
            return
        self._decisions.catch_up()
        situations = np.array([learned.situations.get(each.signature, -1) for each in new])
        first, stop = (np.searchsorted(learned.situation_of_play, situations, side) for side in ("left", "right"))
        is_strange = first == stop
        # A strange situation has one play, which the learned table calls -1.
        first, counts = np.where(is_strange, -1, first), stop - first + is_strange
        self._situation.add(situations)
        self._first.add(offsets(counts)[:-1] + len(self.pairing) - first)
        owner, plays = runs(first, counts)
        pairings, skills = owner + known, self._skills[[each.hero for each in new]].take(owner)
        forest, fork_counts = self._decisions.laid_out(pairings), self._decisions.fork_counts.all.take(pairings)
        picks = np.append(learned.picks, 0).take(runs(learned.first_pick.take(plays), fork_counts)[1], mode="clip")
        if is_strange.any():
            picks[(plays < 0).take(forest.owner)] = self._at_a_glance(pairings[plays < 0])
        weights = forest.weights(picks, None if skills.min() == 1 else skills)
        play, events = self._decisions.events_of(pairings)
        lines = forest.line_bounds.take(play) + self._decisions.line_of_event.all.take(events)
        self.first_pick.add(offsets(fork_counts)[1:] + len(self.picks))
        self.first_chance.add(offsets(np.bincount(play))[1:] + len(self.chance))
        self.pairing.add(pairings)
        self.picks.add(picks)
        self.chance.add(weights.take(lines) * self._decisions.event_chance.all.take(events))

    def _at_a_glance(self, pairings: Ints) -> Array:
        forest, (owner, events) = self._decisions.laid_out(pairings), self._decisions.events_of(pairings)
        values = np.concatenate([_glances(self.tables.pairing(number).menu.tree) for number in pairings.tolist()])
        lines = forest.line_bounds.take(owner) + self._decisions.line_of_event.all.take(events)
        weighted = values * self._decisions.event_chance.all.take(events)
        return forest.best_picks(sums(lines, weighted, forest.line_bounds[-1]))

    def chances_of(self, play: int) -> Floats:
        """For each event of its pairing."""
        return self.chance.all[self.first_chance.all[play] : self.first_chance.all[play + 1]]
