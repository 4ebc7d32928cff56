"""A *branch* is all the outcomes of a pairing that change the fight alike."""

import numpy as np

from dracak.arrays import Array, Growing, Ints
from dracak.engine.encoding.keys import column_keys, distinct, row_salts
from dracak.engine.tables.exchanges import Tables


class Branches:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.of_outcome = Growing(np.int64)
        """Counted within its pairing."""
        self.outcome = Growing(np.int64)
        """For each branch, one of its outcomes."""
        self.is_possible = Growing(np.bool_)
        """A band may be out of the reach of a hero's rolls."""
        self.first = Growing(np.int64)
        """For each pairing."""
        self.first.add(np.zeros(2))

    def counts(self, pairings: Array) -> Ints:
        return self.first.all[pairings + 1] - self.first.all[pairings]

    def catch_up(self) -> None:
        """With the pairings that the tables have gained."""
        tables, first = self._tables, len(self.of_outcome)
        if first == len(tables.event):
            return
        bounds = tables.first_outcome.all[len(self.first) - 1 :] - first
        pairing = np.repeat(np.arange(len(bounds) - 1), bounds[1:] - bounds[:-1])
        foe, hero, shared = tables.changes
        effects = [pairing, foe[first:], *hero[2 * first :].reshape(-1, 2).T, shared[first:]]
        if tables.cast.powers:
            effects += list(tables.for_abilities.all[:, first:])
        if tables.roll_hits_apart:
            effects += list(tables.event_hits.all[:, first:])
        leaders, branch = distinct(column_keys(np.array(effects), row_salts(len(effects))))
        branch_bounds = np.searchsorted(leaders, bounds)
        self.of_outcome.add(branch - branch_bounds[pairing])
        self.is_possible.add(np.bincount(branch, tables.chance.all[first:]) > 0)
        self.first.add(branch_bounds[1:] + len(self.outcome))
        self.outcome.add(leaders + first)
