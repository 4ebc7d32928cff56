"""The scenario that a report is about, with the runs that its sections share."""

from collections.abc import Mapping
from functools import cached_property, partial
from itertools import product
from typing import Any

import pandas as pd

from dracak.engine.answers import solve
from dracak.engine.estimates import Estimate
from dracak.engine.graph import Budget
from dracak.engine.results import Result
from dracak.errors import TooLargeError
from dracak.present.charts.studies import ranking
from dracak.present.language import _
from dracak.present.report.document import Chart
from dracak.present.terms import policy
from dracak.rules.cast import Cast
from dracak.rules.tactics import plays_best
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.presets import preset_names
from dracak.studies.choices import at_best
from dracak.studies.edits import CONTRASTING_POLICIES, Changes, one_fight, under_policies
from dracak.studies.runner import Runner
from dracak.studies.trials import Trial, could_fit

# A report runs best play dozens of times, so it allows far less than one solve may take.
_BEST_PLAY_BUDGET = Budget(states=20_000, transitions=1_500_000)
_ROOMY_BUDGET = Budget(states=3_000, transitions=150_000)


class Subject:
    """`scenario` has a fair GM and no best play, since those say nothing of any metric but `win`."""

    def __init__(self, written: Scenario, runner: Runner, is_chapter: bool = False) -> None:
        self.written, self.runner, self.is_chapter = written, runner, is_chapter
        self.scenario = written.vary({"gm.style": None, "best_play": None})
        if plays_best(written):
            named = runner.run(under_policies(one_fight(self.scenario), LISTED_POLICIES))
            self.scenario = self.scenario.with_policy(max(named, key=lambda name: named[name].figures["win"].value))
        self.fight = one_fight(self.scenario)
        self.cast = Cast(self.fight, self.fight)
        self.hero = self.fight.heroes[0]
        self.policies = under_policies(self.fight, None, LISTED_POLICIES)
        self.own = next(iter(self.policies))
        self.contrasting = list(dict.fromkeys([self.own, *CONTRASTING_POLICIES]))

    @property
    def own_name(self) -> str:
        return policy(self.own)

    @cached_property
    def results(self) -> dict[str, Result]:
        return {label: self.runner.result(played) for label, played in self.policies.items()}

    def _solved_at_best(self, budget: Budget) -> Result | None:
        try:
            return solve(at_best(self.fight), budget=budget) if could_fit(self.fight) else None
        except TooLargeError:
            return None

    @cached_property
    def _best_if_tiny(self) -> Result | None:
        return self._solved_at_best(_ROOMY_BUDGET)

    @cached_property
    def best(self) -> Result | None:
        """The fight under best play, if it is small enough to be solved again and again."""
        return self._best_if_tiny or self._solved_at_best(_BEST_PLAY_BUDGET)

    @property
    def is_tiny(self) -> bool:
        return self._best_if_tiny is not None

    @cached_property
    def open_duels(self) -> list[Scenario]:
        """Each shipped class against each shipped foe, where some policy neither surely wins nor surely loses."""
        pairs = product(preset_names("heroes"), preset_names("foes"))
        duels = [self.fight.vary({"heroes": [hero], "foes": [foe]}) for hero, foe in pairs]
        wins = (self.runner.run(under_policies(duel, CONTRASTING_POLICIES)).values() for duel in duels)
        return [
            duel
            for duel, trials in zip(duels, wins, strict=True)
            if any(0.1 < trial.figures["win"].value < 0.9 for trial in trials)
        ]

    def win(self, changes: Changes | None = None) -> Estimate:
        return self.runner.one(self.fight.vary(changes or {})).figures["win"]

    def table(
        self, variants: Mapping[tuple[Any, ...], Scenario], columns: list[str], metric: str = "win"
    ) -> pd.DataFrame:
        """One metric of each variant, with its key spread over `columns`."""
        trials: dict[tuple[Any, ...], Trial] = self.runner.run(variants)
        return pd.DataFrame(
            [(*key, *trial.figures[metric]) for key, trial in trials.items()], columns=[*columns, *Estimate._fields]
        )

    def numbers(self, *metrics: str) -> pd.DataFrame:
        rows = [(label, metric, *result[metric]) for label, result in self.results.items() for metric in metrics]
        return pd.DataFrame(rows, columns=["policy", "metric", *Estimate._fields])

    def wins_chart(self) -> Chart:
        wins = self.numbers("win")
        if self.best:
            wins = pd.concat(
                [wins, pd.DataFrame([{"policy": "optimal", "metric": "win", **self.best["win"]._asdict()}])]
            )
        wins = wins.sort_values("value", ascending=False, kind="stable")
        draw = partial(ranking, [*map(policy, wins.policy)], wins, "win")
        return Chart(_("The chance to win under each policy."), draw, wins)

    def stacked(self, table: str, results: Mapping[str, Result] | None = None) -> pd.DataFrame:
        frames = {label: result.table(table) for label, result in (results or self.results).items()}
        return pd.concat(frames, names=["policy"]).reset_index(0).reset_index(drop=True)

    def under_own(self) -> str:
        return _("Policy: {policy}.", policy=self.own_name)


def figure_of(row: Any) -> Estimate:
    """Of a table's row."""
    return Estimate(*(float(row[field]) for field in Estimate._fields))
