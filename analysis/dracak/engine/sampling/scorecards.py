"""The running tallies of many fights, packed so that one addition updates them all."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Growing, Ints, Lanes, columns
from dracak.rules.events import TALLIES

_SPANS = (4095, 1023, 255, 127, 63, 31)


class Packing(NamedTuple):
    """Where each tally lies, as (word, shift, bits), with room for `span` exchanges."""

    fields: tuple[tuple[int, int, int], ...]
    words: int
    span: int

    @classmethod
    def for_at_most(cls, each_exchange: list[int], spans: tuple[int, ...] = _SPANS) -> "Packing":
        """The fewest words, and within them the longest span."""
        return min((cls._laid_out(each_exchange, span) for span in spans), key=lambda packing: packing.words)

    @classmethod
    def _laid_out(cls, each_exchange: list[int], span: int) -> "Packing":
        fields, word, used = [], 0, 0
        for most in each_exchange:
            bits = (most * span).bit_length()
            if used + bits > 63:
                word, used = word + 1, 0
            fields.append((word, used, bits))
            used += bits
        return cls(tuple(fields), word + bool(fields), span)

    def pack(self, tallies: Array) -> Ints:
        packed = np.zeros((self.words, tallies.shape[1]), np.int64)
        for values, (word, shift, _) in zip(tallies, self.fields, strict=True):
            packed[word] |= values.astype(np.int64) << shift
        return packed

    def unpack(self, packed: Ints) -> Ints:
        tallies = np.empty((len(self.fields), packed.shape[1]), np.int64)
        for values, (word, shift, bits) in zip(tallies, self.fields, strict=True):
            np.right_shift(packed[word], shift, out=values)
            values &= (1 << bits) - 1
        return tallies


NOTHING_YET = Packing.for_at_most([0] * len(TALLIES))


class PackedTable:
    """Tallies of outcomes that keep being added, packed anew whenever a larger one needs more room."""

    def __init__(self) -> None:
        self.packing, self._most = NOTHING_YET, np.zeros(len(TALLIES), np.int64)
        self._store = Growing(np.int64, self.packing.words)

    def __len__(self) -> int:
        return len(self._store)

    @property
    def packed(self) -> Ints:
        return self._store.all

    def add(self, tallies: Ints, room_for: Ints | int = 0) -> None:
        self._most = np.maximum(np.maximum(self._most, room_for), tallies.max(axis=1))
        if (packing := Packing.for_at_most(self._most.tolist())) != self.packing:
            tallies = np.concatenate([self.packing.unpack(self.packed), tallies], axis=1)
            self.packing, self._store = packing, Growing(np.int64, packing.words)
        self._store.add(packing.pack(tallies))


class Scorecards:
    def __init__(self, fights: int, packing: Packing = NOTHING_YET) -> None:
        self._packing = packing
        self._packed = np.zeros((packing.words, fights), np.int64)
        self._room = packing.span
        self._spilled: Ints | None = None

    def add(self, packing: Packing, table: Ints, entries: Ints, lanes: Lanes, exchanges: int) -> None:
        """Adds columns `entries` of a packed table, each worth up to so many exchanges, to fights `lanes`."""
        if exchanges > self._room or packing != self._packing:
            self._spilled = None if self._packing == NOTHING_YET and self._spilled is None else self.read(slice(None))
            self._packing, self._room = packing, packing.span
            self._packed = np.zeros((packing.words, self._packed.shape[1]), np.int64)
        self._room -= exchanges
        for packed, row in zip(self._packed, table, strict=True):
            if isinstance(lanes, slice):
                packed += row.take(entries)
            else:
                np.add.at(packed, lanes, row.take(entries))

    def add_plainly(self, amounts: dict[int, Ints], lanes: Lanes) -> None:
        """Adds more to some tallies of the exchange just added, within what the packing allows for one."""
        for tally, amount in amounts.items():
            word, shift, _ = self._packing.fields[tally]
            self._packed[word, lanes] += amount << shift

    def read(self, lanes: Lanes) -> Ints:
        tallies = self._packing.unpack(columns(self._packed, lanes))
        if self._spilled is not None:
            tallies += columns(self._spilled, lanes)
        return tallies

    def keep(self, lanes: Ints) -> None:
        self._packed = columns(self._packed, lanes)
        if self._spilled is not None:
            self._spilled = columns(self._spilled, lanes)
