"""The last section: what the numbers rest on."""

from collections.abc import Callable, Sequence
from importlib.metadata import version

from dracak.present.assumed import assumptions
from dracak.present.figures import estimate, number
from dracak.present.report.document import Block, Chart, Code, Listing, Points, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.statements import all_worded, worded
from dracak.present.study_parts import figures_in
from dracak.present.terms import term
from dracak.results.answers import DEFAULT_FIGHTS, simulate
from dracak.results.result import Versions
from dracak.studies.robustness import robustness
from dracak.studies.study import methods_of
from dracak.translation import _

# In half-widths of the 95 % interval: about five standard errors, which chance all but never reaches.
_DISAGREEMENT = 2.5
_CHECKED = ("win", "escaped", "mutual", "loss", "unfinished", "exchanges", "dealt", "taken", "complications")
_MOST_EXCHANGES_CHECKED = 50_000_000
_ABOUT_HORIZONS = ("raised max_exchanges", "raised max_fights", "fewer fights")


def basis(subject: Subject, command: Callable[[], str]) -> Section:
    study = robustness(subject.fight, metric=subject.metric, with_bounds=bool(subject.at_best), runner=subject.runner)
    caption = say("The range of {metric} when one assumption is changed at a time.", metric=subject.metric)
    if not subject.at_best:
        caption += " " + _("The fight is too large for a report to bound it for any GM.")
    blocks = [Chart(caption, study.chart, study), *small_print(subject, command, _hard_moves(subject))]
    return Section(_("What do the numbers rest on?"), all_worded(study.about.conclusions), blocks, subject.scope)


def _hard_moves(subject: Subject) -> list[str]:
    moves = subject.results[subject.own].gm_moves
    return [
        say("In this fight under {policy}, {hard} of GM moves are hard.", policy=subject.own, hard=share)
        for share in figures_in(moves[moves.move == "hard"])
    ]


def small_print(subject: Subject, command: Callable[[], str], worked_out: Sequence[str] = ()) -> list[Block]:
    left_out = [
        _("The story: what a fight or a NEPŘÍJEMNOST means beyond harm, position and an objective."),
        _("Class moves, spells and potions, unless they are written as abilities or house rules."),
        _("Distance and terrain, other than through positions and reach."),
        _("Real players and GMs, who follow no fixed list and draw no lots."),
    ]
    stamp = _(
        "dracak {version}, rules version {rules}, sampler version {sampler}, seed {seed}. To make this report again:",
        version=version("dracak"),
        seed=subject.runner.seed,
        **Versions()._asdict(),
    )
    horizons = [worded(each) for each in methods_of(subject.runner.handed_out) if each.what in _ABOUT_HORIZONS]
    return [
        Points(_("Assumed"), [*assumptions(subject.scenario), *worked_out]),
        Points(_("Not modelled"), left_out),
        *([" ".join(horizons)] if horizons else []),
        _cross_check(subject),
        stamp,
        Code(command()),
    ]


def _cross_check(subject: Subject) -> Listing:
    exact, runner = subject.results[subject.own], subject.runner
    fights = max(1_000, min(DEFAULT_FIGHTS, int(round(_MOST_EXCHANGES_CHECKED / exact["exchanges"].value, -3))))
    sampled = simulate(exact.scenario, fights, seed=runner.seed, workers=runner.workers)
    facts = {"policy": subject.own, "fights": fights, "exchanges": number(sampled["exchanges"].value * fights, 0)}
    shown = [name for name in _CHECKED if exact[name].value > 1e-12 or sampled[name].value]
    rows = [[term("metric", name), estimate(sampled[name], name)] for name in shown]
    if exact.engine != "solve":
        caption = say(
            "This fight is simulated, not solved. The main figures under {policy}, from a longer run of {fights} "
            "fights ({exchanges} exchanges):",
            **facts,
        )
        return Listing(caption, ["", _("Simulated (95 % interval)")], rows)
    off = [abs(exact[name].value - got.value) > _DISAGREEMENT * got.reach for name, got in sampled.metrics.items()]
    if any(off):
        caption = say(
            "Under {policy}, the exact figures and a simulation of {fights} fights ({exchanges} exchanges) DISAGREE. "
            "Do not trust this report.",
            **facts,
        )
    else:
        caption = say(
            "Under {policy}, the exact figures and a simulation of {fights} fights ({exchanges} exchanges) agree "
            "within sampling error.",
            **facts,
        )
    for row, name in zip(rows, shown, strict=True):
        row.insert(1, estimate(exact[name], name))
    return Listing(caption, ["", _("Exact"), _("Simulated (95 % interval)")], rows)
