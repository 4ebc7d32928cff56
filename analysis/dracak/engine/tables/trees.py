"""An exchange's tree, flattened for array work. It holds no chances of rolls, so heroes of any stats share it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.landing import encode
from dracak.rules.abilities.strikes import as_abilities_see
from dracak.rules.events import MOVES, Ask, Chooser, Event, Fork, Node, Roll
from dracak.rules.exchange import unfold
from dracak.rules.situation import Situation
from dracak.rules.state import HEROS_TURN, Posture


class _Branching(NamedTuple):
    chooser: Chooser
    roll: Roll | None
    ask: Ask | None
    branches: list[int]


def _count_events(node: Node) -> int:
    return 1 if isinstance(node, Event) else sum(map(_count_events, node.branches))


class Tree:
    """Its nodes are numbered: the events, then the forks, each after all that lie below it."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.events: list[Event] = []
        self.forks: list[_Branching] = []
        root = unfold(situation)
        first_fork = _count_events(root)
        edges: list[tuple[int, int, float]] = []

        def visit(node: Node) -> tuple[int, int]:
            """The node's height and its number."""
            if isinstance(node, Event):
                self.events.append(node)
                return 0, len(self.events) - 1
            heights, below = zip(*map(visit, node.branches), strict=True)
            self.forks.append(_Branching(node.chooser, node.roll, node.ask, list(below)))
            number = first_fork + len(self.forks) - 1
            edges.extend((branch, number, weight) for branch, weight in zip(below, _weights(node), strict=True))
            return 1 + max(heights), number

        height, last = visit(root)
        self.nodes = last + 1
        _, parents, weights = zip(*sorted(edges), (last, last, 1.0), strict=True)
        self.weights: Floats = np.array(weights)
        """The chance of each node, given the fork above it; 1 below a roll."""
        paths, above = [np.arange(first_fork)], np.array(parents)
        for _ in range(1, height):
            paths.append(above[paths[-1]])
        self.paths: Ints = np.array(paths)
        """For each event (columns), the nodes that lead to it, filled up with the root."""

        rolled = [fork for fork in self.forks if fork.roll]
        self.rolls = list(dict.fromkeys(fork.roll for fork in rolled if fork.roll))
        self.roll_numbers = np.array([self.rolls.index(fork.roll) for fork in rolled if fork.roll], np.int64)
        self.band_nodes = np.array([fork.branches for fork in rolled], np.int64)
        """For each fork that is a roll (rows), the node of each band."""
        self.is_open = any(fork.chooser != Chooser.CHANCE for fork in self.forks)
        self.counts: Array = np.array([_counts(event) for event in self.events], np.int16).T
        """Each event's tallies, with 0 for the strength of hits."""
        hits = [(event.dealt, event.taken) for event in self.events]
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(hits))}
        self.adjustments, self.adjustment_numbers = list(numbers), np.array([numbers[pair] for pair in hits])
        """The different pairs of `dealt` and `taken`, and which each event has."""
        self._encoded: dict[tuple[Posture, bool], Ints] = {}

    @cached_property
    def for_abilities(self) -> tuple[list[Event], Ints]:
        """One event for all those that abilities cannot tell apart, and which of these each event is."""
        keys = list(map(as_abilities_see, self.events))
        examples = dict(zip(keys, self.events, strict=True))
        numbers = {key: number for number, key in enumerate(examples)}
        return list(examples.values()), np.array([numbers[key] for key in keys])

    def encoded(self, cast: EncodedCast) -> Ints:
        key = cast.layout.highest, cast.can_have_idle_foes and self.situation.cue in HEROS_TURN
        if key not in self._encoded:
            self._encoded[key] = encode(*key, self.events)
        return self._encoded[key]


def _weights(fork: Fork) -> tuple[float, ...]:
    return (1.0,) * len(fork.branches) if fork.roll else fork.weights


def _counts(event: Event) -> tuple[int, ...]:
    return 1, *(event.story.move == move for move in MOVES), 0, 0, len(event.complications)


tree_for = lru_cache(maxsize=4096)(Tree)
