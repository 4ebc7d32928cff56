"""The last section: what the numbers rest on."""

from collections.abc import Callable
from importlib.metadata import version

from dracak.engine.answers import DEFAULT_FIGHTS, simulate
from dracak.engine.estimates import difference
from dracak.engine.results import Versions
from dracak.present.assumed import assumptions
from dracak.present.figures import estimate, number, points
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Code, Listing, Points, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import term
from dracak.studies.robustness import AS_WRITTEN, GM_BOUNDS, robustness
from dracak.studies.study import Study

# In half-widths of the 95 % interval: about five standard errors, which chance all but never reaches.
_DISAGREEMENT = 2.5
_CHECKED = ("win", "escaped", "mutual", "loss", "unfinished", "exchanges", "dealt", "taken", "complications")


def strongest_assumption(study: Study) -> tuple[str, str]:
    """Its name and its swing, in words."""
    name = study.assumption[~study.assumption.isin([AS_WRITTEN[0], GM_BOUNDS])].iloc[0]
    tried = [figure_of(row) for row in study[study.assumption.isin([name, AS_WRITTEN[0]])].to_dict("records")]
    return term("assumption", name), points(difference(max(tried), min(tried)))


def grounds(subject: Subject, command: Callable[[], str]) -> Section:
    study = robustness(subject.fight, with_bounds=bool(subject.best), runner=subject.runner)
    name, swing = strongest_assumption(study)
    answer = _(
        "Of the things that the chapter leaves open, this moves the chance to win most: {assumption}, by {swing}.",
        assumption=name,
        swing=swing,
    )
    caption = _(
        "The range of the chance to win when one assumption is changed at a time. "
        "The diamond is the scenario as it stands."
    )
    if not subject.best:
        caption += " " + _("The fight is too large for a report to bound it for any GM.")
    return Section(
        _("What do the numbers rest on?"),
        answer,
        [Chart(f"{caption} {subject.under_own()}", study.chart, study), *small_print(subject, command)],
    )


def small_print(subject: Subject, command: Callable[[], str]) -> list[Block]:
    left_out = [
        _("The story: what a fight or a NEPŘÍJEMNOST means beyond harm, position and an objective."),
        _("Class moves, spells and potions, unless they are written as house rules."),
        _("Distance and terrain, other than through positions and reach."),
        _("Real players and GMs, who follow no fixed list and draw no lots."),
    ]
    stamp = _(
        "dracak {version}, rules version {rules}, sampler version {sampler}, seed {seed}. To make this report again:",
        version=version("dracak"),
        seed=subject.runner.seed,
        **Versions()._asdict(),
    )
    return [
        Points(_("Assumed"), assumptions(subject.fight)),
        Points(_("Not modelled"), left_out),
        _cross_check(subject),
        stamp,
        Code(command()),
    ]


def _cross_check(subject: Subject) -> Listing:
    exact = subject.results[subject.own]
    sampled = simulate(subject.fight, DEFAULT_FIGHTS, seed=subject.runner.seed, workers=subject.runner.workers)
    counts = {"fights": number(DEFAULT_FIGHTS, 0), "exchanges": number(sampled["exchanges"].value * DEFAULT_FIGHTS, 0)}
    shown = [name for name in _CHECKED if exact[name].value > 1e-12 or sampled[name].value]
    rows = [[term("metric", name), estimate(sampled[name], name)] for name in shown]
    if exact.engine != "solve":
        caption = _(
            "This fight is simulated, not solved. The main figures, from {fights} fights ({exchanges} exchanges):",
            **counts,
        )
        return Listing(caption, ["", _("Simulated (95 % interval)")], rows)
    off = [abs(exact[name].value - got.value) > _DISAGREEMENT * got.reach for name, got in sampled.metrics.items()]
    caption = (
        _(
            "The exact figures and a simulation of {fights} fights ({exchanges} exchanges) DISAGREE. "
            "Do not trust this report.",
            **counts,
        )
        if any(off)
        else _(
            "The exact figures and a simulation of {fights} fights ({exchanges} exchanges) agree within sampling "
            "error.",
            **counts,
        )
    )
    for row, name in zip(rows, shown, strict=True):
        row.insert(1, estimate(exact[name], name))
    return Listing(caption, ["", _("Exact"), _("Simulated (95 % interval)")], rows)
