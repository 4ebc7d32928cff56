"""The section on what +1 is worth."""

from functools import partial

import pandas as pd

from dracak.present.change_words import change_words
from dracak.present.charts.figures import curves, dot_rows
from dracak.present.figures import cell, told
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, as_table
from dracak.present.sentences import say
from dracak.present.statements import worded
from dracak.present.study_parts import figures_in
from dracak.present.terms import improvement, policy
from dracak.scenario.fights import numbered
from dracak.scenario.model import Scenario
from dracak.studies.edits import main_stat, raised
from dracak.studies.figure import Figure
from dracak.studies.weights import AS_WRITTEN, EVEN_ODDS, NEAR_EVEN, weights
from dracak.translation import _, listed


def worth_of_one(subject: Subject) -> Section | None:
    fight, metric = subject.fight, subject.metric
    study = weights(fight, metric=metric, even_odds=metric == "win" and not subject.is_learned, runner=subject.runner)
    written = pd.DataFrame(study[study.fight == AS_WRITTEN])
    if not any(gain.is_clear and abs(gain.value) >= 0.001 for gain in figures_in(written[written.current])):
        return None
    now = written[written.current & (written.policy == subject.own)]
    gains = dict(zip(now.change, figures_in(now, form="change"), strict=True))
    stats = now.change[now.level.notna() | (now.change == "MAG pool")]
    stat = max(stats, key=lambda change: abs(gains[change].value))
    shown = [change for change in (stat, "weapon", "armour") if change in gains]
    hero = fight.heroes[0].name
    answer = say(
        "For {hero} under {policy}, this is how far each step moves {metric}: {steps}.",
        hero=hero,
        policy=subject.own,
        metric=metric,
        steps=listed(_step(improvement(change), gains[change]) for change in shown),
    )
    answer = " ".join([answer, *(worded(remark) for remark in study.about.remarks if remark.what == "never rolled")])
    caption = say("What each improvement to {hero} does to {metric}.", hero=hero, metric=metric)
    blocks: list[Block] = [Chart(caption, study.chart, study)]
    by_level = written[written.change == stat].dropna(subset="level").astype({"level": int})
    if any(gain.is_clear for gain in figures_in(by_level)):
        draw = partial(curves, by_level, "level", "policy", x_name=_("{stat} before the +1", stat=stat), form="change")
        blocks.append(Chart(_("The worth of +1 {stat} to {hero} at each level.", stat=stat, hero=hero), draw, by_level))
    if len(fight.heroes) > 1:
        blocks.append(_each_hero(subject))
    even = study[study.current & (study.fight == EVEN_ODDS) & study.change.isin(shown) & (study.evened_by != "")]
    if len(even := even[(even.baseline - 0.5).abs() <= NEAR_EVEN]):
        blocks.append(_at_even_odds(pd.DataFrame(even), fight))
    return Section(_("What is +1 worth?"), answer, blocks, subject.scope)


def _step(step: str, gain: Figure) -> str:
    return _("{step} (never used)", step=step) if gain.unused else _("{step} by {gain}", step=step, gain=told(gain))


def _each_hero(subject: Subject) -> Chart:
    fight, runner = subject.fight, subject.runner
    steps = {_("+1 main stat"): main_stat(fight), improvement("weapon"): "weapon", improvement("armour"): "armour"}
    names = numbered([hero.name for hero in fight.heroes])
    variants = {
        (label, name): fight.vary(changes)
        for label, what in steps.items()
        for place, (name, hero) in enumerate(zip(names, fight.heroes, strict=True))
        if (changes := raised(f"heroes.{place}", hero, what, 1))
    }
    series: dict[str, dict[str, Figure]] = {}
    for (label, name), trial in runner.run(variants).items():
        series.setdefault(label, {})[name] = runner.gap(trial, runner.one(fight), subject.metric)
    labels = pd.DataFrame(list(variants), columns=["change", "hero"])
    numbers = labels.join(as_table([gain for own in series.values() for gain in own.values()]))
    caption = say(
        "What one step for one hero does to {metric}, under {policy}. For a hero who casts from a MAG pool, "
        "the main stat is that pool.",
        metric=subject.metric,
        policy=subject.own,
    )
    return Chart(caption, partial(dot_rows, series), numbers)


def _at_even_odds(even: pd.DataFrame, fight: Scenario) -> Listing:
    def foes_words(typed: str) -> str:
        return change_words(fight, dict(change.split("=") for change in typed.split()), with_old=True)

    hero = fight.heroes[0].name
    rows = [
        [policy(str(label)), foes_words(own.evened_by.iloc[0]), cell(figures_in(own, "baseline", unused=False)[0])]
        + [cell(gain) for gain in figures_in(own, form="change")]
        for label, own in even.groupby("policy", sort=False)
    ]
    header = [_("Policy"), _("Foes changed to"), _("Win"), *map(improvement, dict.fromkeys(even.change))]
    caption = _("The same steps for {hero}, in points, where changing the foes brings the odds near even.", hero=hero)
    return Listing(caption, header, rows, 2)
