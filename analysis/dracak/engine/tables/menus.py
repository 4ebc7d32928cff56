"""An exchange's tree, flattened for array work and kept between runs."""

from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.landing import encode
from dracak.rules.events import MOVES, Chooser, Event, Fork, Node
from dracak.rules.exchange import unfold
from dracak.rules.situation import Situation
from dracak.rules.state import HEROS_TURN, Posture

_MOST_KEPT = 32


class Layer(NamedTuple):
    """Forks with one chooser, whose branches all lie in earlier layers. Short rows repeat their first."""

    chooser: Chooser
    nodes: Ints
    branches: Ints
    weights: Floats


class Menu:
    """The events of one situation. Its nodes are numbered: the events, then the forks, the root last."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.events: list[Event] = []
        self._forks: list[tuple[int, Fork, list[int]]] = []
        chances: list[float] = []

        def visit(node: Node, chance: float) -> tuple[int, int]:
            """The node's height, and its number: a fork's is negative until the events are counted."""
            if isinstance(node, Event):
                self.events.append(node)
                chances.append(chance)
                return 0, len(self.events) - 1
            below = [visit(branch, chance * w) for branch, w in zip(node.branches, node.weights, strict=True)]
            self._forks.append((1 + max(below)[0], node, [number for _, number in below]))
            return self._forks[-1][0], -len(self._forks)

        visit(unfold(situation), 1.0)
        self.nodes = len(self.events) + len(self._forks)
        self.is_open = any(fork.chooser != Chooser.CHANCE for _, fork, _ in self._forks)
        if not self.is_open:
            self._forks = []  # Only best play needs the layers.
        self.chances: Floats = np.array(chances)
        """Of each event; meaningless if the menu is open."""
        self.counts: Array = np.array([_counts(event) for event in self.events], np.int16).T
        """Each event's tallies, with 0 for the strength of hits."""

        self._encoded: dict[tuple[Posture, bool], Ints] = {}

    def encoded(self, cast: EncodedCast) -> Ints:
        key = cast.layout.highest, cast.can_have_idle_foes and self.situation.cue in HEROS_TURN
        # It is kept for the variants of a study, unless that would take too much room.
        if cast.powers and not self.is_open and len(self.events) > _MOST_KEPT:
            return encode(*key, self.events)
        if key not in self._encoded:
            self._encoded[key] = encode(*key, self.events)
        return self._encoded[key]

    @cached_property
    def layers(self) -> list[Layer]:
        def place(entry: tuple[int, tuple[int, Fork, list[int]]]) -> tuple[int, str]:
            return entry[1][0], entry[1][1].chooser.value

        layers = []
        for (_, chooser), group in groupby(sorted(enumerate(self._forks, len(self.events)), key=place), place):
            forks = list(group)
            width = max(len(below) for _, (_, _, below) in forks)
            branches = np.array([below + below[:1] * (width - len(below)) for _, (_, _, below) in forks])
            layers.append(
                Layer(
                    Chooser(chooser),
                    np.array([node for node, _ in forks]),
                    np.where(branches < 0, len(self.events) - 1 - branches, branches),
                    np.array([fork.weights + (0,) * (width - len(fork.weights)) for _, (_, fork, _) in forks]),
                )
            )
        return layers


def _counts(event: Event) -> tuple[int, ...]:
    return 1, *(event.story.move == move for move in MOVES), 0, 0, len(event.complications)


menu_for = lru_cache(maxsize=4096)(Menu)
