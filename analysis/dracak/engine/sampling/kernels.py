"""The inner step of the stepping sampler: one exchange in each of many fights."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from dracak.arrays import Array, Growing, Ints
from dracak.engine.encoding.landing import as_hit, land, land_beyond_the_pair
from dracak.engine.sampling.alias import Alias
from dracak.engine.sampling.scorecards import PackedTable, Scorecards
from dracak.engine.tables.exchanges import DEALT, TAKEN, Meeting, Tables
from dracak.rules.cast import Cast

_MOST_PAIRS_OF_ROLLS = 150


class Landed(NamedTuple):
    hero: Array
    foe: Array
    tell: Callable[[Ints], tuple[Array, ...]]
    """The fields of Steps from `event` on, at the given places. Call it before the words are written back."""


class Kernel(Protocol):
    @property
    def tables(self) -> Tables: ...

    def stored(self, words: Ints) -> Array:
        """Words in the form that this kernel works on. The round's flags and the posture stay where they are."""

    def exchange(self, words: Array, meeting: Meeting, stream: np.random.BitGenerator, cards: Scorecards) -> Landed: ...


def pairs_of_rolls(cast: Cast) -> int:
    faces = [kind.weapon.highest - kind.weapon.lowest + 1 for kind in cast.kinds]
    return max(faces[: len(cast.heroes)]) * max(faces[len(cast.heroes) :])


class DirectKernel:
    """Draws an event from the small table of the situation, and lands it by the rules. It fits any fight."""

    def __init__(self, cast: Cast) -> None:
        self.tables = Tables(cast, roll_hits_apart=pairs_of_rolls(cast) > _MOST_PAIRS_OF_ROLLS)
        self._alias = Alias()
        self._row_handles, self._hit_handles = Growing(np.uint32), Growing(np.uint32)
        self._tallies = PackedTable()

    def stored(self, words: Ints) -> Array:
        return words

    def _catch_up(self) -> None:
        tables, hits = self.tables, self.tables.hits
        self._row_handles.add(self._alias.add(tables.chance.all, tables.first_outcome.all[len(self._row_handles) :]))
        at_least = np.zeros(len(tables.tallies.all), np.int64)
        if tables.roll_hits_apart:
            at_least[[DEALT, TAKEN]] = hits.strength.all.max()
            if len(bounds := hits.bounds.all[len(self._hit_handles) :]) > 1:
                self._hit_handles.add(self._alias.add(hits.chance.all, bounds))
        self._tallies.add(tables.tallies.all[:, len(self._tallies) :], at_least)

    def exchange(self, words: Array, meeting: Meeting, stream: np.random.BitGenerator, cards: Scorecards) -> Landed:
        tables, cast = self.tables, self.tables.cast
        rows = tables.rows_for(words, meeting)
        if len(self._tallies) < len(tables.event):
            self._catch_up()
        outcomes = self._alias.draw(self._row_handles.all.take(rows), stream)
        cards.add(self._tallies.packing, self._tallies.packed, outcomes, meeting.lanes, 1)
        strengths = hits = None
        if tables.roll_hits_apart:
            # Outcomes are events here, so they index the events' table.
            facts = [fact.take(outcomes) for fact in tables.event_hits.all]
            rolls = (self._alias.draw(self._hit_handles.all.take(hit), stream) for hit in facts[:2])
            strengths = dealt, taken = [tables.hits.strength.all.take(roll) for roll in rolls]
            cards.add_plainly({DEALT: dealt, TAKEN: taken}, meeting.lanes)
            hits = as_hit(dealt, facts[2]), as_hit(taken, facts[3])
        hero, foe = land(cast, meeting.hero_words, meeting.foe_words, tables.changes, outcomes, hits)
        if cast.has_effects_beyond_the_pair:
            land_beyond_the_pair(cast, words, np.arange(words.shape[1])[meeting.lanes], tables.changes, outcomes)

        def tell(places: Ints) -> tuple[Array, ...]:
            told = outcomes[places]
            dealt, taken = [part[places] for part in strengths] if strengths else tables.strengths(told)
            before = meeting.hero_words[places], meeting.foe_words[places]
            return (tables.event.all[told], dealt, taken, *before, hero[places], foe[places])

        return Landed(hero, foe, tell)
