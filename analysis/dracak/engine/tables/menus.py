"""A tree with the chances that one hero's modifiers give its rolls."""

from functools import lru_cache

import numpy as np

from dracak.arrays import Floats
from dracak.engine.tables.trees import tree_for
from dracak.rules.events import Event
from dracak.rules.rolls import Modifiers, band_chances, bands_of
from dracak.rules.situation import Referee, Situation


class Menu:
    def __init__(self, situation: Situation, modifiers: Modifiers) -> None:
        self.situation, self.modifiers, self.tree = situation, modifiers, tree_for(situation)
        weights = self.tree.weights.copy()
        if self.tree.rolls:
            by_roll = np.array([_chances(situation.referee, modifiers.on(roll)) for roll in self.tree.rolls])
            weights[self.tree.band_nodes] = by_roll[self.tree.roll_numbers]
        self.chances: Floats = weights[self.tree.paths].prod(axis=0)
        """Of each event, if all that is open is picked by its weight."""

    def told(self, number: int) -> Event:
        """An event whose story has the real stat and the whole modifier of its roll."""
        event = self.tree.events[number]
        if not (roll := event.story.roll):
            return event
        return event._replace(
            story=event.story._replace(stat=self.modifiers.stat_of(roll), modifier=self.modifiers.on(roll))
        )


@lru_cache(maxsize=1024)
def _chances(referee: Referee, modifier: int) -> list[float]:
    chances = band_chances(referee.rules, modifier)
    return [chances.get(band, 0.0) for band in bands_of(referee.rules)]


menu_for = lru_cache(maxsize=4096)(Menu)
