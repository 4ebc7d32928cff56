"""What every study returns. It holds data alone; `present` puts that into words, when they are asked for."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

import pandas as pd

from dracak.display import present
from dracak.outputs import PathLike
from dracak.scenario.model import Scenario
from dracak.studies.figure import Figure
from dracak.studies.trials import Trial
from dracak.translation import current

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dracak.studies.lines import Lines


class Statement(NamedTuple):
    """One thing that a study says. `what` picks the sentence, and `facts` are the figures and names in it."""

    what: str
    facts: Mapping[str, Any]
    policies: tuple[str, ...] = ()
    """The policies that it holds under, unless its figures say so."""
    fight: str = ""
    """Where the study is of several fights, the one that it is about."""


def stated(what: str, **facts: Any) -> Statement:
    return Statement(what, facts)


def by_policy(statements: Mapping[str, Statement]) -> list[Statement]:
    """What is said under each policy, with the policies of which the same is said taken together."""
    merged: list[Statement] = []
    for statement in statements.values():
        if statement not in merged:
            merged.append(statement)
    return [
        statement._replace(policies=tuple(policy for policy, own in statements.items() if own == statement and policy))
        for statement in merged
    ]


def by_fight(statements: Mapping[str, Iterable[Statement]]) -> list[Statement]:
    """What is said of each fight, with its name if there are several."""
    return [
        statement._replace(fight=name if len(statements) > 1 else "")
        for name, own in statements.items()
        for statement in own
    ]


def methods_of(trials: Iterable[Trial]) -> list[Statement]:
    """How the figures were got."""
    trials = list({trial.key: trial for trial in trials}.values())
    outcomes = [trial.outcome for trial in trials]
    found = [stated("stand-in gm")] * any(outcome.stand_in for outcome in outcomes)
    found += [stated("learned")] * any(outcome.learned for outcome in outcomes)
    for limit in ("max_exchanges", "max_fights"):
        if most := max((outcome.raised.get(limit, 0) for outcome in outcomes), default=0):
            found.append(stated(f"raised {limit}", limit=most))
    if is_cut := any(outcome.cut or outcome.outlasts for outcome in outcomes):
        found.append(stated("cut off"))
    if not (simulated := [trial for trial in trials if trial.outcome.engine == "simulate"]):
        return [*found, stated("solved" if is_cut or any(outcome.learned for outcome in outcomes) else "exact")]
    method = simulated[0].method
    found.append(
        stated("simulated" if len(simulated) == len(trials) else "mixed", fights=method.fights, seed=str(method.seed))
    )
    return found + [stated("fewer fights")] * any(trial.outcome.raised for trial in simulated)


class Plan(NamedTuple):
    """The lines of each hero in one fight, and that fight with the lines as their policies."""

    fight: str
    party: tuple["Lines", ...]
    scenario: Scenario


class Varied(NamedTuple):
    """What a label in a study's table stands for: these changes to this scenario, which may have a name."""

    name: str
    scenario: Scenario
    changes: Mapping[str, Any]


class Suggestion(NamedTuple):
    """Changes that were tried, for `Scenario.vary`, or in a game for `Game.vary`."""

    changes: Mapping[str, Any]
    figure: Figure | None
    """The main one that they lead to."""
    statement: Statement
    czech_title: str = ""
    """Of the statement's fight."""

    @property
    def words(self) -> str:
        """What changes and what comes of it, in the current language."""
        return str(present("study_words:suggestion_words", self))

    def __repr__(self) -> str:
        return f"Suggestion({self.words!r})"


class About(NamedTuple):
    kind: str = "table"
    metric: str = "win"
    conclusions: tuple[Statement, ...] = ()
    remarks: tuple[Statement, ...] = ()
    varied: tuple[str, ...] = ()
    seed: int | None = None
    """None where nothing was simulated."""
    columns: tuple[str, ...] = ()
    """Those that the study was made with, which its chart needs."""
    plans: tuple[Plan, ...] = ()
    tables: Mapping[str, pd.DataFrame] = {}
    """Further tables, by name."""
    changes: Mapping[str, Any] = {}
    """A game's bonuses, by path."""
    suggestions: tuple[Suggestion, ...] = ()
    """The best first."""
    scenario: Scenario | None = None
    """The one that the paths in `varied` lead into."""
    variants: Mapping[str, Varied] = {}
    """By label, those that go by their paths in the table."""
    czech_titles: Mapping[str, str] = {}
    """For fights whose titles ship with dracak."""

    @classmethod
    def of(
        cls,
        kind: str,
        metric: str,
        trials: Iterable[Trial],
        conclusions: Iterable[Statement] = (),
        remarks: Iterable[Statement] = (),
        varied: Iterable[str] = (),
    ) -> "About":
        trials = list(trials)
        seed = next((trial.method.seed for trial in trials if trial.outcome.engine == "simulate"), None)
        return cls(kind, metric, tuple(conclusions), (*remarks, *methods_of(trials)), tuple(varied), seed)

    def with_fights_named(self, names: Mapping[str, str]) -> "About":
        def renamed(statement: Statement) -> Statement:
            facts = statement.facts
            if statement.what == "one encounter":
                facts = {"name": names.get(facts["name"], facts["name"])}
            return statement._replace(facts=facts, fight=names.get(statement.fight, statement.fight))

        return self._replace(
            conclusions=tuple(map(renamed, self.conclusions)),
            remarks=tuple(map(renamed, self.remarks)),
            plans=tuple(plan._replace(fight=names.get(plan.fight, plan.fight)) for plan in self.plans),
        )

    def title(self, fight: str) -> str:
        """A fight's name in the current language."""
        return self.czech_titles.get(fight, fight) if current() == "cs" else fight

    @property
    def shown(self) -> "About":
        """With its fights named in the current language."""
        return self.with_fights_named({fight: self.title(fight) for fight in self.czech_titles})

    @property
    def answer(self) -> str:
        """The conclusions in words, in the current language."""
        return str(present("study_words:answer", self.shown))

    @property
    def notes(self) -> tuple[str, ...]:
        """The remarks in words."""
        return tuple(present("study_words:note", remark) for remark in self.shown.remarks)


class Study(pd.DataFrame):
    """A pandas table. `about` holds the answer, the notes on it and the seed. Sorted or filtered, it is still one."""

    _metadata: ClassVar[list[str]] = ["about"]
    about = About()

    @property
    def _constructor(self) -> type["Study"]:
        return Study

    @classmethod
    def of(cls, rows: Iterable[dict[str, Any]] | pd.DataFrame, about: About, columns: Iterable[str] = ()) -> "Study":
        """`columns` come first, and are there even if there are no rows."""
        table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
        study = cls(table.reindex(columns=list(dict.fromkeys([*columns, *table.columns]))))
        study.about = about._replace(columns=about.columns or tuple(study.columns))
        return study

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        return cast("Axes", present("charts.studies:study_chart", self, ax))

    def save(self, path: PathLike) -> Path:
        """As .csv, .xlsx or .json for the table, and .png, .svg or .pdf for the chart; a plan's lines as .toml."""
        return Path(present("exports:save_study", self, path))

    def _repr_html_(self) -> str:
        return str(present("study_text:study_html", self))
