"""The two routes to a win: cornering a foe, and wounding it."""

from typing import NamedTuple

from dracak.scenario.model import Scenario
from dracak.scenario.policy import NAMED_LISTS
from dracak.studies.edits import most_toughening, toughened
from dracak.studies.figure import Figure, highest
from dracak.studies.runner import Runner

POSITION_ROUTE = "tactician"
HARM_ROUTES = ("steady", "aggressive", "guarded")
_TOUGHER = 10


class Routes(NamedTuple):
    """`win` by position, and by the best policy that only wounds."""

    by_position: Figure
    by_harm: Figure


def tougher(fight: Scenario) -> int:
    """How many times as tough the foes are made: ten, or as many as the limits allow."""
    return int(min(_TOUGHER, most_toughening(fight)))


def is_cornered(runner: Runner, fight: Scenario) -> bool:
    """Whether the position route ever finishes a foe here."""
    intents, _options = NAMED_LISTS[POSITION_ROUTE]
    never_finishing = {"base": POSITION_ROUTE, "intents": [intent for intent in intents if intent != "finish"]}
    trials = runner.run(dict(enumerate(map(fight.with_policy, (POSITION_ROUTE, never_finishing)))))
    return bool(fight.foes) and not runner.play_alike(*trials.values())


def route_wins(runner: Runner, fight: Scenario, toughness: float) -> Routes:
    """Against foes so many times as tough."""
    tough = fight.vary(toughened(fight, toughness))
    trials = runner.run({name: tough.with_policy(name) for name in (POSITION_ROUTE, *HARM_ROUTES)})
    return Routes(trials[POSITION_ROUTE]["win"], highest(trials[name]["win"] for name in HARM_ROUTES))
