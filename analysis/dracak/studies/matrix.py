"""How does each hero or party fare against each foe, at each count?"""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple, Unpack

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.fields import argument
from dracak.scenario.loading import Source
from dracak.studies.edits import CONTRASTING_POLICIES, OWN, under_policies
from dracak.studies.grids import values_of
from dracak.studies.lineups import foe_entries, meeting, origin_remarks, parties, stage, usual_foes, usual_heroes
from dracak.studies.runner import Options, running
from dracak.studies.scope import asks_about_limits, campaign_remarks, fights_for, metric_named
from dracak.studies.study import About, Study
from dracak.translation import _, grouped


class Cell(NamedTuple):
    heroes: str
    foe: str
    count: int  # type: ignore[assignment]
    policy: str


def matrix(
    scenario: Source | None = None,
    *,
    heroes: Iterable[Any] | None = None,
    foes: Iterable[Any] | None = None,
    counts: Iterable[int] | str | None = (1, 2),
    metric: str | Iterable[str] = "win",
    policies: Iterable[Any] | None = None,
    **options: Unpack[Options],
) -> Study:
    """A row for each metric, hero or party, foe, count and policy. With no `counts`, each foe keeps its own.

    Heroes and foes default to the scenario's (each hero alone, and all together), or with no scenario to
    the presets.
    """
    base = stage(scenario)
    metrics = list(dict.fromkeys(map(metric_named, [metric] if isinstance(metric, str) else metric))) or ["win"]
    own = None if scenario is None else base
    if heroes is None:
        heroes = [
            *usual_heroes(own),
            *([base.written()["heroes"]] if sum(hero.count for hero in base.heroes) > 1 else []),
        ]
    sides, enemies = parties(base, heroes), foe_entries(base, usual_foes(own) if foes is None else foes)
    numbers = [] if counts is None else [argument("counts", n, 1, limits.FOES) for n in values_of("counts", counts, "")]
    if len(sides) * len(enemies) * len(numbers or [1]) > limits.VARIANTS // 4:
        raise InputError(_("the matrix has more cells than the limit of {limit}", limit=grouped(limits.VARIANTS // 4)))

    staged = under_policies(base, policies)
    # A hero from elsewhere may bring a policy of their own, which the scenario's name for it would not cover.
    if policies is None and any("policy" in hero for side in sides.values() for hero in side):
        staged = {OWN: base} | under_policies(base, CONTRASTING_POLICIES)
    cells = {}
    for side, (enemy, foe), (label, played) in product(sides, enemies.items(), staged.items()):
        lineup = [{key: hero[key] for key in hero if key != "policy" or played is base} for hero in sides[side]]
        for count in numbers or [foe.get("count", 1)]:
            cells[Cell(side, enemy, count, label)] = meeting(played, lineup, foe, count)
    rows, ran = [], []
    with running(*metrics, **options) as runner:
        for name in metrics:
            planned = {cell: fight for cell, met in cells.items() for fight in fights_for(met, name).values()}
            for cell, trial in runner.run(planned, keeps_limits=asks_about_limits([name])).items():
                rows.append(cell._asdict() | {"policy": trial.label(cell.policy)} | trial[name].row())
                ran.append(trial)
    entries = [*(hero for side in sides.values() for hero in side), *enemies.values()]
    remarks = [*origin_remarks(own, entries), *campaign_remarks(base, metrics)]
    return Study.of(rows, About.of("matrix", metrics[0], ran, (), remarks))
