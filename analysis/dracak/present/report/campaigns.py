"""Sections beyond one fight: campaigns, and other heroes against other foes."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from dracak.present import charts
from dracak.present.charts import marks
from dracak.present.charts.style import drawing, scale
from dracak.present.figures import count, number, percent
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.summary import fights_to_out
from dracak.present.terms import term
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.presets import preset_names
from dracak.studies.edits import CONTRASTING_POLICIES, GM_PROFILES, for_metrics, under_policies, with_gm
from dracak.studies.matrix import matrix
from dracak.studies.study import Study

_HEALING = (0, 1, 2, 4, "full")
_PARTY = ("valecnik", "hranicar", "kouzelnik", "zlodej")
_MOST_FOES = 6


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
    healing = sorted(
        {*_HEALING, settings.heal}, key=lambda heal: float("inf") if heal == "full" else float(heal)
    )
    gms = {"fair": scenario} | {profile: with_gm(scenario, profile) for profile in GM_PROFILES}
    variants = {
        (str(heal), gm): played.vary({"campaign.heal": heal})
        for heal in healing
        for gm, played in gms.items()
    }
    trials = subject.runner.run(variants)
    table = subject.table(variants, ["heal", "gm"], "fights_to_out").assign(
        at_least=[t.at_least for t in trials.values()]
    )
    profiles = sorted(
        (trials[str(settings.heal), gm] for gm in GM_PROFILES), key=lambda t: t.figures["fights_to_out"]
    )
    low, high = (
        f"{'≥ ' * trial.at_least}{count(trial.figures['fights_to_out'])}"
        for trial in (profiles[0], profiles[-1])
    )
    answer = _(
        "The mean number of fights to a hero's VYŘAZENÍ is {mean} (healing between fights: {heal}); "
        "over the GM profiles it runs from {low} to {high}.",
        mean=fights_to_out(own), heal=_heal_name(str(settings.heal)), low=low, high=high,
    )  # fmt: skip
    answer += f" {subject.under_own()}"
    if not subject.scenario.campaign:
        answer += " " + _(
            "The scenario has no campaign, so the defaults are used: no healing, at most {most} fights.",
            most=settings.max_fights,
        )
    caption = _(
        "Mean fights to VYŘAZENÍ by what is healed between them. The bar is the range over GM profiles, which is no bound. "
        "≥ marks where some outlast the limit of {most} fights.",
        most=settings.max_fights,
    )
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
        first, last = (
            f"{'≥ ' * row.at_least}{number(row.value)}"
            for row in own.sort_values("value").iloc[[0, -1]].itertuples()
        )
        ends.append((first, last))
    with drawing(ax, marks.height_for(len(names), 0.24)):
        marks.spans(ax, names, ranges, ends)
        scale(ax.xaxis)
        ax.set(xlabel=term("metric", "fights_to_out"), ylabel=_("Healed"))


def classes(subject: Subject) -> Section | None:
    fight = subject.fight
    if not fight.foes:
        return None
    if subject.is_chapter:
        study = matrix(heroes=[*preset_names("heroes"), _PARTY], counts=[1], runner=subject.runner)
        party, caption = (
            1,
            _(
                "The shipped classes, and a party of four, against one of each shipped foe. All of them are illustrative."
            ),
        )
    else:
        party = int(len(fight.heroes) > 1)
        heroes = [*fight.heroes[:5], fight.heroes] if party else [fight.heroes[0], *preset_names("heroes")]
        counts = [1, 2, 3][: max(1, _MOST_FOES // len(fight.foes))]
        study = matrix(
            fight,
            heroes=heroes,
            foes=fight.foes[:_MOST_FOES],
            counts=counts,
            policies=CONTRASTING_POLICIES,
            runner=subject.runner,
        )
        caption = (
            _("Each hero alone, and the whole party, against each of the scenario's foes.")
            if party
            else _(
                "The scenario's hero (first) and the shipped, illustrative classes against the scenario's foes."
            )
        )
    sides = list(dict.fromkeys(study.heroes))
    shown = Study.of(study.replace({"heroes": {sides[-1]: _("Party")} if party else {}}), study.about)
    alone = study[study.heroes.isin(sides[: len(sides) - party])]
    best = alone.groupby(["heroes", "foe", "count"])["value"].max().groupby("heroes").mean().sort_values()
    answer = _(
        "Alone, with the best of the policies tried and on average over these foes, {strongest} does best (about {high}) "
        "and {weakest} worst (about {low}).",
        strongest=best.index[-1], high=percent(best.iloc[-1], 0), weakest=best.index[0], low=percent(best.iloc[0], 0),
    )  # fmt: skip
    if best.iloc[-1] - best.iloc[0] < 0.02:
        answer = _("Alone, every hero does about as well as any other against these foes.")
    return Section(
        _("How do classes and parties fare against foes?"), answer, [Chart(caption, shown.chart, study)]
    )
