"""`report`: from scenarios to a PDF."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from dracak.engine.learning.skilled import Progress
from dracak.errors import InputError
from dracak.outputs import PathLike, check_target, write_whole
from dracak.present.exports import xlsx_bytes
from dracak.present.games import report as game_sections
from dracak.present.report import (
    abilities,
    blows,
    campaigns,
    classes,
    decisions,
    endings,
    positions,
    rolls,
    skill,
    trouble,
    worth,
)
from dracak.present.report.basis import basis
from dracak.present.report.change import change_report
from dracak.present.report.document import Document, Part, Section, typeset
from dracak.present.report.preface import how_to_read, who_fights
from dracak.present.report.subject import Subject
from dracak.present.report.verdict import verdict
from dracak.scenario.fights import title_of
from dracak.scenario.games.game import Game
from dracak.scenario.games.loading import EXAMPLE, is_game, load_game
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.games.arena import Arena
from dracak.studies.grids import as_arguments, quoted
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import Encounter, fight_named
from dracak.translation import _, current, language

_REPORT_FIGHTS = 20_000
_SECTIONS = (
    verdict,
    rolls.one_roll,
    worth.worth_of_one,
    abilities.abilities,
    skill.skill,
    decisions.how_to_play,
    decisions.real_choices,
    trouble.trouble,
    positions.routes,
    positions.sequences,
    blows.zasah,
    endings.endings,
    campaigns.lasting,
    classes.classes,
)


def report(
    scenarios: Source | Game | Iterable[Source] = (),
    path: PathLike = "report.pdf",
    *,
    against: Source | Game | None = None,
    changes: Mapping[str, Any] | None = None,
    encounter: Encounter = None,
    lang: str | None = None,
    data: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    fights: int | None = None,
    scheduler: Any = None,
    progress: Progress | None = None,
) -> Path:
    """Writes the balance report of a game or of some scenarios; with neither, of the example game.

    `changes` are made to each scenario, but not to the baseline `against`. With `data`, the numbers behind
    the charts go beside the PDF, in a workbook whose name ends in .charts.xlsx. `encounter` names the one that
    the sections on a single fight follow.
    """
    target = check_target(path, [".pdf"])
    if data:
        check_target(data_path(target), [".xlsx"])
    is_one = isinstance(scenarios, Scenario | Game | str | os.PathLike | Mapping)
    sources: list[Any] = [scenarios] if is_one else list(scenarios) or [EXAMPLE]  # type: ignore[arg-type]
    of_a_game = any(map(is_game, [*sources, against]))
    fights = _REPORT_FIGHTS if fights is None and not of_a_game else fights
    options: Options = {
        "fights": fights,
        "seed": seed,
        "workers": workers,
        "scheduler": scheduler,
        "progress": progress,
    }
    # The files are written before the runner ends, so that a failure to write keeps its trials for a rerun.
    with language(lang or current()), running(**options) as runner:
        document = (compose_game if of_a_game else compose)(sources, against, changes or {}, encounter, runner=runner)
        if progress:
            progress("typesetting", 0, 1)
        written = write_whole(target, typeset(document))
        if data:
            charts = {f"chart {number}": chart for number, chart in enumerate(document.charts(), 1)}
            index = pd.DataFrame({"sheet": list(charts), "caption": [chart.caption for chart in charts.values()]})
            sheets = {"charts": index} | {name: chart.numbers for name, chart in charts.items()}
            write_whole(data_path(target), xlsx_bytes(sheets))
    return written


def data_path(pdf: Path) -> Path:
    """Not the plain .xlsx, which may well be a designer's own."""
    return pdf.with_suffix(".charts.xlsx")


def compose_game(
    sources: list[Any],
    against: Any,
    changes: Mapping[str, Any],
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Document:
    """In the current language."""
    if len(sources) != 1 or encounter is not None:
        raise InputError(_("report: a game has a report to itself; name one game, and no encounter"))
    game, baseline = load_game(sources[0], changes), None if against is None else load_game(against)
    with running(**options) as runner:

        def command() -> str:
            fights = runner.fights if runner.has_fights_set else None
            return _command(sources, against, changes, None, runner.seed, fights)

        if baseline:
            return game_sections.change_report(Arena(baseline, runner), Arena(game, runner), command)
        return game_sections.game_report(Arena(game, runner), command)


def compose(
    sources: list[Any],
    against: Any,
    changes: Mapping[str, Any],
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Document:
    """In the current language."""
    if against is not None and len(sources) != 1:
        raise InputError(_("--against: name exactly one scenario to set against the baseline"))
    loaded = [load(source, changes) for source in sources]
    for scenario in loaded if encounter is not None else ():
        fight_named(scenario, str(encounter))
    baseline = None if against is None else load(against)
    with running(**options) as runner:
        # Asked for last, since a resumed run learns its seed from its first trials.
        def command() -> str:
            fights = None if runner.fights == _REPORT_FIGHTS else runner.fights
            return _command(sources, against, changes, encounter, runner.seed, fights)

        if baseline:
            parts = [Part("", change_report(Subject(loaded[0], runner, encounter=encounter), baseline, command))]
        else:
            parts = list(_parts(runner, loaded, encounter, command))

    preface = who_fights(loaded[0]) if len(loaded) == 1 else []
    for part, scenario in zip(parts, loaded, strict=True) if len(loaded) > 1 else ():
        part.sections[0].blocks += who_fights(scenario)
    subtitle = "; ".join(map(title_of, loaded))
    title = _("Balance report: a change") if baseline else _("Balance report")
    return Document(title, subtitle, preface + how_to_read(runner.fights), parts)


def _parts(
    runner: Runner, scenarios: list[Scenario], encounter: Encounter, command: Callable[[], str]
) -> Iterator[Part]:
    steps: list[Callable[[Subject], Section | None]] = [*_SECTIONS, partial(basis, command=command)]
    for number, scenario in enumerate(scenarios):
        runner.stage = "sections", number * len(steps), len(scenarios) * len(steps)
        subject, sections = Subject(scenario, runner, encounter), []
        for done, step in enumerate(steps, number * len(steps)):
            runner.stage = "sections", done, len(scenarios) * len(steps)
            sections.append(step(subject))
        yield Part(title_of(scenario), list(filter(None, sections)))


def _command(
    sources: list[Source],
    against: Source | None,
    changes: Mapping[str, Any],
    encounter: Encounter,
    seed: int,
    fights: int | None,
) -> str:
    """What makes this report again. `fights` is None where the default will do."""
    named = [*sources, *(() if against is None else ("--against", against))]
    named += () if encounter is None else ("--encounter", str(encounter))
    if not all(isinstance(source, str | os.PathLike) for source in named):
        return f'dracak.report(..., lang="{current()}", seed={seed})'
    words = ["dracak", "report", *(quoted(str(source)) for source in named), "--lang", current(), "--seed", str(seed)]
    typed = " ".join([*words, as_arguments(changes)]).strip()
    return typed if fights is None else f"{typed} --fights {fights}"
