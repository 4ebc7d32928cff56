"""Exact skilled play in a campaign. A fight's end is worth its own reward, and the fights that the heroes go on to."""

from collections.abc import Sequence

import numpy as np

from dracak.arrays import Floats
from dracak.engine import aims
from dracak.engine.exact.best_play import Game, heroes_aim, valuer
from dracak.engine.exact.stages import Stage, encounter_chances
from dracak.scenario.encounters import Campaign

_MOST_ROUNDS = 8


def settle_campaign(stages: Sequence[Stage], campaign: Campaign, only_lasts: bool) -> None:
    """Best play for what each condition is worth, and that worth under the play, in turn until both rest."""
    graphs, games = [stage.odds.graph for stage in stages], [Game(stage.odds) for stage in stages]
    endings = [aims.in_a_campaign(graph.cast.scenario, graph.ending, graph.hero_is_out, only_lasts) for graph in graphs]
    conditions = max(1, *(int(stage.condition.max()) + 1 for stage in stages))
    following = np.array([encounter_chances(campaign, number + 1) for number in range(len(stages))])

    def rewards(worth: Floats) -> list[Floats]:
        """`worth` is of going into each encounter (rows) in each condition."""
        ahead = np.einsum("ef,fc->ec", following, worth)
        each = zip(stages, endings, ahead, strict=True)
        return [own + goes_on * later.take(stage.condition) for stage, (own, goes_on), later in each]

    worth = np.zeros((len(stages), conditions))
    for _ in range(_MOST_ROUNDS):
        goals = [heroes_aim(stage.odds, reward) for stage, reward in zip(stages, rewards(worth), strict=True)]
        for game, goal in zip(games, goals, strict=True):
            game.settle_skilled(goal)
        valuers = [valuer(stage.odds, goal) for stage, goal in zip(stages, goals, strict=True)]
        planned_for, worth = worth, np.zeros_like(worth)
        for _ in range(aims.fights_ahead(campaign)):
            last, worth = worth, np.zeros_like(worth)
            # A condition that only the campaign's last fight leaves behind starts no fight.
            for row, stage, values, reward in zip(worth, stages, valuers, rewards(last), strict=True):
                row[: len(stage.start)] = values(reward).take(stage.start[:conditions])
            if np.allclose(worth, last, 1e-6, 1e-9):
                break
        if np.allclose(worth, planned_for, 1e-3, 1e-6):
            break
    for game in games:
        game.let_the_heroes_play()
