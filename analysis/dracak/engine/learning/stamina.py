"""In a campaign: what the harm and the spent uses that heroes carry into a fight cost them."""

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine.encoding import recovery
from dracak.engine.learning.effects import Effects, Table, Terms, by, logistic
from dracak.engine.tables.view import View

_MOST_SPENT = 15
_CAUTION = 20.0


class Stamina:
    """`carried` is as in `recovery`."""

    def __init__(self, view: View, encounters: int) -> None:
        self._view, self._heroes = view, len(view.cast.heroes)
        self._unhurt = recovery.unhurt(view.cast, 1)
        shape = len(self._unhurt), max(view.levels, _MOST_SPENT + 1)
        used_up = np.zeros(shape) + np.arange(shape[1]) / 8
        used_up[: self._heroes, : view.levels] = 2 * view.share[np.arange(self._heroes) % view.hero_kinds]
        row, level = np.indices(shape, sparse=True)
        factors = [by(row < self._heroes, times=used_up), by(row, times=used_up), by(row, level)]
        each = np.arange(encounters)
        self._effects = Effects(
            [Table(shape, factors, -used_up / 2), Table((encounters,), [by(each, times=8.0)])], _CAUTION, forgets=0.1
        )
        self._levels = shape[1]

    def _terms(self, carried: Ints) -> Terms:
        cast, levels = self._view.cast, np.minimum(carried, _MOST_SPENT)
        levels[: self._heroes] = self._view.level_of_cell[
            carried[: self._heroes] + cast.first_cells[: self._heroes, None]
        ]
        return Terms(levels + self._levels * np.arange(len(carried))[:, None])

    def _worth(self, carried: Ints) -> Array:
        each_encounter = self._effects.cells[self._effects.first_cell[1] :, None]
        return np.mean(
            logistic(self._effects.sum_of([self._terms(carried)], carried.shape[1]) + each_encounter), axis=0
        )

    def kept(self, carried: Ints) -> Floats:
        """The share of what the further fights would be worth to unhurt heroes."""
        return np.minimum(1, self._worth(carried) / self._worth(self._unhurt))

    def learn(self, carried: Ints, encounter: Ints, shares: Floats) -> None:
        """From fights that were begun so, and proved to be worth these `shares`."""
        self._effects.fit_shares([self._terms(carried), Terms(encounter + self._effects.first_cell[1])], shares, 2)
