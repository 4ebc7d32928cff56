"""The two routes to a win: cornering a foe, and wounding it."""

from dracak.engine.estimates import Estimate
from dracak.scenario.model import Scenario
from dracak.studies.edits import toughened
from dracak.studies.runner import Runner

TOUGHER = 10
POSITION_ROUTE = "tactician"
HARM_ROUTES = ("steady", "aggressive", "guarded")


def can_corner(fight: Scenario) -> bool:
    finishes = any(not hero.at_range or "finish" in hero.ranged_intents for hero in fight.heroes)
    return finishes and any(foe.worst_position == "disadvantage" for foe in fight.foes)


def route_wins(runner: Runner, fight: Scenario, toughness: float) -> tuple[Estimate, Estimate]:
    """`win` by position, and by the best policy that only wounds, against foes so many times as tough."""
    tough = fight.vary(toughened(fight, toughness))
    trials = runner.run({name: tough.with_policy(name) for name in (POSITION_ROUTE, *HARM_ROUTES)})
    by_position, *by_harm = (trial.figures["win"] for trial in trials.values())
    return by_position, max(by_harm)


def gets_round_toughness(runner: Runner, fight: Scenario) -> bool:
    by_position, by_harm = route_wins(runner, fight, TOUGHER)
    keeps_most = by_position.low >= max(0.25, 0.8 * route_wins(runner, fight, 1)[0].value)
    return keeps_most and by_position.low - by_harm.high >= 0.1
