"""The section on each hero, and the party, against each foe."""

from typing import Any

import pandas as pd

from dracak.present.report.document import Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.study_parts import figures_in
from dracak.scenario.loading import load
from dracak.scenario.presets import preset_names
from dracak.studies.figure import mean
from dracak.studies.lineups import usual_foes, usual_heroes
from dracak.studies.matrix import matrix
from dracak.studies.study import Study
from dracak.translation import _


def classes(subject: Subject) -> Section | None:
    scenario = subject.scenario
    if not (foes := usual_foes(scenario)):
        return None
    heroes: list[Any] = usual_heroes(scenario)
    party: list[Any] = list(scenario.heroes)
    if sum(hero.count for hero in party) > 1:
        caption = _("Each hero alone, and the whole party, against each of the scenario's foes.")
    else:
        party *= 2
        caption = _("The hero alone, and a party of two such heroes, against the scenario's foes.")
        if party[0].wounds:
            shipped = load({"heroes": preset_names("heroes"), "foes": ["orc"]}).heroes
            heroes += [hero.written() | {"name": f"{hero.name}*"} for hero in shipped]
            caption += " " + _("A star marks a shipped, illustrative class.")
    has_room = len(foes) <= 2 and all(foe.get("count", 1) == 1 for foe in foes)
    study = matrix(
        scenario,
        heroes=[*heroes, party],
        counts=(1, 2, 3) if has_room else None,
        runner=subject.runner,
    )
    own = pd.DataFrame(study[study.policy == study.policy.iloc[0]])
    rows = own[own["count"] == 1] if has_room else own
    *alone, together = ((mean(figures_in(each)), str(side)) for side, each in rows.groupby("heroes", sort=False))
    answer = say(
        "Under {party.policy}, on average over these foes, one kind at a time, the party wins {party}.",
        party=together[0],
    )
    if len(scenario.heroes) == 1:
        win, hero = alone[0]
        answer += " " + say("{hero} alone wins {win}.", hero=hero, win=win)
    if len(alone) > 1:
        (low, weakest), *_between, (high, strongest) = sorted(alone, key=lambda entry: entry[0].value)
        answer += " " + say(
            "Alone, the heroes win from {low} for {weakest} to {high} for {strongest}.",
            low=low,
            weakest=weakest,
            high=high,
            strongest=strongest,
        )
    shown = Study.of(study.replace({"heroes": {together[1]: _("Party")}}), study.about)
    return Section(_("How do classes and parties fare against foes?"), answer, [Chart(caption, shown.chart, study)])
