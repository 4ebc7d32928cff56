"""The claims that something in a fight is broken, each with what might mend it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import ceil
from statistics import median_high
from typing import Any, NamedTuple

from dracak import limits
from dracak.rules.cast import Cast
from dracak.scenario.fights import title_of
from dracak.scenario.model import Scenario
from dracak.scenario.places import combatants_by_place, foes_by_place, heroes_by_place
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.edits import OWN, Changes, all_raised, policy_name, toughened, under_policies
from dracak.studies.figure import Figure, highest
from dracak.studies.findings.records import Claim, Measure, at_least, at_most
from dracak.studies.gear import ONE_BLOW, Clash, clash
from dracak.studies.routes import POSITION_ROUTE, is_cornered, route_wins, tougher
from dracak.studies.runner import Runner
from dracak.studies.trials import OVERLONG

_MOST_STEPS = 10
_NEARLY_HOPELESS = 0.1


def faults(runner: Runner) -> list[Claim]:
    """The gravest first."""

    def claim(name: str, measure: Callable[..., Measure | None], **rest: Any) -> Claim:
        return Claim(name, "fault", partial(measure, runner), **rest)

    fixed = partial(claim, follows_the_policy=False)
    return [
        claim("hopeless", _hopeless, bar=at_most(0.05), near=at_most(_NEARLY_HOPELESS), remedies=_weaker_foes),
        claim("stalemate", _stalemate, bar=at_least(0.01), near=at_least(0.002), remedies=_ways_to_end_it),
        fixed("position route", _position_route, bar=at_least(0.25), near=at_least(0.1), remedies=_firmer_foes),
        fixed("immune", _immune, bar=at_least(1), near=at_least(0.75), remedies=_through_armour),
        fixed("one blow", _one_blow, bar=at_least(ONE_BLOW), near=at_least(0.25), remedies=_weaker_misses),
        claim("mutual falls", _mutual_falls, bar=at_least(0.15), near=at_least(0.1), remedies=_earlier_endings),
        claim("death spiral", _death_spiral, bar=at_least(0.1), near=at_least(0.05), remedies=_less_trauma),
    ]


def _under_each_policy(runner: Runner, fight: Scenario, metric: str, *more: str) -> list[Figure]:
    """The fight's own first."""
    return [trial[metric] for trial in runner.run(under_policies(fight, None, (*LISTED_POLICIES, *more))).values()]


def _shown_under(fight: Scenario, figure: Figure) -> Changes:
    return {} if figure.policy == policy_name(fight) or figure.policy == OWN else {"policy": figure.policy}


def _hopeless(runner: Runner, fight: Scenario) -> Measure:
    best = highest(_under_each_policy(runner, fight, "win"))
    if best.low <= _NEARLY_HOPELESS:  # Only then is it worth learning to play the fight.
        best = highest(_under_each_policy(runner, fight, "win", "skilled"))
    return Measure(best, best.policy, shown_by=_shown_under(fight, best))


def _weaker_foes(fight: Scenario, _measure: Measure) -> Iterator[Changes]:
    foes = foes_by_place(fight)
    weaker, softer = all_raised(foes, "weapon", -1), all_raised(foes, "armour", -1)
    yield from (softer, weaker, toughened(fight, 0.5), weaker | softer | toughened(fight, 0.5))
    yield {f"{place}.count": ceil(foe.count / 2) for place, foe in foes.items()}


def _stalemate(runner: Runner, fight: Scenario) -> Measure:
    worst = replace(highest(_under_each_policy(runner, fight, OVERLONG)), metric="unfinished")
    return Measure(worst, worst.policy, {"limit": fight.max_exchanges}, _shown_under(fight, worst))


def _ways_to_end_it(fight: Scenario, _measure: Measure) -> Iterator[Changes]:
    yield from (all_raised(heroes_by_place(fight), "piercing", amount) for amount in (1, 2))
    yield all_raised(combatants_by_place(fight), "piercing", 2)
    if fight.foes and not (fight.objective and fight.objective.deadline):
        yield {"objective.deadline": max(1, min(10, fight.max_exchanges // len(Cast(fight, fight).combatants)))}


def _position_route(runner: Runner, fight: Scenario) -> Measure | None:
    if not fight.foes or (times := tougher(fight)) < 2:
        return None
    changes = toughened(fight, times)
    if not is_cornered(runner, fight.vary(changes)):
        return None
    routes = route_wins(runner, fight, times)
    lead = routes.by_position.less(routes.by_harm).as_size()
    return Measure(lead, POSITION_ROUTE, routes._asdict() | {"times": times}, {"policy": POSITION_ROUTE} | changes)


def _firmer_foes(fight: Scenario, _measure: Measure) -> Iterator[Changes]:
    foes = foes_by_place(fight)
    yield from (all_raised(foes, "footing", amount) for amount in (1, 2, 4))
    yield {f"{place}.finish_after": max(foe.finish_after, foe.capacity - 1) for place, foe in foes.items()}
    firm = {place: foe for place, foe in foes.items() if "disadvantage" not in (foe.position, foe.best_position)}
    yield {f"{place}.worst_position": "even" for place, foe in firm.items() if foe.worst_position == "disadvantage"}


class _Pair(NamedTuple):
    """Places in the scenario, and names."""

    target: str
    attacker: str
    names: tuple[str, str]


def _of_pairs(fight: Scenario, shares: dict[_Pair, float | None]) -> Measure | None:
    """The largest share, and every pair that has it."""
    if not (top := max((share or 0 for share in shares.values()), default=0)):
        return None
    pairs = [pair for pair, share in shares.items() if share == top]
    names = tuple(dict.fromkeys(pair.names for pair in pairs))
    size = Figure(top, top, top, metric="share", fight=title_of(fight))
    return Measure(size, "; ".join(map(" / ".join, names)), {"pairs": names, "places": tuple(pairs)})


def _clashes(runner: Runner, fight: Scenario) -> Iterator[tuple[_Pair, Clash]]:
    """With the foe as the target."""
    for (hero_place, hero), (place, foe) in product(heroes_by_place(fight).items(), foes_by_place(fight).items()):
        yield _Pair(place, hero_place, (foe.name, hero.name)), clash(runner, fight, hero, foe)


def _immune(runner: Runner, fight: Scenario) -> Measure | None:
    everyone, shares = combatants_by_place(fight), {}
    for pair, found in _clashes(runner, fight):
        shares[pair] = found.stopped_by_foe
        shares[_Pair(pair.attacker, pair.target, pair.names[::-1])] = found.stopped_by_hero
    # With no armour in the way, it is the weapon that is harmless, and by design.
    return _of_pairs(fight, {pair: share for pair, share in shares.items() if everyone[pair.target].armour})


def _through_armour(fight: Scenario, measure: Measure) -> Iterator[Changes]:
    everyone = combatants_by_place(fight)
    attackers = {pair.attacker: everyone[pair.attacker] for pair in measure.facts["places"]}
    thickest = max(everyone[pair.target].armour for pair in measure.facts["places"])
    for amount in (*range(1, min(thickest, _MOST_STEPS)), thickest):
        yield all_raised(attackers, "piercing", amount)


def _one_blow(runner: Runner, fight: Scenario) -> Measure | None:
    return _of_pairs(fight, {pair: found.falls_on_a_miss for pair, found in _clashes(runner, fight)})


def _weaker_misses(fight: Scenario, measure: Measure) -> Iterator[Changes]:
    now = fight.value_at("rules.moves.ztec.miss.dealt")
    targets = {pair.target: foes_by_place(fight)[pair.target] for pair in measure.facts["places"]}
    for amount in (1, 2):
        yield {"rules.moves.ztec.miss.dealt": max(-limits.STAT, now - amount)}
        yield all_raised(targets, "armour", amount)


def _mutual_falls(runner: Runner, fight: Scenario) -> Measure:
    """Under the fight's own policy, or if that is more, what half of the policies reach."""
    own, *_others = mutuals = _under_each_policy(runner, fight, "mutual")
    middle = median_high(figure.value for figure in mutuals)
    size = own if own.value >= middle else next(figure for figure in mutuals if figure.value == middle)
    return Measure(size, size.policy, {"most": highest(mutuals)}, _shown_under(fight, size))


def _earlier_endings(fight: Scenario, _measure: Measure) -> Iterator[Changes]:
    foes = foes_by_place(fight)
    yield all_raised(heroes_by_place(fight), "toughness", 1)
    yield {
        f"{place}.morale": {"harm": ceil(foe.capacity / 2), "reaction": "yields"}
        for place, foe in foes.items()
        if not foe.morale and foe.capacity > 1
    }
    yield all_raised(foes, "weapon", -1)


def _death_spiral(runner: Runner, fight: Scenario) -> Measure | None:
    spared = _with_trauma(fight, lambda _trauma: 0)
    if not spared:
        return None
    played = under_policies(fight, None)
    with_trauma, without = runner.run(played), runner.run({name: own.vary(spared) for name, own in played.items()})
    cost = highest(runner.gap(without[name], with_trauma[name], "win") for name in played).as_size()
    return Measure(cost, cost.policy, shown_by=_shown_under(fight, cost) | spared)


def _with_trauma(fight: Scenario, changed: Callable[[int], int]) -> Changes:
    """Wherever it is set above 0: for everyone, or for one hero."""
    own = {
        f"heroes.{n}.rules": h.rules for n, h in enumerate(fight.heroes) if h.rules and "trauma" in h.rules.written()
    }
    layers = {"rules": fight.rules} | own if any(hero.wounds for hero in fight.heroes) else {}
    return {f"{place}.trauma": changed(rules.trauma) for place, rules in layers.items() if rules.trauma}


def _less_trauma(fight: Scenario, _measure: Measure) -> Iterator[Changes]:
    yield _with_trauma(fight, lambda trauma: trauma // 2)
    yield _with_trauma(fight, lambda _trauma: 0)
