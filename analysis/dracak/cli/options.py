"""The arguments that commands share."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from dracak.cli.usage import Command, Commands
from dracak.translation import N_

Function = TypeVar("Function", bound=Callable[..., Any])


class _App(typer.Typer):
    def command(self, *names: Any, **settings: Any) -> Callable[[Function], Function]:
        """Give it `help=N_(...)`, and likewise its options: a docstring would not reach the catalogue."""
        return super().command(*names, cls=Command, **settings)


app = _App(
    cls=Commands,
    help=N_("A balance analyzer for the combat of Svět Dračáku. Start with: dracak init"),
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def option(*names: str, help: str, metavar: str | None = None) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


_FILE_HELP = N_("A scenario file, or the name of a shipped example (see dracak presets).")
File = Annotated[str, typer.Argument(help=_FILE_HELP, metavar="FILE", show_default=False)]
MaybeFile = Annotated[str | None, typer.Argument(help=_FILE_HELP, metavar="[FILE]", show_default=False)]
Set = Annotated[
    list[str] | None,
    option("--set", metavar="PATH=VALUE", help=N_("Change a value: heroes.0.stats.SIL=2. Repeatable.")),
]
Vary = Annotated[
    list[str] | None,
    option("--vary", metavar="PATH=VALUES", help=N_("Values to try: -2..3, 0..1:0.25 or a,b,c. Repeatable.")),
]
Policy = Annotated[
    str | None,
    option(
        "--policy",
        metavar="NAME",
        help=N_("Every hero's policy: skilled, steady, aggressive, cautious, guarded, tactician, random or optimal."),
    ),
]
Policies = Annotated[
    list[str] | None, option("--policy", metavar="NAME", help=N_("Only this policy, in place of several. Repeatable."))
]
Metric = Annotated[
    str, option("--metric", metavar="NAME", help=N_("win (the default), hero_out, exchanges, fights_to_out..."))
]
Metrics = Annotated[
    list[str] | None,
    option("--metric", metavar="NAME", help=N_("win (the default), hero_out, exchanges... Repeatable.")),
]
Encounter = Annotated[
    str | None, option("--encounter", metavar="NAME", help=N_("One encounter of a campaign, by name or number from 0."))
]
Fights = Annotated[int | None, option("--fights", metavar="N", help=N_("Fights for each simulated variant (100000)."))]
GameFights = Annotated[
    int | None, option("--fights", metavar="N", help=N_("Fights behind an encounter (1000); other figures take more."))
]
Seed = Annotated[
    int | None, option("--seed", metavar="S", help=N_("Repeats a run exactly. Drawn and reported if left out."))
]
Workers = Annotated[
    int | None, option("--workers", metavar="W", help=N_("Processes; all cores by default. It never changes results."))
]
Engine = Annotated[
    str, option("--engine", metavar="NAME", help=N_("auto (exact where the fight is small), solve or simulate."))
]
Scheduler = Annotated[str | None, option("--scheduler", metavar="ADDRESS", help=N_("Run on this Dask cluster."))]
Json = Annotated[bool, option("--json", help=N_("Print one JSON object."))]
Outputs = Annotated[
    list[str] | None,
    option("-o", "--output", metavar="FILE", help=N_("Write .csv, .xlsx, .json, .png, .svg or .pdf. Repeatable.")),
]
Heroes = Annotated[
    list[str] | None, option("--hero", metavar="HERO", help=N_("A hero of FILE, a preset or a file. Repeatable."))
]
Foes = Annotated[
    list[str] | None, option("--foe", metavar="FOE", help=N_("A foe of FILE, a preset or a file. Repeatable."))
]
