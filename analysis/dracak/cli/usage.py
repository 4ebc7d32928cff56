"""Help and the refusal of a mistyped command line, in the current language. Typer's own are English only."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from inspect import cleandoc
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from dracak.cli.streams import printable
from dracak.errors import InputError
from dracak.translation import N_, _, language, system_language, translated

_LANG = "--lang"
_METAVARS = (
    *(N_("ADDRESS"), N_("AIM"), N_("BASELINE"), N_("CODE"), N_("COMMAND"), N_("DIR"), N_("FILE"), N_("FOE")),
    *(N_("FOES"), N_("FOLDER"), N_("GAME"), N_("HERO"), N_("MOVE"), N_("NAME"), N_("OPTIONS"), N_("OTHER")),
    *(N_("PATH"), N_("POINTS"), N_("RESULT"), N_("SIDE"), N_("TARGET"), N_("VALUE"), N_("VALUES"), N_("WORD")),
)
# Typer gives out Click's errors, or those of its own copy of Click, only by this one.
_UsageError: Any = typer.BadParameter.__base__


def without_language(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """The language that --lang asks for, wherever it stands, or else the system's; and the other arguments."""
    codes, others, rest = [], [], iter(arguments)
    for argument in rest:
        name, is_joined, code = argument.partition("=")
        if name == _LANG:
            codes.append(code if is_joined else next(rest, ""))
        else:
            others += [argument, *rest] if argument == "--" else [argument]
    if len(set(codes)) > 1:
        raise InputError(_given_twice(_LANG, len(codes)))
    return codes[0] if codes else system_language(), others


def _given_twice(name: str, times: int) -> str:
    return _("{option}: is given {times} times, and this command takes one; keep one", option=name, times=times)


def _metavar(text: str) -> str:
    return re.sub(r"[A-Z]+", lambda found: translated(found[0]) if found[0] in _METAVARS else found[0], text)


def _is_an_option(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "option")


def _name(parameter: Any) -> str:
    return str(parameter.opts[-1]) if _is_an_option(parameter) else _metavar(parameter.metavar or parameter.name)


def _row(parameter: Any) -> tuple[str, str]:
    name = _name(parameter)
    if _is_an_option(parameter):
        name = ", ".join(parameter.opts) + f" {_metavar(parameter.metavar or 'VALUE')}" * (not parameter.is_flag)
    return name, translated(parameter.help or "") + (" " + _("Required.")) * parameter.required


def _text(command: Any) -> str:
    return translated(cleandoc(command.help or ""))


def _usage(ctx: Any) -> str:
    arguments = [_name(parameter) for parameter in ctx.command.params if not _is_an_option(parameter)]
    words = [*[_metavar("COMMAND")] * isinstance(ctx.command, TyperGroup), *arguments, _metavar("[OPTIONS]")]
    return _("Usage: {command}", command=" ".join([ctx.command_path, *words]))


def _help(ctx: Any) -> str:
    command, formatter = ctx.command, ctx.make_formatter()
    formatter.write_text(_usage(ctx))
    formatter.write_paragraph()
    with formatter.indentation():
        formatter.write_text(_text(command))
    shared = [
        (f"{_LANG} {_metavar('CODE')}", _("The language: en or cs. By default, that of the system.")),
        ("-h, --help", _("Show this message and exit.")),
    ]
    commands = getattr(command, "commands", {})
    sections = {
        _("Arguments"): [_row(each) for each in command.params if not _is_an_option(each)],
        _("Options"): [*(_row(each) for each in command.params if _is_an_option(each)), *shared],
        _("Commands"): [(name, _text(each).partition("\n\n")[0]) for name, each in commands.items()],
    }
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)
    return printable(formatter.getvalue().rstrip("\n"))


def _refusal(ctx: Any, problem: str, typed: str = "", known: Iterable[str] = ()) -> InputError:
    hints = [_("Did you mean {word}?", word=word) for word in get_close_matches(typed, list(known), n=1)]
    more = _("For help, run: {command} --help", command=ctx.command_path)
    return InputError("\n".join([" ".join([problem, *hints]), _usage(ctx), more]))


def _parsed(ctx: Any, arguments: list[str]) -> tuple[dict[str, Any], list[Any]]:
    """The values as typed, and the parameters in the order given."""
    try:
        values, _rest, given = ctx.command.make_parser(ctx).parse_args(list(arguments))
    except _UsageError as error:
        name = getattr(error, "option_name", "")
        options = {word: each for each in ctx.command.get_params(ctx) if _is_an_option(each) for word in each.opts}
        if name not in options:
            problem = _("{option}: there is no such option.", option=name)
            raise _refusal(ctx, problem, name, [*options, _LANG]) from None
        problem = N_("{option}: takes no value.") if options[name].is_flag else N_("{option}: needs a value after it.")
        raise _refusal(ctx, _(problem, option=name)) from None
    return values, given


def _bad_value(parameter: Any, values: dict[str, Any]) -> str:
    """Numbers are all that Typer is left to check."""
    if not isinstance(typed := values.get(parameter.name), str):
        return _("{name} is missing.", name=_name(parameter))
    if parameter.metavar in ("E", "POINTS"):
        return _("{name}: must be a number, like 3 or 0.5, not {value!r}.", name=_name(parameter), value=typed)
    return _("{name}: must be a whole number in digits only, not {value!r}.", name=_name(parameter), value=typed)


class Command(TyperCommand):
    allow_extra_args = True

    def get_help(self, ctx: Any) -> str:
        return _help(ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, given = _parsed(ctx, args)
        # Of an option that takes one value and is given twice, Click would keep the last in silence.
        for parameter, times in Counter(given).items():
            if times > 1 and not (parameter.multiple or getattr(parameter, "is_flag", False)):
                raise InputError(_given_twice(parameter.opts[-1], times))
        try:
            extra = super().parse_args(ctx, args)
        except typer.BadParameter as error:
            raise _refusal(ctx, _bad_value(error.param, values)) from None
        if extra:
            problem = _("This is more than the command takes: {words}.", words=" ".join(extra))
            raise _refusal(ctx, problem + " " + _("A value with a space in it goes in quotes."))
        return extra


class Commands(TyperGroup):
    def main(self, args: Sequence[str] | None = None, *others: Any, **settings: Any) -> Any:
        """Every command takes --lang, which holds for all that it says."""
        with language(without_language(sys.argv[1:] if args is None else args)[0]):
            return super().main(args, *others, **settings)

    def get_help(self, ctx: Any) -> str:
        return _help(ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _code, args = without_language(args)
        _parsed(ctx, args)
        return super().parse_args(ctx, [] if args == ["--"] else args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            raise _refusal(ctx, _("{command}: there is no such command.", command=args[0]), args[0], self.commands)
        return super().resolve_command(ctx, args)
