"""The section on ZÁSAH."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from dracak.present import charts
from dracak.present.charts import marks
from dracak.present.charts.style import drawing
from dracak.present.figures import brief, is_chance
from dracak.present.report.document import Block, Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.study_parts import figures_in
from dracak.present.terms import dice
from dracak.scenario.model import Scenario
from dracak.studies.edits import raised, under_policies
from dracak.studies.effects import matters
from dracak.studies.gear import clash, is_immune, is_one_blow
from dracak.translation import _

Grid = dict[tuple[str, int], Scenario]
"""By the first hero's weapon and the first foe's armour."""


def zasah(subject: Subject) -> Section | None:
    answer = say(
        "In one fight under {dealt.policy}, the heroes deal {dealt} ZÁSAH and take {taken}, on average.",
        dealt=subject.figure("dealt"),
        taken=subject.figure("taken"),
    )
    blocks: list[Block] = []
    if (numbers := subject.numbers("dealt", "taken")).value.any():
        caption = _("ZÁSAH exchanged under each policy, overkill included.")
        blocks.append(Chart(caption, partial(charts.zasah, subject.results), numbers))
    if subject.fight.foes:
        variants = _gear_grid(subject.fight)
        clashes = [clash(subject.runner, variant, variant.heroes[0], variant.foes[0]) for variant in variants.values()]
        grid = subject.table(variants, ["weapon", "armour"], subject.metric).assign(
            immune=[is_immune(each.stopped_by_foe) for each in clashes],
            one_blow=[is_one_blow(each.falls_on_a_miss) for each in clashes],
        )
        caption = say(
            "{metric} under {policy}, by the weapon of {hero} and the armour of {foe}.",
            metric=subject.metric,
            policy=subject.own,
            hero=subject.fight.heroes[0].name,
            foe=subject.fight.foes[0].name,
        )
        caption += (" " + _("Immune: a plain hit of this hero does nothing.")) * bool(grid.immune.any())
        caption += (" " + _("One blow: this foe falls even to a missed ZTEČ.")) * bool(grid.one_blow.any())
        blocks.append(Chart(caption, partial(_draw_gear, grid), grid))
        answer = " ".join([answer, *_cliffs(subject, grid, variants)])
    return Section(_("How much ZÁSAH is exchanged?"), answer, blocks, subject.scope) if blocks else None


def _gear_grid(fight: Scenario) -> Grid:
    hero, foe = fight.heroes[0], fight.foes[0]
    lightest, thinnest = max(-2, min(0, 1 - hero.weapon.highest)), max(-2, -foe.armour)
    weapons = filter(None, (raised("heroes.0", hero, "weapon", step) for step in range(lightest, lightest + 5)))
    armours = list(filter(None, (raised("foes.0", foe, "armour", step) for step in range(thinnest, thinnest + 4))))
    variants = (fight.vary(weapon | armour) for weapon in weapons for armour in armours)
    return {(str(variant.heroes[0].weapon), variant.foes[0].armour): variant for variant in variants}


def _cliffs(subject: Subject, grid: pd.DataFrame, variants: Grid) -> Iterator[str]:
    hero, foe = subject.fight.heroes[0], subject.fight.foes[0]
    names = {"hero": hero.name, "foe": foe.name}
    if len(immune := grid.armour[grid.immune & (grid.weapon == str(hero.weapon))]):
        armour = max(foe.armour, int(immune.min()))
        yield say("With armour {armour}, {foe} is immune to a plain hit of {hero}.", armour=armour, **names)
        trials = subject.runner.run(under_policies(variants[str(hero.weapon), armour], None))
        own, *_others = figures = [trial[subject.metric] for trial in trials.values()]
        best = max(figures, key=lambda figure: figure.for_the_better().value)
        if best.less(own).for_the_better().low >= matters(own):
            yield say(
                "There {own.metric} is {own} under {own.policy}, but {best} under {best.policy}.", own=own, best=best
            )
    if len(felling := grid.weapon[grid.one_blow & (grid.armour == foe.armour)]):
        yield _("{foe} falls to one blow of {hero} with a weapon of {weapon}.", weapon=dice(felling.iloc[0]), **names)


def _draw_gear(grid: pd.DataFrame, ax: Axes) -> None:
    figures = figures_in(grid)
    is_share = is_chance(figures[0].metric)
    cliffs = (_("immune") if row.immune else _("one blow") if row.one_blow else "" for row in grid.itertuples())
    words = [
        f"{brief(figure, 0 if is_share else 1)}\n{cliff}".strip() for figure, cliff in zip(figures, cliffs, strict=True)
    ]
    shown = grid.assign(text=words)
    values, texts = (shown.pivot_table(column, "armour", "weapon", "first", sort=False) for column in ("value", "text"))
    with drawing(ax, 2.3):
        marks.cells(
            ax, list(values.index), [*map(dice, values.columns)], values, texts.to_numpy(), 1 if is_share else None
        )
        ax.set(xlabel=_("The hero's weapon"), ylabel=_("The foe's armour"))
