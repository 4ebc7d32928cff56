"""A cast with the words that hold its state.

Many fights are a matrix of words with a column for each. Its rows are the cast's own, then the progress towards
an objective, then the counters: a row for each combatant, as many times over as they need.
"""

from bisect import bisect
from functools import cached_property
from typing import Any

import numpy as np

from dracak import limits
from dracak.arrays import Array, Ints
from dracak.engine.encoding.words import CELL_SHIFT, FLAGS_OF_FATE, PASSIVE, SIGHT_END, YIELDED, Layout, lay_out
from dracak.rules import morale
from dracak.rules.cast import Cast
from dracak.rules.harm import Harm
from dracak.rules.state import Fate
from dracak.scenario.combatants import Foe
from dracak.scenario.encounters import Scene
from dracak.scenario.model import Scenario
from dracak.scenario.nesting import refusal
from dracak.scenario.triggers import Danger
from dracak.translation import _

_FLAGS = np.array([FLAGS_OF_FATE[fate] for fate in Fate])


class EncodedCast(Cast):
    """A *cell* numbers one state of one kind's harm track, plus a hit that has yet to land on it."""

    def __init__(self, scenario: Scenario, scene: Scene) -> None:
        super().__init__(scenario, scene)
        self.shared_row = self.danger_row + bool(self.dangers)
        self.first_counter_row = self.shared_row + bool(scene.objective)
        self.fields = lay_out(self.powers.counters)
        counter_words = max((field.word + 1 for field in self.fields.values() if field.mask), default=0)
        self.rows = self.first_counter_row + counter_words * len(self.combatants)

        self.first_cells = np.cumsum([0, *(track.cells for track in self.tracks)])
        self._first_cells: list[int] = self.first_cells.tolist()
        if self.first_cells[-1] > limits.HARM_STATES:
            self._refuse(
                _("all the endurance together is past the limit of {limit}; lower it", limit=limits.HARM_STATES // 2)
            )
        self.hardest = np.array([track.member.hardest for track in self.tracks])
        """For each kind: past this, a hit's strength is overkill."""
        self.layout = Layout(self.highest_posture())
        self.after_hit, self.harm_sights = self._harm_table()
        self.sight_end = self.layout.end + (self.harm_sights - 1).bit_length()
        if self.sight_end > SIGHT_END:
            self._refuse(_("a policy function cannot tell so many states of harm apart; lower endurance"))
        self._healed: dict[int, Ints] = {}
        self._harms: dict[int, tuple[int, int, int]] = {}

    def _refuse(self, message: str) -> None:
        raise refusal(self.scenario.source, [("endurance", message)], "Foe")

    def _harm_table(self) -> tuple[Ints, int]:
        """For each cell, the word of a combatant who lands there; and how many sights of harm there are."""
        parts, sights = [], 0
        for number, (kind, track) in enumerate(zip(self.kinds, self.tracks, strict=True)):
            cell, fate = track.landing()
            harm, flags = track.read(cell), _FLAGS[fate]
            sight = self._sight(number, cell, harm)
            if isinstance(kind, Foe):
                flags |= PASSIVE * (kind.stance != "fights")
                if kind.morale:
                    flags |= morale.breaks_at(kind, harm.points) * (YIELDED if morale.yields(kind) else PASSIVE)
            parts.append((cell + self.first_cells[number]) << CELL_SHIFT | (sight + sights) << self.layout.end | flags)
            sights += int(sight.max()) + 1
        return np.concatenate(parts), sights

    def _sight(self, kind: int, cell: Ints, harm: Harm) -> Array:
        """Numbers harm so that states which no rule or policy tells apart share a number."""
        if (thresholds := self.harm_thresholds(kind)) is None:
            return cell
        passed = np.searchsorted(thresholds, harm.points, side="right")
        return passed if kind >= len(self.heroes) else passed + harm.heavy * (len(thresholds) + 1)

    @cached_property
    def harm_of_cell(self) -> Harm:
        each_kind = [track.read(np.arange(track.cells)) for track in self.tracks]
        return Harm(*(np.concatenate(same).astype(np.int32) for same in zip(*each_kind, strict=True)))

    def healed_cells(self, amount: int) -> Ints:
        """For each cell, the one that healing leads to."""
        if amount not in self._healed:
            each_kind = zip(self.tracks, self._first_cells, strict=False)
            healed = [track.healed(np.arange(track.cells), amount) + first for track, first in each_kind]
            self._healed[amount] = np.concatenate(healed)
        return self._healed[amount]

    def kind_of(self, word: int) -> int:
        return bisect(self._first_cells, word >> CELL_SHIFT) - 1

    def harm_of(self, word: int) -> tuple[int, int, int]:
        """Points, light wounds and heavy wounds."""
        if (cell := word >> CELL_SHIFT) not in self._harms:
            kind = self.kind_of(word)
            own: Any = cell - self._first_cells[kind]
            points, light, heavy = map(int, self.tracks[kind].read(own))
            self._harms[cell] = points, light, heavy
        return self._harms[cell]

    @cached_property
    def fresh_words(self) -> Ints:
        """Each kind, unhurt and in its starting position."""
        postures = [self.layout.pack(self.starting_posture(kind)) for kind in range(len(self.kinds))]
        return self.after_hit[self.first_cells[:-1]] | np.array(postures)

    def danger_word(self, danger: Danger) -> int:
        return int(self.fresh_words[len(self.kinds) - len(self.dangers) + self.dangers.index(danger)])

    def fresh(self, fights: int) -> Ints:
        """The words of so many fights, before the first round."""
        column = np.zeros((self.rows, 1), np.int64)
        column[: len(self.combatants), 0] = self.fresh_words[self.kind_of_row]
        return np.repeat(column, fights, axis=1)
