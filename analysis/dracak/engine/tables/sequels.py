"""What abilities did in an exchange and up to the next one, kept once for each different story."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Ints
from dracak.engine.encoding.batch import Notes
from dracak.engine.encoding.keys import Index, key_of


class Note(NamedTuple):
    """The use of a power, or with a `target` other than NOBODY, its effect: that target's word before and after."""

    power: int
    owner: int
    ally: int
    target: int
    strength: int
    before: int
    after: int


class Sequels:
    """Number 0 is the one in which nothing happened."""

    def __init__(self) -> None:
        self.all: list[tuple[Note, ...]] = [()]
        self._index = Index()

    def numbers(self, noted: list[Notes], steps: int) -> Ints:
        """For each of so many exchanges; `lane` says which one a note belongs to."""
        numbers = np.zeros(steps, np.int64)
        if not any(len(notes.lane) for notes in noted):
            return numbers
        lane, *facts = (np.concatenate(same) for same in zip(*noted, strict=True))
        order = np.argsort(lane, kind="stable")
        lane, table = lane[order], np.array(facts)[:, order]
        starts = np.flatnonzero(np.diff(lane, prepend=-1))
        stops = np.append(starts[1:], len(lane))
        place = np.arange(len(lane)) - np.repeat(starts, stops - starts)
        found, new = self._index.number(np.add.reduceat(key_of(place + 1, *table), starts))
        self.all += [tuple(map(Note._make, table[:, starts[at] : stops[at]].T.tolist())) for at in new.tolist()]
        numbers[lane[starts]] = found + 1
        return numbers
