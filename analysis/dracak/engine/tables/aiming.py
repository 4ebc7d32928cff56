"""How learned play picks a target: each foe that stands has a score, and the highest is taken."""

from math import prod

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.keys import key_of, scramble
from dracak.engine.encoding.words import CELL_SHIFT
from dracak.engine.tables.view import STANCES, View

RIVALS = 3
"""Nobody else has it as their target, one has, or more."""
_WHOLE_CELLS = 1 << 16


class Aiming:
    """Scores have the axes of `shape`: who picks, how near they are to falling, who stands, and then the foe.

    In a small fight a second score is added to each, from further cells that go by the state of everyone together.
    """

    def __init__(self, view: View) -> None:
        self._view, foe_kinds = view, view.kinds - view.hero_kinds
        self.shape = view.hero_kinds, view.gravities, *view.context_shape, foe_kinds, view.levels, STANCES // 2, RIVALS
        self.whole_cells = _WHOLE_CELLS * view.sees_everyone
        self._per_context = foe_kinds * view.levels * STANCES // 2 * RIVALS
        self._first_foe_code = view.hero_kinds * view.levels * STANCES // 2

    def cells(self, hero: int, batch: Batch, lanes: Ints) -> Ints:
        """For each of its scores, for each foe, in each of some fights: the place of that score."""
        view, cast = self._view, self._view.cast
        foes = np.arange(cast.foe_rows.start, cast.foe_rows.stop, dtype=batch.targets.dtype)[:, None]
        standing, rivals = batch.standing.take(lanes, axis=1), np.zeros((len(foes), len(lanes)), np.uint8)
        for row in range(len(cast.heroes)):
            rivals += ((batch.targets[row].take(lanes) * standing[row]) == foes).view(np.uint8)
        # Halving a code leaves out whether the foe is engaged, which `rivals` tells.
        cells = view.codes(batch.words[cast.foe_rows].take(lanes, axis=1)) >> 1
        cells *= RIVALS
        cells += np.minimum(rivals, RIVALS - 1)
        own = hero % view.hero_kinds * view.gravities + view.gravity_of_cell.take(
            batch.words[hero].take(lanes) >> CELL_SHIFT
        )
        contexts = view.context_shape[0] * view.context_shape[1]
        cells += (own * contexts + view.context(standing)) * self._per_context - self._first_foe_code * RIVALS
        if not self.whole_cells:
            return cells[None]
        whole = key_of(view.of_everyone(batch, lanes, standing), view.of_the_race(batch, lanes))
        return np.array([cells, scramble(whole + cells) % self.whole_cells + prod(self.shape)])

    def best(self, scores: Array, cells: Ints, batch: Batch, lanes: Ints) -> Array:
        """The foe's place among the foes; the first of equals. Scores are whole numbers above 0."""
        foes = cells.shape[1]
        # A foe that is gone may have any cell. The place rides below the score, since argmax is slow down columns.
        ranked = np.add.reduce(scores.take(cells, mode="clip"), dtype=np.int32) * batch.standing[
            self._view.cast.foe_rows
        ].take(lanes, axis=1)
        ranked *= foes
        ranked += np.arange(foes - 1, -1, -1, dtype=ranked.dtype)[:, None]
        return np.subtract(foes - 1, np.maximum.reduce(ranked) % foes)
