"""How an event changes the words of a fight."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Ints
from dracak.rules.cast import Cast
from dracak.rules.events import Event
from dracak.rules.state import BELOW_CELL, CELL_SHIFT, ENGAGED, FOE_STEP, GONE, LEFT, Layout, Posture


class Changes(NamedTuple):
    """Events as arrays. A change to a combatant is their new posture and flags, with the hit above them.

    `hero` has two entries for each event: the second holds if the foe is gone.
    """

    foe: Ints
    hero: Ints
    shared: Ints
    ally: Ints
    ally_gains: Ints


def encode(highest: Posture, several_foes: bool, events: list[Event]) -> Ints:
    """The events' entries of Changes, without the hits, for a layout of postures up to `highest`."""
    pack = Layout(highest).pack
    return np.array(
        [
            (
                pack(event.foe) | event.foe_fate | ENGAGED * several_foes,
                pack(event.hero) | event.hero_fate,
                pack(event.spared) | event.hero_fate & LEFT,
                event.half_steps + FOE_STEP * event.foe_steps,
                (event.story.ally or 0) if event.ally_gains else 0,
                pack(event.ally_gains) if event.ally_gains else 0,
            )
            for event in events
        ]
    ).T


def as_hit(strength: Array, hardest: Array | int) -> Ints:
    """A hit as part of a change. Past the `hardest` that a track tells apart, strength is overkill."""
    return np.minimum(strength, hardest) << CELL_SHIFT


def _changed(cast: Cast, words: Ints, change: Ints) -> Ints:
    cell = words + change
    cell >>= CELL_SHIFT
    after = cast.after_hit.take(cell)
    change &= BELOW_CELL
    after |= change
    return after


def land(
    cast: Cast, hero: Ints, foe: Ints, changes: Changes, which: Ints, hits: tuple[Ints, Ints] | None = None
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


def land_beyond_the_pair(cast: Cast, words: Ints, lanes: Ints, changes: Changes, which: Ints) -> None:
    """Progress towards an objective, and help or first aid for an ally."""
    if cast.scene.objective:
        words[cast.shared_row, lanes] += changes.shared.take(which)
    if cast.layout.masks.bonus or cast.layout.masks.treated:
        words[changes.ally.take(which), lanes] += changes.ally_gains.take(which)
