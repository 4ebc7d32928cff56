"""Long duels from a small table.

While a pool holds more than a stride can take from it, how much more changes nothing. So the table covers only
the last stretch of each pool, the *window*, and the rest is kept as a reserve that tops it up after each stride.
"""

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import distinct, key_of
from dracak.engine.encoding.words import BELOW_CELL, CELL_SHIFT
from dracak.engine.exact.graph import Budget, Graph
from dracak.engine.sampling.records import Steps
from dracak.engine.tables.exchanges import DEALT, TAKEN
from dracak.rules.harm import Pool
from dracak.rules.state import Ending


class Window:
    """State 0 of `graph` is the start. Side 0 is the hero and side 1 the foe."""

    @staticmethod
    def fits(cast: EncodedCast) -> bool:
        """A plain duel of pools, in which no rule or policy reads harm."""
        is_plain = len(cast.kinds) == len(cast.combatants) == 2 and cast.stays_within_a_pair and not cast.scene.script
        are_pools = all(isinstance(track.member, Pool) and track.members == 1 for track in cast.tracks)
        return is_plain and are_pools and cast.harm_sights == len(cast.kinds)

    def __init__(self, cast: EncodedCast, exchanges: int, budget: Budget) -> None:
        """For strides of up to so many exchanges."""
        self.exchanges, self._cast = exchanges, cast
        pools = np.array([track.states for track in cast.tracks])
        hardest = np.ones(2, np.int64)
        while True:
            self._widths = np.minimum(pools, exchanges * hardest + 1)
            self.reserves = pools - self._widths
            self.graph = self._explored(Graph(cast, budget))
            seen = self.graph.tables.tallies.all[[TAKEN, DEALT]].max(axis=1)
            if (seen <= hardest).all():
                break
            hardest = np.maximum(hardest, seen)

        words, is_over = self.graph.words, self.graph.ending != Ending.UNFINISHED
        harm = (words >> CELL_SHIFT) - (cast.first_cells[:2] + self.reserves)[:, None]
        self._harm = (harm * ~is_over).astype(np.int32)
        postures = distinct(key_of(np.where(is_over, -np.arange(len(is_over)), self._postures(words))))[1]
        self._place = ((postures * self._widths[0] + self._harm[0]) * self._widths[1] + self._harm[1]).astype(np.int32)
        self._state_at = np.zeros(self._place.max() + 1, np.int64)
        np.maximum.at(self._state_at, self._place, np.arange(len(self._place)))

    def _postures(self, words: Ints) -> Ints:
        return (words[0] & BELOW_CELL) << 24 | words[1] & (1 << 24) - 1

    def _with_harm(self, words: Array, side: int, harm: Array | int) -> Array:
        return words & BELOW_CELL | self._cast.first_cells[side] + harm << CELL_SHIFT

    def _explored(self, graph: Graph) -> Graph:
        """Every harm within the window, with every pair of postures that the duel can reach."""
        harms = np.indices(tuple(self._widths)).reshape(2, -1) + self.reserves[:, None]
        postures, known = self._cast.fresh(1), -1
        while len(graph) > known:
            known = len(graph)
            grid = [self._with_harm(postures[side, :, None], side, harms[side]).ravel() for side in range(2)]
            graph.explore(np.array(grid))
            going = graph.words[:, graph.ending == Ending.UNFINISHED]
            postures = going[:, distinct(key_of(self._postures(going)))[0]]
        return graph

    def topped_up(self, states: Ints, reserves: Array) -> Ints:
        """Moves what it can from `reserves` (a row for each side) into the pools."""
        place = self._place.take(states)
        for side, stride in enumerate((int(self._widths[1]), 1)):
            refund = np.minimum(self._harm[side].take(states), reserves[side])
            reserves[side] -= refund
            refund *= stride
            place -= refund
        return self._state_at.take(place)

    def with_true_harm(self, steps: Steps) -> Steps:
        starts = np.flatnonzero(np.diff(steps.fight, prepend=-1))
        words = {}
        for side, (name, hits) in enumerate((("hero", steps.taken), ("foe", steps.dealt))):
            before = np.cumsum(hits) - hits
            before -= np.repeat(before[starts], np.diff(starts, append=len(hits)))
            for moment, harm in (("before", before), ("after", before + hits)):
                lasting = np.minimum(harm, self._cast.tracks[side].states - 1)
                words[f"{name}_{moment}"] = self._with_harm(getattr(steps, f"{name}_{moment}"), side, lasting)
        return steps._replace(**words)
