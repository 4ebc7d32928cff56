"""How well a fight stands for the heroes just after an exchange: a share from 0 to 1, fitted to what followed."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.keys import key_of, row_salts, scramble
from dracak.engine.encoding.words import CELL_SHIFT
from dracak.engine.learning.effects import Effects, Table, Terms, by, logistic
from dracak.engine.tables.view import FOLLOWERS, STANCES, View
from dracak.rules.fights import Who
from dracak.rules.state import Cue

_EVERYONE, _ACTORS, _PAIR, _CLOCK, _RACE, _COUNTERS, _WHOLE = range(7)
_MOST_COUNTED, _MOST_STEPS = 8, 12
_LAST_STANDS = 4
"""Whether only one hero stands, and whether only one foe does."""
_WHOLE_CELLS = 1 << 17
_CAUTION, _FORGETS = 400.0, 0.15
"""Play goes by small differences in the appraisal, so it is better smooth than detailed."""


class Setting(NamedTuple):
    """What was so of each exchange before it began. A *phase* is whose turn it is, and who has yet to follow."""

    context: Ints
    phase: Ints
    round: Ints

    def where(self, chosen: Ints) -> "Setting":
        return Setting(*(part.take(chosen) for part in self))


class Appraisal:
    """It is the logistic curve of a sum over each combatant, the pair of the exchange, the clock and the counters."""

    def __init__(self, view: View) -> None:
        self.view, self._cast = view, view.cast
        self._phases = view.hero_kinds * FOLLOWERS + 1
        self._codes = view.kinds * view.levels * STANCES
        self._hero_codes = view.hero_kinds * view.levels * STANCES
        objective = view.cast.scene.objective
        self._steps = (2 * (objective.steps or 0), objective.foe_steps or 0) if objective else (0, 0)
        self._race_shape = view.rounds, *(min(most, _MOST_STEPS) + 1 for most in self._steps)
        fresh = view.cast.fresh(1)
        self._counted = len(self._counts(Batch(view.cast, fresh), fresh))
        whole = np.arange(_WHOLE_CELLS if view.sees_everyone else 1)
        tables = [self._everyone(), self._actors(), self._pair(), *self._clocks(), self._counters()]
        self.effects = Effects([*tables, Table(whole.shape, [by(whole, times=7.0)])], _CAUTION, _FORGETS)

    def _combatant(self, kind: Array, level: Array, stance: Array) -> tuple[Array, Array, Array]:
        """Whether it is a foe, how much of its track is used up, and its stance or else how it is gone."""
        view = self.view
        gone = level - (view.levels - 2)
        return kind >= view.hero_kinds, 3 * view.share[kind, level], np.where(gone < 0, stance, STANCES + gone)

    def _everyone(self) -> Table:
        view = self.view
        shape = *view.context_shape, view.kinds, view.levels, STANCES
        heroes, foes, kind, level, stance = np.indices(shape, sparse=True)
        is_foe, share, stance = self._combatant(kind, level, stance)
        factors = [
            *(by(kind, times=share), by(kind, level), by(is_foe, stance), by(kind, stance), by(kind, level, stance)),
            *(by(kind, stance, times=share / 3), by(heroes, kind, level), by(foes, kind, level)),
            *(by(heroes, foes, is_foe, times=share), by(heroes, foes, kind, times=share / 2)),
            *(by(heroes, foes, is_foe, stance), by(heroes, foes, kind, stance), by(heroes, foes, kind, level)),
        ]
        # To begin with, harm is bad for whoever has it, and so is being cornered.
        setback = share / 3 + (stance >= STANCES) / 2 + (stance < 2) / 3
        each = np.where(is_foe, 1 / max(1, len(self._cast.foes)), -1 / len(self._cast.heroes))
        return Table(shape, factors, 2.5 * each * setback)

    def _actors(self) -> Table:
        shape = self._phases, self.view.kinds, self.view.levels, STANCES
        phase, kind, level, stance = np.indices(shape, sparse=True)
        is_foe, share, stance = self._combatant(kind, level, stance)
        followers = np.where(phase == self._phases - 1, FOLLOWERS, phase % FOLLOWERS)
        factors = [by(followers, is_foe, stance), by(phase, kind, stance), by(followers, kind, level)]
        return Table(shape, [*factors, by(followers, is_foe, times=share), by(phase, kind, level)])

    def _pair(self) -> Table:
        view = self.view
        each = view.levels, STANCES
        shape = _LAST_STANDS, view.hero_kinds, *each, view.kinds - view.hero_kinds, *each
        last, hero, level, stance, foe, foe_level, foe_stance = np.indices(shape, sparse=True)
        _, share, stance = self._combatant(hero, level, stance)
        _, foe_share, foe_stance = self._combatant(foe + view.hero_kinds, foe_level, foe_stance)
        factors = [
            *(by(last, stance, foe_stance), by(last, hero, foe, times=share * foe_share / 3)),
            *(by(last, hero, stance, foe, foe_stance), by(last, hero, level, foe, foe_level)),
            *(by(last, hero, level, foe_stance), by(last, stance, foe, foe_level)),
            by(last, hero, level, stance, foe, foe_level, foe_stance),
        ]
        return Table(shape, factors)

    def _clocks(self) -> list[Table]:
        view = self.view
        shape: tuple[int, ...] = *view.context_shape, self._phases
        heroes, foes, phase = np.indices(shape, sparse=True)
        clock = Table(
            shape, [by(0 * phase, times=8.0), by(heroes, foes, times=3.0), by(phase), by(heroes, foes, phase)]
        )
        shape = *view.context_shape, *self._race_shape
        heroes, foes, number, own, others = np.indices(shape, sparse=True)
        factors = [by(number, times=2.0), by(own, times=2.0), by(others, times=2.0), by(number, own, others)]
        lead = own / self._race_shape[1] - others / self._race_shape[2]
        return [clock, Table(shape, [*factors, by(heroes, foes, number), by(heroes, foes, own)], 2.5 * lead)]

    def _counters(self) -> Table:
        shape = *self.view.context_shape, self.view.kinds, max(1, self._counted), _MOST_COUNTED
        heroes, foes, kind, counter, count = np.indices(shape, sparse=True)
        is_foe = kind >= self.view.hero_kinds
        factors = [by(is_foe, counter), by(kind, counter, times=count / 2), by(kind, counter, count)]
        return Table(shape, [*factors, by(heroes, foes, kind, counter)])

    def setting(self, batch: Batch, meeting: Meeting) -> Setting:
        """Of exchanges that have a lane each."""
        view = self.view
        turn = np.asarray(meeting.hero, np.int64) % view.hero_kinds * FOLLOWERS + view.followers(batch, meeting)
        phase = np.where(meeting.cue <= Cue.UNOPPOSED, turn, self._phases - 1)
        number = np.broadcast_to(view.round_class(batch.round_number) if view.rounds > 1 else 0, len(batch))
        return Setting(view.context(batch.standing), phase, number)

    def _counts(self, batch: Batch | None, words: Array) -> list[Array]:
        """Whatever else there is to a combatant, as small numbers that are mostly 0. Only abilities need the batch."""
        cast, layout = self._cast, self._cast.layout
        masks, shifts = layout.masks, layout.shifts
        fields = (masks.pushed, shifts.pushed), (masks.broken, shifts.broken), (masks.mag, shifts.mag)
        counts = [(words & mask) >> shift for mask, shift in fields if mask]
        if self.view.onward_of_cell is not None and cast.harm_of_cell.heavy.any():
            counts.append(cast.harm_of_cell.heavy.take(words >> CELL_SHIFT))
        if cast.powers and batch is not None:
            everyone = Who(slice(0, len(cast.combatants)))
            counts += [batch.counter(counter, everyone) for counter in cast.powers.counters if counter.highest]
        return counts

    def of_combatants(self, setting: Setting, words: Array, batch: Batch | None = None) -> list[Terms]:
        """`words` has a row for each of some combatants; with a `batch`, for all."""
        view, first = self.view, self.effects.first_cell
        codes = view.codes(words)
        cells = codes + setting.context * self._codes
        terms = [Terms(cells)]
        if view.onward_of_cell is not None:
            onward = view.onward_of_cell.take(words >> CELL_SHIFT) * (codes // STANCES % view.levels < view.levels - 2)
            terms = [Terms(cells, 1 - onward), Terms(cells + STANCES * (onward > 0), onward)]
        for number, counts in enumerate(self._counts(batch, words)):
            at = np.flatnonzero(counts)
            case, (kind, level) = at % words.shape[1], np.divmod(codes.take(at) // STANCES, view.levels)
            cell = (setting.context.take(case) * view.kinds + kind) * self._counted + number
            cell = cell * _MOST_COUNTED + np.minimum(counts.take(at), _MOST_COUNTED - 1) + first[_COUNTERS]
            terms.append(Terms(cell, level < view.levels - 2, case))
        if batch is not None and any(power.trigger.arrive for power in self._cast.powers):
            # One who has yet to arrive has the code of the out; this is told apart as the level that has left.
            terms[0].cell[...] += STANCES * batch.is_waiting(Who(slice(0, len(words))))
        return terms

    def of_the_pair(self, setting: Setting, pair: Array) -> list[Terms]:
        view, first = self.view, self.effects.first_cell
        codes = view.codes(pair)
        heroes, foes = np.divmod(np.arange(view.context_shape[0] * view.context_shape[1]), view.context_shape[1])
        last_stands = ((heroes == 0) * 2 + (foes == 0)) * self._hero_codes
        both = (last_stands.take(setting.context) + codes[0]) * (self._codes - self._hero_codes) + codes[1]
        both += first[_PAIR] - self._hero_codes
        return [Terms(codes + (setting.phase * self._codes + first[_ACTORS])), Terms(both)]

    def marks(self, words: Array, batch: Batch | None = None) -> Array:
        """A number for all there is to some combatants. It is a sum, so others can be added or taken out."""
        marks = row_salts(self._codes).take(self.view.codes(words))
        for counts, salt in zip(self._counts(batch, words), row_salts(self._counted), strict=False):
            marks = scramble(marks + counts * salt)
        return np.add.reduce(marks)

    def of_the_whole(self, setting: Setting, marks: Array, race: list[Terms]) -> Terms:
        """In a small fight, each state of everyone together has a cell, though a few share one."""
        key = key_of(marks, setting.phase, *(each.cell for each in race))
        return Terms(key % _WHOLE_CELLS + self.effects.first_cell[_WHOLE])

    def of_the_clock(self, setting: Setting) -> list[Terms]:
        return [Terms(setting.context * self._phases + setting.phase + self.effects.first_cell[_CLOCK])]

    def of_the_race(self, setting: Setting, progress: tuple[Array, Array] | None) -> list[Terms]:
        if not progress and self.view.rounds == 1:
            return []
        cell = setting.context * self.view.rounds + setting.round
        for done, most, size in zip(progress or [0 * cell] * 2, self._steps, self._race_shape[1:], strict=True):
            cell = cell * size + np.minimum(done, most) * (size - 1) // max(1, most)
        return [Terms(cell + self.effects.first_cell[_RACE])]

    def terms(self, setting: Setting, batch: Batch, pair: Array) -> list[Terms]:
        everyone = batch.words[: len(self._cast.combatants)]
        race = self.of_the_race(setting, batch.progress() if self._cast.scene.objective else None)
        return [
            *self.of_combatants(setting, everyone, batch),
            *self.of_the_pair(setting, pair),
            *self.of_the_clock(setting),
            *race,
            *([self.of_the_whole(setting, self.marks(everyone, batch), race)] if self.view.sees_everyone else []),
        ]

    def shares(self, terms: list[Terms], cases: int) -> Array:
        return logistic(self.effects.sum_of(terms, cases))
