"""What does each class add to a party, and which bonuses bring the classes together?"""

from itertools import product
from typing import Unpack

import pandas as pd

from dracak.scenario.games.loading import EXAMPLE, GameSource, load_game
from dracak.studies.games.arena import Arena
from dracak.studies.games.bonuses import evening_of
from dracak.studies.games.checks import of_classes
from dracak.studies.games.encounters import group_name
from dracak.studies.games.remarks import about, on_success
from dracak.studies.games.shares import shares_of
from dracak.studies.games.spread import COMPANIONS, spread_of
from dracak.studies.grids import as_arguments
from dracak.studies.runner import Options, running
from dracak.studies.study import Statement, Study, Suggestion, stated

EVERY_KIND, ALONE = "all", "alone"


def classes(game: GameSource = EXAMPLE, **options: Unpack[Options]) -> Study:
    """A row for each class, level and kind of situation, with what the class adds to a party's success.

    The `situation` "all" is the mean over the kinds, and "alone" is the class's own success in a duel.
    `about.changes` has the bonuses, for `Game.vary`.
    """
    loaded = load_game(game)
    with running(**options) as runner:
        return classes_in(Arena(loaded, runner))


def conclusions(arena: Arena) -> list[Statement]:
    if not (check := next(of_classes(arena), None)):
        return [stated("no classes to compare")]
    goal = check.size.exactly(arena.game.settings.within)
    said = [stated(f"classes {check.verdict}", gap=check.size, goal=goal, **check.facts)]
    if check.verdict != "fault":
        return said
    if not (evening := arena.once(evening_of)):
        return [*said, stated("no bonuses")]
    verdict = check._replace(size=evening.gap.size).verdict
    return [
        *said,
        stated(f"bonuses {verdict}", bonuses=(evening.bonuses, arena.game.levels), gap=evening.gap.size, goal=goal),
    ]


def situations_in(arena: Arena) -> pd.DataFrame:
    game = arena.game
    return pd.DataFrame(
        {
            "situation": scene.situation.title,
            "kind": scene.situation.kind,
            "weight": scene.situation.weight,
            "level": level,
        }
        | {"foes": group_name({foe.name: foe.count for foe in fight.foes})}
        | {"harm": max((str(each.danger.harm) for each in fight.script if each.danger), default="")}
        for level, scenes in arena.once(spread_of).items()
        for scene in scenes
        for fight in [scene.fight(game, list(game.classes)[:1])]
    )


def classes_in(arena: Arena) -> Study:
    game, shares, rows = arena.game, arena.once(shares_of), []
    kinds = dict.fromkeys(each.kind for each in game.situations if not each.is_solo)
    for name, level in product(game.classes, game.levels):
        figures = {EVERY_KIND: shares.adds(name, level)} | {kind: shares.adds(name, level, kind) for kind in kinds}
        for kind, figure in (figures | {ALONE: shares.alone(name, level)}).items():
            if figure:
                rows.append({"class": name, "level": level, "situation": kind} | figure.row() | {"form": figure.form})
    said, evening = conclusions(arena), arena.once(evening_of)
    remarks = [stated("adds", count=min(COMPANIONS, len(game.classes) - 1)), *on_success(arena)]
    remarks += [stated("try with", arguments=as_arguments(evening.changes))] if evening else []
    facts = about(arena, "classes", said, remarks)._replace(tables={"situations": situations_in(arena)})
    if evening:
        words = stated("bonuses", bonuses=(evening.bonuses, game.levels), gap=evening.gap.size)
        suggestion = Suggestion(evening.changes, evening.gap.size, words)
        facts = facts._replace(changes=evening.changes, suggestions=(suggestion,))
    return Study.of(rows, facts)
