"""Where a result's tables come from. They are worked out when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from dracak.engine.exact.chain import Course
from dracak.engine.exact.odds import Odds
from dracak.engine.runs import Run
from dracak.results.evidence import Census, Sample
from dracak.rules.cast import Cast

if TYPE_CHECKING:
    from pandas import DataFrame

TABLES = (
    "hits", "dealt_vs_taken", "complications", "complication_counts", "lengths", "rounds",
    "gm_moves", "outs", "positions", "transitions", "sequences", "plan", "abilities", "further",
)  # fmt: skip
_SAMPLE_EXCHANGES = 1_000_000
_SAMPLE_WITH_ABILITIES = 150_000
"""Fewer, since all that abilities do in each is kept too."""
_QUICK_TRANSITIONS = 1_000_000
_SAMPLE_FIGHTS = 1 << 17


def table_names(engine: str, cast: Cast) -> tuple[str, ...]:
    lacking = {"plan" if engine == "simulate" else "sequences", *([] if cast.powers else ["abilities"])}
    return tuple(name for name in TABLES if name not in lacking)


class Source(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def sample_size(self) -> int | None:
        """How many of the run's fights the tables rest on; None if they are exact."""

    @property
    def is_quick(self) -> bool:
        """Whether a table takes no more than a moment."""

    def table(self, name: str) -> "DataFrame": ...


class Sampled:
    """The first fights of the run, played again with every exchange kept."""

    is_quick = True

    def __init__(self, run: Run, fights: int, mean_exchanges: float) -> None:
        self._run = run
        self.names = table_names("simulate", run.cast)
        exchanges = _SAMPLE_WITH_ABILITIES if run.cast.powers else _SAMPLE_EXCHANGES
        self.sample_size = max(1, min(fights, _SAMPLE_FIGHTS, int(exchanges / mean_exchanges)))

    @cached_property
    def _sample(self) -> Sample:
        fights = range(self.sample_size)
        return Sample(*self._run.steps(fights), len(fights), lambda: self._run.finished(fights).ending)

    def table(self, name: str) -> "DataFrame":
        from dracak.results.details import BUILDERS

        return BUILDERS[name](self._sample)


class Solved:
    sample_size = None

    def __init__(self, odds: Odds, course: Course) -> None:
        self.odds, self.course = odds, course
        self.names = table_names("solve", odds.graph.cast)
        self.is_quick = len(odds.graph.successors) <= _QUICK_TRANSITIONS

    @cached_property
    def census(self) -> Census:
        return Census(self.odds, self.course)

    def table(self, name: str) -> "DataFrame":
        from dracak.results.details import BUILDERS
        from dracak.results.plans import plan_table

        return plan_table(self.odds, self.course.visits) if name == "plan" else BUILDERS[name](self.census)
