"""A game's typical situations, made into fights for each level."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from dracak.scenario.games.game import Entry, Game
from dracak.scenario.games.settings import SCALE, TypicalFight
from dracak.scenario.model import Scenario
from dracak.studies.games.arena import Arena, Search, no_monsters
from dracak.studies.games.drills import Drill, best_drill, scale_for

COMPANIONS = 4
"""How many heroes a situation is scaled to."""
_MOST_HARM = 50
_TOGETHER = 3
_COUNTS_TO_RANK_BY = (1, 5)


class Staged(NamedTuple):
    """A situation at one level. `picked` is what was taken from the bestiary, if it names no foes itself."""

    situation: TypicalFight
    level: int
    picked: Mapping[str, int]
    scale: int
    drills: Mapping[str, Drill]
    """In a duel, for each class; else one, under ""."""

    def fight(self, game: Game, heroes: Iterable[Entry | str], drill: Drill | None = None) -> Scenario:
        first, *_others = heroes = list(heroes)
        name = first if isinstance(first, str) else first["name"]
        policy = (drill or self.drills.get(name if self.situation.is_solo else "", Drill())).policy(game)
        foes = self.picked or game.foes_of(self.situation)
        return game.fight(self.level, heroes, foes, self.situation, self.scale, policy)


Spread = dict[int, list[Staged]]
"""By level."""


def companions(game: Game, name: str, size: int = COMPANIONS) -> list[str]:
    """The first so many of the other classes."""
    return [other for other in game.classes if other != name][:size]


def joined(game: Game, name: str, size: int = COMPANIONS) -> list[str]:
    """The class with its companions, in the game's order."""
    return [each for each in game.classes if each == name or each in companions(game, name, size)]


def usual_company(game: Game) -> list[str]:
    """As many as stand beside any one class."""
    return list(game.classes)[: max(1, min(COMPANIONS, len(game.classes) - 1))]


def _ranking(arena: Arena) -> list[str]:
    """The monsters, from the least dangerous."""
    game = arena.game
    level, policy = game.levels[len(game.levels) // 2], Drill().policy(game)
    fights = {
        (name, count): game.fight(level, usual_company(game), {name: count}, policy=policy)
        for name in game.monsters
        for count in _COUNTS_TO_RANK_BY
    }
    played = arena.play(fights, is_a_search=True)
    return sorted(game.monsters, key=lambda name: -sum(played[name, n].success.value for n in _COUNTS_TO_RANK_BY))


def _ladder(game: Game, situation: TypicalFight, ranking: list[str]) -> list[tuple[dict[str, int], int]]:
    """Foes and scales, from the easiest."""
    counts = range(1, game.settings.most_foes + 1)
    if not situation.picks_foes:
        level = next(level for level in game.levels if situation in game.situations_at(level))
        fight = game.fight(level, usual_company(game), game.foes_of(situation), situation)
        scales = (counts if fight.foes else range(1, _MOST_HARM + 1)) if SCALE in fight.recipe.names else [1]
        return [({}, scale) for scale in scales]
    if not ranking:
        raise no_monsters(game)
    if situation.kind in ("duel", "boss"):
        more = [({ranking[-1]: count}, count) for count in counts[1:] if situation.kind == "boss"]
        return [*(({name: 1}, 1) for name in ranking), *more]
    name = ranking[round(situation.rank * (len(ranking) - 1))]
    return [({name: count}, count) for count in counts]


def _drilled(game: Game, scene: Staged) -> Search[Staged]:
    if scene.situation.is_solo:
        parties = {name: [name] for name in game.classes}
    else:
        parties = {"": list(game.classes)[: COMPANIONS + 1]}
    drills = {}
    for name, party in parties.items():
        drills[name] = yield from best_drill(game, partial(scene.fight, game, party), scene.drills.get(name, Drill()))
    return scene._replace(drills=drills)


def _staged(game: Game, situation: TypicalFight, level: int, ranking: list[str]) -> Search[Staged]:
    ladder = _ladder(game, situation, ranking)
    parties = [[name] for name in game.classes] if situation.is_solo else [usual_company(game)]
    scene, rung = Staged(situation, level, *ladder[0], {}), (len(ladder) + 2) // 3

    def fights(rung: int) -> list[Scenario]:
        return [Staged(situation, level, *ladder[rung - 1], scene.drills).fight(game, party) for party in parties]

    if len(ladder) == 1:
        return (yield from _drilled(game, scene))
    rung = yield from scale_for(fights, situation.success, len(ladder), rung)
    scene = yield from _drilled(game, Staged(situation, level, *ladder[rung - 1], {}))
    # A better drill can take more of the same foes. Against others, it may be the wrong one.
    if situation.kind not in ("duel", "boss"):
        rung = yield from scale_for(fights, situation.success, len(ladder), rung)
    return Staged(situation, level, *ladder[rung - 1], scene.drills)


def spread_of(arena: Arena) -> Spread:
    game = arena.game
    arena.runner.count_anew("situations")
    ranking = _ranking(arena) if any(each.picks_foes for each in game.situations) else []
    wanted = [(each, level) for each in game.situations for level in game.levels if each in game.situations_at(level)]
    searches = [partial(_staged, situation=each, level=level, ranking=ranking) for each, level in wanted]
    scenes = arena.apart(searches, together=min(_TOGETHER, len(game.levels)))
    return {level: [scene for scene in scenes if scene.level == level] for level in game.levels}


def spread_like(arena: Arena, other: Spread) -> Spread:
    """Against the same foes as in another game, wherever this one has the same situation and those monsters."""
    game = arena.game
    kept = {
        (level, scene.situation.title): _drilled(game, scene._replace(drills={}))
        for level, scenes in other.items()
        for scene in scenes
        if level in game.levels
        and scene.situation in game.situations_at(level)
        and set(scene.picked) <= {*game.monsters}
    }
    wanted = {level: [each.title for each in game.situations_at(level)] for level in game.levels}
    own = {} if len(kept) == sum(map(len, wanted.values())) else spread_of(arena)
    arena.runner.count_anew("situations: fights")
    scenes = {(level, each.situation.title): each for level, scenes in own.items() for each in scenes} | arena.in_step(
        kept
    )
    return {level: [scenes[level, title] for title in titles] for level, titles in wanted.items()}
