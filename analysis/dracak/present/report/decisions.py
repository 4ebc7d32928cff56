"""The section on the players' choices."""

from functools import partial

from dracak.present.charts.figures import by_policy
from dracak.present.figures import number
from dracak.present.language import _
from dracak.present.plan_words import plan_in_words
from dracak.present.report.cards import cards
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.statements import worded
from dracak.scenario.fights import numbered
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import NEXT_TO_NOTHING, choices
from dracak.studies.edits import Changes
from dracak.studies.figure import Figure, highest, lowest
from dracak.studies.findings.options import about_options
from dracak.studies.plan import plan

_PLAN_ROWS = 5


def real_choices(subject: Subject) -> Section | None:
    question = _("Are the choices real?")
    if not (best := subject.at_best):
        figures = subject.by_policy(subject.metric)
        answer = say(
            "This fight is too large for a report to search for best play. Over the policies tried, {low.metric} "
            "runs from {low} under {low.policy} to {high} under {high.policy}.",
            low=lowest(figures),
            high=highest(figures),
        )
        return Section(question, answer, [_by_hero(subject)], subject.scope)
    study = choices(best, runner=subject.runner)
    if study.empty or study.value.max() < NEXT_TO_NOTHING:
        return None
    picks = plan(best, runner=subject.runner)
    told = plan_in_words(picks.head(20 * _PLAN_ROWS)).head(_PLAN_ROWS)
    blocks: list[Block] = [
        Chart(_("What best play loses when one choice is forbidden."), study.chart, study),
        Listing(
            _("What best play does in its commonest situations."),
            [_("Situation"), _("Best play"), _("Per fight")],
            [[situation, advice, number(visits, 2)] for situation, advice, visits in told.itertuples(index=False)],
            2,
        ),
        *(worded(remark) for remark in picks.about.remarks if remark.what == "regrets"),
    ]
    # That an option is always taken is only its rivals never being needed, said again.
    claims = [claim for claim in about_options(subject.runner, subject.fight) if claim.name == "never needed"]
    blocks += cards(subject.examiner.findings(claims, subject.name))
    if "climb" in set(study.forbidden):
        blocks.append(_climbing(subject, best))
    return Section(question, study.about.answer, blocks, subject.scope)


def _by_hero(subject: Subject) -> Chart:
    """Without best play, the worth of choosing is shown by letting one hero at a time change policy."""
    variants = {
        (name, label): subject.fight.vary({f"heroes.{number}.policy": label})
        for number, name in enumerate(numbered([hero.name for hero in subject.fight.heroes]))
        for label in LISTED_POLICIES
    }
    table = subject.table(variants, ["hero", "policy"], subject.metric)
    caption = say(
        "{metric} when one hero alone changes to each policy, and the others keep to {policy}.",
        metric=subject.metric,
        policy=subject.own,
    )
    return Chart(caption, partial(by_policy, table, "hero"), table)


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
