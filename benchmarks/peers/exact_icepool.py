"""Exact metrics of a duel between two pools of endurance, with icepool.

A die of states is mapped through cached transitions until next to nothing is left undecided. Memoised
recursion is slower even for the outcome alone, because exchanges that harm nobody form cycles, and solving
those exactly makes the denominators enormous.
"""

from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from icepool import Die, Reroll, RerollType

from peers import terms
from peers.defaults import Table, complete_scenario
from peers.icepool_exchange import Duel, Event, Footing, die_of

NEGLIGIBLE = 1e-12
WIN, ESCAPED, MUTUAL, LOSS = ENDINGS = range(-4, 0)


class Aftermath(NamedTuple):
    """What is left of an event once the hero's hit has landed."""

    footing: Footing
    takes: bool
    taken_bonus: int
    hero_routed: bool
    foe_escapes: bool


class Chain:
    """A duel's transitions. States are numbered, as icepool hashes and sorts integers fastest."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.hero_endurance, self.foe_endurance = duel.hero["endurance"], duel.foe["endurance"]
        self.hero_weapon = die_of(duel.hero["weapon"]) - duel.foe["armour"]
        self.foe_weapon = die_of(duel.foe["weapon"]) - duel.hero["armour"]
        # Rolling the two weapons in separate steps adds their numbers of faces instead of multiplying them.
        self.in_two_steps = len(self.foe_weapon) > 1
        self.states: list[tuple[int, int, Any]] = []
        self.number = cache(self.new_number)
        self.exchange = cache(duel.exchange)
        self.dealt = cache(lambda lands, bonus: hit(self.hero_weapon, lands, bonus))
        self.taken = cache(lambda lands, bonus: hit(self.foe_weapon, lands, bonus))
        self.blows = cache(self.new_blows)
        self.tallies = cache(self.new_tallies)
        self.strike = cache(self.new_strike)
        self.strike_back = cache(self.new_strike_back)

    def new_number(self, hero_harm: int, foe_harm: int, rest: Footing | Aftermath) -> int:
        self.states.append((hero_harm, foe_harm, rest))
        return len(self.states) - 1

    def new_blows(self, footing: Footing) -> Die:
        """A die of the harm done to the foe, with the aftermath."""

        def blow(event: Event) -> tuple[Die | int, Aftermath]:
            harm = self.foe_endurance if event.foe_finished else self.dealt(event.deals, event.dealt_bonus)
            return harm, Aftermath(event.footing, event.takes, event.taken_bonus, event.hero_routed, event.foe_escapes)

        _, events = self.exchange(footing)
        return events.map(blow, star=False).simplify()

    def new_tallies(self, footing: Footing) -> dict[str, float]:
        """The means of one exchange. Overkill counts, so they do not depend on the harm so far."""
        move, events = self.exchange(footing)
        counts = {
            "dealt": events.map(lambda event: self.dealt(event.deals, event.dealt_bonus), star=False),
            "taken": events.map(lambda event: self.taken(event.takes, event.taken_bonus), star=False),
            "complications": events.map(lambda event: event.complications, star=False),
        }
        means = {metric: float(count.mean()) for metric, count in counts.items()}
        return means | {"exchanges": 1.0} | ({move: 1.0} if move else {})

    def settle(self, hero_harm: int, foe_harm: int, aftermath: Aftermath) -> int:
        foe_gone = foe_harm >= self.foe_endurance or aftermath.foe_escapes
        if hero_harm >= self.hero_endurance or (aftermath.hero_routed and not foe_gone):
            return MUTUAL if foe_harm >= self.foe_endurance else LOSS
        if foe_gone:
            return ESCAPED if aftermath.foe_escapes else WIN
        return self.number(hero_harm, foe_harm, aftermath.footing)

    def new_strike(self, state: int) -> Die | RerollType:
        # Dropping finished fights keeps the die small; the caller tracks how much of it is left.
        if state in ENDINGS:
            return Reroll
        hero_harm, foe_harm, footing = self.states[state]

        def land(blow: tuple[int, Aftermath]) -> int:
            dealt, aftermath = blow
            if self.in_two_steps:
                return self.number(hero_harm, min(foe_harm + dealt, self.foe_endurance), aftermath)
            taken = self.taken(aftermath.takes, aftermath.taken_bonus).min_outcome()
            return self.settle(hero_harm + taken, foe_harm + dealt, aftermath)

        return self.blows(footing).map(land, star=False)

    def new_strike_back(self, state: int) -> Die:
        hero_harm, foe_harm, aftermath = self.states[state]
        hits = self.taken(aftermath.takes, aftermath.taken_bonus)
        return hits.map(lambda taken: self.settle(hero_harm + taken, foe_harm, aftermath), star=False)

    def advance(self, states: Die) -> Die:
        states = states.map(self.strike, star=False)
        return states.map(self.strike_back, star=False) if self.in_two_steps else states

    def footing_chances(self, states: Die) -> dict[Footing, float]:
        """Of the fights that go on."""
        ways: Counter[Footing] = Counter()
        for state, quantity in states.items():
            if state >= 0:
                ways[self.states[state][2]] += quantity
        all_ways = ways.total()
        return {footing: quantity / all_ways for footing, quantity in ways.items()}


def hit(weapon: Die, lands: bool, bonus: int) -> Die:
    return (weapon + bonus).clip(0, None) if lands else Die([0])


def require_plain_duel(scenario: Table) -> None:
    heroes, foes = scenario["heroes"], scenario["foes"]
    if len(heroes) != 1 or len(foes) != 1 or scenario["script"]:
        raise ValueError("the icepool peer solves only one hero against one foe, with no script")
    if "wounds" in heroes[0] or "wounds" in foes[0]:
        raise ValueError("the icepool peer solves only pools of endurance, not wounds")
    if heroes[0]["policy"] == "random":
        raise ValueError("the icepool peer solves only policies that are lists, not random")


def solve(scenario: Table) -> dict[str, float]:
    """Every metric of one fight, to 1e-9. `scenario` is a file's content as `tomllib` reads it."""
    scenario = complete_scenario(scenario)
    require_plain_duel(scenario)
    duel = Duel(scenario)
    chain = Chain(duel)
    metrics = dict.fromkeys(terms.OUTCOMES + terms.TALLIES, 0.0)
    states = Die([chain.number(0, 0, Footing(duel.hero["position"], duel.foe["position"], False))])
    undecided = 1.0
    for _ in range(scenario["max_exchanges"]):
        for footing, chance in chain.footing_chances(states).items():
            for metric, mean in chain.tallies(footing).items():
                metrics[metric] += undecided * chance * mean
        states = chain.advance(states)
        ways, endings = states.denominator(), [states.quantity(ending) for ending in ENDINGS]
        for outcome, quantity in zip(("win", "escaped", "mutual", "loss"), endings, strict=True):
            metrics[outcome] += undecided * (quantity / ways)
        undecided *= (ways - sum(endings)) / ways
        if undecided < NEGLIGIBLE:
            break
    else:
        metrics["unfinished"] = undecided
    metrics["hero_out"] = metrics["mutual"] + metrics["loss"]
    return metrics
