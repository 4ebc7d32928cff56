"""What does good play do, in a few lines for each hero, and how much do those and each named policy lose?"""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from dracak.results.questions import situations_met
from dracak.rules.tactics import aim_of
from dracak.scenario.fights import named_scenes
from dracak.scenario.loading import Source, load
from dracak.scenario.policy import NAMED_POLICIES
from dracak.studies.choices import aim_remarks, played_well
from dracak.studies.edits import policy_name
from dracak.studies.lines import as_policies, following, lines_of
from dracak.studies.runner import Options, running
from dracak.studies.scope import Encounter, fights_for, in_no_language
from dracak.studies.study import About, Plan, Study, Suggestion, by_fight, stated
from dracak.studies.trials import Trial


def plan(scenario: Source, *, encounter: Encounter = None, **options: Unpack[Options]) -> Study:
    """The picks of good play in each situation that it reaches, the most often met first.

    `about.plans` boils them down to a few lines for each hero, and saving as .toml writes those as policies.
    The aim, prices and forbidden choices are the scenario's [best_play]. `compare` has the policies as a table.
    """
    loaded = load(scenario)
    is_one_of_many = len(named_scenes(loaded)) > 1
    ran: list[Trial] = []
    tables, plans, conclusions, remarks = [], [], {}, {}
    suggestions = []
    with running(**options) as runner:
        for name, written in fights_for(loaded, "win", encounter).items():
            fight = played_well(written, unless_skilled=True)
            # The lines are fitted to the same aim, and free to pick targets if good play is.
            aiming = fight.vary({"best_play.aim": aim_of(fight), "skill": None})
            party = lines_of(runner, aiming)
            by_lines = following(aiming, party)
            named = {policy: written.with_policy(policy) for policy in NAMED_POLICIES}
            trials = runner.run({"": aiming, "lines": by_lines, **named})
            well, lines, *others = trials.values()
            limit = well.outcome.raised.get("max_exchanges", fight.max_exchanges)
            tables.append(situations_met(aiming.vary({"max_exchanges": limit})).assign(encounter=name))
            plans.append(Plan(name, tuple(party), by_lines))
            said = stated("lines", win=lines["win"], hero_out=lines["hero_out"])._replace(fight=name * is_one_of_many)
            suggestions.append(Suggestion(as_policies(party), lines["win"], said))
            losses = [replace(runner.gap(well, other, "win"), policy=other.label()).as_size() for other in others]
            conclusions[name] = [
                stated(f"plan {policy_name(fight)}", win=well["win"], hero_out=well["hero_out"]),
                stated(
                    "lines",
                    win=lines["win"],
                    hero_out=lines["hero_out"],
                    less=runner.gap(lines, well, "win"),
                    more=runner.gap(lines, well, "hero_out"),
                ),
            ]
            by_policy = tuple(sorted(losses, key=lambda lost: lost.value))
            remarks[name] = [stated(f"regrets {policy_name(fight)}", by_policy=by_policy), *aim_remarks(fight)]
            ran += trials.values()
    about = About.of("plan", "win", ran, by_fight(conclusions), by_fight(remarks))
    about = about._replace(plans=tuple(plans), suggestions=tuple(suggestions))
    return in_no_language(Study.of(pd.concat(tables, ignore_index=True).fillna(""), about), loaded)
