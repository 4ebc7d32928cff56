"""Commands for a whole game."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dracak
from dracak.cli.options import option
from dracak.cli.studies import study_command
from dracak.errors import InputError
from dracak.translation import N_, _

if TYPE_CHECKING:
    from dracak.studies.study import Study

_HELP = N_("A workbook, or a game file; with none, the example game.")
GameFile = Annotated[str, typer.Argument(help=_HELP, metavar="[GAME]", show_default=False)]
Against = Annotated[
    str | None, option("--against", metavar="BASELINE", help=N_("Say what GAME changes from this game."))
]
game_command = partial(study_command, of_a_game=True)


def _asked(topic: str, file: str, against: str | None, changes: list[str] | None, **options: Any) -> "Study":
    from dracak.cli.console import changes_of

    if against is not None:
        return dracak.change(file, against, changes=changes_of(changes), topics=topic, **options)
    study: Study = getattr(dracak, topic)(dracak.load_game(file, changes_of(changes)), **options)
    return study


@game_command(N_("How many of each monster make an easy, fair, hard or deadly fight? With a points budget for the GM."))
def encounters(
    file: GameFile = "example",
    groups: Annotated[
        list[str] | None, option("--group", metavar="FOES", help=N_('Judge this group: "2 Skřet + Šaman". Repeatable.'))
    ] = None,
    against: Against = None,
    changes: Any = None,
    **options: Any,
) -> "Study":
    if groups and against:
        raise InputError(_("--group: judge it in each game in turn, without --against"))
    return _asked("encounters", file, against, changes, **options, **{"groups": groups} if groups else {})


@game_command(N_("What does each class add to a party, and which bonuses bring the classes together at every level?"))
def classes(file: GameFile = "example", against: Against = None, changes: Any = None, **options: Any) -> "Study":
    return _asked("classes", file, against, changes, **options)


@game_command(N_("What is +1 to each stat worth, and which starting arrays and caps keep builds close?"))
def stats(file: GameFile = "example", against: Against = None, changes: Any = None, **options: Any) -> "Study":
    return _asked("stats", file, against, changes, **options)


@game_command(
    N_("What did a change to a game fix, break and leave alone? The change is --set, or all that differs --against.")
)
def change(file: GameFile = "example", against: Against = None, changes: Any = None, **options: Any) -> "Study":
    from dracak.cli.console import changes_of

    return dracak.change(file, against, changes=changes_of(changes), **options)
