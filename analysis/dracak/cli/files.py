"""Commands that write, check and list scenario files."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dracak.cli.options import File, Json, MaybeFile, Set, app, option
from dracak.errors import InputError
from dracak.translation import N_, _

Copy = Annotated[str | None, option("-o", "--output", metavar="FILE", help=N_("Write it to a new file, as UTF-8."))]


def _print_or_write(text: str, output: str | None) -> None:
    from dracak.outputs import write_whole

    print(_("Wrote {path}", path=write_whole(output, text.encode(), replace=False)) if output else text)


@app.command(
    help=N_("Write a commented scenario to edit; or for a FILE that ends in .xlsx, a workbook of classes and monsters.")
)
def init(
    file: Annotated[
        str, typer.Argument(help=N_("By default scenario.toml. It is never overwritten."), metavar="[FILE]")
    ] = "scenario.toml",
) -> None:
    from dracak.outputs import write_whole
    from dracak.scenario.presets import starter_text

    if Path(file).suffix.lower() in (".csv", ".ods", ".xls"):
        raise InputError(
            _("{path}: a workbook to fill in is written as .xlsx; a spreadsheet program can convert it", path=file)
        )
    if is_a_game := Path(file).suffix.lower() == ".xlsx":
        from dracak.present.games.workbook import starter_workbook

    content = starter_workbook(Path(file).name) if is_a_game else starter_text().encode()
    written, command = write_whole(file, content, replace=False), "report" if is_a_game else "simulate"
    print(_("Wrote {path}. Edit it, then run: dracak {command} {path}", path=written, command=command))


@app.command(help=N_("Validate a scenario or a game, and print what was understood, defaults included."))
def check(file: File, changes: Set = None, output: Copy = None, as_json: Json = False) -> None:
    from dracak.cli.console import changes_of, scenario_of, tell
    from dracak.present.inert import inert_words
    from dracak.present.understood import understood, understood_as_toml
    from dracak.scenario.games.loading import is_game, load_game

    if is_game(file):
        from dracak.present.games.understood import game_as_data, game_as_text

        game = load_game(file, changes_of(changes))
        _print_or_write(json.dumps(game_as_data(game)) if as_json else game_as_text(game), output)
        return
    scenario = scenario_of(file, changes)
    as_toml = "# " + _("The scenario is valid.") + "\n" + understood_as_toml(scenario)
    _print_or_write(json.dumps(understood(scenario)) if as_json else as_toml, output)
    for caution in inert_words(scenario):
        tell(caution)


@app.command(
    help=N_("Print the move tables in force, with changes from the chapter marked, and the abilities in words.")
)
def rules(file: MaybeFile = None, changes: Set = None, as_json: Json = False) -> None:
    from dracak.cli.console import maybe_scenario_of, show
    from dracak.present.rule_tables import rule_sets, rule_tables

    scenario = maybe_scenario_of(file, changes)
    if as_json:
        print(json.dumps(rule_sets(scenario)))
    else:
        show(rule_tables(scenario))


@app.command(help=N_("List the shipped scenarios, heroes, foes, GMs, house rules and abilities."))
def presets(
    name: Annotated[str | None, typer.Argument(help=N_("Print this preset's file."), metavar="[NAME]")] = None,
    output: Copy = None,
) -> None:
    from dracak.scenario.czech import typed
    from dracak.scenario.fields import chosen
    from dracak.scenario.presets import KINDS, preset_names, preset_path, preset_text
    from dracak.scenario.words import unknown

    titles = {kind: typed(kind, "kind of preset") for kind in KINDS}
    if name is None:
        for kind, title in titles.items():
            names = (typed(each, kind) for each in preset_names(kind))
            print(f"{title}:".ljust(2 + max(map(len, titles.values()))) + ", ".join(names))
        print("\n" + _("All are illustrative; only the ranger's gear and MAG are the game's."))
        return
    kind, _slash, name = name.rpartition("/")
    kinds = [chosen("kind of preset", kind, KINDS)] if kind else KINDS
    found = [kind for kind in kinds if preset_path(kind, name)]
    if not found:
        raise InputError(unknown("preset", name, [known for kind in kinds for known in preset_names(kind)]))
    if len(found) > 1:
        names = (f"{titles[kind]}/{name}".replace(" ", "_") for kind in found)
        raise InputError(_("{name}: there are several; write {names}", name=name, names=_(" or ").join(names)))
    _print_or_write(preset_text(found[0], name), output)


@app.command(help=N_("Print the JSON Schema of scenario files, for completion in an editor."))
def schema(
    output: Annotated[
        str | None,
        option("-o", "--output", metavar="FILE", help=N_("Write it to a new file, or over an earlier schema.")),
    ] = None,
) -> None:
    from dracak.outputs import SCHEMA, kind_of, write_whole
    from dracak.scenario.schema import json_schema

    text = json.dumps(json_schema(), indent=1)
    print(
        _("Wrote {path}", path=write_whole(output, text.encode(), replace=kind_of(output) == SCHEMA))
        if output
        else text
    )


@app.command(help=N_("Copy out the course of notebooks. One that is already there is left alone."))
def notebooks(folder: Annotated[Path, typer.Argument(help=N_("Where to put them."), metavar="DIR")]) -> None:
    from dracak.present.course import copy_notebooks

    for path, copied in copy_notebooks(folder).items():
        print(_("Wrote {path}", path=path) if copied else _("Kept your {path}", path=path))
