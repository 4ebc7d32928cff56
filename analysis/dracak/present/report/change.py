"""The report on a change: one scenario against its baseline, before and after."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dracak.engine.estimates import Estimate
from dracak.present.charts import marks
from dracak.present.charts.results import bounds_of
from dracak.present.charts.studies import unit_of
from dracak.present.charts.style import drawing, scale
from dracak.present.figures import estimate, points
from dracak.present.language import _, listed
from dracak.present.report.document import Block, Chart, Finding, Listing, Section
from dracak.present.report.grounds import small_print, strongest_assumption
from dracak.present.report.standing import standing_of
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import choice, policy, term
from dracak.scenario.encounters import Campaign
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import NEXT_TO_NOTHING, choices
from dracak.studies.edits import for_metrics, under_policies
from dracak.studies.grids import shown
from dracak.studies.robustness import robustness
from dracak.studies.trials import Trial, is_tie

_METRICS = ("win", "taken", "dealt", "complications", "mutual", "exchanges", "fights_to_out")
_MOST_DIFFERENCES = 24


def change_report(after: Subject, before: Subject, command: Callable[[], str]) -> list[Section]:
    study = robustness(after.fight, before.fight, runner=after.runner)
    name, swing = strongest_assumption(study)
    answer = _(
        "The effect on the chance to win is most sensitive to this assumption: {assumption}, by {swing}.",
        assumption=name,
        swing=swing,
    )
    chart = Chart(
        _("The effect of the change when one assumption is changed at a time, on both sides alike."), study.chart, study
    )
    sections = [
        _verdict(after, before),
        *(_by_policy(after, before, metric) for metric in _METRICS),
        _choices(after, before),
        Section(_("What do the numbers rest on?"), answer, [chart, *small_print(after, command)]),
    ]
    return [section for section in sections if section]


def _differences(new: Any, old: Any, path: tuple[str, ...] = ()) -> Iterator[list[str]]:
    if isinstance(new, list) and isinstance(old, list) and all(isinstance(item, Mapping) for item in new + old):
        new, old = dict(enumerate(new)), dict(enumerate(old))
    if isinstance(new, Mapping) or isinstance(old, Mapping):
        new, old = new or {}, old or {}
        for key in dict.fromkeys([*old, *new]):
            yield from _differences(new.get(key), old.get(key), (*path, str(key)))
    elif new != old and (new or old) and path != ("title",):
        yield [".".join(path), *("–" if value is None else str(shown(value)) for value in (old, new))]


def _shown(trial: Trial, metric: str) -> str:
    return "≥ " * trial.at_least + estimate(trial.figures[metric], metric)


def _verdict(after: Subject, before: Subject) -> Section:
    gap = after.runner.one(after.fight).less(after.runner.one(before.fight), "win")
    answer = (
        _(
            "The change makes no measurable difference to the chance to win, which is {after}.",
            after=estimate(after.win()),
        )
        if is_tie(gap)
        else _(
            "The change takes the chance to win from {before} to {after}, by {gap}.",
            before=estimate(before.win()),
            after=estimate(after.win()),
            gap=points(gap, signed=True),
        )
    )
    rows = list(_differences(after.written.in_full(), before.written.in_full()))
    cut = [["…", "", ""]] * (len(rows) > _MOST_DIFFERENCES)
    blocks: list[Block] = [
        Listing(
            _("What differs between the two scenarios."),
            [_("Setting"), _("before"), _("after")],
            rows[:_MOST_DIFFERENCES] + cut,
        )
        if rows
        else _("The two scenarios are the same.")
    ]
    advice = {
        "win": _("Check that it moves every way of playing as you meant it to."),
        "fights_to_out": _("Set it against how many fights an adventure has."),
        "taken": _("Harm carries over, so look at the fights to VYŘAZENÍ too."),
        "complications": _("Ask whether the GM can think up that many at the table."),
        "exchanges": _("Weigh it against how long a fight should take at the table."),
    }
    for metric, what_to_try in advice.items():
        old, new = (side.runner.one(for_metrics(side.scenario, [metric])) for side in (before, after))
        found = new.less(old, metric)
        if is_tie(found) or abs(found.value) < (0.005 if metric == "win" else 0.03 * old.figures[metric].value):
            continue
        name = term("metric", metric)
        claim = _("{metric}: up.", metric=name) if found.value > 0 else _("{metric}: down.", metric=name)
        study = robustness(after.scenario, before.scenario, metric=metric, runner=after.runner)
        failing = list(study.assumption[study.holds != "yes"].unique())
        evidence = _("From {before} to {after}.", before=_shown(old, metric), after=_shown(new, metric))
        blocks.append(Finding(claim, evidence, *standing_of(failing), what_to_try))
    return Section(_("What does the change do?"), f"{answer} {after.under_own()}", blocks, own_page=True)


def _draw(table: pd.DataFrame, names: list[str], unit: str, label: str, ax: Axes) -> None:
    with drawing(ax, marks.height_for(len(names), 0.26)):
        marks.dots(
            ax,
            names,
            {
                _("before"): bounds_of(table[table.side == "before"]),
                _("after"): bounds_of(table[table.side == "after"]),
            },
        )
        scale(ax.xaxis, unit)
        ax.set_xlabel(label)


def _by_policy(after: Subject, before: Subject, metric: str) -> Section | None:
    variants = {
        (side, name): played
        for side, subject in (("before", before), ("after", after))
        for name, played in under_policies(for_metrics(subject.scenario, [metric]), LISTED_POLICIES).items()
    }
    trials, table = after.runner.run(variants), after.table(variants, ["side", "policy"], metric)
    if table.value.max() < 0.001:
        return None
    gaps = {name: trials["after", name].less(trials["before", name], metric) for name in LISTED_POLICIES}
    name = term("metric", metric)
    most = max(gaps, key=lambda label: abs(gaps[label].value))
    old, new = (_shown(trials[side, most], metric) for side in ("before", "after"))
    if old == new or all(map(is_tie, gaps.values())):
        answer = _("No policy shows a measurable difference.")
    else:
        answer = _(
            "The largest move is from {before} to {after} ({policy}).", before=old, after=new, policy=policy(most)
        )
        if unmoved := [policy(label) for label, gap in gaps.items() if is_tie(gap)]:
            answer += " " + _("No measurable difference: {policies}.", policies=listed(unmoved))
    caption = _("{metric} under each policy, before and after.", metric=name)
    if metric == "fights_to_out" and not (after.scenario.campaign and before.scenario.campaign):
        caption += " " + _(
            "The scenario has no campaign, so the defaults are used: no healing, at most {most} fights.",
            most=Campaign().max_fights,
        )
    draw = partial(_draw, table, [*map(policy, LISTED_POLICIES)], unit_of(metric), name)
    return Section(_("{metric}: what changes?", metric=name), answer, [Chart(caption, draw, table)])


def _choices(after: Subject, before: Subject) -> Section | None:
    if not (after.best and before.best):
        return None
    losses = {
        side: choices(s.fight, runner=s.runner).set_index("forbidden")
        for side, s in (("before", before), ("after", after))
    }
    words = list(dict.fromkeys([*losses["after"].index, *losses["before"].index]))
    losses = {side: table[list(Estimate._fields)].reindex(words, fill_value=0.0) for side, table in losses.items()}
    moves = (losses["after"].value - losses["before"].value).abs()
    if not words or moves.max() < NEXT_TO_NOTHING:
        return None
    word = str(moves.idxmax())
    answer = _(
        "Best play wins {before} before the change and {after} after. The choice whose worth moves most is “{choice}”: "
        "from {was} to {now}.",
        before=estimate(before.best["win"]),
        after=estimate(after.best["win"]),
        choice=choice(word),
        was=points(figure_of(losses["before"].loc[word])),
        now=points(figure_of(losses["after"].loc[word])),
    )
    table = pd.concat(losses, names=["side", "forbidden"]).reset_index()
    draw = partial(_draw, table, [*map(choice, words)], "points", _("Percentage points lost when it is forbidden"))
    return Section(
        _("Do the choices change?"),
        answer,
        [Chart(_("What best play loses when one choice is forbidden."), draw, table)],
    )
