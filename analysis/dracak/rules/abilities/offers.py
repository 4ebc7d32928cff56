"""What abilities bring to an exchange before it begins: choices, bonuses to the roll, and other weapons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.rules.abilities.occasions import Moment, Occasion, has_a_target, holds, occasions
from dracak.rules.abilities.powers import Power
from dracak.rules.fights import NOBODY, Fights
from dracak.rules.situation import Offer
from dracak.rules.state import Cue
from dracak.rules.tactics import Tactics, leaves_allies_open
from dracak.scenario.dice import Dice
from dracak.scenario.triggers import HEROES_OWN


class Foreseen(NamedTuple):
    """A power that an exchange's tree must know of, with a value for each exchange."""

    power: Power
    is_the_heros: bool
    times: Ints
    is_sensible: Bools


def is_ambushed(fights: Fights, foe: Array | int) -> Bools:
    """In every fight."""
    size = len(fights.going)
    ambushed = np.zeros(size, bool)
    for power in fights.cast.powers.on("always"):
        if power.trigger.ambushed:
            rows = np.broadcast_to(foe, size).astype(np.int64)
            for found in occasions(
                power, fights, Moment(fights.cast.foe_rows, np.arange(size), rows, 0 * rows + NOBODY)
            ):
                ambushed[found.at] = True
    return ambushed


def ways_to_pick_allies(fights: Fights, hero: int, target: Array | int) -> Array | int:
    """A number that the count of each action's candidates divides, so that one draw picks evenly for them all."""
    cast, size = fights.cast, len(fights.going)
    if not leaves_allies_open(cast.policies[hero]):
        return 1
    foes = np.broadcast_to(target, size).astype(np.int64)
    ways = np.ones(size, np.int64)
    for power in cast.powers.pick_allies:
        for found in occasions(power, fights, Moment(cast.hero_rows, np.arange(size), np.full(size, hero), foes)):
            ways[found.at] = np.lcm(ways[found.at], found.eligible.sum(axis=0))
    return ways


def foresee(fights: Fights, hero: Moment, foe: Moment, cue: Array | int) -> Iterator[Foreseen]:
    size = len(hero.fight)
    is_a_turn = np.broadcast_to(np.asarray(cue) <= Cue.UNOPPOSED, size)
    for power in fights.cast.powers:
        trigger = power.trigger
        of_the_tree = trigger.on == "action" or trigger.roll or trigger.is_decided_in_the_exchange or trigger.pinned
        moments = [hero, foe] if trigger.weapon else [hero] if of_the_tree else []
        for moment in moments:
            times, is_sensible = np.zeros(size, np.int64), np.zeros(size, bool)
            for found in occasions(power, fights, moment, is_a_turn if trigger.on in ("turn", "action") else None):
                times[found.at] += found.times
                is_sensible[found.at] = _is_sensible(found, fights)
            if times.any():
                yield Foreseen(power, moment is hero, times, is_sensible)


def _is_sensible(found: Occasion, fights: Fights) -> Array | bool:
    trigger = found.power.trigger
    if not trigger.sensible or trigger.on_request:
        return not trigger.on_request
    is_sensible = holds(trigger.sensible, found, fights)
    if trigger.sensible.target:
        is_sensible &= has_a_target(trigger.sensible.target, found, fights)
    return is_sensible


class Outlook(NamedTuple):
    """What was foreseen for one exchange. A weapon is None if it is the usual one."""

    offers: tuple[Offer, ...] = ()
    bonus: int = 0
    is_pinned: bool = False
    hero_weapon: Dice | None = None
    foe_weapon: Dice | None = None


def standing_bonus(foreseen: Sequence[Foreseen], place: int) -> int:
    """What is added to whatever the hero rolls."""
    return sum((each.power.trigger.roll or 0) * int(each.times[place]) for each in foreseen if _is_plain(each.power))


def _is_plain(power: Power) -> bool:
    trigger = power.trigger
    return trigger.on == "roll" and not (trigger.is_decided_in_the_exchange or trigger.only_if.reads_the_story)


def outlook(foreseen: Sequence[Foreseen], place: int, tactics: Tactics) -> Outlook:
    """It leaves out whatever this policy would not use, so that situations differ only where play does."""
    live = [each for each in foreseen if each.times[place]]
    weapons = {each.is_the_heros: each.power.trigger.weapon for each in live if each.power.trigger.weapon}
    pinned_by = {each.power.ability for each in live if each.power.trigger.pinned}
    offers = []
    for power, _, times, is_sensible in live:
        trigger = power.trigger
        if trigger.on not in HEROES_OWN or _is_plain(power):
            continue
        wanted = tactics.wants(power.name, bool(is_sensible[place])) if trigger.is_optional else True
        if pinned_by and trigger.on == "action":
            if power.ability in pinned_by:
                offers.append(Offer(power.name, trigger, 1, wanted))
        elif wanted is not False or tactics.lists(power.name):
            offers.append(Offer(power.name, trigger, int(times[place]), wanted))
    return Outlook(tuple(offers), standing_bonus(live, place), bool(pinned_by), weapons.get(True), weapons.get(False))
