"""The first page of a game's report: what to do next."""

from collections.abc import Iterator

from dracak.present.report.document import Block, Card
from dracak.present.statements import all_worded, worded
from dracak.studies.games import classes, stats
from dracak.studies.games.arena import Arena
from dracak.studies.games.audit import grouped
from dracak.studies.games.bonuses import evening_of
from dracak.studies.games.checks import Check
from dracak.studies.grids import as_arguments
from dracak.translation import N_, _

_MOST_CARDS = 6
_TO_DO = {
    "classes apart": N_("Bring the classes together."),
    "useless stat": N_("Give these stats a use, or make them cheaper."),
    "builds apart": N_("Narrow the choice of starting stats."),
    "cannot be hurt": N_("Let every class hurt every monster."),
    "always deadly": N_("Weaken these monsters, or mark them as not to be fought."),
    "stalemate": N_("Give fights a way to end."),
    "position route": N_("Decide whether cornering should get round toughness."),
    "no middle": N_("Warn the GM about these monsters."),
    "budget misleads": N_("Do not print the budget without a warning."),
    "always easy": N_("Strengthen these monsters, or use them as scenery."),
    "death spiral": N_("Decide whether trauma should cost this much."),
    "mutual falls": N_("Decide whether both sides should fall this often."),
    "cannot hurt": N_("Let every monster hurt every class."),
    "one blow": N_("Decide whether a miss should take a monster out."),
}
"""The most pressing first."""


def _card(arena: Arena, name: str, checks: list[Check]) -> Card:
    evidence, advice, arguments = worded(grouped(checks)[0]), "", ""
    if name == "classes apart":
        found, *remedies = classes.conclusions(arena)
        evidence, advice = worded(found), all_worded(remedies)
        arguments = as_arguments(evening.changes) if (evening := arena.once(evening_of)) else ""
    elif name == "builds apart":
        found, remedy, *_strongest = stats.on_builds(arena)
        evidence, advice = worded(found), worded(remedy)
    elif name == "useless stat":
        evidence = all_worded(each for each in stats.on_stats(arena) if each.what == "useless stats")
    return Card(_(_TO_DO[name]), evidence, "", True, advice, arguments)


def next_steps(arena: Arena, checks: list[Check]) -> Iterator[Block]:
    faults = {name: own for name in _TO_DO if (own := [c for c in checks if (c.name, c.verdict) == (name, "fault")])}
    if not faults:
        yield _("No check found a fault. The encounter tables are ready for a GM's chapter.")
    yield from (_card(arena, name, own) for name, own in list(faults.items())[:_MOST_CARDS])
    if len(faults) > _MOST_CARDS:
        yield _("Further kinds of fault, in the section on what is broken: {count}.", count=len(faults) - _MOST_CARDS)
    yield _(
        "These rest on assumptions about how the heroes play and what they meet, which the last section lists. "
        "Points of success are percentage points, and a range in brackets is a 95 % interval."
    )
