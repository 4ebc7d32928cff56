"""Between the fights of a campaign: what heroes heal, and what they carry into the next one."""

import numpy as np

from dracak import limits
from dracak.arrays import Ints
from dracak.rules.cast import Cast
from dracak.rules.state import CELL_SHIFT
from dracak.scenario.encounters import Campaign

# What a hero carries is one number that means the same in every encounter: harm cell, MAG spent, treated.
_CELL, _SPENT, _BYTE = 16, 8, 0xFF


def unhurt(cast: Cast, campaigns: int) -> Ints:
    return np.zeros((len(cast.heroes), campaigns), np.int64)


def recovered(cast: Cast, campaign: Campaign, heroes: Ints) -> Ints:
    """What heroes with these words carry after resting."""
    heal, mag = (limits.POINTS if amount == "full" else amount for amount in (campaign.heal, campaign.mag))
    carried = np.empty_like(heroes)
    for number, (hero, words) in enumerate(zip(cast.heroes, heroes, strict=True)):
        track = cast.tracks[number].member
        cell = track.healed((words >> CELL_SHIFT) - cast.first_cells[number], heal)
        carried[number] = cell << _CELL
        if hero.mag:
            carried[number] |= np.maximum(0, hero.mag - cast.layout.field(words, "mag") - mag) << _SPENT
        if cast.layout.masks.treated:
            carried[number] |= np.minimum(cast.layout.field(words, "treated"), track.read(cell).heavy)
    return carried


def start(cast: Cast, carried: Ints) -> Ints:
    """The words of fresh fights for heroes who carry this much."""
    words = cast.fresh(carried.shape[1])
    shifts, postures = cast.layout.shifts, (1 << cast.layout.end) - 1
    harm = cast.after_hit.take((carried >> _CELL) + cast.first_cells[cast.hero_rows, None])
    posture = (words[cast.hero_rows] & postures) - ((carried >> _SPENT & _BYTE) << shifts.mag)
    words[cast.hero_rows] = harm | posture | (carried & _BYTE) << shifts.treated
    return words
