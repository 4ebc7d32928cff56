"""Which starting arrays and caps keep builds close, and the strongest build that the rules allow.

Builds are picked by adding up what each stat gives by itself. Every figure comes from then playing them.
"""

from collections.abc import Mapping
from itertools import combinations_with_replacement, permutations, product
from typing import NamedTuple

import numpy as np

from dracak.arrays import Floats, Ints
from dracak.errors import InputError
from dracak.scenario.games.game import Game
from dracak.scenario.model import Scenario
from dracak.scenario.words import STATS
from dracak.studies.figure import Figure
from dracak.studies.games.arena import Arena, Played, weighted
from dracak.studies.games.spread import COMPANIONS, Staged
from dracak.studies.games.worth import TIMES, Stats, Worth, built, fights_with, gain, played_by, worth_of
from dracak.translation import _

_WIDEST_RANGE = 8
_TIMES_FOR_A_CURVE = 2


class Rule(NamedTuple):
    """How stats are set: by placing the numbers of one array, or by any array of this sum within these bounds."""

    points: int
    lowest: int
    highest: int
    array: tuple[int, ...] = ()

    @property
    def arrays(self) -> list[tuple[int, ...]]:
        every = combinations_with_replacement(range(self.highest, self.lowest - 1, -1), len(STATS))
        return [self.array] if self.array else [array for array in every if sum(array) == self.points]

    def as_written(self) -> dict[str, object]:
        """As a game's [builds]."""
        bounds = {"points": self.points, "lowest": self.lowest, "highest": self.highest}
        return {"array": list(self.array)} if self.array else dict(bounds)

    @classmethod
    def of_array(cls, numbers: tuple[int, ...]) -> "Rule":
        return cls(sum(numbers), min(numbers), max(numbers), tuple(sorted(numbers, reverse=True)))


class Range(NamedTuple):
    """A party of the strongest builds under a rule, against one of the weakest that keep their attack stat highest."""

    rule: Rule
    strongest: Figure
    weakest: Figure
    gap: Figure


class Builds(NamedTuple):
    rule: Rule
    strongest: Mapping[str, tuple[Stats, Figure]]
    """For each class, with what it gains on the class as written."""
    ranges: list[Range]
    """The game's own rule first, if any build fits it."""


def heroes_in_a_range(game: Game) -> int:
    return min(COMPANIONS, len(game.classes))


def rule_of(game: Game) -> Rule:
    given = game.settings.builds
    own = [[value for _stat, value in game.hero(name, game.levels[0]).stats] for name in game.classes]
    usual = {"points": max(map(sum, own)), "lowest": min(map(min, own)), "highest": max(map(max, own))}
    rule = Rule.of_array(given.array) if given.array else Rule(**usual | given.model_dump(exclude_none=True))
    if rule.highest - rule.lowest > _WIDEST_RANGE:
        problem = _(
            "stats from {lowest} to {highest} are too many to try; "
            "set [builds] lowest and highest at most {most} apart",
            most=_WIDEST_RANGE,
            **rule._asdict(),
        )
        raise InputError.at(game.source, [("builds", problem)])
    if not rule.arrays:
        problem = _("no six stats from {lowest} to {highest} sum to {points}", **rule._asdict())
        raise InputError.at(game.source, [("builds", problem)])
    return rule


def _rivals(game: Game, rule: Rule) -> list[Rule]:
    """The caps on either side; and of the arrays, the flattest, the steepest, and the one that most classes have."""
    free = rule._replace(array=())
    caps = [free._replace(highest=cap) for cap in (rule.highest - 1, rule.highest, rule.highest + 1)]
    by_steepness = sorted(free.arrays, key=lambda array: sum(number**2 for number in array))
    own = [Rule.of_array(tuple(dict(game.hero(name, game.levels[0]).stats).values())).array for name in game.classes]
    usual = max(by_steepness, key=own.count)
    arrays = map(Rule.of_array, (by_steepness[0], usual, by_steepness[-1]))
    return [each for each in dict.fromkeys([rule, *caps, *arrays]) if each.arrays]


def _curves(arena: Arena, worth: Worth, values: range) -> dict[str, Floats]:
    """For each class, stats by values: the gain on the class as written, or NaN where it cannot be had."""
    game, scenes = arena.game, worth.scenes
    now = {name: dict(game.hero(name, worth.level).stats) for name in game.classes}
    fights: dict[tuple[str, str, int], list[Scenario] | None] = {
        (name, stat, value): fights_with(game, scenes, name, {stat: value})
        for name, stat, value in product(now, STATS, values)
        if value - now[name][stat] not in (0, 1)
    }
    played = played_by(arena, fights, _TIMES_FOR_A_CURVE)
    played |= {(name, stat, now[name][stat] + 1): own for (name, stat), own in worth.raised.items()}
    played |= {(name, stat, now[name][stat]): own for name, own in worth.as_written.items() for stat in STATS}

    def curve(name: str, stat: str) -> Floats:
        own = (played.get((name, stat, value)) for value in values)
        return np.array([gain(scenes, each, worth.as_written[name]).value if each else np.nan for each in own])

    return {name: np.array([curve(name, stat) for stat in STATS]) for name in now}


def _extremes(rule: Rule, curves: Floats, lowest: int, attack_stat: str) -> tuple[Stats, Stats] | None:
    """The strongest build, and the weakest whose attack stat is its highest."""
    builds: Ints = np.array(sorted({order for array in rule.arrays for order in permutations(array)}))
    scores = curves[np.arange(len(STATS)), builds - lowest].sum(axis=1)
    sensible = np.where(builds[:, STATS.index(attack_stat)] == builds.max(axis=1), scores, np.nan)
    if np.isnan(sensible).all():
        return None
    strongest, weakest = (builds[at].tolist() for at in (np.nanargmax(scores), np.nanargmin(sensible)))
    return dict(zip(STATS, strongest, strict=True)), dict(zip(STATS, weakest, strict=True))


def _party_fights(game: Game, scenes: list[Staged], builds: Mapping[str, Stats]) -> list[Scenario]:
    party = [built(game, name, stats) for name, stats in builds.items()][:COMPANIONS]
    return [scene.fight(game, own) for scene in scenes for own in _parties(scene, party)]


def _parties(scene: Staged, party: list[dict[str, object]]) -> list[list[dict[str, object]]]:
    return [[hero] for hero in party] if scene.situation.is_solo else [party]


def _range(rule: Rule, weights: list[float], strongest: list[Played], weakest: list[Played]) -> Range:
    levels = (weighted(zip((each.success for each in own), weights, strict=True)) for own in (strongest, weakest))
    gaps = (new.less(old) for new, old in zip(strongest, weakest, strict=True))
    return Range(rule, *levels, weighted(zip(gaps, weights, strict=True)).as_size())  # type: ignore[call-arg]


def builds_of(arena: Arena) -> Builds:
    game, own_rule = arena.game, rule_of(arena.game)
    worth, rules = arena.once(worth_of), _rivals(game, own_rule)
    arena.runner.count_anew("builds: fights")
    curves, scenes = _curves(arena, worth, range(own_rule.lowest, own_rule.highest + 2)), worth.scenes
    picked: dict[tuple[Rule, str], dict[str, Stats]] = {}
    for rule in rules:
        each = {
            name: _extremes(rule, own, own_rule.lowest, game.hero(name, worth.level).attack_stat)
            for name, own in curves.items()
        }
        for place, end in enumerate(("strongest", "weakest")) if all(each.values()) else ():
            picked[rule, end] = {name: pair[place] for name, pair in each.items() if pair}
    fights = {}
    for key, builds in picked.items():
        try:
            fights[key] = _party_fights(game, scenes, builds)
        except InputError:  # Each stat may be within what the formulas can take, and their sum not.
            continue
    played = played_by(arena, fights, _TIMES_FOR_A_CURVE)
    heroes = heroes_in_a_range(game)
    shares = ([1 / heroes] * heroes if scene.situation.is_solo else [1] for scene in scenes)
    weights = [scene.situation.weight * share for scene, own in zip(scenes, shares, strict=True) for share in own]
    ranges = [
        _range(rule, weights, played[rule, "strongest"], played[rule, "weakest"])
        for rule in rules
        if {(rule, "strongest"), (rule, "weakest")} <= played.keys()
    ]
    best = picked.get((own_rule, "strongest"), {})
    tried = played_by(arena, {name: fights_with(game, scenes, name, stats) for name, stats in best.items()}, TIMES)
    return Builds(
        own_rule, {name: (best[name], gain(scenes, own, worth.as_written[name])) for name, own in tried.items()}, ranges
    )
