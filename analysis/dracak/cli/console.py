"""From typed arguments to the library's values, and from its answers to the terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rich.console import Console, RenderableType

from dracak.engine.answers import Progress
from dracak.errors import InputError
from dracak.scenario.loading import load
from dracak.scenario.model import Scenario
from dracak.scenario.paths import parse_assignment, parse_value

_SHOW_PROGRESS_AFTER_SECONDS = 1
_PIPE_WIDTH = 120


def changes_of(assignments: list[str] | None) -> dict[str, Any]:
    return {path: parse_value(value) for path, value in map(parse_assignment, assignments or ())}


def grid_of(assignments: list[str] | None) -> dict[str, str]:
    pairs = [parse_assignment(text) for text in assignments or ()]
    if twice := [path for path, _ in pairs if [other for other, _ in pairs].count(path) > 1]:
        raise InputError(f"{twice[0]}: is varied twice; list all its values once, with commas")
    return dict(pairs)


def scenario_of(file: str, assignments: list[str] | None) -> Scenario:
    return load(file).vary(changes_of(assignments))


def maybe_scenario_of(file: str | None, assignments: list[str] | None) -> Scenario | None:
    if file is None and assignments:
        raise InputError("--set changes a scenario; name a FILE too")
    return None if file is None else scenario_of(file, assignments)


def show(content: RenderableType) -> None:
    Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(content)


def tell(message: str) -> None:
    """Asides go to standard error, which leaves standard output to the answer."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It appears only on a terminal, and only once the work has taken a while."""
    began = time.monotonic()
    bars: list[Any] = []

    with ExitStack() as stack:

        def update(what: str, done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() - began > _SHOW_PROGRESS_AFTER_SECONDS:
                from rich import progress

                columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
                bar = stack.enter_context(progress.Progress(*columns, console=Console(stderr=True), transient=True))
                bars.extend((bar, bar.add_task(what)))
            if bars:
                bars[0].update(bars[1], description=what, completed=done, total=total)

        yield update
