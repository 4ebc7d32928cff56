"""`report`: from scenarios to a PDF."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from dracak.engine.answers import Progress
from dracak.errors import InputError
from dracak.outputs import PathLike, check_target, write_whole
from dracak.present.exports import xlsx_bytes
from dracak.present.language import _, current, language
from dracak.present.report import blows, campaigns, decisions, ground, rolls
from dracak.present.report.change import change_report
from dracak.present.report.document import Block, Document, Part, typeset
from dracak.present.report.grounds import grounds
from dracak.present.report.preface import how_to_read, who_fights
from dracak.present.report.subject import Subject
from dracak.present.report.verdict import verdict
from dracak.present.summary import title_of
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.grids import as_arguments, quoted
from dracak.studies.runner import Options, running

_CHAPTER_EXAMPLE = "duel"
_REPORT_FIGHTS = 20_000
_SECTIONS = (
    verdict,
    rolls.one_roll,
    rolls.worth_of_one,
    decisions.real_choices,
    decisions.trouble,
    ground.routes,
    ground.sequences,
    blows.zasah,
    blows.endings,
    campaigns.lasting,
    campaigns.classes,
)


def report(
    scenarios: Source | Iterable[Source] = (),
    path: PathLike = "report.pdf",
    *,
    against: Source | None = None,
    changes: Mapping[str, Any] | None = None,
    lang: str = "en",
    data: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Writes the balance report of the scenarios, or with none, of the combat chapter itself.

    `changes` are made to each scenario, but not to the baseline `against`. With `data`, the numbers behind
    the charts go beside the PDF, in a workbook whose name ends in .charts.xlsx.
    """
    target = check_target(path, [".pdf"])
    sources = [scenarios] if isinstance(scenarios, Scenario | str | os.PathLike | Mapping) else list(scenarios)
    with language(lang):
        document = compose(
            sources, against, changes or {}, fights=_REPORT_FIGHTS, seed=seed, workers=workers, progress=progress
        )
        pdf = typeset(document)
    if data:
        charts = {f"chart {number}": chart for number, chart in enumerate(document.charts(), 1)}
        index = pd.DataFrame({"sheet": list(charts), "caption": [chart.caption for chart in charts.values()]})
        sheets = {"charts": index} | {name: chart.numbers for name, chart in charts.items()}
        write_whole(data_path(target), xlsx_bytes(sheets))
    return write_whole(target, pdf)


def data_path(pdf: Path) -> Path:
    """Not the plain .xlsx, which may well be a designer's own."""
    return pdf.with_suffix(".charts.xlsx")


def compose(
    sources: list[Source], against: Source | None, changes: Mapping[str, Any], **options: Unpack[Options]
) -> Document:
    """In the current language."""
    if against is not None and len(sources) != 1:
        raise InputError("--against: name exactly one scenario to set against the baseline")
    loaded = [load(source, changes) for source in sources or [_CHAPTER_EXAMPLE]]
    baseline = None if against is None else load(against)
    progress = options.pop("progress", None)
    with running(**options) as runner:
        subjects = [Subject(scenario, runner, is_chapter=not (sources or changes)) for scenario in loaded]

        # Asked for last, since a resumed run learns its seed from its first trials.
        def command() -> str:
            return _command(sources, against, changes, runner.seed)

        if baseline:
            parts = [Part("", change_report(subjects[0], Subject(baseline, runner), command))]
        else:
            parts = [_part(subject, command, progress) for subject in subjects]

    preface: list[Block] = [who_fights(subjects[0])] if len(subjects) == 1 else []
    for part, subject in zip(parts, subjects, strict=True) if len(subjects) > 1 else ():
        part.sections[0].blocks.append(who_fights(subject))
    subtitle = "; ".join(map(title_of, loaded))
    if subjects[0].is_chapter:
        subtitle = _("The combat chapter of Svět Dračáku")
        scope = _(
            "The chapter gives rules, not numbers. Most sections therefore follow one illustrative duel; "
            "the verdict also tries each finding on the other shipped duels whose outcome is open."
        )
        preface.insert(0, scope)
    title = _("Balance report: a change") if baseline else _("Balance report")
    return Document(title, subtitle, preface + how_to_read(runner.fights), parts)


def _part(subject: Subject, command: Callable[[], str], progress: Progress | None) -> Part:
    sections = []
    for section in _SECTIONS:
        sections.append(section(subject))
        if progress:
            progress("sections", len(sections), len(_SECTIONS) + 1)
    return Part(title_of(subject.written), [*filter(None, sections), grounds(subject, command)])


def _command(sources: list[Source], against: Source | None, changes: Mapping[str, Any], seed: int) -> str:
    named = [*sources, *(() if against is None else ("--against", against))]
    if not all(isinstance(source, str | os.PathLike) for source in named):
        return f'dracak.report(..., lang="{current()}", seed={seed})'
    words = ["dracak", "report", *(quoted(str(source)) for source in named), "--lang", current(), "--seed", str(seed)]
    return " ".join([*words, as_arguments(changes)]).strip()
