"""Who fights whom: the heroes' targets, and which of them a foe fights back against."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dracak.arrays import Array, Bools
from dracak.rules.cast import Cast
from dracak.rules.fights import Fights, Who
from dracak.rules.state import ADVANTAGE
from dracak.rules.tactics import Targeting
from dracak.scenario.words import fold

_COMPARED_ONE_BY_ONE = 16
"""Up to so many foes, comparing with each is quicker than looking one up."""


def headcount(side: Bools) -> Array:
    return np.add.reduce(side.view(np.uint8), axis=0, dtype=np.min_scalar_type(len(side) + 32))


def nth_standing(side: Bools, rank: Array | int) -> Array:
    """Which member of a side has `rank` standing ones before it."""
    found = np.zeros(side.shape[1], np.min_scalar_type(len(side) + 32))
    seen = np.zeros_like(found)
    for row in side.view(np.uint8)[:-1]:
        seen += row
        found += (seen <= rank).view(np.uint8)
    return found


def _preferring(some: Bools, others: Bools) -> Bools:
    """`some`, or in fights that have none of them, the `others`."""
    return some | (others & ~np.logical_or.reduce(some))


def _spread(heroes: Sequence[int], standing: Bools, among: Bools) -> list[Array]:
    foes_standing = headcount(among)
    ranks = [np.zeros_like(foes_standing)]
    for stands in standing.view(np.uint8)[: max(heroes)]:
        rank = ranks[-1] + stands
        rank *= (rank < foes_standing).view(np.uint8)
        ranks.append(rank)
    return [nth_standing(among, ranks[hero]) for hero in heroes]


def must_pick(hero: int, fights: Fights) -> Bools:
    """In which fights one of a turn's `choosers` has no target yet. Any foe that stands will do."""
    return np.logical_and(fights.standing[hero], fights.targets[hero] == 0)


class Targets:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        heroes = range(len(cast.heroes))
        faced_first = sorted(heroes, key=lambda hero: cast.heroes[hero].at_range)
        self._faced_before = [faced_first[: faced_first.index(hero)] for hero in heroes]
        self._named = {
            name: np.array([[fold(foe.name) == fold(name)] for foe in cast.foes])
            for targeting in cast.targeting
            for name in targeting.names
        }
        # Under focus the first foe that stands is still the old target, unless another can arrive before it.
        all_focus = all(targeting.rule == "focus" for targeting in cast.targeting)
        self._must_remember = not all_focus or any(power.trigger.arrive for power in cast.powers)
        opponents = [min(foe.opponents * foe.horde, len(heroes)) for foe in cast.foes]
        self._usual_opponents = max(opponents, key=opponents.count, default=0)
        self._unusual_opponents = {
            row: count for row, count in enumerate(opponents, len(heroes)) if count != self._usual_opponents
        }
        self._must_close_in = np.array([getattr(each, "must_close_in", False) for each in cast.combatants])

    @cached_property
    def _most_dangerous_first(self) -> Array:
        return np.argsort([-foe.weapon.mean for foe in self._cast.foes], kind="stable")

    def take(self, heroes: Sequence[int], fights: Fights) -> None:
        for hero, target in zip(heroes, self._chosen(heroes, fights), strict=True):
            fights.targets[hero] = target

    def take_anew(self, heroes: Sequence[int], fights: Fights) -> None:
        """For those whose target no longer stands. One who picks their own is left with none."""
        if not self._must_remember:
            self.take(heroes, fights)
            return
        for hero, target in zip(heroes, self._chosen(heroes, fights), strict=True):
            old = fights.targets[hero]
            # Arithmetic in place of np.where, which is several times slower on bytes.
            old += (target - old) * ~self._stands(old, fights.standing)

    def _stands(self, target: Array, standing: Bools) -> Bools:
        foes = self._cast.foe_rows
        if len(self._cast.foes) > _COMPARED_ONE_BY_ONE:
            return np.logical_and(standing[target, np.arange(len(target))], target != 0)
        found = np.zeros(len(target), bool)
        for row in range(foes.start, foes.stop):
            found |= (target == row) & standing[row]
        return found

    def _chosen(self, heroes: Sequence[int], fights: Fights) -> list[Array]:
        found: dict[int, Array] = {}
        for targeting in dict.fromkeys(self._cast.targeting[hero] for hero in heroes):
            alike = [hero for hero in heroes if self._cast.targeting[hero] == targeting]
            found.update(zip(alike, self._by_rule(targeting, alike, fights), strict=True))
        return [found[hero] for hero in heroes]

    def _by_rule(self, targeting: Targeting, heroes: Sequence[int], fights: Fights) -> list[Array]:
        if targeting.is_open:
            return [np.zeros(len(fights.going), np.uint8)] * len(heroes)
        foes = self._cast.foe_rows
        among = fights.standing[foes]
        for name in reversed(targeting.names):
            among = _preferring(fights.standing[foes] & self._named[name], among)
        match targeting.rule:
            case "spread":
                return [place + foes.start for place in _spread(heroes, fights.standing, among)]
            case "weakest":
                left = self._cast.by_row("most_harm", np.arange(foes.start, foes.stop)[:, None])
                left = np.where(among, left - fights.harm(Who(foes)).points, np.inf)
                place = nth_standing(left == left.min(axis=0), 0)
            case "dangerous":
                order = self._most_dangerous_first
                first = nth_standing(_preferring(among & fights.is_hostile(Who(foes)), among)[order], 0)
                place = order.astype(first.dtype).take(first)
            case _:
                place = nth_standing(among, 0)
        return [place + foes.start] * len(heroes)

    def of(self, hero: int, fights: Fights) -> Array | int:
        cast = self._cast
        if len(cast.foes) == 1:
            return cast.foe_rows.start
        target: Array = fights.targets[hero] if cast.keeps_targets else self._chosen([hero], fights)[0]
        return target

    def is_unopposed(self, hero: int, target: Array | int, fights: Fights) -> Array:
        """Whether the target has its hands full with others. A scalar if it is the same in every fight."""
        others = self._faced_before[hero]
        rivals = [fights.standing[other] for other in others]
        if self._cast.keeps_targets:
            rivals = [stands & (fights.targets[other] == target) for other, stands in zip(others, rivals, strict=True)]
        if self._must_close_in.any():
            keeps_off = self._must_close_in[target]
            above = [fights.position(Who(other)) == ADVANTAGE for other in others]
            rivals = [rival & ~(is_above & keeps_off) for rival, is_above in zip(rivals, above, strict=True)]
        ahead = sum(rival.view(np.uint8) for rival in rivals)
        unopposed = np.asarray(ahead >= self._usual_opponents)
        for row, count in self._unusual_opponents.items():
            is_it = np.equal(target, row)
            unopposed = (unopposed & ~is_it) | (is_it & (ahead >= count))
        return unopposed
