"""What every study of a game rests on."""

from collections.abc import Iterable

from dracak.studies.games.arena import Arena
from dracak.studies.games.spread import usual_company
from dracak.studies.study import About, Statement, stated


def on_play(arena: Arena) -> list[Statement]:
    game = arena.game
    return [stated("own play", policy=game.everyone.policy_label) if game.names_its_play else stated("drills")]


def on_grades(arena: Arena) -> list[Statement]:
    settings = arena.game.settings
    bars = {f"{grade}_{key}": chance for grade, bar in settings.difficulty for key, chance in bar}
    parties = tuple(" + ".join(party.classes) for party in arena.game.parties)
    return [
        stated("grades", **{name: f"{100 * chance:g}" for name, chance in bars.items()}),
        stated("parties", parties="; ".join(parties), most=settings.most_foes),
    ]


def on_success(arena: Arena) -> list[Statement]:
    game = arena.game
    spread = "own spread" if game.settings.situations else "usual spread"
    return [stated("success"), stated(spread, count=len(game.situations), names=tuple(usual_company(game)))]


def on_dice(arena: Arena) -> Statement:
    return stated("game dice", fights=arena.fights, seed=str(arena.runner.seed))


def about(arena: Arena, kind: str, conclusions: Iterable[Statement], remarks: Iterable[Statement]) -> About:
    notes = (*remarks, *on_play(arena), on_dice(arena))
    return About(
        kind, "hero_out" if kind == "encounters" else "success", tuple(conclusions), notes, seed=arena.runner.seed
    )
