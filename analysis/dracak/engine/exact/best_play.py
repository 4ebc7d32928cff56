"""Settles the open choices: the heroes' under `optimal` and exact `skilled`, and a cruel or kind GM's.

This is strategy iteration. The chain of the current picks is solved exactly, every pick that another branch
beats is changed, and so on until none is.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from dracak.arrays import Array, Floats, add_rows, blend
from dracak.engine import aims
from dracak.engine.exact.odds import Group, Odds
from dracak.engine.exact.picking import pickings
from dracak.engine.tables.exchanges import TAKEN, too_large
from dracak.errors import TooLargeError
from dracak.rules.events import Chooser
from dracak.rules.state import Ending, is_win
from dracak.rules.tactics import aim_of
from dracak.translation import _

_MOST_ROUNDS = 500
_FOR_EVER = 1e7


class Aim(NamedTuple):
    """What is maximised: the reward of the ending, less the cost of each tally on the way."""

    reward: Floats
    costs: Floats
    stalling: float = 0
    discount: float = 1.0
    tolerance: float = 1e-13


def heroes_aim(odds: Odds, reward: Floats | None = None) -> Aim:
    """`reward` is in place of that of the scenario's aim."""
    graph, scenario = odds.graph, odds.graph.cast.scenario
    if not (graph.cast.plays_best or graph.cast.plays_skilled):
        return _winning(odds)
    reward = aims.reward(scenario, graph.ending, graph.hero_is_out) if reward is None else reward
    costs = aims.prices(scenario)
    # Where every step may cost, doing nothing for ever must not be the cheap way out.
    return Aim(reward, costs, -1e3 * (1 + costs.sum()), tolerance=1e-11) if costs.any() else Aim(reward, costs)


def _winning(odds: Odds) -> Aim:
    return Aim(is_win(odds.graph.ending) * 1.0, aims.costs())


def settle(odds: Odds) -> None:
    """Changes the picks in `odds` to the best ones."""
    game = Game(odds)
    if odds.graph.cast.plays_skilled:
        aim = heroes_aim(odds)
        is_one_game = (
            not aim.costs.any() and aim_of(odds.graph.cast.scenario) == "win" and min(odds.graph.cast.skills) == 1
        )
        if odds.graph.plays or not is_one_game:
            game.settle_skilled(aim)
            game.let_the_heroes_play()
            return
    game.settle(heroes_aim(odds), {Chooser.HEROES, Chooser.GM})


def _unsettled(odds: Odds) -> TooLargeError:
    return too_large(
        odds.graph.cast, _("the best choices have not settled after {limit} improvements", limit=_MOST_ROUNDS)
    )


class Game:
    def __init__(self, odds: Odds) -> None:
        self.odds, self._style = odds, odds.graph.cast.scenario.gm.style
        self.sign = {Chooser.HEROES: 1, Chooser.GM: -1 if self._style == "cruel" else 1}
        self._pickings = pickings(odds.graph)

    def settle_skilled(self, aim: Aim) -> None:
        """Skilled heroes do not know the GM's mind, and play as against a fair one."""
        if not self.odds.graph.plays:
            self.odds.set_skill(Chooser.GM, 0.0)
            self.settle(aim, {Chooser.HEROES})

    def let_the_heroes_play(self) -> None:
        """From here on the heroes' picks stand, but for their slips, and a cruel or kind GM answers them."""
        self.odds.set_skill(Chooser.HEROES, self.odds.graph.cast.skills)
        self.odds.set_skill(Chooser.GM, 1.0)
        if self._style != "fair":
            self.settle(_winning(self.odds), {Chooser.GM})
        self._weigh_turns()

    def settle(self, aim: Aim, choosers: set[Chooser]) -> None:
        is_cruel = self._style == "cruel" and Chooser.GM in choosers
        friends = choosers - {Chooser.GM} if self._style != "kind" else choosers
        for _round in range(_MOST_ROUNDS):
            if is_cruel:
                # Stalling ties with any other pick until it is tried; a discount makes the GM try it.
                self.optimise(aim._replace(discount=0.999), {Chooser.GM})
                values = self.optimise(aim, {Chooser.GM})
            else:
                values = self.evaluate(aim)
            if not self.improve(aim, values, friends):
                break
        else:
            raise _unsettled(self.odds)
        cast = self.odds.graph.cast
        if Chooser.GM in friends or (friends and (cast.plays_best or cast.plays_skilled)):
            # Among equals: the shortest fight, and at a far smaller weight, the least harm and trouble.
            strongest = max(1, *(kind.weapon.highest for kind in cast.kinds))
            costs = aims.costs(exchanges=1, taken=1e-3 / strongest, complications=1e-5)
            self.optimise(Aim(0 * aim.reward, costs, -_FOR_EVER, tolerance=1e-9), friends, among_best=(aim, values))

    def optimise(self, aim: Aim, movers: set[Chooser], among_best: tuple[Aim, Floats] | None = None) -> Floats:
        for _round in range(_MOST_ROUNDS):
            values = self.evaluate(aim)
            if not self.improve(aim, values, movers, among_best):
                return values
        raise _unsettled(self.odds)

    def evaluate(self, aim: Aim) -> Floats:
        self._weigh_turns()
        return valuer(self.odds, aim)(aim.reward)

    def _weigh_turns(self) -> None:
        self.odds.turn_chance = self.odds.graph.turn_chance.all.copy()
        for picking in self._pickings:
            picking.weigh(self.odds.turn_chance, self.odds.skills[picking.chooser][picking.hero])

    def improve(
        self, aim: Aim, values: Floats, movers: set[Chooser], among_best: tuple[Aim, Floats] | None = None
    ) -> bool:
        """Whether any pick changed. With `among_best`, only between picks that tie under that other aim."""
        goals = [(aim, values), *([among_best] if among_best else [])]
        tolerances = [goal.tolerance for goal, _ in goals]
        turn_values = np.empty((len(goals), len(self.odds.turn_chance)))
        changed = False
        for group in self.odds.groups if self._pickings else ():
            if not group.lines:
                turn_values[:, group.turns] = self._line_values(group, goals)[:, 0]
        for bundle, groups in self.odds.bundles:
            lines = np.empty((len(goals), *bundle.shape))
            for member, group in enumerate(groups):
                bundle.part(member, lines)[...] = self._line_values(group, goals)
            for tier, picks in bundle.tiers():
                # A line's value is weighted by the chance of getting there, which the picks must not go by.
                weighted = lines[:, tier.branches]
                reach = bundle.reach[tier.branches, None]
                branches = weighted / reach
                sign, skill = self.sign[tier.chooser], self.odds.skills[tier.chooser][tier.hero, None]
                if tier.chooser in movers:
                    changed |= _switch(picks, branches, sign, tolerances)
                picked = branches.min(axis=2) if sign < 0 and not among_best else _picked(branches, picks)
                picked *= reach[:, 0] / tier.weights[:, :1]
                if skill.min() < 1:
                    picked = blend(skill, picked, np.einsum("gfbt,fb->gft", weighted, tier.weights > 0))
                for into, own in zip(lines, picked, strict=True):
                    add_rows(into, tier.line, own)
            for member, group in enumerate(groups) if self._pickings else ():
                turn_values[:, group.turns] = bundle.part(member, lines)[:, 0]
        for picking in self._pickings:
            branches = turn_values[:, picking.branches[None]]
            if picking.chooser in movers:
                changed |= _switch(picking.picks, branches, self.sign[picking.chooser], tolerances)
            by_weight = np.einsum("gfbt,bt->gft", branches, picking.weights)
            skills = self.odds.skills[picking.chooser][picking.hero]
            turn_values[:, picking.branches[:1]] = blend(skills, _picked(branches, picking.picks), by_weight)
        return changed

    def _line_values(self, group: Group, goals: list[tuple[Aim, Floats]]) -> Floats:
        """Goals by lines by turns: the values of the events that each line ends in, times their chances."""
        graph, transitions = self.odds.graph, self.odds.successor_places(group).T
        successors, (branches, tallies) = graph.successors.all[transitions], group.by_line
        lines = np.empty((len(goals), len(branches), len(group.turns)))
        for into, (aim, values) in zip(lines, goals, strict=True):
            onward = aim.discount * values[successors]
            if graph.cast.powers and aim.costs[TAKEN]:
                onward -= aim.costs[TAKEN] * graph.harm_done.all[-1, transitions]
            into[...] = branches @ onward - (tallies @ aim.costs)[:, None]
        return lines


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


def valuer(odds: Odds, aim: Aim) -> Callable[[Floats], Floats]:
    """From rewards to the value of each state under the current picks, with no limit on exchanges."""
    chances, tallies = odds.chain()
    chances = csr_array((chances.data, chances.indices.copy(), chances.indptr), shape=chances.shape)
    chances.eliminate_zeros()
    chances.sum_duplicates()
    loops, loop_of = connected_components(chances, connection="strong")
    source = np.repeat(loop_of, np.diff(chances.indptr))
    has_exit = np.bincount(source[source != loop_of[chances.indices]], minlength=loops).astype(bool)[loop_of]
    ended = odds.graph.ending != Ending.UNFINISHED
    on_the_way = np.where(has_exit, -tallies @ aim.costs, aim.stalling)

    # SciPy numbers the loops so that each leads only to earlier ones. In that order the system is nearly
    # triangular, and factorising it adds next to nothing.
    order = np.argsort(loop_of, kind="stable")
    system = eye_array(len(order), format="csr") - diags_array(aim.discount * has_exit) @ chances
    factors = splu(system[order][:, order].T, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)

    def values_for(reward: Floats) -> Floats:
        values = np.empty(len(order))
        values[order] = factors.solve(np.where(ended, reward, on_the_way)[order], trans="T")  # type: ignore[call-overload]
        return values

    return values_for
