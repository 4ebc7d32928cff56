"""The round: the script, the heroes' turns, idle foes and the round's end, as one list that every engine follows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Bools, Lanes, columns
from dracak.rules import morale
from dracak.rules.abilities import between, offers
from dracak.rules.abilities.powers import CALLED, Power
from dracak.rules.cast import Cast, nearest_allowed
from dracak.rules.endings import goes_on
from dracak.rules.fights import Fights, Who, fallen
from dracak.rules.state import Cue, Ending
from dracak.rules.targets import Targets, headcount, nth_standing
from dracak.scenario.encounters import ScriptRound
from dracak.scenario.nesting import refusal
from dracak.translation import _

_UNSCRIPTED = ScriptRound.model_construct()

Chore = Callable[[Fights], None]
"""Something that happens between exchanges, and leaves nothing to chance or choice."""


class Turn(NamedTuple):
    """A place for an exchange. `row` is the hero whose turn it is, or the foe, which then picks a hero."""

    cue: Cue
    row: int
    caller: int | None = None
    """It happens only if an ability of this row has called for it."""
    choosers: tuple[int, ...] = ()
    """The heroes who have yet to act and pick their own targets. Those who have none do so first, in this order."""

    @property
    def is_a_foes(self) -> bool:
        return self.cue in (Cue.IDLE, Cue.NERVE)


class Slot(NamedTuple):
    """A turn and the chores that lead up to it. The chores that end a round have no turn."""

    chores: tuple[Chore, ...]
    turn: Turn | None


class Rounds:
    """Rounds are numbered from 0."""

    def __init__(self, cast: Cast) -> None:
        self.cast, self._targets = cast, Targets(cast)
        self._script, objective = cast.scene.script, cast.scene.objective
        self._deadline = objective.deadline if objective else None
        self._horizon = max(len(self._script), self._deadline or 0, cast.powers.horizon)
        self._order = cast.initiative
        self._slots: dict[int, list[Slot]] = {}

    def following(self, number: int) -> int:
        """The next round, or an earlier one that is just like it, so that a fight has finitely many."""
        return number + 1 if number + 1 < self._horizon + self.cast.powers.period else self._horizon

    def expired(self, number: int) -> Ending | None:
        """How a fight ends by reaching this round, if it does."""
        if not self.cast.foes and number >= len(self._script):
            return Ending.WIN
        return Ending.FOILED if self._deadline and number >= self._deadline else None

    def slots(self, number: int) -> list[Slot]:
        number = min(number, max(1, len(self._script)))
        if number not in self._slots:
            slots, chores = list[Slot](), list[Chore]()
            for step in self._course(number):
                if isinstance(step, Turn):
                    slots.append(Slot(tuple(chores), step))
                    chores.clear()
                else:
                    chores.append(step)
            if len(slots) > limits.ROUND_SLOTS:
                message = _(
                    "one round can hold more than the limit of {limit} exchanges; lower count", limit=limits.ROUND_SLOTS
                )
                raise refusal(self.cast.scenario.source, [("foes", message)])
            self._slots[number] = [*slots, Slot(tuple(chores), None)] if chores else slots
        return self._slots[number]

    def _course(self, number: int) -> Iterator[Chore | Turn]:
        cast, powers = self.cast, self.cast.powers
        entry = self._script[number] if number < len(self._script) else _UNSCRIPTED
        foes = dict(enumerate(cast.foes, cast.foe_rows.start))
        if powers.on("fight_start") and number == 0:
            yield partial(between.happen, powers.on("fight_start"), None)
        if powers.on("round_start"):
            yield partial(between.happen, powers.on("round_start"), None)
        if cast.can_have_idle_foes or cast.dangers or entry.heroes or entry.foes:
            yield partial(self._open, entry)
        yield from (Turn(Cue.NERVE, row) for row, foe in foes.items() if foe.morale and foe.morale.fallen)
        if entry.danger:
            yield from (Turn(Cue.DANGER, hero) for hero in self._order)
        if foes:
            yield from self._heroes_act(Cue.UNOPPOSED if entry.ambush else Cue.OPPOSED)
        foes_that_act = [] if entry.ambush else [row for row, foe in foes.items() if foe.stance == "fights"]
        for row in foes_that_act:
            if cast.can_have_idle_foes:
                yield Turn(Cue.IDLE, row)
            yield from self._turn_ends(Turn(Cue.IDLE, row))
        for row in foes_that_act:
            for power in powers.of("round_end", row):
                if power.trigger.danger:
                    yield from _called(power, row, [Turn(Cue.DANGER, hero) for hero in self._order])
        # With no foes, the fight is won at once after its last danger.
        if powers and (foes or any(later.danger for later in self._script[number + 1 :])):
            yield between.end_the_round

    def _heroes_act(self, cue: Cue) -> Iterator[Chore | Turn]:
        keeps_targets = self.cast.keeps_targets
        if keeps_targets:
            yield partial(self._targets.take, self._order)
        for place, hero in enumerate(self._order):
            turn = Turn(cue, hero, choosers=tuple(row for row in self._order[place:] if row in self.cast.choosers))
            yield turn
            for step in self._turn_ends(turn):
                if isinstance(step, Turn) and keeps_targets:
                    yield partial(self._targets.take_anew, self._order[place:])
                yield step
            if keeps_targets and (yet_to_act := self._order[place + 1 :]):
                yield partial(self._targets.take_anew, yet_to_act)
        if keeps_targets:
            yield _drop_targets

    def _turn_ends(self, turn: Turn) -> Iterator[Chore | Turn]:
        for power in self.cast.powers.of("turn_end", turn.row):
            if power.trigger.again is None:
                yield partial(between.happen, [power], turn.row)
            for _turn in range(power.trigger.again or 0):
                yield from _called(power, turn.row, [turn])

    def _open(self, entry: ScriptRound, fights: Fights) -> None:
        cast = self.cast
        if cast.can_have_idle_foes:
            fights.disengage(Who(cast.foe_rows))
        for rows, position in ((cast.hero_rows, entry.heroes), (cast.foe_rows, entry.foes)):
            if position:
                for row, combatant in enumerate(cast.combatants[rows], rows.start):
                    fights.place(Who(row), nearest_allowed(combatant, position))
        if cast.dangers:
            fights.set_danger(entry.danger)

    def enter(self, slot: Slot, fights: Fights) -> Bools:
        """Does the slot's chores, and returns in which fights its exchange is due."""
        for chore in slot.chores:
            chore(fights)
        if slot.chores and self.cast.powers:
            fights.going &= goes_on(fights)
        return self._due(slot.turn, fights) & fights.going if slot.turn else np.zeros_like(fights.going)

    def _due(self, turn: Turn, fights: Fights) -> Bools:
        cast, who = self.cast, Who(turn.row)
        stands: Bools = fights.standing[turn.row]
        if turn.caller is not None:
            return stands & (fights.counter(CALLED, Who(turn.caller)) != 0)
        if turn.cue == Cue.IDLE:
            is_idle = fights.is_idle(who)
            return is_idle & ~offers.is_ambushed(fights, turn.row) if cast.powers.can_ambush else is_idle
        if turn.cue == Cue.NERVE:
            foe = cast.foes[turn.row - cast.foe_rows.start]
            losses = headcount(fallen(fights, cast.foe_rows))
            can_break = fights.has_nerve(who) if morale.yields(foe) else fights.is_hostile(who)
            return np.logical_and(can_break, losses >= (foe.morale and foe.morale.fallen))
        return stands

    def ways(self, turn: Turn, fights: Fights) -> Array | int:
        """In how many ways the turn can be cast: the heroes whom a foe may pick, or the allies whom a hero may."""
        if turn.is_a_foes:
            return headcount(fights.standing[self.cast.hero_rows]) if len(self.cast.heroes) > 1 else 1
        if turn.cue == Cue.DANGER or not self.cast.powers.pick_allies:
            return 1
        return offers.ways_to_pick_allies(fights, turn.row, self._targets.of(turn.row, fights))

    def meet(self, turn: Turn, fights: Fights, lanes: Lanes, way: Array | int) -> tuple[Array | int, ...]:
        """The hero, the foe and the cue in each of fights `lanes`, where the turn is cast in the given way."""
        cast = self.cast
        if turn.is_a_foes:
            several = len(cast.heroes) > 1
            return (
                nth_standing(columns(fights.standing[cast.hero_rows], lanes), way) if several else 0,
                turn.row,
                turn.cue,
            )
        if turn.cue == Cue.DANGER:
            return turn.row, cast.danger_row, turn.cue
        target = self._targets.of(turn.row, fights)
        unopposed = (
            np.asarray(True) if turn.cue == Cue.UNOPPOSED else self._targets.is_unopposed(turn.row, target, fights)
        )
        if cast.powers.can_ambush:
            unopposed = unopposed | offers.is_ambushed(fights, target)
        # OPPOSED is 0 and UNOPPOSED is 1.
        cue = columns(unopposed.view(np.uint8), lanes) if unopposed.ndim else int(unopposed)
        return turn.row, columns(target, lanes) if isinstance(target, np.ndarray) else target, cue


def _called(power: Power, owner: int, turns: list[Turn]) -> Iterator[Chore | Turn]:
    yield partial(between.call, power, owner)
    yield from (turn._replace(caller=owner) for turn in turns)
    yield partial(between.end_call, owner)


def _drop_targets(fights: Fights) -> None:
    fights.targets[:] = 0
