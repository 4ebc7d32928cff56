"""The heroes' forks of many open trees at once, laid end to end.

A *line* is the heroes' picks so far in an exchange. Line 0 of a tree is that of no picks, and each branch of a fork
adds one. Every event lies at the end of one line.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Growing, Ints, offsets, runs
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.trees import Tree
from dracak.rules.events import Ask, Chooser

_TIE = 1e-9


class Forks(NamedTuple):
    """`line` leads to a fork, and its branches are `width` lines from `first`. `depth` counts the forks above it."""

    depth: Array
    line: Array
    first: Array
    width: Array

    def where(self, chosen: Ints) -> "Forks":
        return Forks(*(part.take(chosen) for part in self))


@dataclass(frozen=True, eq=False)
class Lines:
    """Of one tree."""

    count: int
    weights: Floats
    """For each line, the weight of its last branch."""
    of_event: Ints
    forks: Ints
    """The fields of Forks as rows."""
    is_the_gms: Bools
    asks: list[Ask]


@lru_cache(maxsize=4096)
def lines_of(tree: Tree, with_the_gm: bool = False) -> Lines:
    """Unless it is `with_the_gm`, the forks of a cruel or kind GM count as chance."""
    forks: list[tuple[int, int, int, int]] = []
    line, depth, nodes, choosers = [0] * tree.nodes, [0] * tree.nodes, [tree.nodes - 1], []
    for node, fork in reversed(list(enumerate(tree.forks, len(tree.events)))):
        is_open = fork.chooser == Chooser.HEROES or (with_the_gm and fork.chooser == Chooser.GM)
        for place, branch in enumerate(fork.branches):
            line[branch], depth[branch] = len(nodes) + place if is_open else line[node], depth[node] + is_open
        if is_open:
            forks.append((depth[node], line[node], len(nodes), len(fork.branches)))
            choosers.append(fork.chooser)
            nodes += fork.branches
    return Lines(
        len(nodes),
        tree.weights[nodes],
        np.array(line[: len(tree.events)]),
        np.array(forks, np.int64).reshape(-1, len(Forks._fields)).T,
        np.array([chooser == Chooser.GM for chooser in choosers], bool),
        [fork.ask for fork in reversed(tree.forks) if fork.ask],
    )


class Decisions:
    """Keeps the lines of every pairing of some tables."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._forks = Growing(np.int32, len(Forks._fields))
        self._first_fork, self.fork_counts, self.line_counts = (Growing(np.int64) for _ in range(3))
        self.line_of_event = Growing(np.int32)
        self.event_chance = Growing(np.float64)
        for store in (self._first_fork, self.fork_counts, self.line_counts):
            store.add(np.zeros(1))

    def catch_up(self) -> None:
        if not (menus := [each.menu for each in self._tables.pairings[len(self.line_counts) - 1 :]]):
            return
        each = [lines_of(menu.tree) for menu in menus]
        counts = np.array([lines.forks.shape[1] for lines in each])
        self._first_fork.add(offsets(counts)[:-1] + len(self._forks))
        self.fork_counts.add(counts)
        self.line_counts.add(np.array([lines.count for lines in each]))
        self._forks.add(np.concatenate([lines.forks for lines in each], axis=1))
        self.line_of_event.add(np.concatenate([lines.of_event for lines in each]))
        self.event_chance.add(np.concatenate([menu.chances for menu in menus]))

    def events_of(self, pairings: Array) -> tuple[Ints, Ints]:
        """Every event of each pairing: which of the pairings it belongs to, and its number."""
        first = self._tables.first_event.all
        return runs(first.take(pairings), first.take(pairings + 1) - first.take(pairings))

    def laid_out(self, pairings: Array) -> "Forest":
        line_bounds, counts = offsets(self.line_counts.all.take(pairings)), self.fork_counts.all.take(pairings)
        owner, number = runs(self._first_fork.all.take(pairings), counts)
        forks, shift = Forks(*self._forks.all.take(number, axis=1)), line_bounds.take(owner)
        return Forest(forks._replace(line=forks.line + shift, first=forks.first + shift), owner, line_bounds)


class Forest:
    """Some trees. Its arrays of lines, and of forks, hold those of one tree after another."""

    def __init__(self, forks: Forks, owner: Ints, line_bounds: Ints) -> None:
        self.owner, self.line_bounds, self.fork_lines = owner, line_bounds, forks.line
        places = [(forks.depth == depth).nonzero()[0] for depth in range(forks.depth.max(initial=-1) + 1)]
        self._tiers = [(place, forks.where(place)) for place in places]

    def best_picks(self, values: Floats) -> Array:
        """For each fork. `values` has for each line the sum of its events' values times their chances, and is spent."""
        picks = np.zeros(len(self.owner), np.uint8)
        for place, forks in reversed(self._tiers):
            best, pick = values.take(forks.first), np.zeros(len(place), np.uint8)
            for branch in range(1, forks.width.max()):
                other = values.take(forks.first + np.minimum(branch, forks.width - 1))
                is_better = other > best + _TIE * abs(best)
                np.maximum(pick, is_better.view(np.uint8) * np.uint8(branch), out=pick)
                np.maximum(best, other, out=best)
            picks[place] = pick
            # The chances of events are those of a pick at random, so a sure pick has `width` times as much.
            np.add.at(values, forks.line, best * forks.width)
        return picks

    def weights(self, picks: Array, skills: Floats | None = None) -> Floats:
        """For each line, how many times likelier it is than under picks at random. `skills` are by tree."""
        weights = np.zeros(self.line_bounds[-1])
        weights[self.line_bounds[:-1]] = 1
        for place, forks in self._tiers:
            sure = weights.take(forks.line)
            if skills is not None:
                slip = sure * (1 - skills.take(self.owner.take(place)))
                fork, line = runs(forks.first, forks.width)
                weights[line], sure = slip.take(fork), sure - slip
            weights[forks.first + picks.take(place)] += sure * forks.width
        return weights
