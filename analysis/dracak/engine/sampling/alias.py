"""Drawing from many discrete distributions at once, by Walker's alias method."""

from collections.abc import Sequence

import numpy as np

from dracak.arrays import Array, Bools, Floats, Growing, Ints, offsets

_BITS = 32
_FLOAT_BITS = 53
_SHIFT_BITS = np.uint32(5)
_SHIFT_MASK = np.uint32(31)


def random_bits(stream: np.random.BitGenerator, count: int) -> Array:
    return stream.random_raw((count + 1) // 2).view(np.uint32)[:count]


def happens(stream: np.random.BitGenerator, chance: float, count: int) -> Bools:
    return np.less(random_bits(stream, count), np.float64(chance * 2**_BITS))


def below(stream: np.random.BitGenerator, counts: Array) -> Ints:
    """For each count, a number from 0 up to it."""
    return np.right_shift(random_bits(stream, len(counts)) * counts.astype(np.int64), _BITS)


def weighted_choices(stream: np.random.BitGenerator, chances: Sequence[float] | Floats, count: int) -> Ints:
    """Places in `chances`. NumPy keeps raw streams the same between its versions, but not `Generator.choice`."""
    cumulative = np.cumsum(chances, dtype=float)
    uniform = (stream.random_raw(count) >> np.uint64(64 - _FLOAT_BITS)) * 2.0**-_FLOAT_BITS
    return np.searchsorted(cumulative / cumulative[-1], uniform, side="right")


class Alias:
    """Each distribution is over a run of consecutive items, and is named by a *handle*: its first cell, and
    how far to shift random bits to pick one of its cells. Chances are kept to 2**-32.
    """

    def __init__(self) -> None:
        self._limits = Growing(np.uint32)
        self._items = Growing(np.int64)
        """Two for each cell: the item up to the cell's limit, and the item above it."""

    def add(self, chances: Floats, bounds: Ints, first_item: int = 0) -> Array:
        """The handles of the runs between `bounds` of `chances`. An empty run must never be drawn from."""
        counts = bounds[1:] - bounds[:-1]
        width_bits = np.frexp(np.maximum(counts, 2) - 1)[1].astype(np.int64)
        cell_bounds = offsets(1 << width_bits)
        row = np.repeat(np.arange(len(counts)), 1 << width_bits)
        place = np.arange(len(row)) - cell_bounds[row]
        size = 1 << _BITS - width_bits[row]
        real = place < counts[row]
        own = bounds[row] + place * real

        # Whole-number masses that add up to exactly 2**32 in each row, whatever other rows come with it.
        mass = (chances.take(own, mode="clip") * real * 2.0**_BITS + 0.5).astype(np.int64)
        heaviest = np.maximum.reduceat(mass << 24 | place, cell_bounds[:-1]) & (1 << 24) - 1
        mass[cell_bounds[:-1] + heaviest] += (1 << _BITS) - np.add.reduceat(mass, cell_bounds[:-1])

        # Laid end to end, each light cell's lack is filled by the heavy cell whose excess it starts in; what
        # that heavy cell then lacks comes from the next one.
        light, heavy = (mass < size).nonzero()[0], (mass > size).nonzero()[0]
        lacks, excesses = offsets((size - mass)[light]), np.cumsum((mass - size)[heavy])
        other = own.copy()
        other[light] = own[heavy[np.searchsorted(excesses, lacks[:-1], side="right")]]
        overdrawn = lacks[np.searchsorted(lacks, excesses)] - excesses
        mass[heavy] = size[heavy] - overdrawn
        other[heavy[:-1]] = own[heavy[1:]]

        handles: Array = cell_bounds[:-1] + len(self._limits) << int(_SHIFT_BITS) | _BITS - width_bits
        self._limits.add(place * size + np.maximum(mass, 1) - 1)
        self._items.add(np.column_stack([np.where(mass > 0, own, other), other]).ravel() + first_item)
        return handles.astype(np.uint32)

    def draw(self, handles: Array, stream: np.random.BitGenerator, count: int | None = None) -> Ints:
        """An item for each handle, or `count` of them for a single one."""
        bits = random_bits(stream, count or len(handles))
        cells = bits >> (handles & _SHIFT_MASK)
        cells += handles >> _SHIFT_BITS
        above = bits > self._limits.all.take(cells)
        cells += cells
        cells += above.view(np.uint8)
        return self._items.all.take(cells)
