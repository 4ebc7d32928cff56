"""Array types, and the index arithmetic that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]
Lanes = Ints | slice


def columns(matrix: Array, lanes: Lanes) -> Array:
    return matrix[..., lanes] if isinstance(lanes, slice) else matrix.take(lanes, axis=-1)


def runs(starts: Array, lengths: Array) -> tuple[Ints, Ints]:
    """The ranges start..start+length one after another: which range each item is from, and the item."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    shift = starts - (np.cumsum(lengths) - lengths)
    return owner, np.arange(len(owner)) + shift.take(owner)


def offsets(lengths: Array) -> Ints:
    """Where each of a series of runs starts, and at the end where the last one stops."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def pieces(lengths: Array, most: int) -> list[slice]:
    """Consecutive slices of the items, each with about `most` of the total length or less."""
    bounds = offsets(lengths)
    if bounds[-1] <= most:
        return [slice(0, len(lengths))]
    cuts = np.unique([0, *np.searchsorted(bounds, np.arange(most, bounds[-1], most)), len(lengths)]).tolist()
    return list(map(slice, cuts, cuts[1:]))


def sums(places: Array, values: Array, size: int) -> Floats:
    """For each of so many places, the sum of the values that fall on it."""
    return np.bincount(places, values, size).astype(np.float64, copy=False)


def blend(share: Array | float, first: Array, second: Array) -> Floats:
    """So much of the first, and the rest of the second."""
    return np.add(share * first, (1 - share) * second)


class Growing:
    """An array that is added to along its last axis, in amortised constant time."""

    def __init__(self, dtype: type, *leading: int) -> None:
        self._store: Array = np.empty((*leading, 256), dtype)
        self.all = self._store[..., :0]

    def __len__(self) -> int:
        return int(self.all.shape[-1])

    def add(self, more: Array) -> None:
        size = self.all.shape[-1]
        needed = size + more.shape[-1]
        if needed > self._store.shape[-1]:
            self._store = np.empty((*self._store.shape[:-1], needed * 3 // 2), self._store.dtype)
            self._store[..., :size] = self.all
        self._store[..., size:needed] = more
        self.all = self._store[..., :needed]


def add_rows(into: Floats, rows: Ints, values: Floats) -> None:
    """`np.add.at` for rows, which is quick only along one axis."""
    np.add.at(into.reshape(-1), (rows[:, None] * into.shape[1] + np.arange(into.shape[1])).ravel(), values.ravel())
