"""What best and skilled play try to attain."""

from collections.abc import Mapping

import numpy as np

from dracak.arrays import Array, Bools, Floats
from dracak.engine.estimates import Estimate
from dracak.rules.events import TALLIES
from dracak.rules.state import Ending, is_win
from dracak.rules.tactics import aim_of
from dracak.scenario.encounters import Campaign
from dracak.scenario.model import Scenario

_MOST_FIGHTS_AHEAD = 50
_SHARES = {"win": (1, 0, 0), "standing": (0, 1, 0), "balanced": (0.5, 0.5, 0), "flawless": (0, 0, 1)}
"""Of the reward: for a win, for an end with no hero out, and for both."""


def reward(scenario: Scenario, ending: Array, hero_is_out: Bools) -> Floats:
    """Of fights that have ended so, from 0 to 1."""
    won, standing = is_win(ending) * 1.0, (ending != Ending.UNFINISHED) & ~hero_is_out
    for_a_win, for_standing, for_both = _SHARES[aim_of(scenario)]
    return np.add(won * (for_a_win + for_both * standing), for_standing * standing)


def aim_from(scenario: Scenario, metrics: Mapping[str, Estimate]) -> Estimate:
    """The mean reward less the prices. The parts come from one run, so their intervals are simply added."""
    for_a_win, for_standing, for_both = _SHARES[aim_of(scenario)]
    weights = {"win": for_a_win, "flawless": for_both, "hero_out": -for_standing, "unfinished": -for_standing}
    weights |= {tally: -price for tally, price in zip(TALLIES, prices(scenario).tolist(), strict=True)}
    value = for_standing + sum(weight * metrics[name].value for name, weight in weights.items())
    reach = sum(abs(weight) * metrics[name].reach for name, weight in weights.items() if weight)
    return Estimate(value, value - reach, value + reach)


def costs(**prices: float) -> Floats:
    """For each of TALLIES."""
    return np.array([prices.get(tally, 0.0) for tally in TALLIES])


def prices(scenario: Scenario) -> Floats:
    return costs(complications=scenario.best_play.complication_price, taken=scenario.best_play.harm_price)


def fights_ahead(campaign: Campaign) -> int:
    """How many further fights skilled heroes spare themselves for."""
    return min(campaign.max_fights - 1, _MOST_FIGHTS_AHEAD)


def in_a_campaign(scenario: Scenario, ending: Array, hero_is_out: Bools, only_lasts: bool) -> tuple[Floats, Bools]:
    """The reward of a fight itself, and whether the heroes count on the fights after it.

    Unless lasting is all that they are after, they do not once they have lost. They would else run from every fight.
    """
    standing = (ending != Ending.UNFINISHED) & ~hero_is_out
    if only_lasts:
        return standing * 1.0, standing
    return reward(scenario, ending, hero_is_out), standing & (is_win(ending) | (ending == Ending.ESCAPED))
