"""The section on how much good play matters."""

from functools import partial

from dracak.present.charts.figures import curves
from dracak.present.report.document import Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.studies.figure import highest, lowest
from dracak.translation import _

_SKILLS = (0, 25, 50, 75, 90, 100)


def skill(subject: Subject) -> Section:
    variants = {(level,): subject.skilled.vary({"skill": level / 100}) for level in _SKILLS}
    trials = subject.runner.run(variants)
    figures = {level: trial[subject.metric] for (level,), trial in trials.items()}
    answer = say(
        "{full.metric} is {full} if every choice is the skilled one, {most} if three in four are, and {none} if all "
        "are random.",
        full=figures[100],
        most=figures[75],
        none=figures[0],
    )
    named = subject.by_named_policy(subject.metric)
    answer += " " + say(
        "Among the named policies it runs from {low} under {low.policy} to {high} under {high.policy}.",
        low=lowest(named),
        high=highest(named),
    )
    table = subject.table(variants, ["skill"], subject.metric)
    x_name = _("Skill: the share of choices that are the skilled one, in per cent")
    caption = say("{metric} by the skill of the players. Their other choices are random.", metric=subject.metric)
    chart = Chart(caption, partial(curves, table, "skill", "policy", x_name=x_name), table)
    return Section(_("How much does skill matter?"), answer, [chart], subject.scope)
