"""What each stat is worth to each class, over a game's situations."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from dracak.errors import InputError
from dracak.scenario.games.game import Entry, Game
from dracak.scenario.model import Scenario
from dracak.scenario.words import STATS
from dracak.studies.figure import Figure, highest
from dracak.studies.games.arena import Arena, Key, Played, weighted
from dracak.studies.games.spread import COMPANIONS, Staged, joined, spread_of

Stats = Mapping[str, int]
TIMES = 8
"""So many times the usual fights go into each figure, since one point of one hero moves a party little."""
USELESS = 0.2
"""A stat is not worth buying for a class if it gives less than this share of what its best stat does."""


def built(game: Game, name: str, stats: Stats) -> Entry:
    entry = game.classes[name]
    return entry | {"stats": entry.get("stats", {}) | dict(stats)}


def fights_with(game: Game, scenes: list[Staged], name: str, stats: Stats) -> list[Scenario] | None:
    """Of one hero with other stats, alone in a duel and else in a party; None if a formula cannot take them."""
    party = [built(game, name, stats) if each == name else each for each in joined(game, name, COMPANIONS - 1)]
    with suppress(InputError):
        return [scene.fight(game, [built(game, name, stats)] if scene.situation.is_solo else party) for scene in scenes]
    return None


def played_by(arena: Arena, fights: Mapping[Key, list[Scenario] | None], times: int) -> dict[Key, list[Played]]:
    lists = {key: own for key, own in fights.items() if own}
    played = arena.play({(key, n): fight for key, own in lists.items() for n, fight in enumerate(own)}, times)
    return {key: [played[key, n] for n in range(len(own))] for key, own in lists.items()}


def gain(scenes: list[Staged], after: list[Played], before: list[Played], kind: str | None = None) -> Figure:
    pairs = zip(scenes, after, before, strict=True)
    return weighted(
        (new.less(old), own.situation.weight) for own, new, old in pairs if kind in (None, own.situation.kind)
    )


class Worth(NamedTuple):
    level: int
    scenes: list[Staged]
    as_written: Mapping[str, list[Played]]
    raised: Mapping[tuple[str, str], list[Played]]
    """By class and stat."""

    def of(self, name: str, stat: str, kind: str | None = None) -> Figure | None:
        """What +1 adds to success."""
        raised = self.raised.get((name, stat))
        return gain(self.scenes, raised, self.as_written[name], kind) if raised else None

    def _each(self, name: str) -> dict[str, Figure]:
        return {stat: figure for stat in STATS if (figure := self.of(name, stat))}

    def best(self, name: str) -> str:
        each = self._each(name)
        return max(each, key=lambda stat: each[stat].value)

    def on_average(self, stat: str, kind: str | None = None) -> Figure | None:
        """Over the classes. They share parties, so their intervals are averaged as they stand."""
        if not (each := [figure for name in self.as_written if (figure := self.of(name, stat, kind))]):
            return None
        value, low, high = (sum(ends) / len(each) for ends in zip(*(own.estimate for own in each), strict=True))
        return Figure(
            value, low, high, "estimate" if low < high else "exact", "success", engine="simulate", form="change"
        )

    def use(self, stat: str) -> Figure | None:
        """The most that the stat is to any class, as a share of that class's best stat."""
        shares = []
        for each in map(self._each, self.as_written):
            best = highest(each.values()) if each else None
            if stat not in each or not best or best.low <= 0:
                return None
            own = each[stat]
            ends = (1, 1, 1) if own is best else (own.value / best.value, own.low / best.high, own.high / best.low)
            value, low, high = (min(1, max(0, end)) for end in ends)
            shares.append(Figure(value, low, high, "estimate" if low < high else "exact", "share", engine="simulate"))
        return highest(shares).up_to(max(share.high for share in shares))


def worth_at(arena: Arena, level: int) -> Worth:
    game, scenes = arena.game, arena.once(spread_of)[level]
    arena.runner.count_anew("stats: fights")
    as_written = played_by(arena, {name: fights_with(game, scenes, name, {}) for name in game.classes}, TIMES)
    steps: dict[tuple[str, str], list[Scenario] | None] = {
        (name, stat): fights_with(game, scenes, name, {stat: getattr(game.hero(name, level).stats, stat) + 1})
        for name in game.classes
        for stat in STATS
    }
    return Worth(level, scenes, as_written, played_by(arena, steps, TIMES))


def worth_of(arena: Arena) -> Worth:
    """At the first level, where stats are chosen."""
    return worth_at(arena, arena.game.levels[0])


def worths_of(arena: Arena) -> list[Worth]:
    """And at the last, since a stat may pay only through what comes later."""
    return [arena.once(worth_of), *(worth_at(arena, level) for level in arena.game.levels[1:][-1:])]
