"""The first page: how the fight stands, and the main findings."""

from itertools import islice

from dracak.engine.estimates import Estimate
from dracak.present.figures import estimate, percent
from dracak.present.language import _
from dracak.present.report.document import Block, Section
from dracak.present.report.findings import findings
from dracak.present.report.subject import Subject
from dracak.present.terms import term
from dracak.studies.bounds import STYLES, idle_foes_decide
from dracak.studies.choices import at_best
from dracak.studies.edits import one_fight

_MOST_FINDINGS = 7


def verdict(subject: Subject) -> Section:
    sentences = [_("The heroes win {win} of fights ({policy}).", win=estimate(subject.win()), policy=subject.own_name)]
    if subject.best:
        best = at_best(subject.fight)
        low, high = (subject.runner.one(best.vary({"gm.style": style})).figures["win"] for style in STYLES)
        figures = {"best": percent(subject.best["win"]), "low": percent(low), "high": percent(high)}
        sentences.append(
            _("Best play wins {best} whatever the GM picks.", **figures)
            if figures["low"] == figures["high"]
            else _("Best play wins {best}, and between {low} and {high} whatever the GM picks.", **figures)
        )
        if low == Estimate.exact(0) and idle_foes_decide(best):
            sentences.append(_("The lower bound is 0 because idle foes can take a hero out with no roll."))
    blocks: list[Block] = [subject.wins_chart(), *islice(findings(subject), _MOST_FINDINGS)]
    if len(blocks) == 1:
        blocks.append(_("No policy, bonus or GM profile tried changes this by much."))
    if subject.written.gm.style != "fair" or subject.written.policy_label != subject.scenario.policy_label:
        blocks.append(
            _(
                "As written (policy: {written}; GM: {style}) the heroes win {win}. Best play and a cruel or kind GM "
                "settle only that figure, so the other sections use a GM who draws by weight, and the policy {policy}.",
                written=term("policy", subject.written.policy_label),
                style=term("gm", subject.written.gm.style),
                win=estimate(subject.runner.one(one_fight(subject.written)).figures["win"]),
                policy=subject.own_name,
            )
        )
    return Section(_("What is the verdict?"), " ".join(sentences), blocks, own_page=True)
