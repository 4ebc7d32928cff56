"""The first page: how the fight stands, and the findings."""

from contextlib import suppress
from functools import partial

from dracak.errors import TooLargeError
from dracak.present.charts.figures import dot_rows, ranking
from dracak.present.figures import cell
from dracak.present.report.cards import cards
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, as_table
from dracak.present.sentences import say
from dracak.present.statements import worded
from dracak.present.terms import policy, term
from dracak.scenario.fights import fights_of
from dracak.studies.audit import plain_play_remarks
from dracak.studies.bounds import STYLES, without_idle_moves
from dracak.studies.edits import under_policies
from dracak.studies.findings.faults import faults
from dracak.studies.findings.patterns import Patterns, about_classes
from dracak.studies.study import stated
from dracak.translation import _


def verdict(subject: Subject) -> Section:
    examiner, runner = subject.examiner, subject.runner
    answer, blocks = _campaign(subject) if subject.has_encounters else _fight(subject)
    findings = [finding for name in subject.fights for finding in examiner.findings(faults(runner), name)]
    findings += examiner.findings(Patterns(runner, subject.fight, subject.metric).claims(), subject.name)
    findings += examiner.findings(about_classes(runner, subject.scenario), None)
    blocks += cards(findings, subject.has_encounters) or [
        _("None of the checks finds anything large enough to matter.")
    ]
    return Section(_("What is the verdict?"), answer, blocks + _as_written(subject), own_page=True)


def _headline(subject: Subject) -> str:
    """It leads with the metric that still varies."""
    figures = {metric: subject.figure(metric) for metric in ("win", "hero_out", "taken")}
    if subject.metric == "win":
        return say("Under {win.policy}, the heroes win {win} of fights.", **figures)
    if subject.metric == "hero_out":
        return say("Under {win.policy}, a hero goes out in {hero_out} of fights; the heroes win {win}.", **figures)
    return say(
        "Under {win.policy}, the heroes take {taken} ZÁSAH a fight. They win {win}, and a hero goes out in {hero_out}.",
        **figures,
    )


def _fight(subject: Subject) -> tuple[str, list[Block]]:
    sentences, figures = [_headline(subject)], subject.by_policy(subject.metric)
    if subject.own != "skilled":
        sentences.append(
            say(
                "Under {skilled.policy}, {skilled.metric} is {skilled}.",
                skilled=subject.figure(subject.metric, subject.skilled),
            )
        )
    if best := subject.at_best:
        cruel, kind = subject.runner.run({style: best.vary({"gm.style": style}) for style in STYLES}).values()
        wins = {"best": subject.figure("win", best), "low": cruel["win"], "high": kind["win"]}
        if kind["win"].high - cruel["win"].low < 0.001:
            sentences.append(say("Best play wins {best} whatever the GM picks.", **wins))
        else:
            sentences.append(say("Best play wins {best}, and between {low} and {high} whatever the GM picks.", **wins))
        if allowing := without_idle_moves(subject.runner, cruel):
            sentences.append(worded(stated("idle foes", low=allowing)))
        figures += [wins["best"]] * (subject.metric == "win")
    figures.sort(key=lambda figure: -figure.for_the_better().value)
    draw = partial(ranking, [policy(figure.policy) for figure in figures], figures)
    return " ".join(sentences), [
        Chart(say("{metric} under each policy.", metric=subject.metric), draw, as_table(figures))
    ]


def _campaign(subject: Subject) -> tuple[str, list[Block]]:
    lasting = subject.figure("fights_to_out", subject.scenario)
    trials = subject.runner.run(subject.fights)
    answer = say("Under {lasting.policy}, {lasting.metric} is {lasting}.", lasting=lasting)
    answer += " " + _(
        "Every encounter is checked for faults. The sections on a single fight follow {name}.", name=subject.name
    )
    metrics = ("win", "hero_out", "taken", "exchanges")
    listing = Listing(
        say("Each encounter, met by unhurt heroes, under {policy}.", policy=subject.own),
        [_("Encounter"), *(term("metric", metric) for metric in metrics)],
        [[name, *(cell(trial[metric]) for metric in metrics)] for name, trial in trials.items()],
    )
    series = {
        label: {
            name: subject.figure(subject.metric, under_policies(fight, None)[label])
            for name, fight in subject.fights.items()
        }
        for label in subject.contrasting
    }
    numbers = as_table([figure for own in series.values() for figure in own.values()])
    caption = say("{metric} in each encounter, under each policy.", metric=subject.metric)
    return answer, [listing, Chart(caption, partial(dot_rows, series), numbers)]


def _as_written(subject: Subject) -> list[Block]:
    """Where the report does not play the scenario as it is written."""
    if not (remarks := plain_play_remarks(subject.examiner)):
        return []
    own = _("The fight is too large to run with the scenario's own best play or GM style.")
    with suppress(TooLargeError):
        trial = subject.runner.one(fights_of(subject.written)[subject.name])
        if not trial.outcome.stand_in:
            own = say("With the scenario's own best play or GM style, the heroes win {win}.", win=trial["win"])
    return [f"{subject.name} – " * subject.has_encounters + " ".join([own, *map(worded, remarks)])]
