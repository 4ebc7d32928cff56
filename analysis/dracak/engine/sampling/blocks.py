"""How a run is cut into blocks, each with a random stream of its own.

A block of fights is always played whole and any surplus is discarded, so a seed and a fight's number give the
same fight however many fights or workers there are. Blocks start small, to keep a small run small.
"""

from typing import NamedTuple

import numpy as np

SAMPLER_VERSION = 2
FIGHTS, CAMPAIGNS, DICE, LESSONS, QUICK = range(5)


class Blocks(NamedTuple):
    largest: int
    smallest: int = 1 << 10

    @property
    def _growing(self) -> int:
        return (self.largest // self.smallest).bit_length()

    def start(self, block: int) -> int:
        if block <= self._growing:
            return self.smallest << block - 1 if block else 0
        return (block - self._growing + 1) * self.largest

    def size(self, block: int) -> int:
        return self.start(block + 1) - self.start(block)

    def holding(self, fight: int) -> int:
        if fight < self.largest:
            return (fight // self.smallest).bit_length()
        return fight // self.largest + self._growing - 1


def stream(seed: int, purpose: int, number: int) -> np.random.BitGenerator:
    return np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(purpose, number)))
