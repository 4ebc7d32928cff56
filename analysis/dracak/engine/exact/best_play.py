"""Settles the open choices: the heroes' under `optimal`, and a cruel or kind GM's.

This is strategy iteration. The chain of the current picks is solved exactly, every pick that another branch
beats is changed, and so on until none is.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from dracak.arrays import Array, Floats, blend
from dracak.engine.exact.odds import Group, Odds
from dracak.engine.tables.exchanges import TAKEN, too_large
from dracak.errors import TooLargeError
from dracak.rules.events import TALLIES, Chooser
from dracak.rules.situation import Situation
from dracak.rules.state import HEROS_TURN, Ending, is_win

_MOST_ROUNDS = 500
_FOR_EVER = 1e7


class Aim(NamedTuple):
    """What is maximised: the reward of the ending, less the cost of each tally on the way."""

    reward: Floats
    costs: Floats
    stalling: float = 0
    discount: float = 1.0
    tolerance: float = 1e-13


def _costs(**prices: float) -> Floats:
    return np.array([prices.get(tally, 0.0) for tally in TALLIES])


def heroes_aim(odds: Odds) -> Aim:
    graph = odds.graph
    wish = graph.cast.scenario.best_play
    won = is_win(graph.ending)
    if not graph.cast.plays_best:
        return Aim(won * 1.0, _costs())
    standing = (graph.ending != Ending.UNFINISHED) & ~graph.hero_is_out
    reward = {"win": won, "standing": standing, "flawless": won & standing}[wish.aim]
    costs = _costs(complications=wish.complication_price, taken=wish.harm_price)
    # Where every step may cost, doing nothing for ever must not be the cheap way out.
    return (
        Aim(reward * 1.0, costs, -1e3 * (1 + costs.sum()), tolerance=1e-11) if costs.any() else Aim(reward * 1.0, costs)
    )


def settle(odds: Odds) -> None:
    """Changes the picks in `odds` to the best ones."""
    style = odds.graph.cast.scenario.gm.style
    game = _Game(odds, cruel=style == "cruel")
    aim = heroes_aim(odds)
    friends = {Chooser.HEROES} if style == "cruel" else {Chooser.HEROES, Chooser.GM}
    for _ in range(_MOST_ROUNDS):
        if style == "cruel":
            # Stalling ties with any other pick until it is tried; a discount makes the GM try it.
            game.optimise(aim._replace(discount=0.999), {Chooser.GM})
            values = game.optimise(aim, {Chooser.GM})
        else:
            values = game.evaluate(aim)
        if not game.improve(aim, values, friends):
            break
    else:
        raise _unsettled(odds)
    if odds.graph.cast.plays_best or style == "kind":
        # Among equals: the shortest fight, and at a far smaller weight, the least harm and trouble.
        strongest = max(1, *(kind.weapon.highest for kind in odds.graph.cast.kinds))
        costs = _costs(exchanges=1, taken=1e-3 / strongest, complications=1e-5)
        haste = Aim(0 * aim.reward, costs, -_FOR_EVER, tolerance=1e-9)
        game.optimise(haste, friends, among_best=(aim, values))


def _unsettled(odds: Odds) -> TooLargeError:
    return too_large(odds.graph.cast, f"the best choices have not settled after {_MOST_ROUNDS} improvements")


class _Castings(NamedTuple):
    """Where the GM picks a hero, or a hero an ally: the turns to pick from, shaped as a layer of one fork."""

    chooser: Chooser
    turns: Array
    picks: Array

    @classmethod
    def left_to(cls, chooser: Chooser, odds: Odds) -> "_Castings | None":
        graph, counts = odds.graph, np.diff(odds.first_turn)
        first, counts = odds.first_turn[:-1][counts > 1], counts[counts > 1]
        is_theirs = np.array([False, *(_casts(chooser, each.menu.situation) for each in graph.tables.pairings)])
        theirs = is_theirs[graph.turns.pairing[first]]
        if not theirs.any():
            return None
        first, counts = first[theirs], counts[theirs]
        ways = np.arange(counts.max())[:, None]
        return cls(chooser, (first + ways * (ways < counts))[None], np.zeros((1, len(first)), np.int32))


def _casts(chooser: Chooser, now: Situation) -> bool:
    if now.cue in HEROS_TURN:
        return chooser == Chooser.HEROES and now.tactics.best
    return chooser == Chooser.GM and now.referee.gm.style != "fair"


class _Game:
    def __init__(self, odds: Odds, cruel: bool) -> None:
        self.odds = odds
        self.sign = {Chooser.HEROES: 1, Chooser.GM: -1 if cruel else 1}
        self.castings = [each for chooser in self.sign if (each := _Castings.left_to(chooser, odds))]

    def optimise(self, aim: Aim, movers: set[Chooser], among_best: tuple[Aim, Floats] | None = None) -> Floats:
        for _ in range(_MOST_ROUNDS):
            values = self.evaluate(aim)
            if not self.improve(aim, values, movers, among_best):
                return values
        raise _unsettled(self.odds)

    def evaluate(self, aim: Aim) -> Floats:
        for _, turns, picks in self.castings:
            self.odds.turn_chance[turns] = 0
            self.odds.turn_chance[_picked(turns, picks)] = 1
        return worth(self.odds, aim)

    def improve(
        self, aim: Aim, values: Floats, movers: set[Chooser], among_best: tuple[Aim, Floats] | None = None
    ) -> bool:
        """Whether any pick changed. With `among_best`, only between picks that tie under that other aim."""
        goals = [(aim, values), *([among_best] if among_best else [])]
        tolerances = [goal.tolerance for goal, _ in goals]
        turn_values = np.empty((len(goals), len(self.odds.turn_chance)))
        changed = False
        for group in self.odds.groups:
            nodes = self._event_values(group, goals)
            for layer, weights, picks in group.layers:
                branches, skill = nodes[:, layer.branches], group.skill[layer.chooser]
                by_weight = np.einsum("gfbt,fb->gft", branches, weights) if skill < 1 else branches
                if not skill:
                    nodes[:, layer.nodes] = by_weight
                    continue
                sign = self.sign[layer.chooser]
                if layer.chooser in movers:
                    changed |= _switch(picks, branches, sign, tolerances)
                picked = branches.min(axis=2) if sign < 0 and not among_best else _picked(branches, picks)
                nodes[:, layer.nodes] = picked if skill == 1 else blend(skill, picked, by_weight)
            if not group.menu.tree.is_open:
                nodes[:, -1] = group.menu.chances @ nodes[:, : len(group.menu.chances)]
            turn_values[:, group.turns] = nodes[:, -1]
        for chooser, turns, picks in self.castings:
            if chooser in movers:
                changed |= _switch(picks, turn_values[:, turns], self.sign[chooser], tolerances)
        return changed

    def _event_values(self, group: Group, goals: list[tuple[Aim, Floats]]) -> Floats:
        graph, transitions = self.odds.graph, self.odds.successor_places(group).T
        successors, leads_to = graph.successors.all[transitions], group.leads_to()
        nodes = np.empty((len(goals), group.menu.tree.nodes, len(group.turns)))
        for into, (aim, values) in zip(nodes, goals, strict=True):
            onward = aim.discount * values[successors]
            if graph.cast.powers and aim.costs[TAKEN]:
                onward -= aim.costs[TAKEN] * graph.harm_done.all[-1, transitions]
            into[: len(leads_to)] = leads_to @ onward - (group.tallies @ aim.costs)[:, None]
        return nodes


def _picked(branches: Array, picks: Array) -> Array:
    """From (..., fork, branch, turn), the branch picked at each fork in each turn."""
    return branches[..., np.arange(picks.shape[0])[:, None], picks, np.arange(picks.shape[1])]


def _switch(picks: Array, branches: Floats, sign: int, tolerances: list[float]) -> bool:
    values = sign * branches[0]
    current = _picked(values, picks)
    if len(branches) > 1:
        best = branches[1].max(axis=1, keepdims=True)
        values[branches[1] < best - tolerances[1] * (1 + abs(best))] = -np.inf
    margin = tolerances[0] * (1 + abs(current))
    best = values.max(axis=1)
    better = best > current + margin
    if not better.any():
        return False
    # The first of the near-equal best, so that rounding never decides.
    picks[better] = (values >= (best - margin / 2)[:, None]).argmax(axis=1)[better]
    return True


def worth(odds: Odds, aim: Aim) -> Floats:
    """The value of each state under the current picks, with no limit on exchanges."""
    chances, tallies = odds.chain()
    chances = csr_array((chances.data, chances.indices.copy(), chances.indptr), shape=chances.shape)
    chances.eliminate_zeros()
    chances.sum_duplicates()
    loops, loop_of = connected_components(chances, connection="strong")
    source = np.repeat(loop_of, np.diff(chances.indptr))
    has_exit = np.bincount(source[source != loop_of[chances.indices]], minlength=loops).astype(bool)[loop_of]
    ended = odds.graph.ending != Ending.UNFINISHED
    gains = np.where(has_exit, -tallies @ aim.costs, np.where(ended, aim.reward, aim.stalling))

    # SciPy numbers the loops so that each leads only to earlier ones. In that order the system is nearly
    # triangular, and factorising it adds next to nothing.
    order = np.argsort(loop_of, kind="stable")
    system = eye_array(len(order), format="csr") - diags_array(aim.discount * has_exit) @ chances
    factors = splu(system[order][:, order].T, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)
    values = np.empty(len(order))
    values[order] = factors.solve(gains[order], trans="T")  # type: ignore[call-overload]
    return values
