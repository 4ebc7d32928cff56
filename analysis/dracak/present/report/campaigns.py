"""Sections beyond one fight: campaigns, and other heroes against other foes."""

from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dracak.engine.estimates import Estimate, average
from dracak.present import charts
from dracak.present.charts import marks
from dracak.present.charts.style import drawing, scale
from dracak.present.figures import count, estimate, number
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.summary import fights_to_out
from dracak.present.terms import term
from dracak.scenario.loading import load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.presets import preset_names
from dracak.studies.edits import GM_PROFILES, for_metrics, under_policies, with_gm
from dracak.studies.lineups import meeting, parties
from dracak.studies.matrix import matrix
from dracak.studies.runner import Runner
from dracak.studies.study import Study

_HEALING = (0, 1, 2, 4, "full")
_PARTY = ("valecnik", "hranicar", "kouzelnik", "zlodej")
_MOST_HEROES, _MOST_FOES = 6, 6


def lasting(subject: Subject) -> Section | None:
    scenario = for_metrics(subject.scenario, ["fights_to_out"])
    results = {
        label: subject.runner.result(played)
        for label, played in under_policies(scenario, None, LISTED_POLICIES).items()
    }
    own, settings = results[subject.own].campaign, scenario.campaign
    assert own
    assert settings
    if all(result.campaign and result.campaign.survival[-1].value > 0.999 for result in results.values()):
        return None
    healing = sorted({*_HEALING, settings.heal}, key=lambda heal: float("inf") if heal == "full" else float(heal))
    gms = {"fair": scenario} | {profile: with_gm(scenario, profile) for profile in GM_PROFILES}
    variants = {(str(heal), gm): played.vary({"campaign.heal": heal}) for heal in healing for gm, played in gms.items()}
    trials = subject.runner.run(variants)
    table = subject.table(variants, ["heal", "gm"], "fights_to_out").assign(
        at_least=[t.at_least for t in trials.values()]
    )
    profiles = sorted((trials[str(settings.heal), gm] for gm in GM_PROFILES), key=lambda t: t.figures["fights_to_out"])
    low, high = (
        f"{'≥ ' * trial.at_least}{count(trial.figures['fights_to_out'])}" for trial in (profiles[0], profiles[-1])
    )
    answer = _(
        "The mean number of fights to a hero's VYŘAZENÍ is {mean} (healing between fights: {heal}); "
        "over the GM profiles it runs from {low} to {high}.",
        mean=fights_to_out(own),
        heal=_heal_name(str(settings.heal)),
        low=low,
        high=high,
    )
    answer += f" {subject.under_own()}"
    if not subject.scenario.campaign:
        answer += " " + _(
            "The scenario has no campaign, so the defaults are used: no healing, at most {most} fights.",
            most=settings.max_fights,
        )
    caption = _(
        "Mean fights to VYŘAZENÍ by what is healed between them. The diamond is the scenario's GM, "
        "and the bar the range over GM profiles, which is no bound."
    )
    if table.at_least.any():
        caption += " " + _("≥ marks where some outlast the limit of {most} fights.", most=settings.max_fights)
    blocks: list[Block] = [
        Chart(caption, partial(_draw_healing, table), table),
        Chart(
            _("The chance that no hero has been out yet, under each policy."),
            partial(charts.survival, results),
            subject.stacked("survival", results),
        ),
    ]
    return Section(_("How many fights until VYŘAZENÍ?"), answer, blocks)


def _heal_name(heal: str) -> str:
    return _("everything") if heal == "full" else _("nothing") if heal == "0" else heal


def _draw_healing(table: pd.DataFrame, ax: Axes) -> None:
    names, ranges, ends = [], [], []
    for heal, own in table.groupby("heal", sort=False):
        names.append(_heal_name(str(heal)))
        ranges.append((own.value.iloc[0], own.low.min(), own.high.max()))
        extremes = own.sort_values("value").iloc[[0, -1]].to_dict("records")
        first, last = (f"{'≥ ' * row['at_least']}{number(row['value'])}" for row in extremes)
        ends.append((first, last))
    with drawing(ax, marks.height_for(len(names), 0.24)):
        marks.spans(ax, names, ranges, ends)
        scale(ax.xaxis)
        ax.set(xlabel=term("metric", "fights_to_out"), ylabel=_("Healed"))


def alone_against_each_foe(runner: Runner, fight: Scenario) -> dict[str, list[Estimate]]:
    """Each hero's `win` against one of each of the scenario's foes. `balance` tunes the mean of these."""
    heroes = parties(fight, [hero.written() | {"count": 1} for hero in fight.heroes[:_MOST_HEROES]])
    foes = [foe.written() for foe in fight.foes[:_MOST_FOES]]
    return {
        name: [runner.one(meeting(fight, side, foe, 1)).figures["win"] for foe in foes] for name, side in heroes.items()
    }


def classes(subject: Subject) -> Section | None:
    fight, runner = subject.fight, subject.runner
    if not fight.foes:
        return None
    heroes: list[Any]
    party: list[Any]
    if subject.is_chapter:
        heroes, party = list(preset_names("heroes")), list(_PARTY)
        caption = _("The shipped classes, and a party of four, against one of each shipped foe. All are illustrative.")
    elif len(subject.cast.heroes) > 1:
        heroes, party = ([hero.written() | {"count": 1} for hero in fight.heroes[:_MOST_HEROES]], list(fight.heroes))
        caption = _("Each hero alone, and the whole party, against each of the scenario's foes.")
    else:
        heroes, party = [subject.hero], [subject.hero] * 2
        caption = _("The hero alone, and a party of two such heroes, against the scenario's foes.")
        if subject.hero.wounds:
            shipped = load({"heroes": preset_names("heroes"), "foes": ["orc"]}).heroes
            heroes += [hero.written() | {"name": f"{hero.name}*"} for hero in shipped]
            caption += " " + _("A star marks a shipped, illustrative class.")
    study = matrix(
        None if subject.is_chapter else fight,
        heroes=[*heroes, party],
        foes=None if subject.is_chapter else fight.foes[:_MOST_FOES],
        counts=[1] if subject.is_chapter else [1, 2, 3][: max(1, _MOST_FOES // len(fight.foes))],
        runner=runner,
    )
    sides = list(dict.fromkeys(study.heroes))
    singly = study[(study["count"] == 1) & (study.policy == study.policy.iloc[0])]
    *alone, together = (
        (average([figure_of(row) for row in singly[singly.heroes == side].to_dict("records")]), side) for side in sides
    )
    (low, weakest), (high, strongest) = min(alone), max(alone)
    answer = _("On average over these foes, one at a time, the party wins {party}.", party=estimate(together[0]))
    answer += " " + (
        _("A hero alone wins {win}.", win=estimate(high))
        if high.low - low.high < 0.005
        else _(
            "Alone, {strongest} does best with {high} and {weakest} worst with {low}.",
            strongest=strongest,
            high=estimate(high),
            weakest=weakest,
            low=estimate(low),
        )
    )
    answer += f" {subject.under_own()}"
    shown = Study.of(study.replace({"heroes": {together[1]: _("Party")}}), study.about)
    return Section(_("How do classes and parties fare against foes?"), answer, [Chart(caption, shown.chart, study)])
