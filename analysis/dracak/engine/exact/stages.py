"""The encounters of a campaign, as the solver holds them."""

from typing import NamedTuple

from dracak.arrays import Ints
from dracak.engine.exact.odds import Odds
from dracak.scenario.encounters import Campaign


class Stage(NamedTuple):
    """One encounter of a campaign. A *condition* numbers what the heroes carry into a fight; 0 is unhurt."""

    odds: Odds
    start: Ints
    """The first state, for each condition."""
    condition: Ints
    """For each state, the condition after resting from it; -1 if a hero is out."""


def encounter_chances(campaign: Campaign, fight: int) -> list[float]:
    """The chance that each encounter is the one met in fight number `fight`, counted from 0."""
    weights = [encounter.weight for encounter in campaign.encounters] or [1.0]
    if campaign.order == "random":
        return [weight / sum(weights) for weight in weights]
    return [float(number == fight % len(weights)) for number in range(len(weights))]
