"""In which fights a power's condition holds, and whom it can then be aimed at."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.rules.abilities.powers import Power
from dracak.rules.fights import NOBODY, Fights, Who, fallen
from dracak.scenario.triggers import Condition, State
from dracak.scenario.words import POSITIONS

OfKind = Callable[[frozenset[str]], Bools]
"""Whether each fight's hit is of one of some kinds of harm."""


class Moment(NamedTuple):
    """Something that happens to one of `side`, the *subject*, in each of some fights. No fight is there twice."""

    side: slice
    fight: Ints
    subject: Ints
    opponent: Ints

    @classmethod
    def of_row(cls, fights: Fights, row: int, lanes: Ints) -> "Moment":
        return cls(fights.cast.side_of(row), lanes, np.full(len(lanes), row), np.full(len(lanes), NOBODY))


class Occasion(NamedTuple):
    """A power that applies in some of a moment's fights. `at` says which."""

    power: Power
    side: slice
    """The owner's."""
    at: Ints
    fight: Ints
    owner: Ints
    opponent: Ints
    times: Ints
    """The stacks of its status, or 1."""
    eligible: Bools
    """A row for each of the side that it is aimed at, unless that is just the owner or the opponent."""

    def where(self, chosen: Array) -> "Occasion":
        if chosen.all():
            return self
        kept = chosen.nonzero()[0]
        power, side, *columns = self
        return Occasion(power, side, *(column.take(kept, axis=-1) for column in columns))  # type: ignore[arg-type]

    @property
    def who(self) -> Who:
        return Who(self.owner, self.fight)


def occasions(power: Power, fights: Fights, moment: Moment, among: Bools | None = None) -> Iterator[Occasion]:
    """One for the subject's own power, and one for each owner of a power that concerns others."""
    cast, trigger = fights.cast, power.trigger
    side = cast.other_side(moment.side) if trigger.whose == "enemy" else moment.side
    if not power.holders[side].any():
        return
    owners = [moment.subject]
    opponent = moment.subject if trigger.whose == "enemy" else moment.opponent
    if trigger.whose != "own":
        owners = [np.full(len(moment.fight), row + side.start) for row in power.holders[side].nonzero()[0]]
    for owner in owners:
        if trigger.whose == "own":
            concerned = power.holders.take(owner)
        else:  # A danger is nobody's ally or enemy.
            concerned = (owner != moment.subject) & (moment.subject < cast.danger_row)
        at = (concerned if among is None else concerned & among).nonzero()[0]
        if not len(at):
            continue
        fight, whose, against = (
            column if len(at) == len(column) else column.take(at) for column in (moment.fight, owner, opponent)
        )
        found = Occasion(
            power, side, at, fight, whose, against, np.ones(len(at), np.int64), np.empty((0, len(at)), bool)
        )
        if trigger.during:
            found = _with_the_status(found, fights)
        for narrowed in (_able, affordable, _meeting_the_condition):
            if len(found.at):
                found = narrowed(found, fights)
        if len(found.at):
            yield found


def _with_the_status(found: Occasion, fights: Fights) -> Occasion:
    power = found.power
    status = fights.cast.powers.statuses[power.trigger.during or ""]
    is_from_it = np.array([False, *(source.ability == power.ability for source in status.sources)])
    found = found.where(is_from_it[fights.counter(status.source, found.who)])
    return found._replace(times=np.maximum(1, fights.counter(status.stacks, found.who)))


def _able(found: Occasion, fights: Fights) -> Occasion:
    trigger = found.power.trigger
    if trigger.arrive and trigger.to == "self":
        return found.where(fights.is_waiting(found.who))
    if trigger.on == "fall" and trigger.whose == "own":
        return found
    return found.where(fights.stands(found.who))


def affordable(found: Occasion, fights: Fights) -> Occasion:
    power, cost = found.power, found.power.trigger.cost
    if cost.uses and power.spent:
        found = found.where(fights.counter(power.spent, found.who) + cost.uses <= (power.ability.uses or 0))
    return found.where(fights.mag(found.who) >= cost.mag) if cost.mag else found


def _meeting_the_condition(found: Occasion, fights: Fights) -> Occasion:
    trigger = found.power.trigger
    if trigger.only_if.model_fields_set:
        found = found.where(holds(trigger.only_if, found, fights))
    if trigger.to not in ("self", "opponent"):
        found = found._replace(eligible=_eligible(trigger.only_if.target, found, fights))
        return found.where(np.logical_or.reduce(found.eligible))
    return found.where(has_a_target(trigger.only_if.target, found, fights))


def has_a_target(state: State | None, found: Occasion, fights: Fights) -> Array:
    """Whether any of those whom it can be aimed at is so."""
    to = found.power.trigger.to
    if to in ("self", "opponent"):
        return _is_so(state, fights, found.owner if to == "self" else found.opponent, found.fight)
    return np.asarray((found.eligible & _eligible(state, found, fights)).any(axis=0))


def aimed_at(found: Occasion, fights: Fights) -> slice:
    is_hostile = found.power.trigger.to in ("enemies", "other_enemies")
    return fights.cast.other_side(found.side) if is_hostile else found.side


def _eligible(state: State | None, found: Occasion, fights: Fights) -> Bools:
    to, side = found.power.trigger.to, aimed_at(found, fights)
    rows = np.arange(side.start, side.stop)[:, None]
    who = Who(rows, found.fight)
    can_be: Bools = fights.is_waiting(who) if to == "waiting_ally" else fights.standing[side].take(found.fight, axis=1)
    if to in ("ally", "allies", "other_enemies"):
        can_be &= rows != (found.opponent if to == "other_enemies" else found.owner)
    return can_be & _state_holds(state, fights, who) if state else can_be


def holds(condition: Condition, found: Occasion, fights: Fights) -> Bools:
    """Of all but its `target`, and what only the story of an exchange can tell."""
    power, cast = found.power, fights.cast
    result = np.ones(len(found.at), bool)
    if not condition.model_fields_set:
        return result
    result &= _state_holds(condition, fights, found.who)
    if condition.used_up is not None and power.spent:
        result &= (fights.counter(power.spent, found.who) == power.ability.uses) == condition.used_up
    if condition.round or condition.every:
        number = fights.round_of(found.fight) + 1
        result &= (number >= (condition.round or 1)) & (number % (condition.every or 1) == 0)
    if condition.enemies:
        result &= fights.standing[cast.other_side(found.side)][:, found.fight].sum(axis=0) >= condition.enemies
    if condition.allies_out:
        gone = fallen(fights, found.side)
        itself = gone[found.owner - found.side.start, found.fight]
        result &= gone[:, found.fight].sum(axis=0) - itself >= condition.allies_out
    if condition.opponent:
        result &= _is_so(condition.opponent, fights, found.opponent, found.fight)
    return result


def _is_so(state: State | None, fights: Fights, rows: Ints, lanes: Ints) -> Bools:
    """A danger is nobody: it meets no condition, and nothing can be aimed at it."""
    is_somebody = rows < fights.cast.danger_row
    return is_somebody & _state_holds(state, fights, Who(rows * is_somebody, lanes)) if state else is_somebody


def traumas(fights: Fights, who: Who) -> Array:
    treated = fights.cast.powers.treated
    return fights.harm(who).heavy - (fights.counter(treated, who) if treated else 0)


def _state_holds(state: State, fights: Fights, who: Who) -> Array:
    cast, rows = fights.cast, np.asarray(who.row)
    result = np.asarray(True)
    if state.harm:
        result = result & (fights.harm(who).points >= state.harm)
    if state.trauma:
        result = result & (traumas(fights, who) >= state.trauma)
    if state.mag:
        result = result & (fights.mag(who) >= state.mag)
    if state.position:
        result = result & np.array([position in state.position for position in POSITIONS])[fights.position(who)]
    if state.can_drop is not None:
        worst = cast.by_row("position_range", rows)[..., 0]
        result = result & ((fights.position(who) > worst) == state.can_drop)
    if state.ignores_advantage is not None:
        result = result & (cast.by_row("ignores_advantage", rows) == state.ignores_advantage)
    for name, wanted in ((state.has, True), (state.lacks, False)):
        if name:
            # In a campaign, whoever gives the status may be in another encounter.
            status = cast.powers.statuses.get(name)
            result = result & ((fights.counter(status.source, who) != 0 if status else False) == wanted)
    return result


def add_modifier(total: Ints, key: str, fights: Fights, moment: Moment, is_of_kind: OfKind | None = None) -> Ints:
    """Adds to `total` what the powers that always hold add to a number of the subject's, and gives it back.

    With `is_of_kind` it is those that go by the kind of a hit, and else all the others.
    """
    for power in fights.cast.powers.on("always"):
        kinds = power.trigger.only_if.harm_kinds
        if (amount := getattr(power.trigger, key)) and bool(kinds) == bool(is_of_kind):
            for found in occasions(power, fights, moment, is_of_kind(kinds) if is_of_kind else None):
                total[found.at] += amount * found.times
    return total
