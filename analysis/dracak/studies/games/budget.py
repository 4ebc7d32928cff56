"""Points for monsters and budgets for parties, which a GM can add up at the table; and how often they mislead."""

import random
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import product
from math import exp, floor, log, log10
from typing import NamedTuple

import numpy as np

from dracak.arrays import Floats
from dracak.engine.estimates import chance
from dracak.scenario.games.game import Game, Party
from dracak.scenario.games.settings import GRADES
from dracak.studies.figure import Figure
from dracak.studies.games.arena import Arena, Ask, Played, Search
from dracak.studies.games.grades import Cell, Counts, Drills, Grade, counts_by_cell, fight_of, grade_of

_STEEPNESS = 8
"""A total that is 12 % from a budget counts as on the right side of it about three times in four."""
_RIDGE = 0.01
"""Keeps the points finite for a monster that is always deadly, or always easy."""
_OF_THE_WEAKEST = 2
_GROUPS_TRIED, _MOST_DRAWS = 80, 2_000
_GROUPS_TOGETHER = 4


class Budget(NamedTuple):
    points: Mapping[str, int]
    """The weakest monster first."""
    starts: Mapping[tuple[int, Party], tuple[int, ...]]
    """By level and party, the totals from which a fight is fair, hard and deadly."""

    def total(self, foes: Mapping[str, int]) -> int:
        return sum(self.points[name] * count for name, count in foes.items())

    def grade(self, level: int, party: Party, foes: Mapping[str, int]) -> int:
        return sum(self.total(foes) >= start for start in self.starts[level, party])


def _two_digits(number: float) -> int:
    return max(1, round(round(number, min(0, 1 - floor(log10(number))))))


def fitted(cells: Mapping[Cell, Counts], most: int) -> Budget:
    """A logistic fit of whether each count reaches each grade, by the logarithm of its total over that budget."""
    from scipy.optimize import minimize
    from scipy.special import expit

    monsters = list(dict.fromkeys(cell.monster for cell in cells))
    budgets = list(dict.fromkeys((cell.level, cell.party) for cell in cells))
    grades, rows = range(1, len(GRADES)), []
    for (cell, counts), grade in product(cells.items(), grades):
        start = counts.starts[grade]
        place = len(monsters) + len(grades) * budgets.index((cell.level, cell.party)) + grade - 1
        own = monsters.index(cell.monster)
        rows += [
            (own, place, log(count), 1 if count == start else -1) for count in (start - 1, start) if 1 <= count <= most
        ]
    monster, budget, size, side = map(np.array, zip(*rows, strict=True))
    unknowns = len(monsters) + len(grades) * len(budgets)

    def loss(logs: Floats) -> tuple[float, Floats]:
        margin = _STEEPNESS * side * (size + logs[monster] - logs[budget])
        pull = -_STEEPNESS * side * expit(-margin)
        slope = np.bincount(monster, pull, unknowns) - np.bincount(budget, pull, unknowns) + 2 * _RIDGE * logs
        return np.logaddexp(0, -margin).sum() + _RIDGE * logs @ logs, slope

    logs = minimize(loss, np.zeros(unknowns), jac=True, method="L-BFGS-B").x
    worth = _OF_THE_WEAKEST * np.exp(logs - logs[: len(monsters)].min())
    points = {monsters[at]: _two_digits(worth[at]) for at in np.argsort(worth[: len(monsters)], kind="stable")}
    starts = np.maximum.accumulate(worth[len(monsters) :].reshape(-1, len(grades)), axis=1)
    return Budget(points, {key: tuple(map(_two_digits, own)) for key, own in zip(budgets, starts, strict=True)})


def budget_of(arena: Arena) -> Budget:
    return fitted(arena.once(counts_by_cell), arena.game.settings.most_foes)


class Group(NamedTuple):
    level: int
    party: Party
    foes: Mapping[str, int]


def play_group(game: Game, group: Group, each: Iterable[Drills]) -> Search[Played]:
    """By the best of the drills against each of its kinds. That is picked on other dice than it is judged on."""
    drills = dict.fromkeys(own.against(sum(group.foes.values()), group.party) for own in each)
    fights = [fight_of(game, *group, drill) for drill in drills]
    if len(fights) > 1:
        tried = yield Ask(fights, is_a_search=True)
        fights = [fights[max(range(len(fights)), key=lambda place: tried[place].success.value)]]
    (played,) = yield Ask(fights)
    return played


def _mixed_groups(game: Game, budget: Budget, seed: int) -> list[Group]:
    """Of two or three kinds, with totals from well below fair to well above deadly."""
    dice, groups = random.Random(seed), list[Group]()
    for _ in range(_MOST_DRAWS):
        level, party = dice.choice(list(budget.starts))
        fair, _hard, deadly = budget.starts[level, party]
        total = exp(dice.uniform(log(0.6 * fair), log(1.5 * deadly)))
        fitting = [name for name, points in budget.points.items() if points < total]
        foes = dict.fromkeys(dice.sample(fitting, min(len(fitting), dice.choice([2, 3]))), 1)
        while foes and (more := [name for name in foes if budget.total(foes) + budget.points[name] / 2 < total]):
            if sum(foes.values()) >= game.settings.most_foes:
                break
            foes[dice.choice(more)] += 1
        group = Group(level, party, {name: foes[name] for name in reversed(list(budget.points)) if name in foes})
        fits = sum(foes.values()) <= game.settings.most_foes and 0.7 < budget.total(foes) / total < 1.3
        groups += [group] * (len(foes) > 1 and fits and group not in groups)
        if len(groups) == _GROUPS_TRIED:
            break
    return groups


class Tried(NamedTuple):
    group: Group
    expected: int
    grade: Grade
    played: Played


class Record(NamedTuple):
    """How the budget did on mixed groups, none of which it was fitted to."""

    tried: list[Tried]

    def share(self, least: int, is_harder: bool = False) -> Figure:
        """Of groups that turned out at least so many grades off; or only of those that turned out harder."""
        offsets = [each.grade.value - each.expected for each in self.tried]
        wrong = sum((offset if is_harder else abs(offset)) >= least for offset in offsets)
        return Figure(*chance(wrong, len(offsets)), "estimate", "share", engine="simulate")


def record_of(arena: Arena) -> Record:
    game, cells, budget = arena.game, arena.once(counts_by_cell), arena.once(budget_of)
    arena.runner.count_anew("mixed groups")
    groups = sorted(_mixed_groups(game, budget, arena.runner.seed), key=lambda group: (group.level, list(group.foes)))
    drills = ([cells[Cell(name, group.level, group.party)].drills for name in group.foes] for group in groups)
    searches = [partial(play_group, group=group, each=own) for group, own in zip(groups, drills, strict=True)]
    played = arena.apart(searches, together=_GROUPS_TOGETHER)
    return Record(
        [Tried(own, budget.grade(*own), grade_of(game, played[n]), played[n]) for n, own in enumerate(groups)]
    )
