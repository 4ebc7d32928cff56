"""The scenario that a report is about, with the runs that its sections share."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from dracak.results.result import Result
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import at_best, best_play_is_quick
from dracak.studies.edits import CONTRASTING_POLICIES, under_policies
from dracak.studies.effects import lead_metric
from dracak.studies.figure import Figure
from dracak.studies.findings.examining import Examiner
from dracak.studies.runner import Runner
from dracak.studies.scope import Encounter, fight_named
from dracak.translation import _


class Subject:
    """Sections that follow one fight take `fight`: the one asked for, or else the one with the most at stake.

    It has a fair GM and no best play, since those say nothing of any metric but `win`.
    """

    def __init__(self, written: Scenario, runner: Runner, encounter: Encounter = None) -> None:
        self.written, self.runner = written, runner
        self.examiner = Examiner(runner, written)
        self.scenario, self.fights = self.examiner.scenario, self.examiner.fights
        self.name = self._gravest() if encounter is None else fight_named(written, encounter)
        self.fight = self.fights[self.name]
        self.policies = under_policies(self.fight, None, ("skilled", *LISTED_POLICIES))
        self.skilled = self.fight.with_policy("skilled")
        self.own = next(iter(self.policies))
        self.contrasting = list(dict.fromkeys([self.own, *CONTRASTING_POLICIES]))
        self.metric = lead_metric(runner, self.fight)

    @property
    def is_learned(self) -> bool:
        """Then every variant of the fight takes a second or two, and sections run fewer."""
        return bool(self.runner.one(self.fight).outcome.learned)

    def _gravest(self) -> str:
        trials = self.runner.run(self.fights)
        return max(trials, key=lambda name: (round(trials[name]["hero_out"].value, 3), trials[name]["taken"].value))

    @property
    def has_encounters(self) -> bool:
        return len(self.scenario.scenes) > 1

    @property
    def scope(self) -> str:
        """For a section that follows `fight` alone."""
        return _("Encounter: {name}", name=self.name) if self.has_encounters else ""

    @cached_property
    def results(self) -> dict[str, Result]:
        return {label: self.runner.result(played) for label, played in self.policies.items()}

    @cached_property
    def at_best(self) -> Scenario | None:
        """The fight under best play, if it is small enough to be solved again and again."""
        return self.fight.vary(at_best(self.fight) | {"best_play": None}) if best_play_is_quick(self.fight) else None

    def figure(self, metric: str, scenario: Scenario | None = None) -> Figure:
        return self.runner.one(scenario or self.fight)[metric]

    def by_policy(self, metric: str) -> list[Figure]:
        """The fight's own policy first."""
        return [trial[metric] for trial in self.runner.run(self.policies).values()]

    def by_named_policy(self, metric: str) -> list[Figure]:
        return [trial[metric] for trial in self.runner.run(under_policies(self.fight, LISTED_POLICIES)).values()]

    def table(self, variants: Mapping[tuple[Any, ...], Scenario], columns: list[str], metric: str) -> pd.DataFrame:
        """One metric of each variant, with its key spread over `columns`."""
        return pd.DataFrame(
            {"policy": trial.label()} | dict(zip(columns, key, strict=True)) | trial[metric].row()
            for key, trial in self.runner.run(variants).items()
        )

    def numbers(self, *metrics: str) -> pd.DataFrame:
        return as_table([figure for metric in metrics for figure in self.by_policy(metric)])

    def stacked(self, table: str) -> pd.DataFrame:
        frames = {label: result.table(table) for label, result in self.results.items()}
        return pd.concat(frames, names=["policy"]).reset_index(0).reset_index(drop=True)


def as_table(figures: list[Figure]) -> pd.DataFrame:
    return pd.DataFrame({"fight": figure.fight, "policy": figure.policy} | figure.row() for figure in figures)
