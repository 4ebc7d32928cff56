"""The open forks of many turns, with what is picked at each. Small groups of turns are bundled to share array calls."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints, offsets, sums
from dracak.engine.tables.decisions import Forks, Lines
from dracak.rules.events import Chooser

_SMALL, _MOST_BUNDLED = 96, 8_192
"""Turns."""


class Member(NamedTuple):
    """Turns that share a tree and a hero."""

    lines: Lines
    hero: int
    turns: int
    event_chances: Floats


class Tier(NamedTuple):
    """Forks of one chooser at one depth. Each has a row of `branches`; short rows repeat their first, at no weight."""

    depth: int
    chooser: Chooser
    line: Ints
    branches: Ints
    weights: Floats
    hero: Ints


class _Shape(NamedTuple):
    tier: Tier
    forks: Ints
    """Which of the tree's forks they are."""


@lru_cache(maxsize=4096)
def _shapes(lines: Lines) -> list[_Shape]:
    every, shapes = Forks(*lines.forks), []
    for depth, is_the_gms in sorted(set(zip(every.depth.tolist(), lines.is_the_gms.tolist(), strict=True))):
        numbers = ((every.depth == depth) & (lines.is_the_gms == is_the_gms)).nonzero()[0]
        forks = every.where(numbers)
        is_real = np.arange(forks.width.max()) < forks.width[:, None]
        branches = forks.first[:, None] + np.arange(forks.width.max()) * is_real
        chooser = Chooser.GM if is_the_gms else Chooser.HEROES
        tier = Tier(depth, chooser, forks.line, branches, lines.weights[branches] * is_real, 0 * numbers)
        shapes.append(_Shape(tier, numbers))
    return shapes


class Bundle:
    """Its arrays are lines by turns. With several members each line of each turn is a row, and there is one column."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._is_flat = len(members) > 1
        sizes = [each.lines.count * (each.turns if self._is_flat else 1) for each in members]
        self._bounds: list[int] = offsets(np.array(sizes)).tolist()
        self.shape = self._bounds[-1], 1 if self._is_flat else members[0].turns
        parts: dict[tuple[int, str], list[Tier]] = {}
        self._places: list[list[tuple[tuple[int, str], int, Ints]]] = []
        """For each member: the tiers that it has forks in, from which row, and which forks."""
        for member, first in zip(members, self._bounds, strict=False):
            self._places.append([])
            for tier, forks in _shapes(member.lines):
                own = parts.setdefault(key := (tier.depth, tier.chooser.value), [])
                self._places[-1].append((key, sum(len(each.line) for each in own), forks))
                own.append(self._placed(tier, member, first))
        self._tiers = {key: _joined(parts[key]) for key in sorted(parts)}
        self._picks = {key: np.zeros((len(tier.line), self.shape[1]), np.uint8) for key, tier in self._tiers.items()}
        roots = [
            first + np.arange(each.turns if self._is_flat else 1)
            for each, first in zip(members, self._bounds, strict=False)
        ]
        self._roots = np.concatenate(roots)
        self._weights: Floats | None = None

    @cached_property
    def reach(self) -> Floats:
        """The chance of getting to each line if every fork goes by its weights; 1 where no roll can lead."""
        own = [sums(each.lines.of_event, each.event_chances, each.lines.count) for each in self._members]
        reach = np.repeat(np.concatenate(own), self._repeats())
        for tier in reversed(self._tiers.values()):
            np.add.at(reach, tier.line, (reach[tier.branches] * (tier.weights > 0)).sum(axis=1))
        return np.where(reach > 0, reach, 1)

    def _repeats(self) -> Ints | int:
        members = self._members
        return (
            np.repeat([each.turns for each in members], [each.lines.count for each in members]) if self._is_flat else 1
        )

    def _placed(self, tier: Tier, member: Member, first: int) -> Tier:
        if not self._is_flat:
            return tier._replace(hero=tier.hero + member.hero)
        turn = np.arange(first, first + member.turns)
        line = (tier.line[:, None] * member.turns + turn).T.ravel()
        branches = (tier.branches * member.turns + turn[:, None, None]).reshape(len(line), -1)
        weights = np.tile(tier.weights, (member.turns, 1))
        return tier._replace(line=line, branches=branches, weights=weights, hero=np.full(len(line), member.hero))

    def tiers(self) -> Iterator[tuple[Tier, Array]]:
        """From the deepest, each with its picks, which the caller may change."""
        self._weights = None
        return ((self._tiers[key], self._picks[key]) for key in reversed(self._tiers))

    def part(self, member: int, array: Array) -> Array:
        """A member's lines by its turns, of an array that has the bundle's shape in its last two axes."""
        own = array[..., self._bounds[member] : self._bounds[member + 1], :]
        return own.reshape(*array.shape[:-2], -1, self._members[member].turns)

    def set_picks(self, member: int, chooser: Chooser, picks: Array) -> None:
        """From a row for each fork of the member's tree, and a column for each turn."""
        for key, first, forks in self._places[member]:
            if self._tiers[key].chooser == chooser:
                own = picks[forks].T.reshape(-1, 1) if self._is_flat else picks[forks]
                self._picks[key][first : first + len(own)] = own
        self._weights = None

    def forget(self) -> None:
        self._weights = None

    def line_weights(self, member: int, skills: dict[Chooser, Floats]) -> Floats:
        """How many times likelier each of its lines is than if every fork went by its weights."""
        weights = self._weights if self._weights is not None else self._weighed(skills)
        self._weights = weights if self._is_flat else None  # Those of all large groups would not fit in memory.
        return self.part(member, weights)

    def _weighed(self, skills: dict[Chooser, Floats]) -> Floats:
        weights = np.zeros(self.shape)
        weights[self._roots] = 1
        for key, tier in self._tiers.items():
            is_real, skill = tier.weights > 0, skills[tier.chooser][tier.hero, None, None]
            is_picked = self._picks[key][:, None] == np.arange(is_real.shape[1])[:, None]
            onward = is_picked * (skill / np.where(is_real, tier.weights, 1)[:, :, None]) + (1 - skill)
            weights[tier.branches[is_real]] = (weights[tier.line][:, None] * onward)[is_real]
        return weights


def _joined(parts: list[Tier]) -> Tier:
    width = max(part.branches.shape[1] for part in parts)

    def widened(part: Tier) -> Tier:
        if (own := part.branches.shape[1]) == width:
            return part
        columns = np.arange(width) * (np.arange(width) < own)
        return part._replace(
            branches=part.branches[:, columns], weights=part.weights[:, columns] * (np.arange(width) < own)
        )

    _depth, _chooser, *arrays = zip(*map(widened, parts), strict=True)
    return Tier(parts[0].depth, parts[0].chooser, *map(np.concatenate, arrays))


def bundled(turn_counts: Iterable[int]) -> list[list[int]]:
    """Which groups to bundle, by their places."""
    counts = list(turn_counts)
    small = [place for place, turns in enumerate(counts) if turns <= _SMALL]
    filled = np.cumsum([counts[place] for place in small]) // _MOST_BUNDLED
    together = [
        [place for place, _ in own] for _, own in groupby(zip(small, filled, strict=True), lambda each: each[1])
    ]
    return [*together, *([place] for place, turns in enumerate(counts) if turns > _SMALL)]
