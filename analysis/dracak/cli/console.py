"""From typed arguments to the library's values, and from its answers to the terminal."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console

from dracak.engine.learning.skilled import Progress
from dracak.errors import InputError
from dracak.present.page import Part
from dracak.present.terminal import drawn
from dracak.present.terms import term
from dracak.scenario.loading import load
from dracak.scenario.model import Scenario
from dracak.scenario.paths import parse_assignment, parse_value
from dracak.translation import _

_SHOW_PROGRESS_AFTER_SECONDS = 1
_PIPE_WIDTH = 120


def changes_of(assignments: list[str] | None) -> dict[str, Any]:
    return {path: parse_value(value) for path, value in map(parse_assignment, assignments or ())}


def grid_of(assignments: list[str] | None) -> dict[str, str]:
    pairs = [parse_assignment(text) for text in assignments or ()]
    if twice := [path for path, _values in pairs if [other for other, _values in pairs].count(path) > 1]:
        raise InputError(_("{path}: is varied twice; list all its values once, with commas", path=twice[0]))
    return dict(pairs)


def scenario_of(file: str, assignments: list[str] | None) -> Scenario:
    return load(file).vary(changes_of(assignments))


def maybe_scenario_of(file: str | None, assignments: list[str] | None) -> Scenario | None:
    if file is None and assignments:
        raise InputError(_("--set changes a scenario; name a FILE too"))
    return None if file is None else scenario_of(file, assignments)


def show(parts: Iterable[Part]) -> None:
    Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(drawn(parts))


def tell(message: str) -> None:
    """Asides go to standard error, which leaves standard output to the answer."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It appears only on a terminal, once the work has taken a while, even if that has not reported anything yet."""
    if not sys.stderr.isatty():
        yield lambda _what, _done, _total: None
        return
    from rich import progress

    columns = (
        *progress.Progress.get_default_columns()[:2],
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task(_("working"), total=None)
    timer = threading.Timer(_SHOW_PROGRESS_AFTER_SECONDS, bar.start)
    timer.start()
    try:
        yield lambda what, done, total: bar.update(
            task, description=term("progress", what), completed=done, total=total
        )
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


def each_of(*steps: Callable[[], object]) -> None:
    """For printing an answer and saving it: a step that fails does not cost the others."""
    failures = []
    for step in steps:
        try:
            step()
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("\n".join(failures))


def save(saving: Callable[[str], Path], output: str) -> Callable[[], None]:
    return lambda: tell(_("Wrote {path}", path=saving(output)))
