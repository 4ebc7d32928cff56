"""What each class adds to a party, and how it fares alone."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dracak.scenario.games.game import Game
from dracak.studies.balance import spread as widest_gap
from dracak.studies.figure import Figure
from dracak.studies.games.arena import Arena, Played, weighted
from dracak.studies.games.spread import Spread, Staged, companions, joined, spread_of

TIMES = 3
"""So many times the usual fights go into each figure, since these are differences."""


class Share(NamedTuple):
    """One class in one scene. In a duel there is nobody to be `without` it."""

    name: str
    scene: Staged
    with_it: Played
    without: Played | None

    @property
    def figure(self) -> Figure:
        return self.with_it.less(self.without) if self.without else self.with_it.success


class Shares(NamedTuple):
    every: list[Share]

    def _of(self, name: str, level: int | None, kind: str | None, is_solo: bool) -> list[Share]:
        return [
            each
            for each in self.every
            if (each.name, not each.without) == (name, is_solo)
            and level in (None, each.scene.level)
            and kind in (None, each.scene.situation.kind)
        ]

    def adds(self, name: str, level: int | None = None, kind: str | None = None) -> Figure | None:
        """The success of a party with the class, less that of the same party without it."""
        return _mean((each.figure, each) for each in self._of(name, level, kind, False))

    def alone(self, name: str, level: int | None = None) -> Figure | None:
        return _mean((each.figure, each) for each in self._of(name, level, None, True))

    def gap(self, level: int) -> "Gap | None":
        """None where there are no two classes to set against each other."""
        own = {name: self._of(name, level, None, False) for name in dict.fromkeys(each.name for each in self.every)}
        if len(adds := {name: figure for name in own if (figure := self.adds(name, level))}) < 2:
            return None
        # Where all are in one party, its own success drops out of the gap, and so does its error.
        if len({each.with_it.key for shares in own.values() for each in shares}) <= len(next(iter(own.values()))):
            levels = [_mean((each.without.success, each) for each in shares if each.without) for shares in own.values()]
            size = widest_gap([figure for figure in levels if figure])
        else:
            size = widest_gap([figure.as_level() for figure in adds.values()])
        most, least = (pick(adds, key=lambda name: adds[name].value) for pick in (max, min))
        return Gap(level, size, most, least)

    def widest(self, levels: Iterable[int]) -> "Gap | None":
        """Its interval allows for any level being the one."""
        if not (gaps := list(filter(None, map(self.gap, levels)))):
            return None
        widest = max(gaps, key=lambda gap: gap.size.value)
        return widest._replace(size=widest.size.up_to(max(gap.size.high for gap in gaps)))


class Gap(NamedTuple):
    """Between the class that adds the most at a level, and the one that adds the least."""

    level: int
    size: Figure
    most: str
    least: str


def _mean(parts: Iterable[tuple[Figure, Share]]) -> Figure | None:
    pairs = [(figure, share.scene.situation.weight) for figure, share in parts]
    return weighted(pairs) if pairs else None


def shares_in(arena: Arena, game: Game, spread: Spread) -> Shares:
    """`game` may be the arena's with bonuses."""
    places = [(name, scene) for scenes in spread.values() for scene in scenes for name in game.classes]
    parties: dict[tuple[int, bool], list[str]] = {}
    for number, (name, scene) in enumerate(places):
        parties[number, True] = [name] if scene.situation.is_solo else joined(game, name)
        if len(parties[number, True]) > 1:
            parties[number, False] = companions(game, name)
    played: Mapping[tuple[int, bool], Played] = arena.play(
        {key: places[key[0]][1].fight(game, party) for key, party in parties.items()}, TIMES
    )
    return Shares([Share(*place, played[n, True], played.get((n, False))) for n, place in enumerate(places)])


def shares_of(arena: Arena) -> Shares:
    spread = arena.once(spread_of)
    arena.runner.count_anew("classes: fights")
    return shares_in(arena, arena.game, spread)
