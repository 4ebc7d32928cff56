"""What heroes carry from one fight of a campaign into the next, as numbers that mean the same in every encounter.

It is a matrix with a column for each campaign. Its rows are each hero's harm, then for those to whom it applies:
the MAG that they lack, their treated wounds, and the uses gone of each ability that lasts the campaign.
"""

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import CELL_SHIFT
from dracak.rules.fights import Who
from dracak.rules.resting import rest
from dracak.rules.state import Counter
from dracak.scenario.encounters import Campaign


def _casters(cast: EncodedCast) -> dict[int, int]:
    return {row: hero.mag for row, hero in enumerate(cast.heroes) if hero.mag}


def lasting_counters(cast: EncodedCast) -> list[tuple[int, Counter]]:
    """The heroes' rows, each with a counter that is carried over. They are the same in every encounter."""
    treated = cast.powers.treated
    heroes_treat = any(
        each.treat for hero in cast.heroes for own in cast.scenario.abilities_of(hero) for each in own.parsed
    )
    return [*((row, treated) for row in range(len(cast.heroes)) if treated and heroes_treat), *cast.powers.lasting]


def unhurt(cast: EncodedCast, campaigns: int) -> Ints:
    return np.zeros((len(cast.heroes) + len(_casters(cast)) + len(lasting_counters(cast)), campaigns), np.int64)


def recovered(cast: EncodedCast, campaign: Campaign, words: Array) -> Ints:
    """What is carried after resting from fights that ended with these words, which it changes."""
    batch = Batch(cast, words)
    rest(batch, campaign)
    return np.array(
        [
            *((words[cast.hero_rows] >> CELL_SHIFT) - cast.first_cells[cast.hero_rows, None]),
            *(pool - batch.mag(Who(row)) for row, pool in _casters(cast).items()),
            *(batch.counter(counter, Who(row)) for row, counter in lasting_counters(cast)),
        ]
    )


def start(cast: EncodedCast, carried: Ints) -> Ints:
    """The words of fresh fights for heroes who carry this much."""
    batch, heroes = Batch(cast, cast.fresh(carried.shape[1])), cast.hero_rows
    harm = cast.after_hit.take(carried[heroes] + cast.first_cells[heroes, None])
    batch.words[heroes] = harm | batch.words[heroes] & cast.layout.posture_bits
    further = iter(carried[heroes.stop :])
    for row in _casters(cast):
        batch.spend_mag(Who(row), next(further))
    for row, counter in lasting_counters(cast):
        batch.set_counter(counter, Who(row), next(further))
    return batch.words
