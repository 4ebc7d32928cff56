"""The arguments that commands share."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from dracak.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that takes one value and is given twice, Click would keep the last in silence."""
        _values, _rest, given = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in Counter(given).items():
            if times > 1 and not (parameter.multiple or getattr(parameter, "is_flag", False)):
                raise InputError(f"{parameter.opts[-1]}: is given {times} times, and this command takes one; keep one")
        return super().parse_args(ctx, args)


class _App(typer.Typer):
    def command(self, *names: Any, **settings: Any) -> Callable[[Command], Command]:
        return super().command(*names, cls=_Command, **settings)


app = _App(
    help="A balance analyzer for the combat of Svět Dračáku. Start with: dracak init",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def option(*names: str, help: str, metavar: str | None = None) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


_FILE_HELP = "A scenario file, or the name of a shipped example (see dracak presets)."
File = Annotated[str, typer.Argument(help=_FILE_HELP, metavar="FILE", show_default=False)]
MaybeFile = Annotated[str | None, typer.Argument(help=_FILE_HELP, metavar="[FILE]", show_default=False)]
Set = Annotated[
    list[str] | None, option("--set", metavar="PATH=VALUE", help="Change a value: heroes.0.stats.SIL=2. Repeatable.")
]
Vary = Annotated[
    list[str] | None,
    option("--vary", metavar="PATH=VALUES", help="Values to try: -2..3, 0..1:0.25 or a,b,c. Repeatable."),
]
Policy = Annotated[
    str | None,
    option(
        "--policy",
        metavar="NAME",
        help="Every hero's policy: skilled, steady, aggressive, cautious, guarded, tactician, random or optimal.",
    ),
]
Policies = Annotated[
    list[str] | None, option("--policy", metavar="NAME", help="Only this policy, in place of several. Repeatable.")
]
Metric = Annotated[
    str, option("--metric", metavar="NAME", help="win (the default), hero_out, exchanges, fights_to_out...")
]
Metrics = Annotated[
    list[str] | None, option("--metric", metavar="NAME", help="win (the default), hero_out, exchanges... Repeatable.")
]
Encounter = Annotated[
    str | None, option("--encounter", metavar="NAME", help="One encounter of a campaign, by name or number from 0.")
]
Fights = Annotated[int | None, option("--fights", metavar="N", help="Fights for each simulated variant (100000).")]
GameFights = Annotated[
    int | None, option("--fights", metavar="N", help="Fights behind an encounter (1000); other figures take more.")
]
Seed = Annotated[
    int | None, option("--seed", metavar="S", help="Repeats a run exactly. Drawn and reported if left out.")
]
Workers = Annotated[
    int | None, option("--workers", metavar="W", help="Processes; all cores by default. It never changes results.")
]
Engine = Annotated[
    str, option("--engine", metavar="NAME", help="auto (exact where the fight is small), solve or simulate.")
]
Scheduler = Annotated[str | None, option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Json = Annotated[bool, option("--json", help="Print one JSON object.")]
Outputs = Annotated[
    list[str] | None,
    option("-o", "--output", metavar="FILE", help="Write .csv, .xlsx, .json, .png, .svg or .pdf. Repeatable."),
]
Lang = Annotated[str, option("--lang", metavar="CODE", help="en (the default) or cs.")]
Heroes = Annotated[
    list[str] | None, option("--hero", metavar="HERO", help="A hero of FILE, a preset or a file. Repeatable.")
]
Foes = Annotated[
    list[str] | None, option("--foe", metavar="FOE", help="A foe of FILE, a preset or a file. Repeatable.")
]
