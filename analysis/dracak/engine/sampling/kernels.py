"""The inner step of the stepping sampler: one exchange in each of many fights."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from dracak.arrays import Array, Growing, Ints, runs
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.landing import as_hit, land
from dracak.engine.sampling.alias import Alias
from dracak.engine.sampling.scorecards import PackedTable, Scorecards
from dracak.engine.tables.exchanges import DEALT, TAKEN, Tables
from dracak.engine.tables.learned import LearnedTable
from dracak.engine.tables.plays import Plays

_MOST_PAIRS_OF_ROLLS = 150


class Landed(NamedTuple):
    hero: Array
    foe: Array
    tell: Callable[[Ints], tuple[Array, ...]]
    """The fields of Steps from `event` to `foe_after`, at the given places. Call it before the words change."""


class Kernel(Protocol):
    @property
    def tables(self) -> Tables: ...

    @property
    def plays(self) -> Plays | None:
        """Of learned play."""

    def stored(self, words: Ints) -> Array:
        """Words in the form that this kernel works on. The round's flags and the posture stay where they are."""

    def exchange(self, batch: Batch, meeting: Meeting, stream: np.random.BitGenerator, cards: Scorecards) -> Landed: ...


def pairs_of_rolls(cast: EncodedCast) -> int:
    others = [power.trigger.weapon for power in cast.powers if power.trigger.weapon]
    sides = cast.kinds[: len(cast.heroes)], cast.kinds[len(cast.heroes) :]
    weapons = ([*others, *(kind.weapon for kind in side)] for side in sides)
    return prod(max(weapon.highest - weapon.lowest + 1 for weapon in side) for side in weapons)


class DirectKernel:
    """Draws an event from the small table of the situation, and lands it by the rules. It fits any fight."""

    def __init__(self, cast: EncodedCast, most_pairs_of_rolls: int = _MOST_PAIRS_OF_ROLLS) -> None:
        self.tables = Tables(cast, roll_hits_apart=pairs_of_rolls(cast) > most_pairs_of_rolls)
        self.plays: Plays | None = None
        self._alias = Alias()
        self._pairing_handles, self._hit_handles = Growing(np.uint32), Growing(np.uint32)
        self._tallies = PackedTable()

    def stored(self, words: Ints) -> Array:
        return words

    def _catch_up(self) -> None:
        tables, hits = self.tables, self.tables.hits
        at_least = np.zeros(len(tables.tallies.all), np.int64)
        if tables.roll_hits_apart:
            at_least[[DEALT, TAKEN]] = hits.value.all.max()
            if len(bounds := hits.bounds.all[len(self._hit_handles) :]) > 1:
                self._hit_handles.add(self._alias.add(hits.chance.all, bounds))
        self._tallies.add(tables.tallies.all[:, len(self._tallies) :], at_least)

    def draw_by_weight(self, pairings: Array, stream: np.random.BitGenerator) -> Ints:
        if len(bounds := self.tables.first_outcome.all[len(self._pairing_handles) :]) > 1:
            self._pairing_handles.add(self._alias.add(self.tables.chance.all, bounds))
        return self._alias.draw(self._pairing_handles.all.take(pairings), stream)

    def _draw(self, batch: Batch, meeting: Meeting, pairings: Array, stream: np.random.BitGenerator) -> Ints:
        return self.draw_by_weight(pairings, stream)

    def exchange(self, batch: Batch, meeting: Meeting, stream: np.random.BitGenerator, cards: Scorecards) -> Landed:
        tables, cast = self.tables, self.tables.cast
        pairings = tables.pairings_for(batch, meeting)
        if len(self._tallies) < len(tables.event):
            self._catch_up()
        outcomes = self._draw(batch, meeting, pairings, stream)
        cards.add(self._tallies.packing, self._tallies.packed, outcomes, meeting.lanes, 1)
        tables.land_progress(batch.words, outcomes, meeting.lanes)
        values = hits = None
        if tables.roll_hits_apart:
            # Outcomes are events here, so they index the events' tables.
            handles = (self._hit_handles.all.take(numbers.take(outcomes)) for numbers in tables.event_hits.all)
            values = [tables.hits.value.all.take(self._alias.draw(each, stream)) for each in handles]
        before = meeting.hero_words, meeting.foe_words
        if cast.powers:
            *values, hero, foe = tables.land_with_abilities(batch, meeting, outcomes, values)
        else:
            if values:
                cards.add_plainly(dict(zip((DEALT, TAKEN), values, strict=True)), meeting.lanes)
                on_foe, on_hero = map(as_hit, values, (each.take(outcomes) for each in tables.event_hardest.all))
                hits = on_foe, on_hero
            hero, foe = land(cast, *before, tables.changes, outcomes, hits)

        def tell(places: Ints) -> tuple[Array, ...]:
            told = outcomes[places]
            dealt, taken = [part[places] for part in values] if values else tables.strengths(told)
            return (tables.event.all[told], dealt, taken, *(words[places] for words in (*before, hero, foe)))

        return Landed(hero, foe, tell)


class LearnedKernel(DirectKernel):
    """Draws from the play that a learned table has for each exchange. Its outcomes are just events."""

    plays: Plays

    def __init__(self, cast: EncodedCast, learned: LearnedTable) -> None:
        super().__init__(cast, most_pairs_of_rolls=1)
        self.tables.expect(learned.situations)
        self.follow(Plays.of(self.tables, learned))

    def follow(self, plays: Plays) -> None:
        self.plays, self._play_alias = plays, Alias()
        self._play_handles, self._events = Growing(np.uint32), Growing(np.int64)

    def _draw(self, batch: Batch, meeting: Meeting, pairings: Array, stream: np.random.BitGenerator) -> Ints:
        return self.draw_by_play(self.plays.numbers_for(batch, meeting, pairings), stream)

    def draw_by_play(self, numbers: Ints, stream: np.random.BitGenerator) -> Ints:
        if len(self._play_handles) < len(self.plays.pairing):
            self._add_plays(len(self._play_handles))
        return self._events.all.take(self._play_alias.draw(self._play_handles.all.take(numbers), stream))

    def _add_plays(self, known: int) -> None:
        """With only those events that they can lead to."""
        bounds = self.plays.first_chance.all[known:]
        _, events = runs(self.tables.first_event.all.take(self.plays.pairing.all[known:]), np.diff(bounds))
        chances = self.plays.chance.all[bounds[0] :]
        possible = chances.nonzero()[0]
        bounds = np.searchsorted(possible, bounds - bounds[0])
        self._play_handles.add(self._play_alias.add(chances.take(possible), bounds, len(self._events)))
        self._events.add(events.take(possible))


def kernel_for(cast: EncodedCast, learned: LearnedTable | None) -> DirectKernel:
    return LearnedKernel(cast, learned) if learned else DirectKernel(cast)
