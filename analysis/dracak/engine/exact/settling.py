"""From a scenario to the odds of its fight, or of every fight that its campaign can hold."""

import numpy as np

from dracak.arrays import Ints
from dracak.engine.encoding import recovery
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import Index, column_keys, row_salts
from dracak.engine.exact.graph import Budget, Graph
from dracak.engine.exact.odds import Odds
from dracak.engine.exact.reuse import explored
from dracak.engine.exact.stages import Stage
from dracak.engine.tables.learned import LearnedTable, SkilledPlay
from dracak.scenario.encounters import Campaign
from dracak.scenario.model import Scenario


def _settled(odds: Odds) -> Odds:
    if odds.graph.has_open_choices:
        from dracak.engine.exact.best_play import settle

        settle(odds)
    return odds


def fight_odds(cast: EncodedCast, budget: Budget, learned: LearnedTable | None = None) -> Odds:
    """State 0 is the start."""
    return _settled(Odds(Graph(cast, budget, learned=learned).explored() if learned else explored(cast, budget)))


def campaign_casts(scenario: Scenario, campaign: Campaign) -> list[EncodedCast]:
    return [EncodedCast(scenario, scene) for scene in campaign.encounters or (scenario,)]


def campaign_stages(
    casts: list[EncodedCast], campaign: Campaign, budget: Budget, skilled: SkilledPlay | None = None
) -> list[Stage]:
    stages = explore_campaign(casts, campaign, budget, skilled)
    if skilled and casts[0].plays_skilled and not skilled.tables:
        from dracak.engine.exact.lasting import settle_campaign

        settle_campaign(stages, campaign, skilled.only_lasts)
        return stages
    return [stage._replace(odds=_settled(stage.odds)) for stage in stages]


def explore_campaign(
    casts: list[EncodedCast], campaign: Campaign, budget: Budget, skilled: SkilledPlay | None = None
) -> list[Stage]:
    """With its open choices yet to be settled."""
    graphs = [Graph(cast, budget, True, skilled and skilled.table_for(number)) for number, cast in enumerate(casts)]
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
        Stage(Odds(graph), np.concatenate(start), np.concatenate(condition))
        for graph, start, condition in zip(graphs, starts, conditions, strict=True)
    ]
