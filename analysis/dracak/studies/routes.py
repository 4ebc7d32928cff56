"""The two routes to a win: cornering a foe, and wounding it."""

from typing import NamedTuple

from dracak.results.answers import simulate
from dracak.scenario.model import Scenario
from dracak.studies.edits import most_toughening, toughened
from dracak.studies.figure import Figure, highest
from dracak.studies.runner import Runner

POSITION_ROUTE = "tactician"
HARM_ROUTES = ("guarded", "steady", "aggressive")
_TOUGHER = 10
_PROBE_FIGHTS = 1_000


class Routes(NamedTuple):
    """`win` by position, and by the best policy that only wounds."""

    by_position: Figure
    by_harm: Figure


def tougher(fight: Scenario) -> int:
    """How many times as tough the foes are made: ten, or as many as the limits allow."""
    return int(min(_TOUGHER, most_toughening(fight)))


def is_cornered(runner: Runner, fight: Scenario) -> bool:
    """Whether the position route takes a foe out by position here, often enough to show in a few fights."""
    return runner.once(_routs_a_foe, fight.with_policy(POSITION_ROUTE))


def _routs_a_foe(fight: Scenario) -> bool:
    outs = simulate(fight, _PROBE_FIGHTS, seed=0, workers=1).outs
    return bool(((outs.side == "foe") & (outs.cause == "position")).any())


def route_wins(runner: Runner, fight: Scenario, toughness: float) -> Routes:
    """Against foes so many times as tough."""
    tough = fight.vary(toughened(fight, toughness))
    trials = runner.run({name: tough.with_policy(name) for name in (POSITION_ROUTE, *HARM_ROUTES)})
    return Routes(trials[POSITION_ROUTE]["win"], highest(trials[name]["win"] for name in HARM_ROUTES))
