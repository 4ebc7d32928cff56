"""The section on fights to VYŘAZENÍ."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from dracak.engine.estimates import Estimate
from dracak.present.charts.figures import ranges
from dracak.present.charts.results import survival_curves
from dracak.present.report.document import Block, Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.statements import worded
from dracak.present.study_parts import figures_in
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.edits import GM_PROFILES, under_policies, with_gm
from dracak.studies.figure import Figure, highest, lowest
from dracak.studies.scope import as_campaign, campaign_remarks
from dracak.translation import _

_HEALING = (0, 1, 2, 4, "full")


def lasting(subject: Subject) -> Section:
    scenario, runner = as_campaign(subject.scenario), subject.runner
    assert scenario.campaign
    heal = str(scenario.campaign.heal)
    campaigns = {label: runner.campaign(own) for label, own in under_policies(scenario, None, LISTED_POLICIES).items()}
    points = pd.DataFrame(
        [(label, fights, *point) for label, own in campaigns.items() for fights, point in enumerate(own.survival, 1)],
        columns=["policy", "fights", *Estimate._fields],
    )
    caption = _("The chance that no hero has been out yet, under each policy.")
    blocks: list[Block] = [Chart(caption, partial(survival_curves, campaigns), points)]
    sentences = [
        say(
            "Under {mean.policy}, {mean.metric} is {mean} (healed between fights: {heal}).",
            heal=_heal_name(heal),
            mean=subject.figure("fights_to_out", scenario),
        )
    ]
    # Where next to nobody goes out, every other figure would be the same bound.
    if campaigns[subject.own].survival[-1].value < 0.99:
        amounts = (0, "full") if runner.one(scenario).outcome.learned else _HEALING
        healing = sorted({*amounts, scenario.campaign.heal}, key=lambda each: float("inf" if each == "full" else each))
        gms = {"fair": scenario} | {profile: with_gm(scenario, profile) for profile in GM_PROFILES}
        variants = {(str(each), gm): own.vary({"campaign.heal": each}) for each in healing for gm, own in gms.items()}
        table = subject.table(variants, ["heal", "gm"], "fights_to_out")
        by_healing = {str(each): figures_in(own) for each, own in table.groupby("heal", sort=False)}
        _own_gm, *profiles = by_healing[heal]
        low, high = lowest(profiles), highest(profiles)
        sentences.append(say("Over the GM profiles it runs from {low} to {high}.", low=low, high=high))
        caption = say(
            "Mean fights to VYŘAZENÍ under {policy}, by what is healed between them. The diamond is the scenario's GM, "
            "and the bar the range over GM profiles; another GM can lie outside it.",
            policy=subject.own,
        )
        blocks.insert(0, Chart(caption, partial(_draw_healing, by_healing), table))
    sentences += map(worded, campaign_remarks(subject.scenario, ["fights_to_out"]))
    return Section(_("How many fights until VYŘAZENÍ?"), " ".join(sentences), blocks)


def _heal_name(heal: str) -> str:
    return _("everything") if heal == "full" else _("nothing") if heal == "0" else heal


def _draw_healing(by_healing: Mapping[str, Sequence[Figure]], ax: Axes) -> None:
    ranges({_heal_name(heal): own for heal, own in by_healing.items()}, ax, places=1).set_ylabel(_("Healed"))
