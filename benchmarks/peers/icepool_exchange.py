"""One exchange of a duel as an icepool die. It does not depend on the harm that either side has taken."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

from icepool import Die, d

from peers import terms
from peers.defaults import Table
from peers.dice import parse_dice
from peers.policies import candidate_intents, preferred_options


class Footing(NamedTuple):
    hero: int
    foe: int
    under_threat: bool


class Event(NamedTuple):
    """An exchange's effects, before weapons are rolled."""

    footing: Footing
    achieved: bool = False
    deals: bool = False
    takes: bool = False
    dealt_bonus: int = 0
    taken_bonus: int = 0
    complications: int = 0
    hero_routed: bool = False
    foe_escapes: bool = False
    foe_finished: bool = False


def die_of(notation: str | int) -> Die:
    dice = parse_dice(notation)
    if dice.kept == dice.rolled:
        return dice.rolled @ d(dice.sides) + dice.bonus
    keep = d(dice.sides).highest if dice.keeps_highest else d(dice.sides).lowest
    return keep(dice.rolled, dice.kept) + dice.bonus


def weighted(results: list[Event | Die], weights: list[Fraction]) -> Die:
    scale = lcm(*(weight.denominator for weight in weights))
    return Die(results, times=[int(weight * scale) for weight in weights])


def by_chance(chance: float, then: Event | Die, otherwise: Event | Die) -> Die:
    exact = Fraction(str(chance))
    return weighted([then, otherwise], [exact, 1 - exact])


def by_weights(weights: dict[str, float], **results: Event) -> Die:
    return weighted(list(results.values()), [Fraction(str(weights.get(kind, 0))) for kind in results])


def hurt(event: Event) -> Event:
    return event._replace(takes=True, taken_bonus=event.taken_bonus + event.takes)


def unharmed(event: Event) -> Event:
    return event._replace(takes=False, taken_bonus=0, hero_routed=False)


def shifted(event: Event, **footing: int) -> Event:
    return event._replace(footing=event.footing._replace(**footing))


def dropped(position: int, mover: Table, opponent: Table) -> int:
    steps = 2 if position == terms.ADVANTAGE and opponent["ignores_advantage"] else 1
    return max(position - steps, mover["worst_position"])


class Duel:
    def __init__(self, scenario: Table) -> None:
        (self.hero,), (self.foe,) = scenario["heroes"], scenario["foes"]
        self.gm, self.rules = scenario["gm"], scenario["rules"]
        self.options = preferred_options(self.hero["policy"])
        self.dice = die_of(self.rules["dice"])

    def exchange(self, footing: Footing) -> tuple[str | None, Die]:
        """The move that is rolled, if any, and a die of events."""
        (intent,) = candidate_intents(self.hero, self.foe, footing.hero, footing.foe)
        event = Event(footing)
        if intent in (terms.SLIP_OUT, terms.CLIMB):
            move, events = "navzdory", self.navzdory(event)
        elif self.foe["stance"] == "helpless":
            move, events = None, Die([event._replace(achieved=True, deals=True)])
        elif self.foe["stance"] == "flees" or self.foe["opponents"] == 0:
            move, events = "zakernost", self.zakernost(event, intent)
        else:
            move, events = "ztec", self.ztec(event, intent)
        if self.foe["stance"] != "fights":
            events = events.map(unharmed, star=False)
        return move, events.map(lambda event: self.achieve(event, intent), star=False)

    def roll(self, stat: str, strong: Event | Die, weak: Event | Die, miss: Die) -> Die:
        total = self.dice + self.hero["stats"].get(stat, 0)
        rows = total.map(lambda total: (total >= self.rules["weak"]) + (total >= self.rules["strong"]))
        return rows.map(dict(enumerate([miss, weak, strong])))

    def ztec(self, event: Event, intent: int) -> Die:
        clash = event._replace(deals=True, takes=True)
        clean = clash._replace(achieved=True)
        press, cover = clean._replace(dealt_bonus=1), clean._replace(taken_bonus=-1)
        strong = (press, cover)[self.options[terms.ZTEC_STRONG]]
        weak = (clean, press, cover)[self.options[terms.ZTEC_WEAK]]
        if weak is not clean:
            weak = self.complicate(weak, intent)
        return self.roll(self.hero["stat"], strong, weak, self.gm_move(clash))

    def zakernost(self, event: Event, intent: int) -> Die:
        strong = clean = event._replace(achieved=True, deals=True)
        if self.options[terms.ZAKERNOST_STRONG] == terms.RISKY_PRESS:
            strong = self.complicate(clean._replace(dealt_bonus=1), intent)
        careful = self.options[terms.ZAKERNOST_WEAK] == terms.CAREFUL
        weak = clean._replace(dealt_bonus=-1) if careful else self.complicate(clean, intent)
        miss = self.gm_move(event._replace(foe_escapes=self.foe["stance"] == "flees"))
        return self.roll(self.hero["stat"], strong, weak, miss)

    def navzdory(self, event: Event) -> Die:
        clean = event._replace(achieved=True)
        return self.roll("OBR", clean, self.complicate(clean, terms.SLIP_OUT), self.hard_move(event))

    def complicate(self, event: Event, intent: int) -> Die:
        event = event._replace(complications=1)
        weakened = event._replace(dealt_bonus=event.dealt_bonus - 1)
        pays = self.options[terms.PRICE_CHOICE] == terms.PAY
        has_ground = intent < terms.BREAK_OUT and event.footing.hero > self.hero["worst_position"]
        gives_ground = has_ground and self.options[terms.LESSER_EVIL_CHOICE] == terms.GROUND
        kinds = by_weights(
            self.gm["complications"],
            partial=weakened if event.deals else event._replace(takes=True, taken_bonus=-1),
            price=hurt(event) if pays else weakened._replace(achieved=False),
            lesser_evil=shifted(event, hero=event.footing.hero - 1) if gives_ground else hurt(event),
            future=hurt(event) if event.footing.under_threat else shifted(event, under_threat=True),
        )
        return by_chance(self.gm["story_only"], event, kinds)

    def gm_move(self, event: Event) -> Die:
        if event.footing.under_threat:
            return self.hard_move(event)
        return by_chance(self.gm["hard"], self.hard_move(event), shifted(event, under_threat=True))

    def hard_move(self, event: Event) -> Die:
        event = shifted(event, under_threat=False)
        position = hurt(event)
        if event.footing.foe == terms.DISADVANTAGE:
            if self.foe["best_position"] > terms.DISADVANTAGE:
                position = shifted(event, foe=terms.EVEN)
        elif event.footing.hero == terms.DISADVANTAGE:
            position = event._replace(hero_routed=True)
        elif event.footing.hero > self.hero["worst_position"]:
            position = shifted(event, hero=dropped(event.footing.hero, self.hero, self.foe))
        return by_weights(self.gm["hard_moves"], harm=hurt(event), position=position)

    def achieve(self, event: Event, intent: int) -> Event:
        if not event.achieved or intent == terms.HARM:
            return event
        if intent == terms.PUSH:
            return shifted(event, foe=dropped(event.footing.foe, self.foe, self.hero))
        if intent == terms.FINISH:
            return event._replace(foe_finished=True)
        return shifted(event, hero=event.footing.hero + 1)
