"""Tables of numbers that are sums of a few effects each, and fitting those effects to data.

Cells that are alike share effects, so what is learned of one carries over to the others. No step calls BLAS, whose
last digits vary with its number of threads: every worker must learn the very same.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, coo_array, csr_array

from dracak.arrays import Array, Floats, Ints, offsets

_STEPS = 14


class Factor(NamedTuple):
    """An effect for each combination of some values. Those and `times` are arrays that broadcast to the table."""

    number: Ints
    times: Array | float = 1.0


def by(*values: Array, times: Array | float = 1.0) -> Factor:
    number = np.zeros(1, np.int64)
    for each in values:
        number = number * (int(each.max()) + 1) + each
    return Factor(number, times)


class Table(NamedTuple):
    shape: tuple[int, ...]
    factors: list[Factor]
    start: Array | float = 0.0
    """What its cells are before anything is learned."""


class Terms(NamedTuple):
    """Cells that add up to a number for each of some cases, which are the last axis, unless `case` names them."""

    cell: Ints
    amount: Array | None = None
    case: Ints | None = None


class Effects:
    """The cells of several tables, numbered through.

    In a fit, an effect moves about halfway once `caution` cases speak for it, and with few it shrinks by `forgets`.
    """

    def __init__(self, tables: Sequence[Table], caution: float, forgets: float) -> None:
        self._tables, self._caution, self._forgets = tables, caution, forgets
        self.first_cell: list[int] = offsets(np.array([prod(table.shape) for table in tables])).tolist()
        self._first_effect = [offsets(np.array([f.number.max() + 1 for f in table.factors])) for table in tables]
        self._bounds = offsets(np.array([firsts[-1] for firsts in self._first_effect]))
        self.effects = np.zeros(self._bounds[-1])
        self.cells = self._cells()

    def _cells(self) -> Array:
        cells = np.empty(self.first_cell[-1], np.float32)
        for number, table in enumerate(self._tables):
            into = cells[self.first_cell[number] : self.first_cell[number + 1]].reshape(table.shape)
            into[...] = table.start
            for factor, first in zip(table.factors, self._first_effect[number] + self._bounds[number], strict=False):
                into += (self.effects[factor.number + first] * factor.times).astype(np.float32)
        return cells

    def sum_of(self, terms: Sequence[Terms], cases: int) -> Array:
        total = np.zeros(cases, np.float32)
        for cell, amount, case in terms:
            values = self.cells.take(cell)
            if amount is not None:
                values *= amount
            if case is not None:
                total += np.bincount(case, values, cases)
            else:
                total += values if values.ndim == 1 else np.add.reduce(values)
        return total

    def design(self, terms: Sequence[Terms], cases: int) -> "Design":
        columns = [
            np.broadcast_arrays(
                np.arange(cases) if case is None else case, cell, np.float32(1) if amount is None else amount
            )
            for cell, amount, case in terms
        ]
        case, cell, amount = (np.concatenate([part.ravel() for part in same]) for same in zip(*columns, strict=True))
        is_used = np.zeros(len(self.cells), bool)
        is_used[cell] = True
        used = is_used.nonzero()[0]
        places = np.empty(len(self.cells), np.int32)
        places[used] = np.arange(len(used))
        entries = amount.astype(np.float32), (case.astype(np.int32), places.take(cell))
        bases = block_diag(self._bases(used), "csr")
        is_concerned = np.zeros(len(self.effects), bool)
        is_concerned[bases.indices] = True
        concerned = is_concerned.nonzero()[0]
        compact = bases.data, (np.cumsum(is_concerned) - 1).take(bases.indices), bases.indptr
        return Design(
            coo_array(entries, shape=(cases, len(used))),
            csr_array(compact, shape=(len(used), len(concerned))),
            concerned,
        )

    def _bases(self, used: Ints) -> "list[csr_array]":
        """For each table, which effects make up each of its used cells."""
        bases, bounds = [], np.searchsorted(used, self.first_cell)
        for number, table in enumerate(self._tables):
            at = np.unravel_index(used[bounds[number] : bounds[number + 1]] - self.first_cell[number], table.shape)
            firsts = self._first_effect[number]
            numbers = np.array([np.broadcast_to(factor.number, table.shape)[at] for factor in table.factors])
            times = np.array([np.broadcast_to(factor.times, table.shape)[at] for factor in table.factors], np.float32)
            rows = np.arange(numbers.shape[1] + 1) * len(numbers)
            entries = times.T.ravel(), (numbers.T + firsts[:-1]).ravel(), rows
            bases.append(csr_array(entries, shape=(numbers.shape[1], firsts[-1])))
        return bases

    def fit_shares(self, terms: Sequence[Terms], shares: Floats, steps: int) -> None:
        """So that the logistic curve of each case's sum comes near its share."""
        design = self.design(terms, len(shares))
        for _ in range(steps):
            expected = logistic(self.sum_of(terms, len(shares)))
            # The curve's slope, but steep enough that one step cannot overshoot far.
            self.fit(design, np.maximum(slope(expected), abs(shares - expected) / 2), shares - expected)

    def fit(self, design: "Design", weights: Floats, errors: Floats) -> None:
        """One step of weighted least squares. `errors` are how far each case is off, times its weight."""
        caution, forgets, scale = self._caution, self._forgets, float(weights.mean())
        weights, errors = (weights / scale).astype(np.float32), (errors / scale).astype(np.float32)
        squares = design.squares(weights) + np.float32(caution)
        residual = design.back(errors) - (caution * forgets * self.effects[design.effects]).astype(np.float32)
        # Conjugate gradients, each effect scaled by how much the data say of it.
        step, direction, last = np.zeros_like(residual), np.zeros_like(residual), 1.0
        for _ in range(_STEPS):
            scaled = residual / squares
            if (size := _dot(residual, scaled)) < 1e-12:
                break
            direction, last = scaled + size / last * direction, size
            response = design.back(weights * design.forth(direction)) + caution * direction
            length = size / _dot(direction, response)
            step += length * direction
            residual -= length * response
        self.effects[design.effects] += step
        self.cells = self._cells()


def _dot(first: Array, second: Array) -> float:
    return float(np.sum(first * second, dtype=np.float64))


class Design:
    """How cases are made of cells, and those of some `effects`."""

    def __init__(self, cases: coo_array, cells: csr_array, effects: Ints) -> None:
        self._cases, self._cells, self.effects = cases, cells, effects
        self._cases_back, self._cells_back = cases.T, cells.T

    def forth(self, effects: Array) -> Array:
        return np.asarray(self._cases @ (self._cells @ effects))

    def back(self, cases: Array) -> Array:
        return np.asarray(self._cells_back @ (self._cases_back @ cases))

    def squares(self, weights: Array) -> Array:
        """About how much the cases, with these weights, say of each effect."""
        cases, cells = self._cases_back.copy(), self._cells_back.copy()
        cases.data **= 2
        cells.data **= 2
        return np.asarray(cells @ (cases @ weights))


def logistic(sums: Array) -> Array:
    return np.reciprocal(1 + np.exp(-np.clip(sums, -40, 40)))


def slope(shares: Array) -> Array:
    """Of the logistic curve, where it has these values; never quite 0."""
    return np.maximum(shares * (1 - shares), 1e-9)
