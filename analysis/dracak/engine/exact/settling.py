"""From a scenario to the odds of its fight, or of every fight that its campaign can hold."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Ints
from dracak.engine.encoding import recovery
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import Index, column_keys, row_salts
from dracak.engine.exact.graph import Budget, Graph
from dracak.engine.exact.odds import Odds
from dracak.engine.exact.reuse import explored
from dracak.scenario.encounters import Campaign
from dracak.scenario.model import Scenario


def _settled(graph: Graph) -> Odds:
    odds = Odds(graph)
    if graph.cast.needs_plan:
        from dracak.engine.exact.best_play import settle

        settle(odds)
    return odds


def fight_odds(cast: EncodedCast, budget: Budget) -> Odds:
    """State 0 is the start."""
    return _settled(explored(cast, budget))


def campaign_casts(scenario: Scenario, campaign: Campaign) -> list[EncodedCast]:
    return [EncodedCast(scenario, scene) for scene in campaign.encounters or (scenario,)]


class Stage(NamedTuple):
    """One encounter of a campaign. A *condition* numbers what the heroes carry into a fight; 0 is unhurt."""

    odds: Odds
    start: Ints
    """The first state, for each condition."""
    condition: Ints
    """For each state, the condition after resting from it; -1 if a hero is out."""


def campaign_stages(casts: list[EncodedCast], campaign: Campaign, budget: Budget) -> list[Stage]:
    graphs = [Graph(cast, budget, keep_harm=True) for cast in casts]
    starts: list[list[Ints]] = [[] for _ in casts]
    conditions: list[list[Ints]] = [[] for _ in casts]
    fresh = recovery.unhurt(casts[0], 1)
    index, salts = Index(), row_salts(len(fresh))
    index.number(column_keys(fresh, salts))
    for _ in range(campaign.max_fights):
        found = []
        for graph, start, condition in zip(graphs, starts, conditions, strict=True):
            known = len(graph)
            # Each condition starts a state of its own, and a large cast has no room even for their words.
            graph.check_size(fresh.shape[1])
            start.append(graph.explore(recovery.start(graph.cast, fresh)))
            alive = (~graph.hero_is_out[known:]).nonzero()[0]
            carried = recovery.recovered(graph.cast, campaign, graph.words[:, alive + known])
            condition.append(np.full(len(graph) - known, -1))
            condition[-1][alive], new = index.number(column_keys(carried, salts))
            found.append(carried[:, new])
        fresh = np.concatenate(found, axis=1)
        if not fresh.size:
            break
    return [
        Stage(_settled(graph), np.concatenate(start), np.concatenate(condition))
        for graph, start, condition in zip(graphs, starts, conditions, strict=True)
    ]


def encounter_chances(campaign: Campaign, fight: int) -> list[float]:
    """The chance that each encounter is the one met in fight number `fight`, counted from 0."""
    weights = [encounter.weight for encounter in campaign.encounters] or [1.0]
    if campaign.order == "random":
        return [weight / sum(weights) for weight in weights]
    return [float(number == fight % len(weights)) for number in range(len(weights))]
