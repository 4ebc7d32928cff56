"""How hard is each monster, and each mixed group, for each party at each level?"""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Unpack

import pandas as pd

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.fields import argument
from dracak.scenario.games.game import Game
from dracak.scenario.games.loading import EXAMPLE, GameSource, load_game
from dracak.scenario.games.settings import GRADES
from dracak.scenario.words import fold
from dracak.studies.games.arena import Arena, Played, no_monsters
from dracak.studies.games.budget import Group, budget_of, play_group, record_of
from dracak.studies.games.grades import counts_by_cell, drills_against, grade_of
from dracak.studies.games.remarks import about, on_grades
from dracak.studies.lineups import counted
from dracak.studies.runner import Options, running
from dracak.studies.study import Statement, Study, stated
from dracak.translation import _

Foes = str | Mapping[str, int]


def encounters(game: GameSource = EXAMPLE, groups: Iterable[Foes] | Foes = (), **options: Unpack[Options]) -> Study:
    """A row for each monster, level and party: how hard one is, how many make each grade, and its points.

    `about.tables` has the party's `budgets`, and the `mixed groups` that they were tried on. With `groups`, such as
    "2 Skřet + Šaman" or {"Vlk": 4}, the rows are those groups instead.
    """
    loaded = load_game(game)
    wanted = [_foes(loaded, each) for each in ([groups] if isinstance(groups, str | Mapping) else groups)]
    if not loaded.monsters:
        raise no_monsters(loaded)
    with running(**options) as runner:
        arena = Arena(loaded, runner)
        return _of_groups(arena, wanted) if wanted else encounters_in(arena)


def _foes(game: Game, given: Foes) -> dict[str, int]:
    pairs: Iterable[tuple[str, Any]] = given.items() if isinstance(given, Mapping) else ()
    if isinstance(given, str):
        names = [*map(fold, game.bestiary)]
        parts = [given] if fold(given) in names else re.split(r"[+,]", given)
        found = (
            None if fold(part) in names else re.fullmatch(r"\s*(\d+)\s*(?:[×*]|x\b|\s)\s*(.+)", part) for part in parts
        )
        pairs = [(each[2], each[1]) if each else (part, 1) for part, each in zip(parts, found, strict=True)]
    foes: dict[str, int] = {}
    for name, count in pairs:
        proper = game.named(name.strip(), "monster")
        foes[proper] = foes.get(proper, 0) + argument(_("group: {monster}", monster=proper), count, 1, limits.FOES)
    if not foes.keys() & set(game.monsters):
        raise InputError(_("group: name a monster that is there from the start, like 2 Skřet + Šaman"))
    return foes


def group_name(foes: Mapping[str, int]) -> str:
    return " + ".join(counted(name, count) for name, count in foes.items())


def _difficulty(game: Game, played: Played) -> dict[str, Any]:
    return (
        {"difficulty": grade_of(game, played).name} | played.hero_out.cells("hero_out") | played.defeat.cells("defeat")
    )


def _group_row(game: Game, group: Group, played: Played) -> dict[str, Any]:
    grade = grade_of(game, played)
    row = {"group": group_name(group.foes), "level": group.level, "party": group.party.label}
    return row | _difficulty(game, played) | {"close": grade.lowest != grade.highest}


def _of_groups(arena: Arena, wanted: list[dict[str, int]]) -> Study:
    game = arena.game
    arena.runner.count_anew("fights")
    kinds = [name for name in game.monsters if any(name in foes for foes in wanted)]
    drills = arena.in_step({name: drills_against(game, name) for name in kinds})
    groups = [Group(level, party, foes) for foes, level, party in product(wanted, game.levels, game.parties)]
    searches = (
        play_group(game, own, [drills[name][own.level] for name in own.foes if name in drills]) for own in groups
    )
    played = arena.in_step(dict(enumerate(searches)))
    return Study.of(
        (_group_row(game, own, played[n]) for n, own in enumerate(groups)), about(arena, "groups", (), on_grades(arena))
    )


def conclusions(arena: Arena) -> list[Statement]:
    points, record = arena.once(budget_of).points, arena.once(record_of)
    weakest, strongest = next(iter(points)), next(reversed(list(points)))
    said = [stated("points", weakest=weakest, low=points[weakest], strongest=strongest, high=points[strongest])]
    if not record.tried:
        return [*said * (len(points) > 1), stated("budget untried")]
    shares = {"wrong": record.share(1), "harder": record.share(1, is_harder=True), "far": record.share(2)}
    return [*said, stated("budget record", count=len(record.tried), **shares)]


def encounters_in(arena: Arena) -> Study:
    game, cells, budget = arena.game, arena.once(counts_by_cell), arena.once(budget_of)
    order, rows = list(budget.points), []
    for cell in sorted(cells, key=lambda cell: order.index(cell.monster)):
        counts = cells[cell]
        ranges = {name: counts.of_grade(grade, game.settings.most_foes) for grade, name in enumerate(GRADES)}
        rows.append(
            {
                "monster": cell.monster,
                "points": budget.points[cell.monster],
                "level": cell.level,
                "party": cell.party.label,
            }
            | _difficulty(game, counts.played[1])
            | {f"{name}_from": own[0] if own else None for name, own in ranges.items()}
            | {"close": ", ".join(name for name, is_close in zip(GRADES, counts.close, strict=True) if is_close)}
        )
    budgets = [
        {"level": level, "party": party.label}
        | {f"{name}_from": start for name, start in zip(GRADES[1:], starts, strict=True)}
        for (level, party), starts in budget.starts.items()
    ]
    mixed = [
        _group_row(game, each.group, each.played)
        | {"points": budget.total(each.group.foes), "by_budget": GRADES[each.expected]}
        for each in arena.once(record_of).tried
    ]
    waiting = tuple(name for name in game.bestiary if name not in game.monsters)
    remarks = [*on_grades(arena), *[stated("waiting monsters", names=waiting)] * bool(waiting)]
    tables = {"budgets": pd.DataFrame(budgets), "mixed groups": pd.DataFrame(mixed)}
    table = pd.DataFrame(rows).astype({f"{name}_from": "Int64" for name in GRADES})
    return Study.of(table, about(arena, "encounters", conclusions(arena), remarks)._replace(tables=tables))
