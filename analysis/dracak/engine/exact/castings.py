"""The ways in which the exchange of a state can be cast: whom heroes take as targets, and who else is picked."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints, Lanes, blend, runs
from dracak.engine.encoding.batch import Batch
from dracak.engine.tables.exchanges import Tables, too_large
from dracak.engine.tables.plays import Plays
from dracak.rules.fights import EVERY, NOBODY
from dracak.rules.rounds import Turn
from dracak.rules.targets import must_pick
from dracak.translation import _


class Castings(NamedTuple):
    """`lane` is the fight that each is of. They are in order of that, of each chooser's target, and of `way`."""

    lane: Ints
    hero: Array | int
    foe: Array | int
    cue: Array | int
    way: Array | int
    targets: Array
    """A row for each of the cast's choosers."""
    chance: Floats
    """Under learned play; whatever else is open counts as picked at random."""


def castings(turn: Turn, batch: Batch, tables: Tables, plays: Plays | None, most: int) -> Castings:
    cast, lane, chance = tables.cast, np.arange(len(batch)), np.ones(len(batch))
    for hero in turn.choosers:
        shares = _shares_of_targets(hero, batch, plays)
        if np.count_nonzero(shares) > most:
            raise too_large(cast, _("its heroes can take their targets in too many ways"))
        kept, target = shares.T.nonzero()
        batch, lane, chance = batch.part(kept), lane[kept], chance[kept] * shares[target, kept]
        batch.targets[hero] = target
    ways = tables.rounds.ways(turn, batch)
    lanes: Lanes = EVERY
    way: Array | int = 0
    if isinstance(ways, np.ndarray):
        ways = ways.astype(np.int64)
        # Learned play leaves the pick of an ally to the ability, which is the way NOBODY.
        skill = cast.skills[turn.row] if plays and not turn.is_a_foes and cast.is_skilled(turn.row) else 0
        first = NOBODY if skill else 0
        lanes, way = runs(0 * ways + first, (ways if skill < 1 else 0 * ways) - first)
        chance = chance[lanes] * np.where(way == NOBODY, skill, (1 - skill) / ways[lanes])
    hero_row, foe_row, cue = tables.rounds.meet(turn, batch, lanes, way)
    return Castings(lane[lanes], hero_row, foe_row, cue, way, batch.targets[cast.choosers][:, lanes], chance)


def _shares_of_targets(hero: int, batch: Batch, plays: Plays | None) -> Floats:
    """For each row of the cast, the chance that it is the hero's target; row 0 stands for none."""
    cast, lanes = batch.cast, must_pick(hero, batch).nonzero()[0]
    shares = np.zeros((len(cast.combatants), len(batch)))
    shares[batch.targets[hero], np.arange(len(batch))] = 1
    standing = batch.standing[cast.foe_rows].take(lanes, axis=1)
    open_shares = standing / standing.sum(axis=0)
    if plays and cast.targeting[hero].rule == "best":
        is_best = plays.target_for(hero, batch, lanes) == np.arange(len(cast.foes))[:, None]
        open_shares = blend(cast.skills[hero], is_best, open_shares)
    shares[0, lanes], shares[cast.foe_rows, lanes] = 0, open_shares
    return shares
