"""What may be wrong with a game. Each check is a figure, and a bar past which it is a fault."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, Literal, NamedTuple

from dracak.scenario.games.game import Game
from dracak.scenario.games.settings import GRADES
from dracak.scenario.words import STATS
from dracak.studies.figure import Figure, highest
from dracak.studies.findings.faults import faults
from dracak.studies.findings.records import at_least, at_most
from dracak.studies.games.arena import Arena
from dracak.studies.games.budget import record_of
from dracak.studies.games.builds import builds_of, heroes_in_a_range
from dracak.studies.games.grades import Counts, counts_by_cell, grade_of
from dracak.studies.games.shares import shares_of
from dracak.studies.games.spread import spread_of
from dracak.studies.games.worth import USELESS, worths_of
from dracak.studies.gear import ONE_BLOW, clash
from dracak.studies.targets import Target

Verdict = Literal["fault", "fine", "too close"]
_MOST_OFTEN_WRONG = 0.5
_OF_A_DUEL = ("stalemate", "position route", "mutual falls", "death spiral")
_TIMES_FOR_A_DUEL = 20


class Check(NamedTuple):
    name: str
    subject: str
    size: Figure
    bar: Target
    facts: Mapping[str, Any] = {}

    @property
    def verdict(self) -> Verdict:
        verdicts: dict[str, Verdict] = {"yes": "fault", "no": "fine"}
        return verdicts.get(self.bar.verdict(self.size), "too close")


def _share(value: float, low: float, high: float) -> Figure:
    return Figure(value, low, high, "exact" if low == high else "estimate", "share")


def of_classes(arena: Arena) -> Iterator[Check]:
    if gap := arena.once(shares_of).widest(arena.game.levels):
        facts = {"level": gap.level, "most": gap.most, "least": gap.least}
        yield Check("classes apart", "", gap.size, at_least(arena.game.settings.within), facts)


def of_stats(arena: Arena) -> Iterator[Check]:
    for stat in STATS:
        uses = [use for worth in arena.once(worths_of) if (use := worth.use(stat))]
        if len(uses) == len(arena.once(worths_of)):
            size = highest(uses).up_to(max(use.high for use in uses))
            yield Check("useless stat", stat, size, at_most(USELESS))
    builds = arena.once(builds_of)
    for own in (each for each in builds.ranges if each.rule == builds.rule):
        bar = at_least(heroes_in_a_range(arena.game) * arena.game.settings.within)
        yield Check("builds apart", "", own.gap, bar, {"strongest": own.strongest, "weakest": own.weakest})


def _jumps(game: Game, counts: Counts) -> tuple[bool, bool, bool]:
    """Whether one more takes a fight from easy to deadly: as played, surely, and possibly."""
    start = counts.starts[-1]
    if not {start - 1, start} <= counts.played.keys():
        return False, False, False
    before, after = (grade_of(game, counts.played[count]) for count in (start - 1, start))
    return not before.value, not before.highest and after.lowest == len(GRADES) - 1, not before.lowest


def of_monsters(arena: Arena) -> Iterator[Check]:
    """Each size is a share of the levels and parties."""
    game, cells, most = arena.game, arena.once(counts_by_cell), arena.game.settings.most_foes

    def grades_at(count: int, grade: int) -> Callable[[Counts], tuple[bool, ...]]:
        return lambda own: tuple(
            count in own.played and end == grade
            for ends in [grade_of(game, own.played.get(count, own.played[1]))]
            for end in (ends.value, *((ends.lowest, ends.highest) if grade else (ends.highest, ends.lowest)))
        )

    tests = {
        "always deadly": (grades_at(1, len(GRADES) - 1), 1),
        "always easy": (grades_at(most, 0), 1),
        "no middle": (lambda own: _jumps(game, own), 0.5),
    }
    for (name, (holds, bar)), monster in product(tests.items(), game.monsters):
        each = [holds(counts) for cell, counts in cells.items() if cell.monster == monster]
        shares = (sum(ends) / len(each) for ends in zip(*each, strict=True))
        yield Check(name, monster, _share(*shares), at_least(bar), {"most": most})
    if (record := arena.once(record_of)).tried:
        yield Check("budget misleads", "", record.share(1), at_least(_MOST_OFTEN_WRONG))


def of_gear(arena: Arena) -> Iterator[Check]:
    """Every class against every monster, at the first level and the last."""
    game = arena.game
    arena.runner.count_anew("weapons against armour")
    for monster in game.monsters:
        shares: dict[str, dict[tuple[str, int], float]] = {"cannot be hurt": {}, "cannot hurt": {}, "one blow": {}}
        for name, level in product(game.classes, dict.fromkeys([game.levels[0], game.levels[-1]])):
            duel = game.fight(level, [name], {monster: 1})
            hero, foe = duel.heroes[0], duel.foes[0]
            found = clash(arena.runner, duel, hero, foe)
            shares["cannot be hurt"][name, level] = (found.stopped_by_foe or 0) * bool(foe.armour)
            shares["cannot hurt"][name, level] = (found.stopped_by_hero or 0) * bool(hero.armour)
            shares["one blow"][name, level] = found.falls_on_a_miss or 0
        for check, own in shares.items():
            top = max(own.values())
            facts = {"names": tuple(dict.fromkeys(name for (name, _level), share in own.items() if share == top))}
            facts["levels"] = tuple(map(str, sorted({level for (_name, level), share in own.items() if share == top})))
            yield Check(check, monster, _share(top, top, top), at_least(ONE_BLOW if check == "one blow" else 1), facts)


def of_duels(arena: Arena) -> Iterator[Check]:
    """What `audit` asks of a fight, of each class's first duel. Each check is given for the class that it fits best."""
    game, runner = arena.game, arena.runner
    scenes = (each for own in arena.once(spread_of).values() for each in own if each.situation.is_solo)
    if not (scene := next(scenes, None)):
        return
    runner.count_anew("duels: variants")
    duels = [scene.fight(game, [name]).vary({"gm.style": None}) for name in game.classes]
    with runner.simulating(_TIMES_FOR_A_DUEL * arena.fights):
        for claim in (claim for claim in faults(runner) if claim.name in _OF_A_DUEL):
            measures = {duel.heroes[0].name: found for duel in duels if (found := claim.measure(duel))}
            size = highest(each.size for each in measures.values()) if measures else _share(0, 0, 0)
            if size.policy == "own" and not game.names_its_play:
                size = replace(size, policy="drill")
            name = max(measures, key=lambda name: measures[name].size.value, default="")
            foes = tuple(foe.name for foe in duels[0].foes)
            yield Check(claim.name, "", size, claim.bar, {"hero": name, "names": foes, "level": scene.level})


TOPICS: dict[str, tuple[Callable[[Arena], Iterator[Check]], ...]] = {
    "classes": (of_classes,),
    "stats": (of_stats,),
    "encounters": (of_monsters,),
    "audit": (of_duels, of_gear),
}


def checks_of(arena: Arena, topics: tuple[str, ...] = tuple(TOPICS)) -> dict[str, list[Check]]:
    return {topic: [check for source in TOPICS[topic] for check in source(arena)] for topic in topics}
