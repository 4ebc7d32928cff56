"""The abilities of one cast, sorted out for play: who holds which trigger, and what must be counted for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import lcm
from typing import NamedTuple

import numpy as np

from dracak.arrays import Bools, Ints
from dracak.rules.state import Counter
from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Combatant, Hero
from dracak.scenario.triggers import ONE_OF_SEVERAL, Trigger

CALLED = Counter("called", 1)
"""Set while the exchanges that an ability has called for are under way."""


class Source(NamedTuple):
    """Where a status comes from. The giver counts only if the status ends when they fall."""

    ability: Ability
    giver: int | None


class Status(NamedTuple):
    """A mark on a combatant. Giving it again replaces it, whatever the source; only stacks add up."""

    sources: list[Source]
    source: Counter
    """Its place in `sources`, from 1; 0 for those who do not have it."""
    rounds: Counter
    """How many more ends of a round it sees; 0 if it lasts."""
    stacks: Counter


@dataclass(frozen=True, eq=False)
class Power:
    """One trigger of an ability. `holders` says of each row whether it can be the owner."""

    number: int
    ability: Ability
    trigger: Trigger
    holders: Bools
    spent: Counter | None
    """How many of the ability's uses are gone."""

    @property
    def name(self) -> str:
        """What a policy calls it."""
        return self.ability.intent_of(self.trigger)


class Powers:
    def __init__(self, combatants: Sequence[Combatant], abilities: Sequence[Sequence[Ability]]) -> None:
        self._all: list[Power] = []
        self.statuses: dict[str, Status] = {}
        self.lasting: list[tuple[int, Counter]] = []
        """The rows and counters of uses that last a campaign."""
        self.counters: list[Counter] = []
        self.treated: Counter | None = None
        """How many heavy wounds are no longer traumas."""
        self._rows = len(combatants) + 1  # With the danger's, which holds nothing.
        self._sources: dict[Power, Ints] = {}
        if any(abilities):
            self._sort_out(combatants, abilities)
        triggers = [power.trigger for power in self._all]
        conditions = [each for trigger in triggers for each in (trigger.only_if, trigger.sensible) if each]
        self._on: dict[str, list[Power]] = {}
        for power in self._all:
            self._on.setdefault(power.trigger.on, []).append(power)
        self.period = lcm(*(condition.every or 1 for condition in conditions))
        self.horizon = max([int("fight_start" in self._on), *((condition.round or 1) - 1 for condition in conditions)])
        """From this round on, the rounds repeat after every `period` of them."""
        self.can_ambush = any(trigger.ambushed for trigger in triggers)
        self.pick_allies = [power for power in self.on("action") if power.trigger.to in ONE_OF_SEVERAL]

    def _sort_out(self, combatants: Sequence[Combatant], abilities: Sequence[Sequence[Ability]]) -> None:
        # Uses are counted by an ability's place among its owner's, so that different owners share the counters.
        holders: dict[tuple[Ability, int], list[int]] = {}
        for row, own in enumerate(abilities):
            with_uses = [ability for ability in own if ability.uses is not None]
            for ability in own:
                holders.setdefault((ability, with_uses.index(ability) if ability in with_uses else -1), []).append(row)
        places = {place for _, place in holders if place >= 0}
        spent = {
            place: Counter(f"uses {place}", max(ability.uses or 0 for ability, at in holders if at == place))
            for place in sorted(places)
        }
        seen = set[Ability]()
        for (ability, place), rows in holders.items():
            for trigger in ability.parsed:
                if not trigger.during:
                    self._add(ability, trigger, rows, spent.get(place))
                elif ability not in seen:
                    self._add(ability, trigger, list(range(len(combatants))), None)
            seen.add(ability)
            if ability.per == "campaign":
                self.lasting += [(row, spent[place]) for row in rows if isinstance(combatants[row], Hero)]
        self.lasting.sort()

        for name in dict.fromkeys(power.trigger.give for power in self._all if power.trigger.give):
            self.statuses[name] = self._status(name)
        triggers = [power.trigger for power in self._all]
        if any(trigger.treat for trigger in triggers):
            self.treated = Counter("treated", max(each.wounds.heavy if each.wounds else 0 for each in combatants))
        calls = any(trigger.again or trigger.danger for trigger in triggers)
        of_statuses = [
            each for status in self.statuses.values() for each in (status.source, status.rounds, status.stacks)
        ]
        self.counters = [*spent.values(), *of_statuses, *[CALLED] * calls, *filter(None, [self.treated])]

    def _add(self, ability: Ability, trigger: Trigger, rows: list[int], spent: Counter | None) -> None:
        holders = np.zeros(self._rows, bool)
        holders[rows] = True
        self._all.append(Power(len(self._all), ability, trigger, holders, spent))

    def _status(self, name: str) -> Status:
        givers = [power for power in self._all if power.trigger.give == name]
        sources = list(
            dict.fromkeys(_source(power, int(row)) for power in givers for row in power.holders.nonzero()[0])
        )
        stacks = [power.trigger.up_to for power in givers if power.trigger.stacks]
        return Status(
            sources,
            Counter(f"{name} source", len(sources)),
            Counter(f"{name} rounds", max(power.trigger.rounds or 0 for power in givers)),
            Counter(f"{name} stacks", max(stacks, default=0)),
        )

    def __iter__(self) -> Iterator[Power]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, number: int) -> Power:
        return self._all[number]

    def on(self, trigger: str) -> list[Power]:
        return self._on.get(trigger, [])

    def of(self, trigger: str, row: int) -> list[Power]:
        return [power for power in self.on(trigger) if power.holders[row]]

    def source_numbers(self, power: Power) -> Ints:
        """For each row: what the status that `power` gives holds as its source, if that row gives it."""
        if power not in self._sources:
            numbers = {source: n for n, source in enumerate(self.statuses[power.trigger.give or ""].sources, 1)}
            self._sources[power] = np.array([numbers.get(_source(power, row), 0) for row in range(self._rows)])
        return self._sources[power]


def _source(power: Power, row: int) -> Source:
    return Source(power.ability, row if power.trigger.while_giver_stands else None)
