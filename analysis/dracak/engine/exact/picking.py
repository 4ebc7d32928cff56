"""Where a state has several turns: the picks that decide between them, one after another, as forks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, runs
from dracak.engine.exact.graph import Graph
from dracak.rules.events import Chooser
from dracak.rules.situation import Situation
from dracak.rules.state import HEROS_TURN


class Picking(NamedTuple):
    """Forks of one chooser, shaped as a layer of a single fork. A branch is a run of turns, and goes by its first."""

    chooser: Chooser
    branches: Ints
    """Short columns repeat their first."""
    sizes: Ints
    """How many turns each branch has; 0 for a repeat."""
    hero: Array
    picks: Array

    @property
    def weights(self) -> Floats:
        return np.divide(self.sizes > 0, np.count_nonzero(self.sizes, axis=0))

    def weigh(self, turn_chance: Floats, skill: Floats) -> None:
        """Changes chances that are those of a pick at random to those of these picks."""
        is_picked = self.picks == np.arange(len(self.sizes))[:, None]
        factors = skill * is_picked * np.count_nonzero(self.sizes, axis=0) + 1 - skill
        branch, turns = runs(self.branches.ravel(), self.sizes.ravel())
        turn_chance[turns] *= factors.ravel()[branch]


def pickings(graph: Graph) -> list[Picking]:
    """From the last pick of a state to its first."""
    cast, turns = graph.cast, graph.turns
    starts = np.diff(turns.state, prepend=-1) != 0
    found: list[Picking] = []
    if not graph.plays and any(each.rule == "best" for each in cast.targeting):
        for hero, targets in zip(cast.choosers, turns.targets, strict=True):
            finer = starts | (np.diff(targets, prepend=-1) != 0)
            chooser = Chooser.HEROES if cast.targeting[hero].rule == "best" else Chooser.CHANCE
            found += _forks(chooser, starts, finer, starts, np.full(len(starts), hero))
            starts = finer
    else:
        starts |= np.diff(turns.targets, prepend=-1).any(axis=0)
    for chooser in (Chooser.GM, *[Chooser.HEROES, Chooser.CHANCE] * (not graph.plays)):
        is_theirs = np.array([False, *(_casts(each.menu.situation) == chooser for each in graph.tables.pairings)])
        if found or chooser != Chooser.CHANCE:
            found += _forks(chooser, starts, np.ones_like(starts), is_theirs[turns.pairing], turns.hero)
    return found[::-1]


def _casts(now: Situation) -> Chooser:
    """Who picks the ally, or the hero whom a foe turns to."""
    if now.cue in HEROS_TURN:
        return Chooser.HEROES if now.tactics.best else Chooser.CHANCE
    return Chooser.CHANCE if now.referee.gm.style == "fair" else Chooser.GM


def _forks(chooser: Chooser, starts: Bools, finer: Bools, wanted: Bools, hero: Array) -> Iterator[Picking]:
    """`starts` marks the first turn of each fork, and `finer` that of each of their branches."""
    bounds = np.append(finer, True).nonzero()[0]
    first = np.searchsorted(bounds, np.append(starts, True).nonzero()[0])
    first, counts = first[:-1], np.diff(first)
    kept = (counts > 1) & wanted[bounds[first]]
    if kept.any():
        first, counts = first[kept], counts[kept]
        ways = np.arange(counts.max())[:, None]
        places = first + ways * (ways < counts)
        sizes = (bounds[places + 1] - bounds[places]) * (ways < counts)
        yield Picking(chooser, bounds[places], sizes, hero[bounds[first]], np.zeros((1, len(first)), np.int32))
