"""Who takes part in a fight. Each has a *row*: the heroes first, then the foes, then the danger of the moment."""

from functools import cached_property

import numpy as np

from dracak.arrays import Array
from dracak.rules.abilities.powers import Powers
from dracak.rules.harm import Track
from dracak.rules.state import ADVANTAGE, Posture
from dracak.rules.tactics import Targeting, leaves_to_best_play, needs_plan, plays_best, plays_skilled, targeting_of
from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Combatant, Foe, Hero
from dracak.scenario.encounters import Scene
from dracak.scenario.fights import numbered
from dracak.scenario.model import Scenario
from dracak.scenario.triggers import Danger
from dracak.scenario.words import INITIATIVE, POSITIONS, fold


def _as_foe(danger: Danger) -> Foe:
    return Foe(
        name="danger",
        weapon=danger.harm,
        defy=danger.stat,
        piercing=danger.piercing,
        fixed_grade=danger.fixed_grade,
        harm_kind=danger.harm_kind,
        endurance=1,
    )


def nearest_allowed(combatant: Combatant, position: str) -> int:
    worst, best = combatant.position_range
    return min(best, max(worst, POSITIONS.index(position)))


def starting_position(combatant: Combatant, scene: Scene) -> int:
    """Range protects for as long as a foe has yet to close in."""
    keeps_away = isinstance(combatant, Hero) and combatant.at_range and any(foe.reach == "close" for foe in scene.foes)
    return nearest_allowed(combatant, combatant.position or ("advantage" if keeps_away else "even"))


def nature_of(foe: Foe) -> str:
    """All that it is, but for its name and count, as text to sort by."""
    return foe.model_dump_json(exclude={"name", "count"})


def _initiative(heroes: list[Hero], turn_order: tuple[str, ...]) -> list[int]:
    first = [fold(name) for name in turn_order]

    def place(row: int) -> tuple[int, int]:
        name = fold(heroes[row].name)
        return first.index(name) if name in first else len(first), INITIATIVE.index(heroes[row].attack)

    return sorted(range(len(heroes)), key=place)


class Cast:
    """The combatants of one scene. A *kind* is a hero, all foes that are alike, or a danger."""

    def __init__(self, scenario: Scenario, scene: Scene) -> None:
        self.scenario, self.scene = scenario, scene
        self.heroes: list[Hero] = [hero for hero in scenario.heroes for _ in range(hero.count)]
        self.foes: list[Foe] = [foe for foe in scene.foes for _ in range(foe.count)]
        self.combatants: list[Combatant] = [*self.heroes, *self.foes]
        self.policies = [scenario.policy_for(hero) for hero in self.heroes]
        self.rules = [scenario.rules_for(hero) for hero in self.heroes]
        self.skills = [scenario.skill_of(hero) for hero in self.heroes]
        self.plays_best, self.plays_skilled = plays_best(scenario), plays_skilled(scenario)
        self.needs_plan = needs_plan(scenario)
        self.initiative = _initiative(self.heroes, scenario.turn_order)
        """The heroes' rows, in the order that they act."""
        self.targeting = [
            targeting_of(scenario, policy) if len(self.foes) > 1 else Targeting("focus") for policy in self.policies
        ]
        self.choosers = [hero for hero in self.initiative if self.targeting[hero].is_open]
        """The heroes who follow no rule for targets."""
        self.powers = Powers(self.combatants, list(map(self._abilities, self.combatants)))
        scripted = (entry.danger for entry in scene.script)
        self.dangers = list(filter(None, dict.fromkeys([*scripted, *(power.trigger.danger for power in self.powers)])))

        heroes, everyone = len(self.heroes), len(self.combatants)
        self.hero_rows, self.foe_rows = slice(0, heroes), slice(heroes, everyone)
        self.danger_row = everyone
        someone_stands_aside = any(power.trigger.stands_aside for power in self.powers)
        self.can_have_idle_foes = len(self.foes) > 1 or someone_stands_aside
        go_by_who_stands = all(each.rule in ("focus", "spread") for each in self.targeting)
        self.keeps_targets = (heroes > 1 and self.can_have_idle_foes) or not go_by_who_stands
        """Otherwise who targets whom follows from who stands."""

        unread = {"count"} if any(policy.tells_foes_by_name for policy in self.policies) else {"count", "name"}
        marks = [tuple(value for key, value in foe if key not in unread) for foe in scene.foes]
        foe_kinds = dict(zip(marks, scene.foes, strict=True))
        if self.choosers:  # What is learned of a kind must not depend on where in the file it stands.
            foe_kinds = dict(sorted(foe_kinds.items(), key=lambda entry: nature_of(entry[1])))
        kind_numbers = {mark: number for number, mark in enumerate(foe_kinds, heroes)}
        self.kinds: list[Combatant] = [*self.heroes, *foe_kinds.values(), *map(_as_foe, self.dangers)]
        self.kind_of_row = list(range(heroes))
        for mark, foe in zip(marks, scene.foes, strict=True):
            self.kind_of_row += [kind_numbers[mark]] * foe.count
        self.tracks = [Track(kind, kind.horde if isinstance(kind, Foe) else 1) for kind in self.kinds]
        self._facts: dict[str, Array] = {}

    def _abilities(self, combatant: Combatant) -> list[Ability]:
        """A hero under best play does altogether without those of their own that are forbidden."""
        abilities, forbidden = self.scenario.abilities_of(combatant), self.scenario.best_play.forbid
        if not (forbidden and isinstance(combatant, Hero) and leaves_to_best_play(self.scenario.policy_for(combatant))):
            return abilities
        return [each for each in abilities if not (each in combatant.abilities and each.word in forbidden)]

    @property
    def stays_within_a_pair(self) -> bool:
        """Whether an exchange changes nothing but its hero and its foe, and harm never falls. Fast paths need both."""
        return not (self.powers or self.scene.objective)

    @cached_property
    def names(self) -> list[str]:
        return numbered([combatant.name for combatant in self.combatants])

    def is_skilled(self, hero: int) -> bool:
        return self.policies[hero].uses("skilled")

    def side_of(self, row: int) -> slice:
        return self.hero_rows if row < len(self.heroes) else self.foe_rows

    def other_side(self, side: slice) -> slice:
        return self.foe_rows if side == self.hero_rows else self.hero_rows

    def by_kind(self, key: str) -> Array:
        """One key of every kind."""
        if key not in self._facts:
            self._facts[key] = np.array([getattr(kind, key, 0) for kind in self.kinds])
        return self._facts[key]

    @cached_property
    def kinds_by_row(self) -> Array:
        return np.array(self.kind_of_row)

    def by_row(self, key: str, rows: Array | int) -> Array:
        values: Array = self.by_kind(key)[self.kinds_by_row[rows]]
        return values

    def highest_posture(self) -> Posture:
        can_heal = any(power.trigger.heal for power in self.powers)
        return Posture(
            position=ADVANTAGE,
            threat=1,
            pushed=max((foe.footing - 1 for foe in self.foes), default=0),
            broken=int(any(foe.morale and (foe.morale.fallen or can_heal) for foe in self.foes)),
            mag=max(hero.mag or 0 for hero in self.heroes),
        )

    def starting_posture(self, kind: int) -> Posture:
        combatant = self.kinds[kind]
        mag = combatant.mag or 0 if isinstance(combatant, Hero) else 0
        return Posture(starting_position(combatant, self.scene), mag=mag)

    def harm_thresholds(self, kind: int) -> list[int] | None:
        """The amounts of harm that an exchange's tree tells apart; None if it can tell all of them apart."""
        combatant = self.kinds[kind]
        policies = self.policies if isinstance(combatant, Foe) else [self.policies[kind]]
        if any(policy.function is not None for policy in policies):
            return None
        clauses = [when for policy in policies for when in policy.when]
        if isinstance(combatant, Foe):
            marks = {combatant.finish_after, combatant.morale and combatant.morale.harm}
            marks |= {when.foe_harm for when in clauses}
        else:
            marks = {when.harm for when in clauses}
        return sorted(mark for mark in marks if isinstance(mark, int) and mark)
