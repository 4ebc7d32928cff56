"""A tree with the chances that one hero's modifiers give its rolls."""

from functools import cached_property, lru_cache

import numpy as np

from dracak.arrays import Floats
from dracak.engine.tables.trees import tree_for
from dracak.rules.events import Event
from dracak.rules.rolls import Modifiers, band_chances, bands_of
from dracak.rules.situation import Referee, Situation


class Menu:
    def __init__(self, situation: Situation, modifiers: Modifiers) -> None:
        self.situation, self.modifiers, self.tree = situation, modifiers, tree_for(situation)
        self.chances: Floats = self._weights()[self.tree.paths].prod(axis=0)
        """Of each event, if all that is open is picked by its weight."""

    def _weights(self) -> Floats:
        tree = self.tree
        weights = tree.weights.copy()
        if tree.rolls:
            by_roll = np.array([_chances(self.situation.referee, self.modifiers.on(roll)) for roll in tree.rolls])
            weights[tree.band_nodes] = by_roll[tree.roll_numbers]
        return weights

    @cached_property
    def layer_weights(self) -> list[Floats]:
        """For each layer of the tree, the chance of each of its branches."""
        weights = self._weights()
        return [weights[layer.branches] * layer.is_real for layer in self.tree.layers]

    def told(self, number: int) -> Event:
        """An event whose story has the whole modifier of its roll."""
        event = self.tree.events[number]
        if not (roll := event.story.roll):
            return event
        return event._replace(story=event.story._replace(modifier=self.modifiers.on(roll)))


@lru_cache(maxsize=1024)
def _chances(referee: Referee, modifier: int) -> list[float]:
    chances = band_chances(referee.rules, modifier)
    return [chances.get(band, 0.0) for band in bands_of(referee.rules)]


menu_for = lru_cache(maxsize=4096)(Menu)
