"""Where a result's tables come from. They are worked out when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from dracak.engine.exact.chain import Course
from dracak.engine.exact.odds import Odds
from dracak.engine.sampling.runs import Run
from dracak.results.evidence import Census, Sample

if TYPE_CHECKING:
    from pandas import DataFrame

TABLES = (
    "hits", "dealt_vs_taken", "complications", "complication_counts", "lengths", "rounds",
    "gm_moves", "outs", "positions", "transitions", "sequences", "plan",
)  # fmt: skip
_SAMPLE_EXCHANGES = 1_000_000
_SAMPLE_FIGHTS = 1 << 17


class Source(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def sample_size(self) -> int | None:
        """How many of the run's fights the tables rest on; None if they are exact."""

    def table(self, name: str) -> "DataFrame": ...


class Sampled:
    """The first fights of the run, played again with every exchange kept."""

    names = tuple(name for name in TABLES if name != "plan")

    def __init__(self, run: Run, fights: int, mean_exchanges: float) -> None:
        self._run = run
        self.sample_size = max(1, min(fights, _SAMPLE_FIGHTS, int(_SAMPLE_EXCHANGES / mean_exchanges)))

    @cached_property
    def _sample(self) -> Sample:
        return Sample(*self._run.steps(range(self.sample_size)), self.sample_size)

    def table(self, name: str) -> "DataFrame":
        from dracak.results.details import BUILDERS

        return BUILDERS[name](self._sample)


class Solved:
    names = tuple(name for name in TABLES if name != "sequences")
    sample_size = None

    def __init__(self, odds: Odds, course: Course) -> None:
        self.odds, self.course = odds, course

    @cached_property
    def census(self) -> Census:
        return Census(self.odds, self.course)

    def table(self, name: str) -> "DataFrame":
        from dracak.results.details import BUILDERS
        from dracak.results.plans import plan_table

        return plan_table(self.odds, self.course.visits) if name == "plan" else BUILDERS[name](self.census)
