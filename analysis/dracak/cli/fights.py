"""Commands about one scenario's fight."""

import json
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dracak.cli.options import Encounter, File, Json, Lang, Policy, Scheduler, Seed, Set, Workers, app, option
from dracak.errors import InputError

if TYPE_CHECKING:
    from dracak.results.result import Result
    from dracak.scenario.model import Scenario

Tables = Annotated[
    list[str] | None,
    option(
        "--table",
        metavar="NAME",
        help="Also print a table: hits, complications, outs, positions, lengths... Repeatable.",
    ),
]
Saved = Annotated[
    list[str] | None,
    option(
        "-o", "--output", metavar="FILE", help="Save the result as .json (for dracak show), or its tables as .xlsx."
    ),
]


def _check(outputs: list[str] | None, tables: list[str] | None, lang: str) -> None:
    from dracak.outputs import RESULT_ENDINGS, check_target
    from dracak.results.sources import TABLES
    from dracak.scenario.fields import chosen
    from dracak.translation import LANGUAGES

    chosen("language", lang, LANGUAGES)
    for name in tables or ():
        chosen("table", name, ("metrics", "encounters", "survival", *TABLES))
    for output in outputs or ():
        check_target(output, RESULT_ENDINGS)


def _check_tables(tables: list[str] | None, engine: str, scenario: "Scenario") -> None:
    """Refuses a table that this run will not have."""
    from dracak.results.sources import table_names
    from dracak.rules.cast import Cast
    from dracak.scenario.fields import chosen

    own = table_names(engine, Cast(scenario, scenario.first_fight()))
    of_campaigns = ["survival"] * bool(scenario.campaign) + ["encounters"] * (len(scenario.scenes) > 1)
    for name in tables or ():
        chosen(f"table (for this result of {engine})", name, ("metrics", *of_campaigns, *own))


def _print(result: "Result", as_json: bool, tables: list[str] | None, lang: str) -> None:
    from dracak.cli.console import show

    if as_json:
        columns = {name: result.table(name).to_dict("list") for name in tables or ()}
        print(json.dumps(result.to_dict() | ({"tables": columns, "sample_size": result.sample_size} if tables else {})))
        return
    from dracak.present.summary import summary
    from dracak.translation import language

    with language(lang):
        show(summary(result))
        for name in dict.fromkeys(tables or ()):
            from dracak.present.result_tables import detail

            show(["", *detail(result, name)])


def _deliver(
    result: "Result",
    as_json: bool,
    outputs: list[str] | None,
    tables: list[str] | None,
    lang: str,
    rows: str | None = None,
) -> None:
    from dracak.cli.console import each_of, save

    files = [save(result.save, output) for output in outputs or ()]
    files += [save(partial(_save_rows, result), rows)] if rows else []
    each_of(partial(_print, result, as_json, tables, lang), *files)


def _most_rows(path: str) -> int:
    from dracak import limits

    return limits.SHEET_ROWS if Path(path).suffix.lower() == ".xlsx" else limits.FIGHT_ROWS


def _save_rows(result: "Result", path: str) -> Path:
    from dracak.present.exports import save_table

    if (result.fights or 0) > (most := _most_rows(path)):
        raise InputError(
            f"{path}: not written, as {result.fights:,} fights are past the limit of {most:,} rows; "
            f"for the first of them, run again with --seed {result.seed} --fights {most}"
        )
    return save_table(result.fight_rows(), path)


@app.command()
def simulate(
    file: File,
    fights: Annotated[
        int | None, option("--fights", metavar="N", help="How many fights, and campaigns (1000000).")
    ] = None,
    error: Annotated[
        float | None, option("--error", metavar="E", help="Run until --metric is known to within this, like 0.001.")
    ] = None,
    metric: Annotated[str, option("--metric", metavar="NAME", help="The metric for --error (win).")] = "win",
    seed: Seed = None,
    workers: Workers = None,
    policy: Policy = None,
    changes: Set = None,
    tables: Tables = None,
    rows: Annotated[
        str | None, option("--rows", metavar="FILE", help="Write a row for each fight, as .csv or .xlsx.")
    ] = None,
    outputs: Saved = None,
    lang: Lang = "en",
    as_json: Json = False,
) -> None:
    """Play the fight many times and sum up how it goes."""
    from dracak.cli.console import progress_bar, scenario_of, tell
    from dracak.outputs import TABLE_ENDINGS, check_target
    from dracak.results import answers
    from dracak.scenario.fields import argument

    scenario = scenario_of(file, changes)
    _check(outputs, tables, lang)
    _check_tables(tables, "simulate", scenario)
    if rows:
        check_target(rows, TABLE_ENDINGS)
        if os.path.realpath(rows) in map(os.path.realpath, outputs or ()):
            raise InputError(f"{rows}: is named by both --rows and -o; give each a file of its own")
        # How many fights --error takes is known only afterwards.
        if fights is not None or error is None:
            argument("--fights, with --rows", answers.DEFAULT_FIGHTS if fights is None else fights, 1, _most_rows(rows))
    with progress_bar() as progress:
        result = answers.simulate(
            scenario, fights, seed=seed, policy=policy, workers=workers, error=error, metric=metric, progress=progress
        )
    if error and result[metric].reach > error:
        tell(f"--fights ran out first: {metric} is known to {result[metric].reach:.2g}, not to {error:g}.")
    _deliver(result, as_json, outputs, tables, lang, rows)


@app.command()
def solve(
    file: File,
    policy: Policy = None,
    changes: Set = None,
    tables: Tables = None,
    outputs: Saved = None,
    lang: Lang = "en",
    as_json: Json = False,
) -> None:
    """Work out the exact odds of a duel or a small party."""
    from dracak.cli.console import progress_bar, scenario_of
    from dracak.results import answers

    scenario = scenario_of(file, changes)
    _check(outputs, tables, lang)
    _check_tables(tables, "solve", scenario)
    with progress_bar() as progress:
        result = answers.solve(scenario, policy=policy, progress=progress)
    _deliver(result, as_json, outputs, tables, lang)


@app.command()
def replay(
    file: File,
    seed: Annotated[int, option("--seed", metavar="S", help="The seed of the run.")],
    fight: Annotated[int, option("--fight", metavar="K", help="The fight's number, from 1.")] = 1,
    policy: Policy = None,
    changes: Set = None,
    lang: Lang = "en",
    as_json: Json = False,
) -> None:
    """Tell one fight of a run. Give the same --policy and --set as the run had."""
    from dracak.cli.console import scenario_of
    from dracak.results import answers

    told = answers.replay(scenario_of(file, changes), seed=seed, fight=fight, policy=policy)
    print(json.dumps(told.to_dict()) if as_json else told.tell(lang))


@app.command("show")
def show_saved(
    file: Annotated[str, typer.Argument(help="A result saved with -o FILE.json.", metavar="RESULT")],
    tables: Tables = None,
    outputs: Saved = None,
    lang: Lang = "en",
    as_json: Json = False,
) -> None:
    """Open a saved result."""
    from dracak.results.opening import open_result

    _check(outputs, tables, lang)
    for output in outputs or ():
        if os.path.realpath(output) == os.path.realpath(file):
            raise InputError(f"{output}: this is the result being opened, and is left as it is; choose another name")
    _deliver(open_result(file), as_json, outputs, tables, lang)


@app.command()
def report(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            help="A game, or scenarios; with none, the example game.", metavar="[FILE]...", show_default=False
        ),
    ] = None,
    output: Annotated[
        str, option("-o", "--output", metavar="FILE", help="The PDF to write (report.pdf).")
    ] = "report.pdf",
    against: Annotated[
        str | None, option("--against", metavar="BASELINE", help="Report what FILE changes from this one.")
    ] = None,
    encounter: Encounter = None,
    lang: Lang = "en",
    data: Annotated[
        bool, option("--data", help="Save the numbers behind each chart beside the PDF, as .xlsx.")
    ] = False,
    changes: Set = None,
    seed: Seed = None,
    workers: Workers = None,
    fights: Annotated[
        int | None,
        option("--fights", metavar="N", help="For each variant (20000), or each encounter of a game (1000)."),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the balance report as a PDF."""
    from dracak.cli.console import changes_of, progress_bar, tell
    from dracak.present.report import building

    with progress_bar() as progress:
        written = building.report(
            files or [], output, against=against, changes=changes_of(changes), lang=lang, data=data,
            encounter=encounter, seed=seed, workers=workers, fights=fights, scheduler=scheduler, progress=progress,
        )  # fmt: skip
    tell(f"Wrote {written}" + f" and {building.data_path(written)}" * data)
