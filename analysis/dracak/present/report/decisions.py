"""The sections on the players' choices."""

from dracak.present.figures import number
from dracak.present.line_words import how_to_follow, party_header, party_rows
from dracak.present.plan_words import plan_in_words
from dracak.present.report.cards import cards
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.statements import worded
from dracak.results.questions import situations_met
from dracak.scenario.model import Scenario
from dracak.studies.choices import NEXT_TO_NOTHING, choices
from dracak.studies.edits import Changes
from dracak.studies.figure import Figure
from dracak.studies.findings.options import about_options
from dracak.studies.plan import plan
from dracak.translation import _

_PLAN_ROWS = 5


def how_to_play(subject: Subject) -> Section | None:
    study = plan(subject.skilled, runner=subject.runner)
    (lines,) = study.about.plans
    if not any(own.policy for own in lines.party):
        return None
    blocks: list[Block] = [
        Listing(_("Skilled play in a few lines for each hero."), party_header(), party_rows(lines.party), 3),
        how_to_follow(),
        *(worded(remark) for remark in study.about.remarks if remark.what.startswith("regrets")),
    ]
    return Section(_("How is this fight played well?"), study.about.answer, blocks, subject.scope)


def real_choices(subject: Subject) -> Section | None:
    """Learning is too rough a tool to tell that a choice is worth next to nothing."""
    question = _("Are the choices real?")
    if not (best := subject.at_best):
        return None
    study = choices(best, runner=subject.runner)
    if study.empty or study.value.max() < NEXT_TO_NOTHING:
        return None
    told = plan_in_words(situations_met(best).head(20 * _PLAN_ROWS)).head(_PLAN_ROWS)
    blocks: list[Block] = [
        Chart(_("What best play loses when one choice is forbidden."), study.chart, study),
        Listing(
            _("What best play does in its commonest situations."),
            [_("Situation"), _("Best play"), _("Per fight")],
            [[situation, advice, number(visits, 2)] for situation, advice, visits in told.itertuples(index=False)],
            2,
        ),
    ]
    # That an option is always taken is only its rivals never being needed, said again.
    claims = [claim for claim in about_options(subject.runner, subject.fight) if claim.name == "never needed"]
    blocks += cards(subject.examiner.findings(claims, subject.name))
    if "climb" in set(study.forbidden):
        blocks.append(_climbing(subject, best))
    return Section(question, study.about.answer, blocks, subject.scope)


def _climbing(subject: Subject, best: Scenario) -> str:
    def head_start(changes: Changes) -> Figure:
        above = {f"heroes.{n}.position": hero.best_position for n, hero in enumerate(best.heroes)}
        trials = subject.runner.run({"above": best.vary(changes | above), "as written": best.vary(changes)})
        return subject.runner.gap(trials["above"], trials["as written"], "win")

    now, then = head_start({}), head_start({"foes.*.reach": "close"})
    caution = _("The worth of climbing is no fact about the game: it follows from what we assume VÝHODNÉ gives.")
    if abs(now.value - then.value) < NEXT_TO_NOTHING:
        return caution
    contrast = say(
        "Starting there moves best play's chance to win by {now} as it is, and by {then} if foes must first close in.",
        now=now,
        then=then,
    )
    return f"{caution} {contrast}"
