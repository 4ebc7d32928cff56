"""Many fights as a matrix of words. It gives the rules their named reads and writes; `Fights` describes each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Ints, Lanes, columns
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import (
    CELL_SHIFT,
    ENGAGED,
    FOE_STEP,
    GONE,
    HALF_STEPS,
    LEFT,
    OUT,
    PASSIVE,
    POSITION_BITS,
    SIGHT_SHIFT,
    WAITING,
    position_of,
)
from dracak.rules.abilities.powers import Power
from dracak.rules.fights import NOBODY, Who
from dracak.rules.harm import Harm
from dracak.rules.state import Counter
from dracak.scenario.triggers import Danger


class Meeting(NamedTuple):
    """One exchange in each of some fights of a batch. A field that is the same for all may be a single number."""

    lanes: Lanes
    hero: Array | int
    foe: Array | int
    cue: Array | int
    way: Array | int
    hero_words: Array
    foe_words: Array


class Notes(NamedTuple):
    """Uses of abilities, which have NOBODY as their target, and their effects; one to a position."""

    lane: Array
    power: Array
    owner: Array
    ally: Array
    target: Array
    strength: Array
    before: Array
    after: Array


class Batch:
    """A *lane* is a column of `words`. A sampler may hold its words in a narrower form, which `stored` gives."""

    def __init__(
        self,
        cast: EncodedCast,
        words: Array,
        round_number: Array | int = 0,
        targets: Array | None = None,
        stored: Callable[[Ints], Array] = np.asarray,
    ) -> None:
        self.cast, self.words, self.round_number, self._stored = cast, words, round_number, stored
        shape = len(cast.heroes) * cast.keeps_targets, words.shape[1]
        self.targets: Array = np.zeros(shape, np.min_scalar_type(cast.danger_row + 32)) if targets is None else targets
        self.going: Bools = np.ones(words.shape[1], bool)
        self._standing: Bools | None = None
        self.notes: list[Notes] | None = None
        """Set it to a list to have them kept."""

    def __len__(self) -> int:
        return int(self.words.shape[1])

    @property
    def standing(self) -> Bools:
        if self._standing is None:
            self._standing = stand(self.words[: len(self.cast.combatants)])
        return self._standing

    @cached_property
    def harm_done(self) -> Ints:
        """To the foes and to the heroes, in a cast with abilities. Without them, the tables know it in advance."""
        return np.zeros((2, len(self)), np.int64)

    def part(self, lanes: Lanes) -> "Batch":
        """A copy of some of the fights."""
        number = columns(self.round_number, lanes) if isinstance(self.round_number, np.ndarray) else self.round_number
        part = Batch(self.cast, columns(self.words, lanes), number, columns(self.targets, lanes), self._stored)
        if self.cast.powers:
            part.harm_done = columns(self.harm_done, lanes)
            part.notes = None if self.notes is None else []
        return part

    def put_back(self, lanes: Ints, part: "Batch") -> None:
        self.words[:, lanes], self.targets[:, lanes] = part.words, part.targets
        self._standing = None
        if self.cast.powers:
            self.harm_done[:, lanes] = part.harm_done
        if self.notes is not None and part.notes:
            self.notes += [notes._replace(lane=lanes[notes.lane]) for notes in part.notes]

    def round_of(self, fights: Lanes | int) -> Array | int:
        return self.round_number[fights] if isinstance(self.round_number, np.ndarray) else self.round_number

    def _flags_are(self, who: Who, among: int, flags: int) -> Bools:
        return np.equal(_read(self.words, who) & among, flags)

    def is_out(self, who: Who) -> Bools:
        return self._flags_are(who, OUT, OUT)

    def has_left(self, who: Who) -> Bools:
        return self._flags_are(who, GONE, LEFT)

    def is_waiting(self, who: Who) -> Bools:
        if not self.cast.powers:
            return np.zeros(_read(self.words, who).shape, bool)
        return self._flags_are(who, WAITING, WAITING)

    def is_hostile(self, who: Who) -> Bools:
        return self._flags_are(who, GONE | PASSIVE | self.cast.layout.masks.broken, 0)

    def is_idle(self, who: Who) -> Bools:
        return self._flags_are(who, GONE | PASSIVE | self.cast.layout.masks.broken | ENGAGED, 0)

    def has_nerve(self, who: Who) -> Bools:
        return self._flags_are(who, GONE | self.cast.layout.masks.broken, 0)

    def position(self, who: Who) -> Array:
        return position_of(_read(self.words, who))

    def mag(self, who: Who) -> Array:
        layout = self.cast.layout
        return np.right_shift(_read(self.words, who) & layout.masks.mag, layout.shifts.mag)

    def harm(self, who: Who) -> Harm:
        cells = _read(self.words, who) >> CELL_SHIFT
        return Harm(*(values.take(cells) for values in self.cast.harm_of_cell))

    def _counter_words(self, counter: Counter, who: Who) -> Who:
        cast = self.cast
        first = cast.first_counter_row + cast.fields[counter].word * len(cast.combatants)
        if isinstance(who.row, slice):
            return Who(slice(first + who.row.start, first + who.row.stop), who.fight)
        return Who(first + who.row, who.fight)

    def stands(self, who: Who) -> Bools:
        return _read(self.standing, who)

    def counter(self, counter: Counter, who: Who) -> Array:
        _, shift, mask = self.cast.fields[counter]
        if not mask:
            return np.zeros_like(_read(self.words, who))
        return np.right_shift(_read(self.words, self._counter_words(counter, who)) & mask, shift)

    def progress(self) -> tuple[Array, Array]:
        shared = self.words[self.cast.shared_row]
        return shared & HALF_STEPS, shared // FOE_STEP

    def set_counter(self, counter: Counter, who: Who, value: Array | int) -> None:
        _, shift, mask = self.cast.fields[counter]
        if mask:
            place = self._counter_words(counter, who)
            _write(self.words, place, _read(self.words, place) & ~mask | np.left_shift(value, shift, dtype=np.int64))

    def set_danger(self, danger: Danger | None) -> None:
        self.words[self.cast.danger_row] = self._stored(np.array([self.cast.danger_word(danger)]))[0] if danger else 0

    def disengage(self, who: Who) -> None:
        self.words[who] &= ~ENGAGED

    def place(self, who: Who, position: Array | int) -> None:
        words, placed = _read(self.words, who), position << SIGHT_SHIFT
        if pushed := self.cast.layout.masks.pushed:
            words = np.where(words & POSITION_BITS == placed, words, words & ~pushed)
        self.words[who] = words & ~POSITION_BITS | placed

    def spend_mag(self, who: Who, amount: Array | int) -> None:
        self.words[who] -= amount << self.cast.layout.shifts.mag

    def put(self, who: Who, words: Array) -> None:
        _write(self.words, who, words)
        _write(self.standing, who, stand(words))

    def _with_cell(self, words: Ints, cells: Ints) -> Ints:
        return self.cast.after_hit.take(cells) | words & (self.cast.layout.posture_bits | ENGAGED | LEFT)

    def wound(self, who: Who, strength: Array) -> None:
        cast, words = self.cast, _read(self.words, who)
        self.harm_done[(np.asarray(who.row) < len(cast.heroes)).astype(np.int64), who.fight] += strength
        cells = (words >> CELL_SHIFT) + np.minimum(strength, cast.hardest[cast.kinds_by_row[who.row]])
        self.put(who, np.where(words & OUT, words, self._with_cell(words, cells * (words & OUT == 0))))

    def heal(self, who: Who, amount: int) -> None:
        words = _read(self.words, who)
        healed = self._with_cell(words, self.cast.healed_cells(amount).take(words >> CELL_SHIFT))
        # A foe that harm has put to flight does not turn back because it heals.
        self.words[who] = healed | self.cast.layout.masks.broken * (words & ~healed & PASSIVE != 0)

    def leave(self, who: Who) -> None:
        self.put(who, _read(self.words, who) | LEFT)

    def wait(self, who: Who) -> None:
        self.put(who, _read(self.words, who) | WAITING)

    def renew(self, who: Who) -> None:
        kept = self.cast.layout.masks.mag | ENGAGED
        self.put(who, self.cast.fresh_words[self.cast.kinds_by_row[who.row]] & ~kept | _read(self.words, who) & kept)

    def note_use(self, power: Power, owner: Who, ally: Array | int) -> None:
        if self.notes is not None:
            self.notes.append(Notes(*np.broadcast_arrays(owner.fight, power.number, owner.row, ally, NOBODY, 0, 0, 0)))  # type: ignore[arg-type]

    @contextmanager
    def noting_effect(self, power: Power, owner: Who, target: Who) -> Iterator[None]:
        if self.notes is None:
            yield
            return
        before, harm_before = _read(self.words, target) & ~ENGAGED, self.harm_done[:, target.fight].sum(axis=0)
        yield
        after, strength = (
            _read(self.words, target) & ~ENGAGED,
            self.harm_done[:, target.fight].sum(axis=0) - harm_before,
        )
        facts = (target.fight, power.number, owner.row, NOBODY, target.row, strength, before, after)
        self.notes.append(Notes(*np.broadcast_arrays(*facts)))  # type: ignore[arg-type]


def stand(words: Array) -> Bools:
    return np.equal(words & GONE, 0)


def _flat_places(matrix: Array, who: Who) -> Ints | None:
    """Indexing along one axis is about three times as quick as along two."""
    row, fight = who
    if isinstance(row, np.ndarray) and isinstance(fight, np.ndarray) and matrix.flags.c_contiguous:
        places: Ints = np.multiply(row, matrix.shape[1], dtype=np.int64) + fight
        return places
    return None


def _read(matrix: Array, who: Who) -> Array:
    return matrix[who] if (places := _flat_places(matrix, who)) is None else matrix.reshape(-1).take(places)


def _write(matrix: Array, who: Who, values: Array) -> None:
    if (places := _flat_places(matrix, who)) is None:
        matrix[who] = values
    else:
        matrix.reshape(-1)[places] = values
