"""The names of the figures in a result."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dracak.arrays import Array, Floats
from dracak.engine import estimates
from dracak.engine.estimates import Estimate
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES
from dracak.rules.state import OUTCOMES, Ending

PARTS_OF_OUTCOMES = {"objective": (Ending.OBJECTIVE,), "foiled": (Ending.FOILED,), "retreated": (Ending.RETREATED,)}
_OF_ENDINGS = (*OUTCOMES, *PARTS_OF_OUTCOMES, "hero_out", "flawless")
SHARES = ("harmless_hits", "harmless_dealt", "harmless_taken", "comeback")
FURTHER = ("rounds", "deaths", *SHARES)
"""Those that take every exchange of a fight to work out."""
CHANCES = (*_OF_ENDINGS, *SHARES, "defeat", "success")
"""All that lies between 0 and 1. The last two are what a game is judged by."""
METRICS = (*_OF_ENDINGS, *TALLIES, *FURTHER, "fights_to_out")
UNKNOWN = Estimate(0.0, 0.0, 1.0)
"""A share of something that never happens."""
AT_LEAST_FROM = 0.001

Metrics = Mapping[str, Estimate]


def endings_reported(cast: Cast) -> dict[str, tuple[Ending, ...]]:
    """The five outcomes, and those parts of them that the scenario's settings make possible."""
    possible = {
        "objective": cast.scene.objective,
        "foiled": cast.scene.objective,
        "retreated": any(rules.retreat for rules in cast.rules),
    }
    return {**OUTCOMES, **{name: endings for name, endings in PARTS_OF_OUTCOMES.items() if possible[name]}}


@dataclass(frozen=True)
class CampaignResult:
    """How long the heroes last. `survival[k - 1]` is the chance that nobody has been out after k fights."""

    fights_to_out: Estimate
    survival: tuple[Estimate, ...]

    @property
    def at_least(self) -> bool:
        """Whether so many outlast `max_fights` that `fights_to_out` is only a lower bound."""
        return self.survival[-1].value > AT_LEAST_FROM

    @property
    def median(self) -> Estimate | None:
        """The fight by which half have had a hero out; None if that is past `max_fights`."""
        # The margin keeps rounding from moving an exact half.
        value, low, high = (1 + int(np.sum(curve > 0.5 + 1e-12)) for curve in np.array(self.survival).T)
        return Estimate(value, low, high) if value <= len(self.survival) else None

    @classmethod
    def exact(cls, survival: Floats) -> "CampaignResult":
        curve = survival.tolist()
        return cls(Estimate.exact(1 + survival[:-1].sum()), tuple(map(Estimate, curve, curve, curve)))

    @classmethod
    def sampled(cls, survivors: Array, campaigns: int) -> "CampaignResult":
        """From how many of the campaigns had nobody out after each fight."""
        entered = np.concatenate([[campaigns], survivors[:-1]]).astype(float)
        fight = np.arange(1, len(entered) + 1)
        squares, longest = entered @ (2 * fight - 1), int(np.count_nonzero(entered))
        value, low, high = estimates.mean(entered.sum(), squares, campaigns, len(entered), lowest=1, highest=longest)
        curve = estimates.chance_bounds(survivors, campaigns).T.tolist()
        return cls(Estimate(value, max(1, low), min(len(entered), high)), tuple(Estimate(*point) for point in curve))
