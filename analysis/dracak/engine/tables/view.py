"""What learned play tells apart: a small number for each combatant's state, and keys made of such numbers."""

import zlib
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints, columns
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import scramble
from dracak.engine.encoding.words import CELL_SHIFT, ENGAGED, LEFT, OUT, position_of
from dracak.rules.fights import Who
from dracak.rules.harm import Boxes, Track
from dracak.rules.state import Cue
from dracak.rules.targets import headcount
from dracak.scenario.words import POSITIONS

STANCES = 2 * len(POSITIONS)
"""A position, with whether a hero is under threat or a foe engaged."""
FOLLOWERS = 3
_MOST_KINDS = 8
"""Of each side. Further kinds share the numbers of earlier ones."""
_MOST_LEVELS, _EXACT_POINTS, _MOST_COUNTS = 20, 8, 8
_GRAVE_FROM = (1, 2, 4)
_SEES_EVERYONE_UP_TO = 5
_MOST_ROUNDS = 12


class _Levels(NamedTuple):
    """A track's harm in few levels. The first three fields are by cell."""

    level: Ints
    onward: Floats
    """How far it is to the next level."""
    left: Ints
    """The points of harm that would take it out."""
    share: Floats
    """For each level, how much of the track is used up."""


def _levels(track: Track, capacity: int) -> _Levels:
    harm = track.read(np.arange(track.cells))
    left = np.maximum(1, capacity - harm.points)
    if track.states <= _MOST_LEVELS and isinstance(track.member, Boxes):
        level = np.arange(track.cells) // (track.member.cells // track.member.states)
        return _Levels(
            level, np.zeros(len(level)), left, np.bincount(level, harm.points) / np.bincount(level) / capacity
        )
    # Every point counts near the end of a track, and before that ever wider steps will do.
    wider = np.geomspace(min(_EXACT_POINTS, capacity), capacity, _MOST_LEVELS - _EXACT_POINTS + 1).round()
    every = capacity <= _MOST_LEVELS
    marks = np.arange(1, capacity + 1) if every else np.unique([*range(1, _EXACT_POINTS), *wider])
    place = np.interp(left, marks, np.arange(len(marks)))
    return _Levels(place.astype(np.int64), place % 1, left, 1 - marks / capacity)


def _count_classes(most: int) -> Ints:
    """For each number of a side that stand, its class. Nobody fallen is always a class of its own."""
    marks = np.arange(1, most + 1) if most <= _MOST_COUNTS else np.unique(np.geomspace(1, most, _MOST_COUNTS).round())
    return np.maximum(0, np.searchsorted(marks, np.arange(most + 1), side="right") - 1)


class View:
    """A combatant's *code* is their kind, level of harm and stance. The last two levels are out, and left."""

    def __init__(self, cast: EncodedCast) -> None:
        self.cast, heroes = cast, len(cast.heroes)
        capacities = [kind.most_harm + 1 for kind in cast.kinds]
        tracks = list(map(_levels, cast.tracks, capacities))
        self.hero_kinds = min(heroes, _MOST_KINDS)
        self.kinds = self.hero_kinds + min(len(cast.kinds) - heroes, _MOST_KINDS)
        numbers = [
            *(np.arange(heroes) % _MOST_KINDS),
            *(np.arange(len(tracks) - heroes) % _MOST_KINDS + self.hero_kinds),
        ]
        self.levels = max(len(track.share) for track in tracks) + 2
        self.share = np.ones((self.kinds, self.levels))
        for number, track in reversed(list(zip(numbers, tracks, strict=True))):
            self.share[number, : len(track.share)] = track.share
        each = zip(numbers, tracks, strict=True)
        self.level_of_cell: Ints = np.concatenate([track.level for track in tracks])
        self._kind_and_level = np.concatenate([number * self.levels + track.level for number, track in each])
        onward = np.concatenate([track.onward for track in tracks]).astype(np.float32)
        self.onward_of_cell = onward if onward.any() else None
        left = np.concatenate([track.left for track in tracks])
        self.gravity_of_cell = len(_GRAVE_FROM) - np.searchsorted(_GRAVE_FROM, left).astype(np.int64)
        """From 0, far from falling, to one point short of it."""
        self.gravities = len(_GRAVE_FROM) + 1

        self._low_bits = (cast.layout.masks.threat << 1) - 1
        self._codes = self._code_table()
        self._first_code = self._kind_and_level * (self._low_bits + 1)
        self._hero_classes, self._foe_classes = _count_classes(heroes), _count_classes(len(cast.foes))
        self.context_shape = int(self._hero_classes[-1]) + 1, int(self._foe_classes[-1]) + 1
        self.sees_everyone = 2 < len(cast.combatants) <= _SEES_EVERYONE_UP_TO
        self._turn_of = np.argsort(cast.initiative)
        objective = cast.scene.objective
        self._horizon = max(len(cast.scene.script), (objective and objective.deadline) or 0, cast.powers.horizon)
        reads_the_round = bool(cast.powers or objective)
        self.rounds = min(_MOST_ROUNDS, self._horizon + cast.powers.period) if reads_the_round else 1
        # How counters are laid out, and who is which source, depend on the order of the foes. Their names do not.
        sources = [status.source for status in cast.powers.statuses.values()]
        self._counters = [
            (each, scramble(np.arange(2) + 2 * zlib.crc32(each.name.encode())), 1 if each in sources else each.highest)
            for each in cast.powers.counters
            if each.highest
        ]

    def _code_table(self) -> Ints:
        kind, level, low = np.ogrid[: self.kinds, : self.levels, : self._low_bits + 1]
        marked = low & np.where(kind < self.hero_kinds, self.cast.layout.masks.threat, ENGAGED) != 0
        stance = np.minimum(position_of(low) * 2 + marked, STANCES - 1) * (low & (OUT | LEFT) == 0)
        level = np.where(low & OUT, self.levels - 2, np.where(low & LEFT, self.levels - 1, level))
        return np.ravel((kind * self.levels + level) * STANCES + stance)

    def codes(self, words: Array) -> Ints:
        place = self._first_code.take(words >> CELL_SHIFT)
        place += words & self._low_bits
        return self._codes.take(place)

    def context(self, standing: Array) -> Ints:
        """How many stand on each side, as one number."""
        heroes, foes = (headcount(standing[side]) for side in (self.cast.hero_rows, self.cast.foe_rows))
        context: Ints = self._hero_classes.take(heroes) * self.context_shape[1] + self._foe_classes.take(foes)
        return context

    def round_class(self, number: Array | int) -> Array:
        """Rounds that play alike have one class. Under a long script or deadline, its first rounds share one."""
        period = self.cast.powers.period
        folded = np.minimum(number, self._horizon + (np.asarray(number) - self._horizon) % period)
        return np.maximum(0, folded - (self._horizon + period - self.rounds))

    def followers(self, batch: Batch, meeting: Meeting) -> Array:
        """How many heroes have yet to act against this foe in the round."""
        cast, count = self.cast, np.zeros(len(meeting.hero_words), np.uint8)
        for row in cast.initiative[1:]:
            is_later = (self._turn_of[row] > self._turn_of[meeting.hero]) & (meeting.cue <= Cue.UNOPPOSED)
            if np.any(is_later):
                follows = columns(batch.standing[row], meeting.lanes) & is_later
                if cast.keeps_targets:
                    follows &= columns(batch.targets[row], meeting.lanes) == meeting.foe
                count += follows.view(np.uint8)
        return np.minimum(count, FOLLOWERS - 1)

    def keys(self, batch: Batch, meeting: Meeting, situations: Array) -> list[Ints]:
        """Ever finer descriptions of exchanges. They read nothing that the solver leaves out of a state."""
        cast, lanes = self.cast, meeting.lanes
        hero_cells, foe_cells = meeting.hero_words >> CELL_SHIFT, meeting.foe_words >> CELL_SHIFT
        standing = columns(batch.standing, lanes)
        roughly = self.gravity_of_cell.take(hero_cells) * self.gravities + self.gravity_of_cell.take(foe_cells)
        roughly += roughly + np.logical_and.reduce(standing[cast.hero_rows])
        steps = [roughly, self.level_of_cell.take(hero_cells) * self.levels + self.level_of_cell.take(foe_cells)]
        if cast.scene.objective:
            steps.insert(1, np.asarray(self.of_the_race(batch, lanes)))
        steps.append(self.context(standing) * FOLLOWERS + self.followers(batch, meeting))
        if cast.powers:
            steps.append(self._of_abilities(batch, meeting, standing))
        if self.sees_everyone:
            steps.append(self.of_everyone(batch, lanes, standing))
        keys = [scramble(situations + 1)]
        for step in steps:
            keys.append(scramble(keys[-1] + step))
        return keys

    def of_the_race(self, batch: Batch, lanes: Ints | slice) -> Array | int:
        """The round, and both sides' steps towards any objective."""
        steps = columns(batch.words[self.cast.shared_row], lanes) if self.cast.scene.objective else 0
        return steps * self.rounds + self._round(batch, lanes)

    def _round(self, batch: Batch, lanes: Ints | slice) -> Array | int:
        return self.round_class(batch.round_of(lanes)) if self.rounds > 1 else 0

    def _of_abilities(self, batch: Batch, meeting: Meeting, standing: Array) -> Ints:
        """The round, how the hero who is worst off fares, and the counters of the pair."""
        cast, lanes = self.cast, np.arange(len(batch))[meeting.lanes]
        gravities = self.gravity_of_cell.take(columns(batch.words[cast.hero_rows], lanes) >> CELL_SHIFT)
        key = (gravities * standing[cast.hero_rows]).max(axis=0) * self.rounds + self._round(batch, lanes)
        is_a_foe = np.asarray(meeting.foe) < cast.danger_row
        hero, foe = (Who(np.asarray(row, np.int64), lanes) for row in (meeting.hero, meeting.foe * is_a_foe))
        for counter, (salt, foe_salt), most in self._counters:
            key += np.minimum(batch.counter(counter, hero), most) * salt
            key += np.minimum(batch.counter(counter, foe), most) * is_a_foe * foe_salt
        return np.asarray(key)

    def of_everyone(self, batch: Batch, lanes: Ints | slice, standing: Array) -> Ints:
        """A sum, so that the order of the foes does not count."""
        words = columns(batch.words[: len(standing)], lanes)
        return np.add.reduce(scramble(self.codes(words & ~ENGAGED) + 1) * standing)
