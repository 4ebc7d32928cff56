"""How many of each monster make an easy, fair, hard or deadly fight."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from dracak.scenario.games.game import Game, Party
from dracak.scenario.games.settings import GRADES
from dracak.scenario.model import Scenario
from dracak.studies.games.arena import Arena, Ask, Played, Search, first_where
from dracak.studies.games.drills import Drill, best_drill, scale_for

_TELLING = 0.7
"""The success at which a drill is picked: near that of a hard fight."""


class Grade(NamedTuple):
    """Places in GRADES. `lowest` and `highest` allow for the intervals."""

    value: int
    lowest: int
    highest: int

    @property
    def name(self) -> str:
        return GRADES[self.value]


def grade_of(game: Game, played: Played) -> Grade:
    ends = zip(played.hero_out.estimate, played.defeat.estimate, strict=True)
    bars = game.settings.difficulty.bars
    return Grade(*(sum(out >= bar.hero_out or defeat >= bar.defeat for bar in bars) for out, defeat in ends))


class Cell(NamedTuple):
    monster: str
    level: int
    party: Party


class Drills(NamedTuple):
    """What pays against a crowd can be the worst thing to do against a few."""

    few: Drill
    many: Drill

    def against(self, count: int, party: Party) -> Drill:
        return self.few if count < len(party.classes) else self.many


class Counts(NamedTuple):
    """Of one monster against one party at one level."""

    starts: tuple[int, ...]
    """For each of GRADES, the fewest that make a fight at least so hard; most_foes + 1 if none do."""
    close: tuple[bool, ...]
    """For each of GRADES, whether other dice might have moved its start."""
    played: Mapping[int, Played]
    drills: Drills

    def of_grade(self, grade: int, most: int) -> range:
        return range(self.starts[grade], (*self.starts, most + 1)[grade + 1])


def fight_of(game: Game, level: int, party: Party, foes: Mapping[str, int], drill: Drill | None) -> Scenario:
    return game.fight(level, party.classes, foes, policy=drill.policy(game) if drill else None)


def usual_party(game: Game) -> Party:
    return game.parties[len(game.parties) // 2]


def _drills_at(game: Game, monster: str, level: int, drills: Drills) -> Search[Drills]:
    party, most = usual_party(game), game.settings.most_foes
    size = len(party.classes)

    def fight(count: int, drill: Drill) -> Scenario:
        return fight_of(game, level, party, {monster: count}, drill)

    count = yield from scale_for(lambda count: [fight(count, drills.against(count, party))], _TELLING, most, size)
    if count < size - 1:
        few = yield from best_drill(game, partial(fight, count), drills.few)
        return Drills(few, few)
    many = yield from best_drill(game, partial(fight, min(most, max(count, size))), drills.many)
    few = yield from best_drill(game, partial(fight, max(1, size - 1)), drills.few, but_for_manner=True)
    return Drills(few, many)


def drills_against(game: Game, monster: str) -> Search[dict[int, Drills]]:
    """By level. For each half of the levels they are picked at its last, where all its abilities are had."""
    late = early = Drills(Drill(), Drill())
    first_half = game.levels[: len(game.levels) // 2]
    if not game.names_its_play:
        late = yield from _drills_at(game, monster, game.levels[-1], late)
        early = (yield from _drills_at(game, monster, first_half[-1], late)) if first_half else late
    return {level: early if level in first_half else late for level in game.levels}


def _counts(game: Game, cell: Cell, drills: Drills, guesses: tuple[int, ...]) -> Search[Counts]:
    played: dict[int, Played] = {}
    most = game.settings.most_foes

    def reaches(grade: int, count: int) -> Search[bool]:
        if count not in played:
            drill = drills.against(count, cell.party)
            (played[count],) = yield Ask([fight_of(game, cell.level, cell.party, {cell.monster: count}, drill)])
        return grade_of(game, played[count]).value >= grade

    def is_known_to_reach(grade: int, count: int) -> Search[bool]:
        """More of a monster are taken to be no easier, which spares most of the fights."""
        if count < starts[-1] or any(n >= count and grade_of(game, own).value < grade for n, own in played.items()):
            return False
        if any(n <= count and grade_of(game, own).value >= grade for n, own in played.items()):
            return True
        return (yield from reaches(grade, count))

    starts = [1]
    yield from reaches(0, 1)
    for grade in range(1, len(GRADES)):
        starts.append((yield from first_where(partial(is_known_to_reach, grade), most, min(most, guesses[grade]))))
    close = [
        any(
            grade_of(game, own).highest >= grade if count < start else grade_of(game, own).lowest < grade
            for count, own in played.items()
        )
        for grade, start in enumerate(starts)
    ]
    return Counts(tuple(starts), tuple(close), played, drills)


def _of_a_monster(game: Game, monster: str) -> Search[dict[Cell, Counts]]:
    drills, found = (yield from drills_against(game, monster)), {}
    first_guesses: tuple[int, ...] = (1, 2, 3, 4)
    for level in game.levels:
        guesses = first_guesses
        for party in game.parties:
            cell = Cell(monster, level, party)
            found[cell] = counts = yield from _counts(game, cell, drills[level], guesses)
            guesses = counts.starts
        first_guesses = found[Cell(monster, level, game.parties[0])].starts
    return found


def counts_by_cell(arena: Arena) -> dict[Cell, Counts]:
    arena.runner.count_anew("monsters")
    each = arena.apart([partial(_of_a_monster, monster=monster) for monster in arena.game.monsters])
    return {cell: counts for own in each for cell, counts in own.items()}
