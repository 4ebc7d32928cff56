"""The section on how and when fights end."""

from functools import partial

import pandas as pd

from dracak.present import charts
from dracak.present.figures import cell
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.study_parts import figures_in
from dracak.present.terms import term
from dracak.rules.state import OUTCOMES
from dracak.studies.figure import highest
from dracak.translation import _

_MOST_OUTS = 10


def endings(subject: Subject) -> Section:
    answer = say(
        "Under {exchanges.policy}, a fight lasts {exchanges} exchanges on average, and {hero_out} of fights "
        "see a hero out.",
        exchanges=subject.figure("exchanges"),
        hero_out=subject.figure("hero_out"),
    )
    if (mutual := highest(subject.by_policy("mutual"))).value >= 0.001:
        answer += " " + say("Both sides fall together most under {mutual.policy}, in {mutual}.", mutual=mutual)
    outcomes = partial(charts.outcomes, subject.results)
    blocks: list[Block] = [
        Chart(_("How fights end under each policy."), outcomes, subject.numbers(*OUTCOMES)),
        Chart(_("When they end."), partial(charts.lengths, subject.results), subject.stacked("lengths")),
    ]
    if len(outs := subject.results[subject.own].outs):
        blocks.append(_outs(subject, outs))
    return Section(_("How and when do fights end?"), answer, blocks, subject.scope)


def _outs(subject: Subject, outs: pd.DataFrame) -> Listing:
    """The heroes come first: a foe that goes out is only the fight going well."""
    listed = outs.sort_values(["side", "value"], ascending=False, kind="stable").head(_MOST_OUTS)
    rows = [
        [name, term("cause", cause), cell(share)]
        for name, cause, share in zip(listed.combatant, listed.cause, figures_in(listed), strict=True)
    ]
    caption = say("Who leaves the fight and how, under {policy}.", policy=subject.own)
    if len(outs) > len(listed):
        caption += " " + _("Rows shown: {shown} of {rows}, the heroes first.", shown=len(listed), rows=len(outs))
    return Listing(caption, [_("Who"), _("How"), _("Share of fights")], rows, 2)
