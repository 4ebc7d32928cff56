"""The smallest bonuses found that bring the classes together at every level."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from dracak.arrays import Floats
from dracak.errors import InputError
from dracak.scenario.games.game import Game
from dracak.scenario.paths import value_at
from dracak.studies.edits import Changes, key_raised
from dracak.studies.games.arena import Arena, weighted
from dracak.studies.games.shares import TIMES, Gap, Shares, shares_in, shares_of
from dracak.studies.games.spread import joined, spread_of, usual_company

_WHAT = ("attack", "toughness", "armour")
_MOST_STEPS, _MOST_OF_ONE, _ROUNDS = 8, 2, 2
_WORTH_A_STEP, _NEGLIGIBLE = 0.05, 0.01
_STARTS = 40
_AIM = 0.75
"""The search aims at this share of `within`, since what it adds up are estimates."""
_FOR_SOME_LEVELS = 0.3
"""A bonus for some levels only counts as their share of a whole one and this much, being more to write down."""


class Bonus(NamedTuple):
    name: str
    key: str
    amount: int
    levels: tuple[int, ...]


class Evening(NamedTuple):
    """Bonuses, and the gap that is left with them, played anew."""

    bonuses: list[Bonus]
    changes: Changes
    shares: Shares
    gap: Gap


def _term(game: Game, bonus: Bonus) -> str:
    sign, size = "+" if bonus.amount > 0 else "-", abs(bonus.amount)
    if bonus.levels == game.levels:
        return f" {sign} {size}"
    holds = f"level <= {bonus.levels[-1]}" if bonus.levels[0] == game.levels[0] else f"level >= {bonus.levels[0]}"
    return f" {sign} {f'{size} * ' * (size > 1)}({holds})"


def changes_for(game: Game, bonuses: list[Bonus]) -> Changes:
    """They add to what is written, formula or number."""
    changes: Changes = {}
    for bonus in bonuses:
        path = f"classes.{bonus.name}.{bonus.key}"
        now: Any = changes.get(path, value_at(game.classes[bonus.name], tuple(bonus.key.split("."))) or 0)
        if isinstance(now, int) and bonus.levels == game.levels:
            changes[path] = now + bonus.amount
        else:
            is_a_sum = isinstance(now, int) or not any(word in now for word in (" if ", "<", ">", "="))
            changes[path] = (f"{now}" if is_a_sum or path in changes else f"({now})") + _term(game, bonus)
    return changes


def _with(game: Game, bonuses: list[Bonus]) -> Game | None:
    """None if some number would pass its limit."""
    with suppress(InputError):
        return game.vary(changes_for(game, bonuses))
    return None


def _adds(game: Game, shares: Shares) -> Floats:
    """Classes by levels."""
    figures = [[shares.adds(name, level) for level in game.levels] for name in game.classes]
    return np.array([[figure.value if figure else 0.0 for figure in own] for own in figures])


def _steps(game: Game, adds: Floats) -> Iterator[Bonus]:
    """Towards the middle, for each class that lies far from it."""
    for name, offsets in zip(game.classes, adds - np.median(adds, axis=0), strict=True):
        far = offsets[abs(offsets) > _AIM * game.settings.within / 2]
        for amount, what in product(sorted({-int(np.sign(offset)) for offset in far}), _WHAT):
            yield Bonus(name, key_raised(game.hero(name, game.levels[0]), what), amount, game.levels)


def _effects(arena: Arena, steps: Iterable[Bonus]) -> dict[Bonus, Floats]:
    """At each level, on a party of the size that the situations are scaled to."""
    game, size = arena.game, len(usual_company(arena.game)) - 1
    scenes = [each for own in arena.once(spread_of).values() for each in own if not each.situation.is_solo]
    games = {step: changed for step in steps if (changed := _with(game, [step]))}
    after, before = (
        arena.play(
            {
                (step, place): scene.fight(changed if is_changed else game, joined(game, step.name, size))
                for step, changed in games.items()
                for place, scene in enumerate(scenes)
            },
            TIMES - is_changed,
        )
        for is_changed in (True, False)
    )

    def effect(step: Bonus, level: int) -> float:
        own = [(place, scene.situation.weight) for place, scene in enumerate(scenes) if scene.level == level]
        return weighted((after[step, n].less(before[step, n]), weight) for n, weight in own).value if own else 0.0

    return {step: np.array([effect(step, level) for level in game.levels]) for step in games}


def _spans(levels: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    yield levels
    for cut in range(1, len(levels)):
        yield from (levels[:cut], levels[cut:])


def _moves(game: Game, taken: list[Bonus], effects: dict[Bonus, Floats]) -> Iterator[tuple[list[Bonus], Floats, float]]:
    """Each way to take a step or to take one back: the steps then, what it does to `adds`, and its size."""

    def shift(step: Bonus) -> Floats:
        effect = effects[step._replace(levels=game.levels)] * np.isin(game.levels, step.levels)
        return np.outer([name == step.name for name in game.classes], effect)

    for place, step in enumerate(taken):
        yield [*taken[:place], *taken[place + 1 :]], -shift(step), _FOR_SOME_LEVELS
    for step, span in product(effects, _spans(game.levels)):
        alike = [each for each in taken if (each.name, each.key) == (step.name, step.key)]
        undoes = any(each.amount != step.amount and set(span) & set(each.levels) for each in alike)
        if len(alike) < _MOST_OF_ONE and len(taken) < _MOST_STEPS and not undoes:
            own = step._replace(levels=span)
            yield [*taken, own], shift(own), _size(game, own)


def _size(game: Game, step: Bonus) -> float:
    return len(step.levels) / len(game.levels) + _FOR_SOME_LEVELS * (step.levels != game.levels)


def _excess(game: Game, adds: Floats) -> float:
    """Every pair counts, or a step would seem to do nothing while another class is as far out."""
    return float(np.maximum(0, adds[:, None] - adds - _AIM * game.settings.within).sum())


def _greedy(game: Game, taken: list[Bonus], adds: Floats, effects: dict[Bonus, Floats]) -> tuple[list[Bonus], float]:
    """A move at a time, each the one that closes the most of the gaps for its size. With the excess that is left."""
    while now := _excess(game, adds):
        moves = _moves(game, taken, effects)
        gains = (((now - _excess(game, adds + shift)) / size, steps, shift) for steps, shift, size in moves)
        gain, steps, shift = max(gains, key=itemgetter(0), default=(0, taken, adds))
        if gain <= _WORTH_A_STEP * now:
            break
        taken, adds = steps, adds + shift
    return taken, now


def _searched(game: Game, taken: list[Bonus], adds: Floats, effects: dict[Bonus, Floats]) -> list[Bonus]:
    """From many first moves, since the best at once may overshoot. The nearest end wins, then the smallest."""
    starts = [(taken, adds), *((steps, adds + shift) for steps, shift, _own_size in _moves(game, taken, effects))]
    ends = [
        _greedy(game, *start, effects) for start in sorted(starts, key=lambda start: _excess(game, start[1]))[:_STARTS]
    ]
    ends.sort(key=lambda end: (round(end[1] / _NEGLIGIBLE), sum(_size(game, step) for step in end[0])))
    return next((steps for steps, _left in ends if _with(game, steps)), taken)


def _together(game: Game, steps: list[Bonus]) -> list[Bonus]:
    in_order = dict.fromkeys(sorted(steps, key=lambda step: list(game.classes).index(step.name)))
    return [step._replace(amount=step.amount * steps.count(step)) for step in in_order]


def evening_of(arena: Arena) -> Evening | None:
    """None if the classes are not clearly apart, or if no bonuses were found that surely bring them closer.

    Bonuses do not quite add up, so they are played, and if they fall short are corrected once from what they gave.
    """
    game, shares = arena.game, arena.once(shares_of)
    if not (gap := shares.widest(game.levels)) or gap.size.low <= game.settings.within:
        return None
    arena.runner.count_anew("bonuses: fights")
    effects, taken, best = _effects(arena, _steps(game, _adds(game, shares))), list[Bonus](), None
    for _ in range(_ROUNDS):
        before, taken = taken, _searched(game, taken, _adds(game, shares), effects)
        if taken == before or not (changed := _with(game, bonuses := _together(game, taken))):
            break
        shares = shares_in(arena, changed, arena.once(spread_of))
        if (left := shares.widest(game.levels)) and left.size.high < gap.size.low:
            best, gap = Evening(bonuses, changes_for(game, bonuses), shares, left), left
        if gap.size.high <= game.settings.within:
            break
    return best
