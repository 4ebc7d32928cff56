"""Exact odds: the chance of each state is carried forward, exchange by exchange."""

from typing import NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Floats
from dracak.engine.estimates import Estimate
from dracak.engine.exact.graph import Budget
from dracak.engine.exact.odds import Odds
from dracak.engine.exact.settling import campaign_casts, campaign_stages
from dracak.engine.exact.stages import encounter_chances
from dracak.engine.metrics import AT_LEAST_FROM, CampaignResult, endings_reported
from dracak.engine.tables.exchanges import too_large
from dracak.engine.tables.learned import SkilledPlay, as_played
from dracak.rules.events import TALLIES
from dracak.rules.state import Ending, is_win
from dracak.scenario.encounters import Campaign
from dracak.scenario.model import Scenario
from dracak.translation import _, grouped

NEGLIGIBLE = 1e-16
_ALMOST_ONE = float(np.nextafter(1, 0))


class Course(NamedTuple):
    """How a fight runs, on average."""

    visits: Floats
    """The mean number of exchanges fought from each state."""
    final: Floats
    """The chance of stopping in each state, decided or not."""
    lengths: Floats
    """The chance of lasting 1, 2, 3... exchanges."""
    ran_to_the_limit: bool


class Chain:
    def __init__(self, odds: Odds) -> None:
        self.graph = odds.graph
        chances, self.tallies = odds.chain()
        self._onward = chances.T
        self._going = (self.graph.ending == Ending.UNFINISHED).astype(float)
        self._over_or_going = np.array([1 - self._going, self._going])

    def run(self, chances: Floats) -> Course:
        most = self.graph.cast.scenario.max_exchanges
        seen, lasting, lengths = np.zeros(len(chances)), 1.0, list[float]()
        while len(lengths) < most and lasting > NEGLIGIBLE:
            if len(lengths) * self._onward.nnz > limits.EXACT_STEPS:
                raise too_large(
                    self.graph.cast,
                    _("it goes on past {exchanges} exchanges; lower max_exchanges", exchanges=grouped(len(lengths))),
                )
            seen += chances
            chances = self._onward @ chances
            ended, lasting = np.einsum("ki,i", self._over_or_going, chances).tolist()
            lengths.append(ended)
        visits = seen * self._going
        lengths[-1] += lasting
        return Course(visits, seen - visits + chances, np.array(lengths), len(lengths) == most)

    def run_from_the_start(self) -> Course:
        return self.run(np.eye(1, len(self.graph))[0])

    def metrics(self, course: Course) -> dict[str, Estimate]:
        ending, hero_is_out = self.graph.ending, self.graph.hero_is_out
        # What is left when the run stops early could still end anywhere, so nothing is then 0 by proof.
        unresolved = not course.ran_to_the_limit and course.final @ self._going > 0
        final = course.final + np.finfo(float).tiny * unresolved
        by_ending = np.bincount(ending, final, len(Ending)).tolist()
        values = {
            name: _share(sum(by_ending[e] for e in endings), sum(by_ending[e] for e in Ending if e not in endings))
            for name, endings in endings_reported(self.graph.cast).items()
        }
        values["hero_out"] = _share(final[hero_is_out].sum(), final[~hero_is_out].sum())
        flawless = is_win(ending) & ~hero_is_out
        values["flawless"] = _share(final[flawless].sum(), final[~flawless].sum())
        values |= zip(TALLIES, (course.visits @ self.tallies).tolist(), strict=True)
        return {name: Estimate.exact(value) for name, value in values.items()}


def _share(part: float, rest: float) -> float:
    """Exactly 1 only if nothing else can happen."""
    return min(part / (part + rest), _ALMOST_ONE) if rest else 1.0


def solve_campaign(
    scenario: Scenario, campaign: Campaign, budget: Budget, skilled: SkilledPlay | None, lengthens: bool = False
) -> CampaignResult:
    """If it `lengthens`, it goes on past max_fights where the mean would otherwise be only a bound."""
    written = campaign.max_fights
    if lengthens:
        campaign = campaign.model_copy(update={"max_fights": limits.CAMPAIGN_FIGHTS})
    stages = campaign_stages(campaign_casts(as_played(scenario, skilled), campaign), campaign, budget, skilled)
    chains = [Chain(stage.odds) for stage in stages]
    conditions = max(1, *(int(stage.condition.max()) + 1 for stage in stages))
    carried, lasted = np.eye(1, conditions)[0], 1.0
    survival = np.zeros(campaign.max_fights)
    # Listed encounters come round in a cycle. Once a whole cycle leaves the survivors as it found them, every
    # later one is the same, and only their number shrinks.
    cycle = len(stages) if campaign.order == "listed" else 1
    at_cycle_start, lasted_at_cycle_start = carried, 1.0
    for fight in range(campaign.max_fights):
        after = np.zeros(conditions + 1)
        for stage, chain, chance in zip(stages, chains, encounter_chances(campaign, fight), strict=True):
            if chance:
                start = np.bincount(stage.start, carried[: len(stage.start)], len(stage.condition))
                after += chance * np.bincount(stage.condition + 1, chain.run(start.astype(float)).final, len(after))
        survives = _share(after[1:].sum(), after[0])
        if not survives:
            break
        carried = after[1:] / after[1:].sum()
        survival[fight] = lasted = lasted * survives
        if fight + 1 >= written and survival[written - 1] <= AT_LEAST_FROM:
            break
        if (fight + 1) % cycle:
            continue
        if abs(carried - at_cycle_start).sum() < 1e-13 or not lasted:
            later = np.arange(campaign.max_fights - fight - 1)
            last_cycle = survival[fight + 1 - cycle : fight + 1]
            survival[fight + 1 :] = last_cycle[later % cycle] * (lasted / lasted_at_cycle_start) ** (1 + later // cycle)
            break
        at_cycle_start, lasted_at_cycle_start = carried, lasted
    return CampaignResult.exact(survival if survival[written - 1] > AT_LEAST_FROM else survival[:written])
