"""What does best play do, and how much does each named policy lose against it?"""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from dracak.results.answers import solve
from dracak.scenario.loading import Source, load
from dracak.scenario.policy import NAMED_POLICIES
from dracak.studies.choices import aim_remarks
from dracak.studies.edits import under_policies
from dracak.studies.runner import Options, running
from dracak.studies.scope import Encounter, fights_for
from dracak.studies.study import About, Study, by_fight, stated
from dracak.studies.trials import Trial


def plan(scenario: Source, *, encounter: Encounter = None, **options: Unpack[Options]) -> Study:
    """The picks of `optimal` in each situation that it reaches, the most often met first.

    Its aim, prices and forbidden choices are the scenario's [best_play]. `compare` has the policies as a table.
    """
    best = load(scenario).with_policy("optimal")
    ran: list[Trial] = []
    tables, conclusions, remarks = [], {}, {}
    with running(**options) as runner:
        for name, fight in fights_for(best, "win", encounter).items():
            trials = runner.run(under_policies(fight, ("optimal", *NAMED_POLICIES)), engine="solve")
            at_best, *named = trials.values()
            limit = at_best.outcome.raised.get("max_exchanges", fight.max_exchanges)
            tables.append(solve(fight.vary({"max_exchanges": limit})).plan.assign(encounter=name))
            losses = [replace(runner.gap(at_best, other, "win"), policy=other.label()).as_size() for other in named]
            conclusions[name] = [stated("plan", win=at_best["win"], hero_out=at_best["hero_out"])]
            remarks[name] = [stated("regrets", by_policy=tuple(sorted(losses, key=lambda lost: lost.value)))]
            ran += trials.values()
    about = About.of("plan", "win", ran, by_fight(conclusions), [*by_fight(remarks), *aim_remarks(best)])
    return Study.of(pd.concat(tables, ignore_index=True).fillna(""), about)
