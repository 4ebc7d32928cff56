"""How an event changes the words of a fight."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import BELOW_CELL, CELL_SHIFT, ENGAGED, FLAGS_OF_FATE, FOE_STEP, GONE, Layout
from dracak.rules.abilities.occasions import Moment
from dracak.rules.abilities.strikes import Gist, Strike
from dracak.rules.events import Event
from dracak.rules.fights import EVERY, Who
from dracak.rules.state import Posture


class Changes(NamedTuple):
    """Events as arrays. A change to a combatant is their new posture and flags, with the hit above them.

    `hero` has two entries for each event: the second holds if the foe is gone.
    """

    foe: Ints
    hero: Ints
    shared: Ints


def encode(highest: Posture, engages: bool, events: list[Event]) -> Ints:
    """Rows for the foe, the hero, the hero if spared, and the shared word; without the hits."""
    pack = Layout(highest).pack
    return np.array(
        [
            (
                pack(event.foe) | FLAGS_OF_FATE[event.foe_fate] | ENGAGED * (engages and not event.aside),
                pack(event.hero) | FLAGS_OF_FATE[event.hero_fate],
                pack(event.spared),
                event.half_steps + FOE_STEP * event.foe_steps,
            )
            for event in events
        ]
    ).T


def as_hit(strength: Array, hardest: Array | int) -> Ints:
    """A hit as part of a change. Past the `hardest` that a track tells apart, strength is overkill."""
    return np.minimum(strength, hardest) << CELL_SHIFT


def _changed(cast: EncodedCast, words: Ints, change: Ints) -> Ints:
    cell = words + change
    cell >>= CELL_SHIFT
    after = cast.after_hit.take(cell)
    change &= BELOW_CELL
    after |= change
    return after


def land(
    cast: EncodedCast, hero: Ints, foe: Ints, changes: Changes, which: Ints, hits: tuple[Ints, Ints] | None = None
) -> tuple[Ints, Ints]:
    """The hero's and the foe's words after events `which`.

    `hits`, on the foe and on the hero, is for changes that leave them out.
    """
    foe_change = changes.foe.take(which)
    foe = _changed(cast, foe, foe_change + hits[0] if hits else foe_change)
    entry = np.sign(foe & GONE)
    entry += which
    entry += which
    hero_change = changes.hero.take(entry)
    return _changed(cast, hero, hero_change + hits[1] if hits else hero_change), foe


def moments(batch: Batch, meeting: Meeting) -> tuple[Moment, Moment]:
    """The exchanges as the heroes meet them, and as the foes do."""
    lanes = np.arange(len(batch)) if isinstance(meeting.lanes, slice) else meeting.lanes
    hero, foe = (np.full(len(lanes), rows, np.int64) for rows in (meeting.hero, meeting.foe))
    return Moment(batch.cast.hero_rows, lanes, hero, foe), Moment(batch.cast.foe_rows, lanes, foe, hero)


class Struck(NamedTuple):
    """The hits of exchanges, and the words of each pair just after them."""

    dealt: Array
    taken: Array
    hero: Array
    foe: Array


def land_with_abilities(
    batch: Batch, meeting: Meeting, changes: Changes, which: Ints, gist: Gist, rolls: tuple[Ints, Ints]
) -> Struck:
    """It changes the batch itself, since abilities may reach anyone in it."""
    cast = batch.cast
    hero, foe = moments(batch, meeting)
    strike = Strike(batch, hero, foe, np.broadcast_to(meeting.way, len(which)), gist, rolls)
    taken = strike.taken * (strike.victim == hero.subject)
    hits = as_hit(strike.dealt, cast.hardest.take(gist.foe_kind)), as_hit(taken, cast.hardest.take(hero.subject))
    hero_after, foe_after = land(cast, meeting.hero_words, meeting.foe_words, changes, which, hits)
    # The event knows only of the MAG for the roll, and the batch of all that has been paid.
    heroes, mag = Who(hero.subject, hero.fight), cast.layout.masks.mag
    batch.put(heroes, hero_after & ~mag | batch.words[heroes] & mag if mag else hero_after)
    real = foe.subject < cast.danger_row if cast.dangers else EVERY
    batch.put(Who(foe.subject[real], foe.fight[real]), (foe_after | meeting.foe_words & ENGAGED)[real])
    for done, hit in zip(batch.harm_done, (strike.dealt, taken), strict=True):
        done[meeting.lanes] += hit
    strike.conclude()
    return Struck(strike.dealt, strike.taken, hero_after, foe_after)
