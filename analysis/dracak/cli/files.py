"""Commands that write, check and list scenario files."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dracak.cli.options import File, Json, Lang, MaybeFile, Set, app, option
from dracak.errors import InputError

Copy = Annotated[str | None, option("-o", "--output", metavar="FILE", help="Write it to a new file, as UTF-8.")]


def _print_or_write(text: str, output: str | None) -> None:
    from dracak.outputs import write_whole

    print(f"Wrote {write_whole(output, text.encode(), replace=False)}" if output else text)


@app.command()
def init(
    file: Annotated[str, typer.Argument(help="It is never overwritten.", metavar="[FILE]")] = "scenario.toml",
    lang: Lang = "en",
) -> None:
    """Write a commented scenario to edit; or for a FILE that ends in .xlsx, a workbook of classes and monsters."""
    from dracak.outputs import write_whole
    from dracak.scenario.presets import FOLDER
    from dracak.translation import language

    if Path(file).suffix.lower() in (".csv", ".ods", ".xls"):
        raise InputError(f"{file}: a workbook to fill in is written as .xlsx; a spreadsheet program can convert it")
    with language(lang):
        if is_a_game := Path(file).suffix.lower() == ".xlsx":
            from dracak.present.games.workbook import starter_workbook

        content = starter_workbook(Path(file).name) if is_a_game else (FOLDER / "starter.toml").read_bytes()
    written = write_whole(file, content, replace=False)
    print(f"Wrote {written}. Edit it, then run: dracak {'report' if is_a_game else 'simulate'} {written}")


@app.command()
def check(file: File, changes: Set = None, output: Copy = None, as_json: Json = False) -> None:
    """Validate a scenario or a game, and print what was understood, defaults included."""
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
    as_toml = f"# The scenario is valid.\n{understood_as_toml(scenario)}"
    _print_or_write(json.dumps(understood(scenario)) if as_json else as_toml, output)
    for caution in inert_words(scenario):
        tell(caution)


@app.command()
def rules(file: MaybeFile = None, changes: Set = None, as_json: Json = False) -> None:
    """Print the move tables in force, with changes from the chapter marked, and the abilities in words."""
    from dracak.cli.console import maybe_scenario_of, show
    from dracak.present.rule_tables import rule_sets, rule_tables

    scenario = maybe_scenario_of(file, changes)
    if as_json:
        print(json.dumps(rule_sets(scenario)))
    else:
        show(rule_tables(scenario))


@app.command()
def presets(
    name: Annotated[str | None, typer.Argument(help="Print this preset's file.", metavar="[NAME]")] = None,
    output: Copy = None,
) -> None:
    """List the shipped scenarios, heroes, foes, GMs, house rules and abilities."""
    from dracak.scenario.fields import chosen
    from dracak.scenario.presets import KINDS, preset_names, preset_path
    from dracak.scenario.words import unknown

    if name is None:
        print("\n".join(f"{kind + ':':<11}{', '.join(preset_names(kind))}" for kind in KINDS))
        print("\nAll are illustrative; only the ranger's gear and MAG are the game's.")
        return
    kind, _, name = name.rpartition("/")
    kinds = [chosen("kind of preset", kind, KINDS)] if kind else KINDS
    found = {kind: path for kind in kinds if (path := preset_path(kind, name))}
    if not found:
        raise InputError(unknown("preset", name, [known for kind in kinds for known in preset_names(kind)]))
    if len(found) > 1:
        raise InputError(f"{name}: there are several; write {' or '.join(f'{kind}/{name}' for kind in found)}")
    _print_or_write(next(iter(found.values())).read_text(encoding="utf-8"), output)


@app.command()
def schema(
    output: Annotated[
        str | None, option("-o", "--output", metavar="FILE", help="Write it to a new file, or over an earlier schema.")
    ] = None,
) -> None:
    """Print the JSON Schema of scenario files, for completion in an editor."""
    from dracak.outputs import SCHEMA, kind_of, write_whole
    from dracak.scenario.schema import json_schema

    text = json.dumps(json_schema(), indent=1)
    print(f"Wrote {write_whole(output, text.encode(), replace=kind_of(output) == SCHEMA)}" if output else text)


@app.command()
def notebooks(folder: Annotated[Path, typer.Argument(help="Where to put them.", metavar="DIR")]) -> None:
    """Copy out the course of notebooks. One that is already there is left alone."""
    from dracak.present.course import copy_notebooks

    for path, copied in copy_notebooks(folder).items():
        print(f"Wrote {path}" if copied else f"Kept your {path}")
