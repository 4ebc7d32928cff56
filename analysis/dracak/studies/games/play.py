"""How far a game's figures would move if the heroes played better or worse than their drill."""

from typing import NamedTuple

from dracak.scenario.games.settings import GRADES
from dracak.studies.games.arena import Arena, Played
from dracak.studies.games.grades import Cell, counts_by_cell, fight_of, grade_of, usual_party

_SAMPLED = 4
_HARD = GRADES.index("hard")


class Contrast(NamedTuple):
    """One hard fight, as the game's figures have it and under other play."""

    cell: Cell
    size: int
    as_judged: Played
    skilled: Played
    guarded: Played
    skilled_grade: str
    guarded_grade: str


def contrasts_of(arena: Arena) -> list[Contrast]:
    """A few, spread over the bestiary and the levels, since each must be learned."""
    game, cells = arena.game, arena.once(counts_by_cell)
    levels = game.levels
    hard = [
        (cell, count)
        for number, monster in enumerate(game.monsters)
        for cell in [Cell(monster, levels[number % len(levels)], usual_party(game))]
        for count in cells[cell].of_grade(_HARD, game.settings.most_foes)[:1]
        if count in cells[cell].played
    ]
    sample = dict(hard[(2 * n + 1) * len(hard) // (2 * _SAMPLED)] for n in range(_SAMPLED) if hard)
    arena.runner.count_anew("skilled play: fights")
    fights = {
        (cell, policy): fight_of(game, cell.level, cell.party, {cell.monster: count}, None).with_policy(policy)
        for policy in ("skilled", "guarded")
        for cell, count in sample.items()
    }
    played = arena.play(fights)
    found = []
    for cell, count in sample.items():
        others = played[cell, "skilled"], played[cell, "guarded"]
        grades = (grade_of(game, each).name for each in others)
        found.append(Contrast(cell, count, cells[cell].played[count], *others, *grades))
    return found
