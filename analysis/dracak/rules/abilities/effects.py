"""Paying for a power, and what it then does to those whom it is aimed at."""

from collections.abc import Iterator

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.rules.abilities.occasions import Moment, Occasion, add_modifier, aimed_at, occasions
from dracak.rules.abilities.powers import Status
from dracak.rules.fights import NOBODY, Fights, Who
from dracak.rules.harm import strength
from dracak.rules.state import DISADVANTAGE, EVEN
from dracak.rules.targets import nth_standing
from dracak.scenario.triggers import AIMED_EFFECTS, ONE_OF_SEVERAL


def pay(found: Occasion, fights: Fights, ally: Array | int = NOBODY) -> None:
    power, cost = found.power, found.power.trigger.cost
    if cost.uses and power.spent:
        fights.set_counter(power.spent, found.who, fights.counter(power.spent, found.who) + cost.uses)
    if cost.mag:
        fights.spend_mag(found.who, cost.mag)
    fights.note_use(power, found.who, ally)


def picked(found: Occasion, fights: Fights, favoured: Bools | None = None, way: Array | None = None) -> Ints:
    """One row of those eligible: the `way`-th where that is not NOBODY, and else by favour and preference."""
    side = aimed_at(found, fights)
    claim = found.eligible.astype(np.int64)
    if found.power.trigger.prefer == "most_hurt":
        claim *= 1 + fights.harm(Who(np.arange(side.start, side.stop)[:, None], found.fight)).points
    if favoured is not None:
        claim += (found.eligible & favoured) * claim.max()
    place = claim.argmax(axis=0)
    if way is not None:
        place = np.where(way == NOBODY, place, nth_standing(found.eligible, way % found.eligible.sum(axis=0)))
    rows: Ints = place + side.start
    return rows


def _targets(found: Occasion, fights: Fights, pick: Ints | None) -> Iterator[tuple[Occasion, Ints]]:
    to = found.power.trigger.to
    if to in ("self", "opponent"):
        yield found, found.owner if to == "self" else found.opponent
    elif to in ONE_OF_SEVERAL:
        yield found, picked(found, fights) if pick is None else pick
    else:
        for row, is_eligible in enumerate(found.eligible, aimed_at(found, fights).start):
            if len((some := found.where(is_eligible)).at):
                yield some, np.full(len(some.at), row)


def take_effect(found: Occasion, fights: Fights, pick: Ints | None = None, bonus: Ints | None = None) -> None:
    """`bonus` is what each of the moment's exchanges came to, for stacks = "bonus"."""
    trigger = found.power.trigger
    if not len(found.at) or not any(getattr(trigger, effect) for effect in AIMED_EFFECTS):
        return
    for some, rows in _targets(found, fights, pick):
        with fights.noting_effect(some.power, some.who, Who(rows, some.fight)):
            _affect(some, fights, rows, bonus)


def _affect(found: Occasion, fights: Fights, rows: Ints, bonus: Ints | None) -> None:
    trigger, target = found.power.trigger, Who(rows, found.fight)
    if trigger.arrive or trigger.revive:
        fights.renew(target)
        forget_healed_wounds(fights, target)
    if trigger.harm:
        _harm(found, fights, rows)
    if trigger.wait:
        # A study may leave a foe on its own, and then there must still be a fight.
        others_stand = fights.standing[found.side][:, found.fight].sum(axis=0) > 1
        fights.wait(Who(rows[others_stand], found.fight[others_stand]))
    is_there = fights.stands(target) | (fights.is_waiting(target) & bool(trigger.give))
    _change(found.where(is_there), fights, rows[is_there], bonus)


def _harm(found: Occasion, fights: Fights, rows: Ints) -> None:
    cast, trigger = fights.cast, found.power.trigger
    victims = Moment(cast.side_of(int(rows[0])), found.fight, rows, np.full(len(rows), NOBODY))
    armour = 0 if trigger.ignores_armour else add_modifier(cast.by_row("armour", rows), "armour", fights, victims)
    resisted = add_modifier(
        0 * rows, "taken", fights, victims, lambda kinds: np.full(len(rows), trigger.harm_kind in kinds)
    )
    fights.wound(Who(rows, found.fight), strength((trigger.harm or 0) * found.times, resisted, armour))


def _change(found: Occasion, fights: Fights, rows: Ints, bonus: Ints | None) -> None:
    """What happens only to someone who still stands, or has yet to arrive."""
    cast, trigger, target = fights.cast, found.power.trigger, Who(rows, found.fight)
    if trigger.heal:
        for times in np.unique(found.times).tolist():
            alike = (found.times == times) & fights.stands(target)
            fights.heal(Who(rows[alike], found.fight[alike]), trigger.heal * times)
        forget_healed_wounds(fights, target)
    if trigger.treat and (treated := cast.powers.treated):
        most = fights.harm(target).heavy
        fights.set_counter(
            treated, target, np.minimum(most, fights.counter(treated, target) + trigger.treat * found.times)
        )
    if trigger.drop:
        position = fights.position(target)
        # Only pushes corner a foe with a firm footing.
        floor = np.where(cast.by_row("footing", rows) > 1, np.minimum(position, EVEN), DISADVANTAGE)
        worst = cast.by_row("position_range", rows)[..., 0]
        fights.place(target, np.maximum(position - trigger.drop * found.times, np.maximum(worst, floor)))
    if trigger.end and (ended := cast.powers.statuses.get(trigger.end)):
        end_status(ended, fights, target)
    if trigger.give:
        _give(found, fights, rows, bonus)
    if trigger.leave:
        fights.leave(target)


def forget_healed_wounds(fights: Fights, who: Who) -> None:
    """Untreated wounds heal first."""
    if treated := fights.cast.powers.treated:
        fights.set_counter(treated, who, np.minimum(fights.counter(treated, who), fights.harm(who).heavy))


def _give(found: Occasion, fights: Fights, rows: Ints, bonus: Ints | None) -> None:
    powers, trigger = fights.cast.powers, found.power.trigger
    status = powers.statuses[trigger.give or ""]
    more: Array | int = trigger.stacks if isinstance(trigger.stacks, int) else 0
    if trigger.stacks == "bonus" and bonus is not None:
        is_any = bonus[found.at] > 0
        found, rows = found.where(is_any), rows[is_any]
        more = bonus[found.at]
    target = Who(rows, found.fight)
    fights.set_counter(status.source, target, powers.source_numbers(found.power)[found.owner])
    fights.set_counter(status.rounds, target, trigger.rounds or 0)
    if trigger.stacks:
        stacks = fights.counter(status.stacks, target) + more
        fights.set_counter(status.stacks, target, np.minimum(stacks, trigger.up_to))


def end_status(status: Status, fights: Fights, who: Who) -> None:
    for counter in (status.source, status.rounds, status.stacks):
        fights.set_counter(counter, who, 0)


def settle_falls(fights: Fights, stood: Bools) -> None:
    """What follows from the fall of those who `stood` a moment ago. One fall may bring about another."""
    cast, everyone = fights.cast, Who(slice(0, len(stood)))
    while cast.powers.on("fall") and (fell := stood & fights.is_out(everyone) & ~fights.is_waiting(everyone)).any():
        stood = fights.standing.copy()
        for row in np.flatnonzero(fell.any(axis=1)).tolist():
            moment = Moment.of_row(fights, row, fell[row].nonzero()[0])
            for power in cast.powers.on("fall"):
                for found in occasions(power, fights, moment):
                    pay(found, fights)
                    take_effect(found, fights)
                    stood |= fights.standing
    for status in cast.powers.statuses.values():
        givers = np.array([NOBODY, *(NOBODY if source.giver is None else source.giver for source in status.sources)])
        if givers.max() != NOBODY:
            giver = givers[fights.counter(status.source, everyone)]
            rows, lanes = (giver != NOBODY).nonzero()
            is_gone = ~fights.standing[giver[rows, lanes], lanes]
            end_status(status, fights, Who(rows[is_gone], lanes[is_gone]))
