"""What does best play do, and how much does each named policy lose against it?"""

from typing import Unpack

from dracak.engine.answers import solve
from dracak.scenario.loading import Source, load
from dracak.scenario.policy import NAMED_POLICIES
from dracak.studies.choices import at_best
from dracak.studies.edits import under_policies
from dracak.studies.phrases import said
from dracak.studies.runner import Options, running
from dracak.studies.study import Study


def plan(scenario: Source, **options: Unpack[Options]) -> Study:
    """The picks of `optimal` in each situation that it reaches, the most often met first.

    Its aim, prices and forbidden choices are the scenario's [best_play]. `compare` has the policies as a table.
    """
    best = at_best(load(scenario))
    result = solve(best)
    options["engine"] = "solve"
    with running(**options) as runner:
        trials = runner.run(under_policies(best, NAMED_POLICIES))
    win, hero_out = result["win"], result["hero_out"]
    gaps = sorted((round(win.value - trial.figures["win"].value, 9) + 0.0, name) for name, trial in trials.items())
    answer = (
        f"Best play (aim: {best.best_play.aim}) wins {said(win)}, and a hero goes out in {said(hero_out)} of fights."
    )
    losses = "What each named policy loses against it, in points of win: " + ", ".join(
        f"{name} {100 * gap:.1f}" for gap, name in gaps
    )
    return Study.of(result.plan, runner.about("plan", "win", trials.values(), answer, f"{losses}."))
