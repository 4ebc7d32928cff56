"""Learning whom to fight. A hero now and then takes another target than the usual one, by the toss of a coin, and
how much better those fights go is put down to the difference between the two.
"""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine.learning.effects import Effects, Table, Terms, by, slope
from dracak.engine.learning.practice import Tries
from dracak.engine.tables.aiming import Aiming
from dracak.engine.tables.view import View

_CAUTION = 30.0
_LESSONS_KEPT, _FADING = 4, 0.6
_RESOLUTION, _MOST = 2_000, 16


class _Evidence(NamedTuple):
    cells: Ints
    toss: Floats
    """Whether the other was taken, less the chance of that."""
    gain: Floats
    slope: Floats
    weight: Floats


class TargetScores:
    def __init__(self, view: View) -> None:
        aiming = Aiming(view)
        shape, whole = aiming.shape, np.arange(max(1, aiming.whole_cells))
        hero, gravity, heroes, foes, kind, level, position, rivals = np.indices(shape, sparse=True)
        share = 2 * view.share[kind + view.hero_kinds, level]
        factors = [
            *(by(kind, times=2.0), by(rivals, times=2.0), by(position, times=2.0), by(kind, times=share)),
            *(by(kind, rivals), by(kind, level), by(kind, position), by(position, rivals), by(rivals, times=share)),
            *(
                by(hero, kind),
                by(hero, rivals),
                by(hero, position, rivals),
                by(hero, kind, rivals),
                by(hero, kind, level),
            ),
            *(
                by(gravity, kind),
                by(gravity, rivals),
                by(hero, gravity, kind, rivals),
                by(kind, level, position, rivals),
            ),
            *(by(foes, kind), by(heroes, kind, rivals), by(heroes, foes, rivals), by(hero, heroes, foes, kind, rivals)),
        ]
        tables = [
            Table(shape, factors, 0.1 * share + 0.1 * (position == 0)),
            Table(whole.shape, [by(whole, times=8.0)]),
        ]
        self._effects = Effects(tables, _CAUTION, forgets=1.0)
        self._kinds = np.append(np.broadcast_to(kind, shape), 0 * whole).astype(np.int32)
        self._evidence: list[_Evidence] = []

    def as_whole_numbers(self) -> Array:
        """Kinds never tie, so that the order of the foes in the file decides nothing."""
        steps = ((np.clip(self._effects.cells, -_MOST, _MOST) + _MOST) * _RESOLUTION).astype(np.int32)
        return np.add(steps * (self._kinds.max() + 1), self._kinds + 1, dtype=np.int32)

    def _differences(self, tries: Tries) -> Array:
        cells = self._effects.cells
        return np.multiply((cells.take(tries.other) - cells.take(tries.usual)).sum(axis=0), tries.is_taken)

    def effects_of(self, tries: Tries, worth: Floats) -> Floats:
        """What it expects of the tries before each exchange."""
        return slope(worth) * np.bincount(tries.exchange, self._differences(tries), len(worth))

    def learn(self, tries: Tries, chance: float, surprises: Floats, expected: Floats) -> None:
        """From how much more each exchange proved to be worth than was `expected`, its tries allowed for."""
        kept = (tries.usual != tries.other).any(axis=0).nonzero()[0]
        slopes = slope(expected.take(tries.exchange))
        gains = surprises.take(tries.exchange) + slopes * self._differences(tries)
        cells = np.concatenate([tries.other, tries.usual]).take(kept, axis=1)
        older = [each._replace(weight=each.weight * _FADING) for each in self._evidence[1 - _LESSONS_KEPT :]]
        self._evidence = [
            *older,
            _Evidence(cells, tries.is_taken[kept] - chance, gains[kept], slopes[kept], np.ones(len(kept))),
        ]
        every = _Evidence(*(np.concatenate(same, axis=-1) for same in zip(*self._evidence, strict=True)))
        if cases := len(every.toss):
            terms = [
                Terms(every.cells, np.repeat([every.toss, -every.toss], len(tries.usual), axis=0).astype(np.float32))
            ]
            errors = every.gain - every.slope * self._effects.sum_of(terms, cases)
            weights = every.weight * np.maximum(every.slope, abs(errors) / 2)
            self._effects.fit(self._effects.design(terms, cases), weights, every.weight * errors)
