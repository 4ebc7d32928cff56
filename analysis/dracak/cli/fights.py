"""Commands about one scenario's fight."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dracak.cli.options import File, Json, Lang, Policy, Seed, Set, Workers, app, option
from dracak.errors import InputError

if TYPE_CHECKING:
    from dracak.engine.results import Result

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
    from dracak.engine.sources import TABLES
    from dracak.outputs import RESULT_ENDINGS, check_target
    from dracak.present.language import LANGUAGES
    from dracak.scenario.fields import chosen

    chosen("language", lang, LANGUAGES)
    for name in tables or ():
        chosen("table", name, ("metrics", "survival", *TABLES))
    for output in outputs or ():
        check_target(output, RESULT_ENDINGS)


def _deliver(result: "Result", as_json: bool, outputs: list[str] | None, tables: list[str] | None, lang: str) -> None:
    from dracak.cli.console import show, tell

    frames = {name: result.table(name) for name in tables or ()}
    for output in outputs or ():
        tell(f"Wrote {result.save(output)}")
    if as_json:
        extra = {"tables": {name: frame.to_dict("list") for name, frame in frames.items()}} if frames else {}
        print(json.dumps(result.to_dict() | extra | ({"sample_size": result.sample_size} if frames else {})))
        return
    from dracak.present.language import language
    from dracak.present.summary import detail, summary

    with language(lang):
        show(summary(result))
        for name in frames:
            show(detail(result, name))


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
    from dracak import limits
    from dracak.cli.console import progress_bar, scenario_of, tell
    from dracak.engine import answers
    from dracak.outputs import TABLE_ENDINGS, check_target
    from dracak.scenario.fields import argument

    scenario = scenario_of(file, changes)
    _check(outputs, tables, lang)
    if rows and Path(rows).resolve() in (Path(output).resolve() for output in outputs or ()):
        raise InputError(f"{rows}: is named by both --rows and -o; give each a file of its own")
    if rows:
        is_sheet = check_target(rows, TABLE_ENDINGS).suffix.lower() == ".xlsx"
        argument("--fights, with --rows", fights or 1, 1, limits.SHEET_ROWS if is_sheet else limits.FIGHT_ROWS)
    with progress_bar() as progress:
        result = answers.simulate(
            scenario, fights, seed=seed, policy=policy, workers=workers, error=error, metric=metric, progress=progress
        )
    if error and result[metric].reach > error:
        tell(f"--fights ran out first: {metric} is known to {result[metric].reach:.2g}, not to {error:g}.")
    if rows:
        from dracak.present.exports import save_table

        tell(f"Wrote {save_table(result.fight_rows(), rows)}")
    _deliver(result, as_json, outputs, tables, lang)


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
    from dracak.cli.console import scenario_of
    from dracak.engine import answers

    scenario = scenario_of(file, changes)
    _check(outputs, tables, lang)
    _deliver(answers.solve(scenario, policy=policy), as_json, outputs, tables, lang)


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
    from dracak.engine import answers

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
    from dracak.engine.saving import open_result

    _check(outputs, tables, lang)
    _deliver(open_result(file), as_json, outputs, tables, lang)


@app.command()
def report(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            help="Scenarios; with none, the combat chapter itself.", metavar="[FILE]...", show_default=False
        ),
    ] = None,
    output: Annotated[
        str, option("-o", "--output", metavar="FILE", help="The PDF to write (report.pdf).")
    ] = "report.pdf",
    against: Annotated[
        str | None, option("--against", metavar="BASELINE", help="Report what FILE changes from this scenario.")
    ] = None,
    lang: Lang = "en",
    data: Annotated[
        bool, option("--data", help="Save the numbers behind each chart beside the PDF, as .xlsx.")
    ] = False,
    changes: Set = None,
    seed: Seed = None,
    workers: Workers = None,
) -> None:
    """Write the balance report as a PDF."""
    from dracak.cli.console import changes_of, progress_bar, tell
    from dracak.present.report import building

    with progress_bar() as progress:
        written = building.report(
            files or [], output, against=against, changes=changes_of(changes), lang=lang, data=data,
            seed=seed, workers=workers, progress=progress,
        )  # fmt: skip
    tell(f"Wrote {written}" + f" and {building.data_path(written)}" * data)
