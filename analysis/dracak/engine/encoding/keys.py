"""64-bit keys for states, and finding equal keys without sorting."""

from functools import cache

import numpy as np

from dracak.arrays import Array, Growing, Ints

_ODD = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


def scramble(values: Array) -> Ints:
    """A one-to-one mix in which every bit of a value moves every bit of the result."""
    bits = values.astype(np.int64).view(np.uint64)
    for _ in range(2):
        bits ^= bits >> _HALF
        bits *= _ODD
    bits ^= bits >> _HALF
    return bits.view(np.int64)


def key_of(*columns: Array | int) -> Ints:
    """One key for each position of the columns, of which the first is an array.

    Two different positions share a key with a chance of 2**-64.
    """
    key = scramble(np.asarray(columns[0]))
    for column in columns[1:]:
        key += column
        key = scramble(key)
    return key


@cache
def row_salts(rows: int) -> Ints:
    """Scrambled twice, so that none is also the key of a small number."""
    return scramble(scramble(np.arange(1, rows + 1)))


def column_keys(matrix: Ints, salts: Ints) -> Ints:
    """One key for each column. It is a sum, so a row's part can be taken out again."""
    return np.add.reduce(scramble(matrix + salts[:, None]))


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """For scrambled keys: the last position of each different key, ascending, and which of those each key is."""
    everyone = np.arange(len(keys))
    board = np.empty(1 << (2 * len(keys) + 512).bit_length(), np.int32)
    seats = keys & len(board) - 1
    leader = _last_in_each_seat(board, seats, everyone)
    unseated = (keys.take(leader) != keys).nonzero()[0]
    while len(unseated):
        leader[unseated] = found = _last_in_each_seat(board, seats[unseated], unseated)
        unseated = unseated[keys[found] != keys[unseated]]
    leaders = (leader == everyone).nonzero()[0]
    everyone[leaders] = np.arange(len(leaders))
    return leaders, everyone.take(leader)


def _last_in_each_seat(board: Array, seats: Ints, positions: Ints) -> Array:
    """For each of `positions`, the highest that wants the same seat."""
    board[seats] = positions
    seated = board.take(seats)
    # NumPy does not promise which of several values for one place is kept, and seeds depend on it.
    if (seated < positions).any():
        np.maximum.at(board, seats, positions)
        return board.take(seats)
    return seated


class Index:
    """Numbers scrambled keys in the order that they are first met."""

    def __init__(self) -> None:
        self.keys = Growing(np.int64)
        self._seats = np.full(1 << 13, -1, np.int32)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Ints) -> Ints:
        """The number of each key, or -1."""
        seats = keys & len(self._seats) - 1
        numbers = self._seats.take(seats).astype(np.int64)
        if not len(self):
            return numbers
        astray = ((self.keys.all.take(numbers) != keys) & (numbers >= 0)).nonzero()[0]
        while len(astray):
            seats[astray] += 1
            numbers[astray] = found = self._seats.take(seats[astray], mode="wrap")
            astray = astray[(self.keys.all[found] != keys[astray]) & (found >= 0)]
        return numbers

    def number(self, keys: Ints) -> tuple[Ints, Ints]:
        """The number of each key, and a position of each key that is new."""
        numbers = self.find(keys)
        unknown = (numbers < 0).nonzero()[0]
        if len(unknown):
            leaders, which = distinct(keys[unknown])
            numbers[unknown] = which + len(self)
            unknown = unknown[leaders]
            self._add(keys[unknown])
        return numbers, unknown

    def _add(self, keys: Ints) -> None:
        waiting = np.arange(len(self), len(self) + len(keys))
        self.keys.add(keys)
        if 4 * len(self) > len(self._seats):
            self._seats = np.full(1 << (6 * len(self)).bit_length(), -1, np.int32)
            waiting = np.arange(len(self))
        seats = self.keys.all[waiting]
        while len(waiting):
            seats &= len(self._seats) - 1
            free = self._seats[seats] < 0
            # Whichever key gets a contested seat, every key keeps its number.
            self._seats[seats[free]] = waiting[free]
            lost = self._seats[seats] != waiting
            waiting, seats = waiting[lost], seats[lost] + 1
