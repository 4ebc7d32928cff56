"""What the app's processes do. Each job calls the library, and yields plain data for the page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import dracak
from dracak.confinement import own_folder_in
from dracak.engine.learning.skilled import Progress
from dracak.errors import InputError
from dracak.present.page import as_html
from dracak.results.result import Result
from dracak.scenario.model import Scenario
from dracak.studies import glance, reasons
from dracak.studies.runner import Runner
from dracak.translation import LANGUAGES, current, language

if TYPE_CHECKING:
    from dracak.studies.study import Study

FIGHTS, CAMPAIGNS = 40_000, 4_000
_SEED = 1
"""With one seed, a change that is undone brings back the very same figures."""
_CHARTS = {name: name for name in ("dealt_vs_taken", "lengths", "hits", "complications", "positions", "survival")}
_CHARTS["metrics"] = "outcomes"
"""By the table that each is of."""


@dataclass
class Shown:
    """An answer, in one language."""

    language: str
    lead: str = ""
    html: str = ""
    suggestions: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """By ending."""


@cache
def _kept_runner(fights: int) -> Runner:
    runner = Runner(ExitStack(), fights=fights, seed=_SEED, workers=1)
    runner.is_journaled = False
    return runner


def _runner(fights: int) -> Runner:
    """It outlasts the job, so that the start, and any state that comes back, is not run again."""
    (runner := _kept_runner(fights)).handed_out.clear()
    return runner


def warm_up(progress: Progress) -> Iterator[Any]:
    """Pays for imports, and for the trees of the usual rules, before anybody waits."""
    yield glance.roughly(dracak.load("party"))


def rough(progress: Progress, fight: Scenario, earlier: glance.Learned | None) -> Iterator[glance.Rough]:
    # Whatever is wrong with the fight, the sharp figure will say.
    with suppress(InputError):
        yield glance.roughly(fight, earlier)


def sharp(progress: Progress, fight: Scenario, start: Scenario | None) -> Iterator[dict[str, Any]]:
    runner = _runner(FIGHTS)
    if start:
        yield {"reasons": reasons.reasons(runner, fight, start)}
    yield {"fight": glance.glance(runner, fight, start, progress), "learned": glance.learned_for(fight)}
    if start:
        yield {"shares": reasons.shares(runner, fight, start, progress)}


def lasting(progress: Progress, campaign: Scenario, start: Scenario | None) -> Iterator[dict[str, Any]]:
    yield {"campaign": glance.glance(_runner(CAMPAIGNS), campaign, start, progress)}


@lru_cache(maxsize=2)
def _results(_key: str) -> dict[str, Result]:
    return {}


def _result(progress: Progress, scenario: Scenario, is_simulated: bool = False) -> Result:
    """Exact where that is quick. The last ones are kept, for a designer who goes through their tables."""
    kept, kind = _results(scenario.model_dump_json(exclude_unset=True)), "simulate" if is_simulated else "auto"
    if kind not in kept:
        glance.learn(scenario, progress)
        if is_simulated or scenario.campaign:
            fights = CAMPAIGNS if scenario.campaign else FIGHTS
            kept[kind] = dracak.simulate(scenario, fights, seed=_SEED, workers=1, progress=progress)
        else:
            kept[kind] = _runner(FIGHTS).result(scenario)
    return kept[kind]


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(dir=own_folder_in(Path())) as name:
        yield Path(name)


def _saved(save: Callable[[Path], object], ending: str) -> bytes:
    with _scratch_folder() as folder:
        save(path := folder / f"file{ending}")
        return path.read_bytes()


def detail(progress: Progress, scenario: Scenario, table: str) -> Iterator[Shown]:
    from dracak.present.charts.style import rendered
    from dracak.present.exports import save_table
    from dracak.present.result_tables import detail

    result = _result(progress, scenario, is_simulated=table == "sequences")
    shown = Shown(current(), html=as_html(detail(result, table)[1:]))
    shown.files = {ending: _saved(partial(save_table, result.table(table)), ending) for ending in (".xlsx", ".csv")}
    for ending in (".svg", ".png") if table in _CHARTS else ():
        shown.files[ending] = rendered(partial(getattr(dracak.charts, _CHARTS[table]), result), ending.lstrip("."))
    yield shown


def replay(progress: Progress, fight: Scenario, which: int | str) -> Iterator[Any]:
    from dracak.present.narration import story_of

    yield story_of(_result(progress, fight, is_simulated=True).replay(which))


def answer(progress: Progress, ask: Callable[..., "Study"], arguments: Mapping[str, Any]) -> Iterator[Shown]:
    """In the language that was asked in first, and then in the other, for a page that changes over."""
    study = ask(**arguments, progress=progress)
    for code in sorted(LANGUAGES, key=lambda code: code != current()):
        with language(code):
            yield from _shown(study)


def _shown(study: "Study") -> Iterator[Shown]:
    from dracak.present.page import aside
    from dracak.present.study_tables import captions, listings

    suggestions = [(each.words, dict(each.changes)) for each in study.about.suggestions if each.changes]
    shown = Shown(current(), study.about.answer, as_html([*listings(study), *map(aside, captions(study))]), suggestions)
    yield shown
    for ending in (".svg", ".xlsx", ".csv", ".png"):
        with suppress(InputError):  # A study may have nothing to chart.
            shown.files[ending] = _saved(study.save, ending)
    yield shown


def report(progress: Progress, subject: Any, against: Any) -> Iterator[Shown]:
    from dracak.present.report.building import data_path

    with _scratch_folder() as folder:
        pdf = dracak.report(
            subject, folder / "report.pdf", against=against, lang=current(), data=True, progress=progress
        )
        yield Shown(current(), files={".pdf": pdf.read_bytes(), ".xlsx": data_path(pdf).read_bytes()})
