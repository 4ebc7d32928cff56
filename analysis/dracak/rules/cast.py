"""Who takes part in a fight, and the words that hold their state.

A batch of fights is a matrix of words with a column for each fight. Its rows are the heroes, the foes, the
round's danger and the shared counters.
"""

from bisect import bisect
from functools import cached_property
from typing import Any

import numpy as np

from dracak import limits
from dracak.arrays import Array, Ints
from dracak.errors import InputError
from dracak.rules.harm import Harm, Track
from dracak.rules.state import ADVANTAGE, CELL_SHIFT, PASSIVE, SIGHT_END, YIELDED, Layout, Posture
from dracak.rules.tactics import needs_plan, plays_best
from dracak.scenario.combatants import Combatant, Foe, Hero
from dracak.scenario.encounters import Danger, Scene
from dracak.scenario.fights import numbered
from dracak.scenario.house_rules import Rules
from dracak.scenario.model import Scenario
from dracak.scenario.words import POSITIONS


def _as_foe(danger: Danger) -> Foe:
    return Foe(
        name="danger",
        weapon=danger.harm,
        defy=danger.stat,
        piercing=danger.piercing,
        fixed_grade=danger.fixed_grade,
        endurance=1,
    )


def nearest_allowed(combatant: Combatant, position: str) -> int:
    worst, best = combatant.position_range
    return min(best, max(worst, POSITIONS.index(position)))


def starting_position(combatant: Combatant) -> int:
    return nearest_allowed(combatant, combatant.position or "even")


class Cast:
    """The combatants of one scene. A *kind* is a hero, all foes that are alike, or a danger."""

    def __init__(self, scenario: Scenario, scene: Scene) -> None:
        self.scenario, self.scene = scenario, scene
        self.heroes: list[Hero] = [hero for hero in scenario.heroes for _ in range(hero.count)]
        self.foes: list[Foe] = [foe for foe in scene.foes for _ in range(foe.count)]
        self.combatants: list[Combatant] = [*self.heroes, *self.foes]
        self.dangers = list(dict.fromkeys(entry.danger for entry in scene.script if entry.danger))
        self.policies = [scenario.policy_for(hero) for hero in self.heroes]
        self.rules = [scenario.rules_for(hero) for hero in self.heroes]
        self.plays_best, self.needs_plan = plays_best(scenario), needs_plan(scenario)

        heroes, everyone = len(self.heroes), len(self.combatants)
        self.hero_rows, self.foe_rows = slice(0, heroes), slice(heroes, everyone)
        self.danger_row = everyone
        self.shared_row = everyone + bool(self.dangers)
        self.rows = self.shared_row + bool(scene.objective)

        # Only a policy function can tell apart foes that differ in name alone.
        unread = {"count"} if any(policy.function for policy in self.policies) else {"count", "name"}
        marks = [tuple(value for key, value in foe if key not in unread) for foe in scene.foes]
        foe_kinds = dict(zip(marks, scene.foes, strict=True))
        kind_numbers = {mark: number for number, mark in enumerate(foe_kinds, heroes)}
        self.kinds: list[Combatant] = [*self.heroes, *foe_kinds.values(), *map(_as_foe, self.dangers)]
        self.kind_of_row = list(range(heroes))
        for mark, foe in zip(marks, scene.foes, strict=True):
            self.kind_of_row += [kind_numbers[mark]] * foe.count
        self.tracks = [Track(kind, kind.horde if isinstance(kind, Foe) else 1) for kind in self.kinds]
        self.first_cells = np.cumsum([0, *(track.cells for track in self.tracks)])
        self._first_cells: list[int] = self.first_cells.tolist()
        if self.first_cells[-1] > limits.HARM_STATES:
            self._refuse(f"all the endurance together is past the limit of {limits.HARM_STATES // 2}; lower it")
        self.layout = Layout(self._highest_posture())
        self.has_effects_beyond_the_pair = bool(scene.objective or self.layout.masks.bonus or self.layout.masks.treated)
        self.after_hit, sights = self._harm_table()
        self.sight_end = self.layout.end + (sights - 1).bit_length()
        if self.sight_end > SIGHT_END:
            self._refuse("a policy function cannot tell so many states of harm apart; lower endurance")

    def _refuse(self, message: str) -> None:
        raise InputError.at(self.scenario.source, [("endurance", message)])

    @cached_property
    def names(self) -> list[str]:
        return numbered([combatant.name for combatant in self.combatants])

    def _highest_posture(self) -> Posture:
        treats = any(rules.first_aid for rules in self.rules)
        return Posture(
            position=ADVANTAGE,
            threat=1,
            pushed=max((foe.footing - 1 for foe in self.foes), default=0),
            broken=int(any(foe.morale and foe.morale.fallen for foe in self.foes)),
            mag=max(hero.mag or 0 for hero in self.heroes),
            bonus=max(map(_highest_bonus, self.rules)),
            treated=max(hero.wounds.heavy if hero.wounds and treats else 0 for hero in self.heroes),
        )

    def _harm_table(self) -> tuple[Ints, int]:
        """For each cell, the word of a combatant who lands there; and how many sights of harm there are."""
        parts, sights = [], 0
        for number, (kind, track) in enumerate(zip(self.kinds, self.tracks, strict=True)):
            cell, flags = track.landing()
            harm = track.read(cell)
            sight = self._sight(number, cell, harm)
            if isinstance(kind, Foe):
                flags |= _nerve(kind, harm.points)
            parts.append((cell + self.first_cells[number]) << CELL_SHIFT | (sight + sights) << self.layout.end | flags)
            sights += int(sight.max()) + 1
        return np.concatenate(parts), sights

    def _sight(self, number: int, cell: Ints, harm: Harm) -> Array:
        """Numbers harm so that states which no rule or policy tells apart share a number."""
        kind = self.kinds[number]
        policies = self.policies if isinstance(kind, Foe) else [self.policies[number]]
        if any(policy.function is not None for policy in policies):
            return cell
        clauses = [when for policy in policies for when in policy.when]
        if isinstance(kind, Foe):
            marks = {kind.finish_after, kind.morale and kind.morale.harm, *(when.foe_harm for when in clauses)}
        else:
            marks = {when.harm for when in clauses}
        thresholds = sorted(mark for mark in marks if isinstance(mark, int) and mark)
        passed = np.searchsorted(thresholds, harm.points, side="right")
        return passed if isinstance(kind, Foe) else passed + harm.heavy * (len(thresholds) + 1)

    def kind_of(self, word: int) -> int:
        return bisect(self._first_cells, word >> CELL_SHIFT) - 1

    def harm_of(self, word: int) -> tuple[int, int, int]:
        """Points, light wounds and heavy wounds."""
        kind = self.kind_of(word)
        cell: Any = (word >> CELL_SHIFT) - self._first_cells[kind]
        points, light, heavy = map(int, self.tracks[kind].read(cell))
        return points, light, heavy

    def fresh_word(self, number: int) -> int:
        """A combatant of one kind, unhurt and in their starting position."""
        kind = self.kinds[number]
        posture = Posture(starting_position(kind), mag=kind.mag or 0 if isinstance(kind, Hero) else 0)
        return int(self.after_hit[self.first_cells[number]]) | self.layout.pack(posture)

    def danger_word(self, danger: Danger) -> int:
        return self.fresh_word(len(self.kinds) - len(self.dangers) + self.dangers.index(danger))

    def fresh(self, fights: int) -> Ints:
        """The words of so many fights, before the first round."""
        column = np.zeros((self.rows, 1), np.int64)
        column[: len(self.combatants), 0] = [self.fresh_word(kind) for kind in self.kind_of_row]
        return np.repeat(column, fights, axis=1)


def _nerve(foe: Foe, points: Array) -> Array | int:
    passive = PASSIVE * (foe.stance != "fights")
    if not (foe.morale and foe.morale.harm):
        return passive
    return np.where(points >= foe.morale.harm, YIELDED if foe.morale.reaction == "yields" else PASSIVE, passive)


def _highest_bonus(rules: Rules) -> int:
    return limits.BONUS if rules.help else 0
