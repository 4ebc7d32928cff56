"""Sections on ZÁSAH, and on how fights end."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dracak.present import charts
from dracak.present.charts import marks
from dracak.present.charts.style import drawing
from dracak.present.figures import count, estimate, percent
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import dice, policy, term
from dracak.rules.state import OUTCOMES
from dracak.studies.edits import raised
from dracak.studies.gear import falls_on_a_miss, is_immune

_MOST_OUTS = 8


def zasah(subject: Subject) -> Section | None:
    own = subject.results[subject.own]
    answer = _(
        "In one fight the heroes deal {dealt} ZÁSAH and take {taken}, on average.",
        dealt=count(own["dealt"]),
        taken=count(own["taken"]),
    )
    answer += f" {subject.under_own()}"
    blocks: list[Block] = []
    if any(result[side].value for result in subject.results.values() for side in ("dealt", "taken")):
        caption = _("ZÁSAH exchanged under each policy, overkill included.")
        blocks.append(Chart(caption, partial(charts.zasah, subject.results), subject.numbers("dealt", "taken")))
    if subject.fight.foes:
        grid = _gear_grid(subject)
        caption = _(
            "The chance to win by the weapon of {hero} and the armour of {foe}. Immune: a plain hit does nothing. "
            "One blow: the foe falls even to a missed ZTEČ.",
            hero=subject.hero.name,
            foe=subject.fight.foes[0].name,
        )
        blocks.append(Chart(caption, partial(_draw_gear, grid), grid))
        answer = " ".join([answer, *_cliffs(subject, grid)])
    return Section(_("How much ZÁSAH is exchanged?"), answer, blocks) if blocks else None


def _cliffs(subject: Subject, grid: pd.DataFrame) -> Iterator[str]:
    hero, foe = subject.hero, subject.fight.foes[0]
    names = {"hero": hero.name, "foe": foe.name}
    immune = grid[grid.immune & (grid.weapon == str(hero.weapon))]
    felling = grid[grid.one_blow & (grid.armour == foe.armour)]
    if is_immune(hero, foe):
        yield _("{foe} is immune to a plain hit of {hero}.", **names)
    elif len(immune):
        yield _(
            "With armour {armour}, {foe} would be immune to a plain hit of {hero}.", armour=immune.armour.min(), **names
        )
    if len(felling):
        yield _(
            "{foe} falls to one blow from a weapon of {weapon}.",
            weapon=dice(felling.weapon.iloc[0]),
            **names,
        )


def _gear_grid(subject: Subject) -> pd.DataFrame:
    fight, hero, foe = subject.fight, subject.hero, subject.fight.foes[0]
    lightest = max(-2, 1 - hero.weapon.highest)
    weapons = [raised("heroes.0", hero, "weapon", step) or {} for step in range(lightest, lightest + 5)]
    armours = range(max(0, foe.armour - 2), max(0, foe.armour - 2) + 4)
    variants = {
        (str(*weapon.values()), armour): fight.vary(weapon | {"foes.0.armour": armour})
        for weapon in weapons
        for armour in armours
    }
    return subject.table(variants, ["weapon", "armour"]).assign(
        immune=[is_immune(v.heroes[0], v.foes[0]) for v in variants.values()],
        one_blow=[
            foe.stance == "fights" and falls_on_a_miss(v.heroes[0], v.foes[0], v.rules_for(hero)) > 0.5
            for v in variants.values()
        ],
    )


def _draw_gear(grid: pd.DataFrame, ax: Axes) -> None:
    def text(row: dict[Any, Any]) -> str:
        mark = _("immune") if row["immune"] else _("one blow") if row["one_blow"] else ""
        return f"{percent(figure_of(row), 0)}\n{mark}".strip()

    shown = grid.assign(text=[*map(text, grid.to_dict("records"))])
    values, texts = (shown.pivot_table(column, "armour", "weapon", "first", sort=False) for column in ("value", "text"))
    with drawing(ax, 2.3):
        marks.cells(ax, list(values.index), [*map(dice, values.columns)], values, texts.to_numpy())
        ax.set(xlabel=_("The hero's weapon"), ylabel=_("The foe's armour"))


def endings(subject: Subject) -> Section:
    own = subject.results[subject.own]
    answer = _(
        "On average a fight lasts {exchanges} exchanges, and {hero_out} of fights see a hero out.",
        exchanges=count(own["exchanges"]),
        hero_out=estimate(own["hero_out"]),
    )
    answer += f" {subject.under_own()}"
    name = max(subject.results, key=lambda label: subject.results[label]["mutual"].value)
    if (mutual := subject.results[name]["mutual"]).value >= 0.001:
        answer += " " + _(
            "Both sides fall together in up to {share} ({policy}).", share=estimate(mutual), policy=policy(name)
        )
    blocks: list[Block] = [
        Chart(
            _("How fights end under each policy."),
            partial(charts.outcomes, subject.results),
            subject.numbers(*OUTCOMES),
        ),
        Chart(_("When they end."), partial(charts.lengths, subject.results), subject.stacked("lengths")),
    ]
    outs = own.outs.nlargest(_MOST_OUTS, "value")
    if len(outs):
        rows = [
            [row["combatant"], term("cause", row["cause"]), estimate(figure_of(row))] for row in outs.to_dict("records")
        ]
        caption = _("Who leaves the fight most often, and how.") + f" {subject.under_own()}"
        blocks.append(Listing(caption, [_("Who"), _("How"), _("Share of fights")], rows, 2))
    if subject.is_chapter:
        blocks.append(_mirror(subject))
    return Section(_("How and when do fights end?"), answer, blocks)


def _mirror(subject: Subject) -> str:
    twin = subject.hero.model_dump(include={"name", "weapon", "armour", "wounds", "endurance"})
    mirror = subject.runner.run(
        {name: subject.fight.vary({"foes": [twin], "policy": name}) for name in ("steady", "guarded")}
    )
    return _(
        "In a mirror duel, against a foe with the hero's own gear and boxes, both fall in {steady} of fights "
        "under steady and {guarded} under guarded.",
        **{name: estimate(trial.figures["mutual"]) for name, trial in mirror.items()},
    )
