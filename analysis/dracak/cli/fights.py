"""Commands about one scenario's fight."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dracak.cli.options import Encounter, File, Json, Policy, Scheduler, Seed, Set, Workers, app, option
from dracak.errors import InputError
from dracak.translation import N_, _, current, grouped, listed

if TYPE_CHECKING:
    from dracak.results.result import Result
    from dracak.scenario.model import Scenario

Tables = Annotated[
    list[str] | None,
    option(
        "--table",
        metavar="NAME",
        help=N_("Also print a table: hits, complications, outs, positions, lengths... Repeatable."),
    ),
]
Saved = Annotated[
    list[str] | None,
    option(
        "-o", "--output", metavar="FILE", help=N_("Save the result as .json (for dracak show), or its tables as .xlsx.")
    ),
]


def _checked(outputs: list[str] | None, tables: list[str] | None, has: Sequence[str], engine: str) -> list[str]:
    """The tables by their proper names. It refuses one that the result will not have, and a file it cannot write."""
    from dracak.outputs import RESULT_ENDINGS, check_target

    for output in outputs or ():
        check_target(output, RESULT_ENDINGS)
    if not tables:
        return []
    from dracak.results.sources import TABLES
    from dracak.studies.arguments import named, spelled

    names = {named("table", typed, ("metrics", "encounters", "survival", *TABLES)): typed for typed in tables}
    for name in (name for name in names if name not in has):
        problem = _(
            "--table {name}: this result of {engine} has no such table; choose from: {names}",
            name=names[name],
            engine=engine,
            names=", ".join(spelled(each, "table") for each in has),
        )
        raise InputError(problem)
    return list(names)


def _tables_of(engine: str, scenario: "Scenario") -> list[str]:
    from dracak.results.sources import table_names
    from dracak.rules.cast import Cast

    of_campaigns = ["survival"] * bool(scenario.campaign) + ["encounters"] * (len(scenario.scenes) > 1)
    return ["metrics", *of_campaigns, *table_names(engine, Cast(scenario, scenario.first_fight()))]


def _print(result: "Result", as_json: bool, tables: list[str] | None) -> None:
    from dracak.cli.console import show

    if as_json:
        columns = {name: result.table(name).to_dict("list") for name in tables or ()}
        print(json.dumps(result.to_dict() | ({"tables": columns, "sample_size": result.sample_size} if tables else {})))
        return
    from dracak.present.summary import summary

    show(summary(result))
    for name in dict.fromkeys(tables or ()):
        from dracak.present.result_tables import detail

        show(["", *detail(result, name)])


def _deliver(
    result: "Result",
    as_json: bool,
    outputs: list[str] | None,
    tables: list[str] | None,
    rows: str | None = None,
) -> None:
    from dracak.cli.console import each_of, save

    files = [save(result.save, output) for output in outputs or ()]
    files += [save(partial(_save_rows, result), rows)] if rows else []
    each_of(partial(_print, result, as_json, tables), *files)


def _most_rows(path: str) -> int:
    from dracak import limits

    return limits.SHEET_ROWS if Path(path).suffix.lower() == ".xlsx" else limits.FIGHT_ROWS


def _save_rows(result: "Result", path: str) -> Path:
    from dracak.present.exports import save_table

    if (result.fights or 0) > (most := _most_rows(path)):
        raise InputError(
            _(
                "{path}: not written, as {fights} fights are past the limit of {limit} rows; "
                "for the first of them, run again with --seed {seed} --fights {most}",
                path=path,
                fights=grouped(result.fights or 0),
                limit=grouped(most),
                seed=result.seed,
                most=most,
            )
        )
    return save_table(result.fight_rows(), path)


@app.command(help=N_("Play the fight many times and sum up how it goes."))
def simulate(
    file: File,
    fights: Annotated[
        int | None, option("--fights", metavar="N", help=N_("How many fights, and campaigns (1000000)."))
    ] = None,
    error: Annotated[
        float | None, option("--error", metavar="E", help=N_("Run until --metric is known to within this, like 0.001."))
    ] = None,
    metric: Annotated[str, option("--metric", metavar="NAME", help=N_("The metric for --error (win)."))] = "win",
    seed: Seed = None,
    workers: Workers = None,
    policy: Policy = None,
    changes: Set = None,
    tables: Tables = None,
    rows: Annotated[
        str | None, option("--rows", metavar="FILE", help=N_("Write a row for each fight, as .csv or .xlsx."))
    ] = None,
    outputs: Saved = None,
    as_json: Json = False,
) -> None:
    from dracak.cli.console import progress_bar, scenario_of, tell
    from dracak.engine.metrics import METRICS
    from dracak.outputs import TABLE_ENDINGS, check_target
    from dracak.present.terms import term
    from dracak.results import answers
    from dracak.scenario.fields import argument
    from dracak.studies.arguments import named

    scenario = scenario_of(file, changes)
    tables = _checked(outputs, tables, _tables_of("simulate", scenario), "simulate")
    metric = named("metric", metric, METRICS)
    if rows:
        check_target(rows, TABLE_ENDINGS)
        if os.path.realpath(rows) in map(os.path.realpath, outputs or ()):
            raise InputError(_("{path}: is named by both --rows and -o; give each a file of its own", path=rows))
        # How many fights --error takes is known only afterwards.
        if fights is not None or error is None:
            argument(
                _("--fights, with --rows"), answers.DEFAULT_FIGHTS if fights is None else fights, 1, _most_rows(rows)
            )
    with progress_bar() as progress:
        result = answers.simulate(
            scenario, fights, seed=seed, policy=policy, workers=workers, error=error, metric=metric, progress=progress
        )
    if error and result[metric].reach > error:
        tell(
            _(
                "--fights ran out first: {metric} is known to {reach}, not to {error}.",
                metric=term("phrase", metric),
                reach=format(result[metric].reach, ".2g"),
                error=format(error, "g"),
            )
        )
    _deliver(result, as_json, outputs, tables, rows)


@app.command(help=N_("Work out the exact odds of a duel or a small party."))
def solve(
    file: File,
    policy: Policy = None,
    changes: Set = None,
    tables: Tables = None,
    outputs: Saved = None,
    as_json: Json = False,
) -> None:
    from dracak.cli.console import progress_bar, scenario_of
    from dracak.results import answers

    scenario = scenario_of(file, changes)
    tables = _checked(outputs, tables, _tables_of("solve", scenario), "solve")
    with progress_bar() as progress:
        result = answers.solve(scenario, policy=policy, progress=progress)
    _deliver(result, as_json, outputs, tables)


@app.command(help=N_("Tell one fight of a run. Give the same --policy and --set as the run had."))
def replay(
    file: File,
    seed: Annotated[int, option("--seed", metavar="S", help=N_("The seed of the run."))],
    fight: Annotated[int, option("--fight", metavar="K", help=N_("The fight's number, from 1."))] = 1,
    policy: Policy = None,
    changes: Set = None,
    as_json: Json = False,
) -> None:
    from dracak.cli.console import scenario_of
    from dracak.results import answers

    told = answers.replay(scenario_of(file, changes), seed=seed, fight=fight, policy=policy)
    print(json.dumps(told.to_dict()) if as_json else told.tell(current()))


@app.command("show", help=N_("Open a saved result."))
def show_saved(
    file: Annotated[str, typer.Argument(help=N_("A result saved with -o FILE.json."), metavar="RESULT")],
    tables: Tables = None,
    outputs: Saved = None,
    as_json: Json = False,
) -> None:
    from dracak.results.opening import open_result

    for output in outputs or ():
        if os.path.realpath(output) == os.path.realpath(file):
            raise InputError(
                _("{path}: this is the result being opened, and is left as it is; choose another name", path=output)
            )
    result = open_result(file)
    _deliver(result, as_json, outputs, _checked(outputs, tables, result.table_names, result.engine))


@app.command(help=N_("Write the balance report as a PDF."))
def report(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            help=N_("A game, or scenarios; with none, the example game."), metavar="[FILE]...", show_default=False
        ),
    ] = None,
    output: Annotated[
        str, option("-o", "--output", metavar="FILE", help=N_("The PDF to write (report.pdf)."))
    ] = "report.pdf",
    against: Annotated[
        str | None, option("--against", metavar="BASELINE", help=N_("Report what FILE changes from this one."))
    ] = None,
    encounter: Encounter = None,
    data: Annotated[
        bool, option("--data", help=N_("Save the numbers behind each chart beside the PDF, as .xlsx."))
    ] = False,
    changes: Set = None,
    seed: Seed = None,
    workers: Workers = None,
    fights: Annotated[
        int | None,
        option("--fights", metavar="N", help=N_("For each variant (20000), or each encounter of a game (1000).")),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    from dracak.cli.console import changes_of, progress_bar, tell
    from dracak.present.report import building

    with progress_bar() as progress:
        written = building.report(
            files or [], output, against=against, changes=changes_of(changes), lang=current(), data=data,
            encounter=encounter, seed=seed, workers=workers, fights=fights, scheduler=scheduler, progress=progress,
        )  # fmt: skip
    tell(_("Wrote {path}", path=listed(map(str, [written, *[building.data_path(written)] * data]))))
