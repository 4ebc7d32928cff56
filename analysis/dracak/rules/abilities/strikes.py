"""What abilities do in an exchange once its story is told: to its two hits, and to anyone else after them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Ints
from dracak.rules.abilities.effects import pay, picked, settle_falls, take_effect
from dracak.rules.abilities.occasions import Moment, Occasion, OfKind, add_modifier, affordable, occasions
from dracak.rules.abilities.powers import Power, Powers
from dracak.rules.cast import Cast
from dracak.rules.events import Beat, Event
from dracak.rules.fights import NOBODY, Fights, Who
from dracak.rules.harm import strength
from dracak.rules.situation import Situation, fits
from dracak.rules.state import HEROS_TURN
from dracak.rules.tactics import Tactics
from dracak.scenario.triggers import HEROES_OWN, ONE_OF_SEVERAL
from dracak.scenario.words import fold

ANY_ALLY = -2


class Gist(NamedTuple):
    """All that abilities read of an event. In a batch, each field is an array with a value for each exchange."""

    deals: Array
    takes: Array
    dealt: Array
    taken: Array
    achieved: Array
    bonus: Array
    spent: Array
    aside: Array
    foe_kind: Array
    ally: Array
    """The hero whose name the policy favours; NOBODY; or ANY_ALLY if the way that the turn is cast decides."""
    told_of: Array
    """For each power, whether the story is one that it can trigger in."""

    @classmethod
    def of_rows(cls, rows: Array) -> "Gist":
        """From a matrix whose columns are as `gist_of` gives them."""
        plain = len(cls._fields) - 1
        return cls(*rows[:plain].astype(np.int64), rows[plain:])  # type: ignore[call-arg]


def as_abilities_see(event: Event) -> tuple[object, ...]:
    """Events of one situation that are alike in this have the same gist."""
    story = event.story
    return _as_told(event), event.dealt, event.taken, event.bonus, story.spent, event.aside


def _as_told(event: Event) -> tuple[object, ...]:
    story = event.story
    used = tuple(beat.name for beat in story.beats if beat.kind == "ability")
    return story.intent, story.move, story.band, event.achieved, used


def gist_of(
    event: Event, now: Situation, powers: Powers, foe_kind: int, ally: int, known: dict[object, tuple[bool, ...]]
) -> tuple[int, ...]:
    """The fields of Gist in order, with `told_of` spread out. `known` spares work between events of one situation."""
    story = event.story
    if (key := _as_told(event)) not in known:
        known[key] = tuple(_is_told_of(power, event, now) for power in powers)
    action = now.action(story.intent)
    return (
        event.dealt is not None,
        event.taken is not None,
        event.dealt or 0,
        event.taken or 0,
        bool(action) and event.achieved,
        event.bonus,
        story.spent,
        event.aside,
        foe_kind,
        ally if action and action.to in ONE_OF_SEVERAL else NOBODY,
        *known[key],
    )


def favourite_ally(cast: Cast, tactics: Tactics) -> int:
    """As Gist.ally."""
    names = [fold(hero.name) for hero in cast.heroes]
    if tactics.intents is None:
        return ANY_ALLY
    return names.index(fold(tactics.ally)) if tactics.ally and fold(tactics.ally) in names else NOBODY


def _is_told_of(power: Power, event: Event, now: Situation) -> bool:
    trigger, story = power.trigger, event.story
    if trigger.is_decided_in_the_exchange:
        return Beat("ability", power.name) in story.beats
    match trigger.on:
        case "turn":
            has_happened = now.cue in HEROS_TURN
        case "action":
            has_happened = story.intent == power.name
        case "roll":
            has_happened = story.band is not None
        case "result":
            has_happened = story.move is not None
        case other:
            has_happened = other in ("hit", "struck")
    return has_happened and fits(trigger.only_if, now, story, event.achieved)


class Strike:
    """One exchange in each of some fights. The engine lands `dealt` and `taken`, and then calls `conclude`."""

    def __init__(
        self, fights: Fights, hero: Moment, foe: Moment, way: Array, gist: Gist, rolls: tuple[Ints, Ints]
    ) -> None:
        """`rolls` is what the hero's weapon shows, and the foe's."""
        self._fights, self._hero, self._gist, self._way = fights, hero, gist, way
        self._stood = fights.standing.copy()
        self._fired: list[tuple[Occasion, bool]] = []
        """Each with whether it is about the hero, and not the foe."""
        self.ally = np.full(len(hero.fight), NOBODY)
        self._use_the_heros_own()

        self.victim = self._victim()
        victim = hero._replace(subject=self.victim)
        foe = foe._replace(opponent=self.victim)
        deals, takes = gist.deals != 0, gist.takes != 0
        # A hero's row is their kind too.
        self._fire("hit", hero, deals, hero.subject)
        self._fire("struck", foe._replace(opponent=hero.subject), deals, hero.subject)
        self._fire("hit", foe, takes, gist.foe_kind)
        self._fire("struck", victim, takes, gist.foe_kind)
        self.dealt = deals * self._strength(rolls[0], gist.dealt, hero, hero.subject, foe, gist.foe_kind)
        self.taken = takes * self._strength(rolls[1], gist.taken, foe, gist.foe_kind, victim, self.victim)

    def _occasions(self, power: Power, moment: Moment, among: Array | bool = True) -> Iterator[Occasion]:
        if power.trigger.whose == "own" and not power.holders[moment.side].any():
            return iter(())
        concerned = (self._gist.told_of[power.number] != 0) & among
        return occasions(power, self._fights, moment, concerned) if concerned.any() else iter(())

    def _use_the_heros_own(self) -> None:
        fights, hero = self._fights, self._hero
        powers = [power for power in fights.cast.powers if power.trigger.on in HEROES_OWN]
        due = [found for power in powers for found in self._occasions(power, hero)]
        # What the tree decided on was affordable beside the MAG of the roll. The rest makes do with what is left.
        decided = [found.power.trigger.is_optional or found.power.trigger.is_decided_in_the_exchange for found in due]
        for found, is_decided in zip(due, decided, strict=True):
            if is_decided:
                self._use(found, is_the_heros=True)
        if self._gist.spent.any():
            fights.spend_mag(Who(hero.subject, hero.fight), self._gist.spent)
        for found, is_decided in zip(due, decided, strict=True):
            if not is_decided:
                self._use(affordable(found, fights), is_the_heros=True)

    def _use(self, found: Occasion, is_the_heros: bool) -> None:
        power, trigger = found.power, found.power.trigger
        ally: Array | int = NOBODY
        if power in self._fights.cast.powers.pick_allies:
            ally = self.ally[found.at] = pick_ally(found, self._fights, self._gist.ally[found.at], self._way[found.at])
        if trigger.only_if.strength is None:
            pay(found, self._fights, ally)
        if trigger.on == "turn":
            take_effect(found, self._fights)
        self._fired.append((found, is_the_heros))

    def _victim(self) -> Ints:
        """Who takes the foe's hit. Of several who would step in, the first in file order does."""
        fights, hero = self._fights, self._hero
        victim = hero.subject.copy()
        willing = [
            found
            for power in fights.cast.powers.on("struck")
            if power.trigger.intercept
            for found in self._occasions(power, hero, self._among(power, self._gist.takes != 0, self._gist.foe_kind))
        ]
        for found in sorted(willing, key=lambda found: int(found.owner[0])):
            first = found.where(victim[found.at] == hero.subject[found.at])
            victim[first.at] = first.owner
            self._use(first, is_the_heros=True)
        return victim

    def _of_kind(self, attackers: Ints) -> OfKind:
        cast = self._fights.cast
        return lambda kinds: np.array([not kind.harm_kinds.isdisjoint(kinds) for kind in cast.kinds])[attackers]

    def _among(self, power: Power, hit: Bools, attackers: Ints) -> Bools:
        kinds = power.trigger.only_if.harm_kinds
        return hit & self._of_kind(attackers)(kinds) if kinds else hit

    def _fire(self, on: str, moment: Moment, hit: Bools, attackers: Ints) -> None:
        cast = self._fights.cast
        if cast.dangers:
            hit = hit & (moment.subject < cast.danger_row)
        for power in cast.powers.on(on):
            if not power.trigger.intercept:
                for found in self._occasions(power, moment, self._among(power, hit, attackers)):
                    self._use(found, is_the_heros=moment.side == cast.hero_rows)

    def _strength(
        self, roll: Ints, adjustment: Ints, attacker: Moment, attacker_kind: Ints, target: Moment, target_kind: Ints
    ) -> Array:
        fights, cast = self._fights, self._fights.cast
        adjustment = adjustment.copy()
        add_modifier(adjustment, "dealt", fights, attacker)
        add_modifier(adjustment, "taken", fights, target)
        add_modifier(adjustment, "taken", fights, target, self._of_kind(attacker_kind))
        is_the_heros_hit = attacker.side == cast.hero_rows
        for found, is_the_heros in self._fired:
            trigger = found.power.trigger
            if amount := trigger.dealt if is_the_heros == is_the_heros_hit else trigger.taken:
                adjustment[found.at] += amount * found.times
        armour = add_modifier(cast.by_kind("armour").take(target_kind), "armour", fights, target)
        piercing, fixed_grade = (_of_each(cast.by_kind(key), attacker_kind) for key in ("piercing", "fixed_grade"))
        return strength(roll, adjustment, armour, piercing, fixed_grade)

    def conclude(self) -> None:
        fights, gist = self._fights, self._gist
        for found, is_the_heros in self._fired:
            trigger = found.power.trigger
            if trigger.intercept:
                with fights.noting_effect(found.power, found.who, found.who):
                    fights.wound(found.who, self.taken[found.at])
            if trigger.only_if.strength is not None:
                hit = self.dealt if is_the_heros == (trigger.on == "hit") else self.taken
                found = affordable(found.where(hit[found.at] >= trigger.only_if.strength), fights)
                pay(found, fights)
            if trigger.on == "action":
                found = found.where(gist.achieved[found.at] != 0)
            if trigger.on != "turn":
                pick = self.ally[found.at] if found.power in fights.cast.powers.pick_allies else None
                take_effect(found, fights, pick, gist.bonus)
        if fights.cast.keeps_targets and gist.aside.any():
            aside = gist.aside.nonzero()[0]
            fights.targets[self._hero.subject[aside], self._hero.fight[aside]] = 0
        settle_falls(fights, self._stood)


def _of_each(by_kind: Array, kinds: Ints) -> Array:
    """Just 0 where nobody has any, as is usual."""
    return by_kind.take(kinds) if by_kind.any() else by_kind[0]


def pick_ally(found: Occasion, fights: Fights, favourite: Array, way: Array) -> Ints:
    """For an action; `favourite` is as Gist.ally."""
    names = [fold(hero.name) for hero in fights.cast.heroes]
    namesakes = np.array([names.index(name) for name in names])[:, None]
    return picked(found, fights, namesakes == favourite, np.where(favourite == ANY_ALLY, way, NOBODY))
