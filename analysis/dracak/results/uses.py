"""What abilities did, counted for each sequel of some tables."""

from collections import defaultdict

import numpy as np

from dracak.arrays import Array, Ints
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.words import FATES, fate_of
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.sequels import Note, Sequels
from dracak.rules.abilities.powers import Power
from dracak.rules.fights import NOBODY


def opening_notes(tables: Tables) -> tuple[Note, ...]:
    """What abilities do before the first exchange, which is the same in every fight."""
    batch, sequels = Batch(tables.cast, tables.cast.fresh(1)), Sequels()
    batch.notes = []
    for slot in tables.rounds.slots(0):
        if tables.rounds.enter(slot, batch).any():
            break
    return sequels.all[sequels.numbers(batch.notes, 1)[0]]


def _is_a_use(power: Power) -> bool:
    """A status at work is no use of its ability, and neither is waiting or what always holds."""
    return not (power.trigger.during or power.trigger.wait or power.trigger.on == "always")


def _uses(tables: Tables, notes: tuple[Note, ...]) -> set[tuple[int, str]]:
    """An ability counts once for an exchange, however many of its triggers fire."""
    used = ((note.owner, tables.cast.powers[note.power]) for note in notes if note.target == NOBODY)
    return {(owner, power.ability.name) for owner, power in used if _is_a_use(power)}


def uses_by_owner(tables: Tables) -> dict[tuple[int, str], tuple[int, Array]]:
    """For each row and ability that can be used: the uses before the first exchange, and those in each sequel."""
    cast, sequels = tables.cast, tables.sequels.all
    countable = list(filter(_is_a_use, cast.powers))
    held = [(row, power.ability.name) for row in range(cast.danger_row) for power in countable if power.holders[row]]
    later = {key: np.zeros(len(sequels), np.int8) for key in held}
    for number, notes in enumerate(sequels):
        for key in _uses(tables, notes):
            later[key][number] = 1
    opening = _uses(tables, opening_notes(tables))
    return {key: (int(key in opening), counts) for key, counts in later.items()}


def further_harm(tables: Tables) -> Ints:
    """Dealt and taken in each sequel. An intercepted hit is the exchange's own, and is counted there."""
    harm = np.zeros((2, len(tables.sequels.all)), np.int64)
    for number, notes in enumerate(tables.sequels.all):
        for note in notes:
            if note.strength and not tables.cast.powers[note.power].trigger.intercept:
                harm[int(note.target < len(tables.cast.heroes)), number] += note.strength
    return harm


def falls_by_abilities(tables: Tables) -> dict[int, Ints]:
    """For each row × len(FATES) + cause: 1 for the sequels in which it comes about, and -1 where it is undone."""
    changes: dict[int, Ints] = defaultdict(lambda: np.zeros(len(tables.sequels.all), np.int64))
    for number, notes in enumerate(tables.sequels.all):
        for note in notes:
            before, after = fate_of(note.before), fate_of(note.after)
            for fate, change in ((before, -1), (after, 1)):
                if fate and before != after:
                    changes[note.target * len(FATES) + list(FATES).index(fate)][number] += change
    return changes
