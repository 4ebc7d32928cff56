"""How does each hero or party fare against each foe, at each count?"""

from collections.abc import Iterable
from itertools import product
from typing import Any, Unpack

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.fields import argument
from dracak.scenario.loading import Source
from dracak.studies.edits import campaign_note, for_metrics, metric_named, under_policies
from dracak.studies.grids import values_of
from dracak.studies.lineups import foe_entries, meeting, origin_note, parties, stage, usual_foes, usual_heroes
from dracak.studies.runner import Options, running
from dracak.studies.study import Study


def matrix(
    scenario: Source | None = None,
    *,
    heroes: Iterable[Any] | None = None,
    foes: Iterable[Any] | None = None,
    counts: Iterable[int] | str = (1, 2),
    metric: str = "win",
    policies: Iterable[Any] | None = None,
    **options: Unpack[Options],
) -> Study:
    """A row for each hero or party, foe, count and policy.

    Heroes and foes default to the scenario's (each hero alone, and all together), or with no scenario to
    the presets.
    """
    base, metric = stage(scenario), metric_named(metric)
    own = None if scenario is None else base
    if heroes is None:
        heroes = [*usual_heroes(own), *([base.heroes] if len(base.heroes) > 1 else [])]
    sides, enemies = parties(base, heroes), foe_entries(base, usual_foes(own) if foes is None else foes)
    numbers = [argument("counts", count, 1, limits.FOES) for count in values_of("counts", counts, "")]
    if len(sides) * len(enemies) * len(numbers) > limits.VARIANTS // 4:
        raise InputError(f"the matrix has more cells than the limit of {limits.VARIANTS // 4:,}")
    planned = {
        (side, enemy, count, policy): for_metrics(played, [metric])
        for side, enemy, count in product(sides, enemies, numbers)
        for policy, played in under_policies(meeting(base, sides[side], enemies[enemy], count), policies).items()
    }
    with running(**options) as runner:
        trials = runner.run(planned)
    rows = (
        dict(zip(("heroes", "foe", "count", "policy"), key, strict=True))
        | trial.figures[metric]._asdict()
        | {"engine": trial.engine}
        for key, trial in trials.items()
    )
    presets = origin_note(own, sides, enemies)
    return Study.of(rows, runner.about("matrix", metric, trials.values(), "", presets, campaign_note(base, [metric])))
