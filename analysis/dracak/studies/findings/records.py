"""A claim about a fight, and the finding that comes of trying it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from dracak.display import present
from dracak.scenario.model import Scenario
from dracak.studies.differences import Edit
from dracak.studies.edits import Changes
from dracak.studies.effects import Move
from dracak.studies.figure import Figure
from dracak.studies.targets import Target

Level = Literal["fault", "pattern", "figure", "near miss"]
Verdict = Literal["holds", "fails", "reverses", "undecided", "never used", "not run"]


def at_least(size: float) -> Target:
    return Target("", size, inf)


def at_most(size: float) -> Target:
    return Target("", -inf, size)


class Measure(NamedTuple):
    """A claim's size in one fight, with the figures and names that it rests on."""

    size: Figure
    subject: str = ""
    facts: Mapping[str, Any] = {}
    shown_by: Changes = {}  # noqa: RUF012
    """The changes to the fight under which `solve` shows it."""


@dataclass(frozen=True)
class Claim:
    """It holds of a fight whose `measure` lies within `bar`."""

    name: str
    level: Level
    measure: Callable[..., Measure | None]
    """Of one scenario, or of two for a claim about their difference. None where the claim makes no sense."""
    bar: Target
    near: Target | None = None
    """A size that falls short of the bar but lies within this is still shown, as a near miss."""
    opposite: Target | None = None
    assumptions: Callable[[str], bool] = lambda assumption: assumption != "policy"
    """Which assumptions it is tried under. Most claims name their policies themselves."""
    remedies: Callable[[Scenario, Measure], Iterable[Changes | None]] = lambda _fight, _measure: ()
    """What might mend it, the mildest first."""
    follows_the_policy: bool = True
    """Whether its measure plays the fight by the scenario's own policy."""

    def may_be_near(self, measure: Measure | None) -> bool:
        return bool(measure and self.near and self.near.verdict(measure.size) != "no")

    def verdict(self, measure: Measure | None) -> Verdict:
        if measure is None:
            return "fails"
        if measure.size.unused and self.opposite:
            return "never used"
        if measure.size.kind == "not run":
            return "not run"
        if (verdict := self.bar.verdict(measure.size)) == "yes":
            return "holds"
        if self.opposite and self.opposite.verdict(measure.size) == "yes":
            return "reverses"
        return "fails" if verdict == "no" else "undecided"


class Attempt(NamedTuple):
    """The claim under another setting of one assumption."""

    assumption: str
    setting: str
    size: Figure | None
    verdict: Verdict
    is_as_written: bool = False
    """The setting is the one that the fight already has, so it is no test."""


class Advice(NamedTuple):
    """A change that was tried. `size` is what is left of the finding; None if it no longer applies."""

    changes: Changes
    edits: tuple[Edit, ...]
    size: Figure | None
    cures: bool
    costs: tuple[Move, ...]


@dataclass(frozen=True)
class Finding:
    claim: str
    level: Level
    fight: str
    subject: str
    size: Figure
    bar: Target
    facts: Mapping[str, Any] = field(default_factory=dict)
    shown_by: Changes = field(default_factory=dict)
    """Paths into the designer's own scenario, as are those of the advice."""
    attempts: tuple[Attempt, ...] = ()
    is_shortlisted: bool = False
    """It was tried only under the assumptions that move its fight most."""
    advice: Advice | None = None
    remedies_tried: int = 0

    @property
    def tests(self) -> tuple[Attempt, ...]:
        return tuple(attempt for attempt in self.attempts if not attempt.is_as_written)

    @property
    def is_robust(self) -> bool:
        return bool(self.tests) and all(attempt.verdict == "holds" for attempt in self.tests)

    def __str__(self) -> str:
        return str(present("findings:finding_text", self))
