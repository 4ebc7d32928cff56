"""The exchange tables of one scene, filled in as situations come up. Both engines read only these.

A *pairing* is a menu with the weapons of one hero and one kind of foe. Its *outcomes* are its events, each with
every pair of values that the two hits can have. That value is the hit's strength; but in a cast with abilities,
which may yet change the hit or who takes it, it is just what the weapon shows.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dracak import limits
from dracak.arrays import Array, Floats, Growing, Ints, Lanes, offsets, runs
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import Index, distinct, key_of
from dracak.engine.encoding.landing import Changes, Struck, as_hit, land_with_abilities
from dracak.engine.encoding.words import SIGHT_SHIFT
from dracak.engine.tables.menus import Menu, menu_for
from dracak.engine.tables.sequels import Sequels
from dracak.engine.tables.sight import Sight
from dracak.engine.tables.trees import Tree
from dracak.errors import TooLargeError
from dracak.rules.abilities.offers import Foreseen
from dracak.rules.abilities.strikes import Gist, favourite_ally, gist_of
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES, Event
from dracak.rules.fights import EVERY
from dracak.rules.harm import strength
from dracak.rules.rolls import Modifiers
from dracak.rules.rounds import Rounds
from dracak.rules.situation import Situation
from dracak.rules.state import Cue
from dracak.scenario.dice import Dice
from dracak.scenario.nesting import refusal
from dracak.translation import N_, _, grouped

DEALT, TAKEN = TALLIES.index("dealt"), TALLIES.index("taken")
_DIRECT_KEY_BITS = 22
_MOST_OUTCOMES = 3_000_000


class Pairing(NamedTuple):
    """A weapon is None if it is the usual one."""

    menu: Menu
    hero: int
    kind: int
    hero_weapon: Dice | None
    foe_weapon: Dice | None

    @property
    def signature(self) -> "Signature":
        menu, *sides = self
        _referee, *situation = menu.situation
        return Signature(tuple(situation), menu.modifiers.penalty, menu.modifiers.bonus, *sides)  # type: ignore[arg-type]


class Signature(NamedTuple):
    """A pairing, as it is in any tables of the same fight, whatever the GM's style."""

    situation: tuple[Any, ...]
    """All of it but its referee."""
    penalty: int
    bonus: int
    hero: int
    kind: int
    hero_weapon: Dice | None
    foe_weapon: Dice | None


@lru_cache(maxsize=256)
def _distribution(weapon: Dice, changed_by: tuple[int, int, int, bool] | None) -> tuple[Array, Floats]:
    rolls = weapon.chances()
    values = np.array(list(rolls))
    if changed_by:
        values = strength(values, *changed_by)
    return np.arange(values[0], values[-1] + 1), np.bincount(values - values[0], list(rolls.values())).astype(float)


class Hits:
    """The distributions of the values that hits can have. Number 0 is no hit."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._numbers: dict[tuple[object, ...], int] = {}
        self.value, self.chance, self.bounds = Growing(np.int64), Growing(np.float64), Growing(np.int64)
        self.bounds.add(np.zeros(1))
        self._add(np.zeros(1), np.ones(1))

    def _add(self, values: Array, chances: Floats) -> int:
        self.value.add(values)
        self.chance.add(chances)
        self.bounds.add(np.array([len(self.value)]))
        return len(self.bounds) - 2

    def at(self, numbers: Array, luck: Floats) -> Ints:
        """The value of each hit for a roll that is luckier than this share of rolls."""
        # Each distribution's chances add up to 1, so its number is where it starts among them all.
        places = np.searchsorted(np.cumsum(self.chance.all), numbers + luck)
        return self.value.all.take(
            np.clip(places, self.bounds.all.take(numbers), self.bounds.all.take(numbers + 1) - 1)
        )

    def number(self, attacker: int, target: int, adjustment: int | None, weapon: Dice | None) -> int:
        if adjustment is None:
            return 0
        if (key := (attacker, target, adjustment, weapon)) not in self._numbers:
            own, armour = self._cast.kinds[attacker], self._cast.kinds[target].armour
            changed_by = None if self._cast.powers else (adjustment, armour, own.piercing, own.fixed_grade)
            self._numbers[key] = self._add(*_distribution(weapon or own.weapon, changed_by))
        return self._numbers[key]


class Tables:
    """With `roll_hits_apart` an outcome is just an event, and its hits are left to the caller."""

    def __init__(self, cast: EncodedCast, roll_hits_apart: bool = False) -> None:
        self.cast, self.rounds, self.hits, self.sequels = cast, Rounds(cast), Hits(cast), Sequels()
        self.roll_hits_apart = roll_hits_apart
        self._sight = Sight(cast)
        key_bits = 2 * cast.sight_end - SIGHT_SHIFT
        direct = key_bits <= _DIRECT_KEY_BITS and not self._sight.looks_around
        self._pairing_of_key = np.zeros(1 << key_bits, np.int32) if direct else None
        self._keys, self._pairing_of_number = Index(), Growing(np.int32)

        # They are numbered from 1, since 0 is what an unfilled entry of the key table reads as.
        self.pairings: list[Pairing] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self.first_outcome, self.first_event = Growing(np.int64), Growing(np.int64)
        self.first_outcome.add(np.zeros(2))
        self.first_event.add(np.zeros(2))
        self.events: list[Event] = []
        self.event_hits = Growing(np.int32, 2)
        """For each event, the numbers in `hits` of the one dealt and the one taken."""
        self.event_hardest = Growing(np.int32, 2)
        """For each event, the hardest hit that the foe's track tells apart, and the hero's."""

        self.event = Growing(np.int32)
        self.share = Growing(np.float64)
        """The chance of an outcome, given its event."""
        self.chance = Growing(np.float64)
        """The chance of an outcome, given its pairing, if all that is open is picked by its weight."""
        self.tallies = Growing(np.int32, len(TALLIES))
        self._changes = [Growing(np.int64) for _ in Changes._fields]
        self.changes = Changes(*(np.empty(0, np.int64) for _ in Changes._fields))

        self.for_abilities = Growing(np.int32, 3)
        """For each outcome in a cast with abilities: the number of its gist, and what the two weapons show."""
        self._gist_numbers: dict[tuple[int, ...], int] = {}
        self._gists_of_tree: dict[tuple[Tree, int], Ints] = {}
        self._hits_of_tree: dict[tuple[object, ...], Ints] = {}
        self._gists = Growing(np.int16, len(Gist._fields) - 1 + len(cast.powers))

    def pairing(self, number: int) -> Pairing:
        return self.pairings[number - 1]

    def with_the_stats_of(self, cast: EncodedCast) -> "Tables":
        """A copy to read, but not to fill further, for a cast that differs in nothing else."""
        tables = copy(self)
        tables.cast, tables.pairings, tables.chance, tables.sequels = cast, [], Growing(np.float64), Sequels()
        for each in self.pairings:
            modifiers = each.menu.modifiers._replace(stats=cast.heroes[each.hero].rolled_stats)
            tables.pairings.append(each._replace(menu=menu_for(each.menu.situation, modifiers)))
        by_event = np.concatenate([each.menu.chances for each in tables.pairings])
        tables.chance.add(self.share.all * by_event[self.event.all])
        return tables

    def recast(self, cast: EncodedCast) -> None:
        """Goes on with a cast that differs only in how many there are of each foe, which no pairing reads."""
        self.cast, self.rounds, self._sight = cast, Rounds(cast), Sight(cast)

    def told(self, event: int) -> Event:
        """With the whole modifier of its roll, which those in `events` lack."""
        number = int(np.searchsorted(self.first_event.all, event, side="right")) - 1
        return self.pairing(number).menu.told(event - self.first_event.all[number])

    def strengths(self, outcomes: Array) -> tuple[Ints, Ints]:
        """Of the hit dealt and of the hit taken, in a cast without abilities."""
        return self.tallies.all[DEALT, outcomes], self.tallies.all[TAKEN, outcomes]

    def land_progress(self, words: Array, outcomes: Ints, lanes: Lanes = EVERY) -> None:
        """The steps of both sides towards an objective."""
        if self.cast.scene.objective:
            words[self.cast.shared_row, lanes] += self.changes.shared.take(outcomes)

    def land_with_abilities(
        self, batch: Batch, meeting: Meeting, outcomes: Ints, rolls: Sequence[Array] | None = None
    ) -> Struck:
        """`rolls` is for hits that are rolled apart."""
        number, *shown = self.for_abilities.all.take(outcomes, axis=1)
        gist = Gist.of_rows(self._gists.all.take(number, axis=1))
        hero_roll, foe_roll = rolls or shown
        return land_with_abilities(batch, meeting, self.changes, outcomes, gist, (hero_roll, foe_roll))

    def pairings_for(self, batch: Batch, meeting: Meeting) -> Array:
        """The number of each exchange's pairing."""
        end = self.cast.sight_end
        sight = (1 << end) - (1 << SIGHT_SHIFT)
        # The hero's sight above the foe's, and the cue where the foe's flags were.
        key = meeting.hero_words & sight
        key <<= end - SIGHT_SHIFT
        key |= meeting.foe_words & sight
        key |= meeting.cue
        if self._pairing_of_key is None:
            foreseen = self._sight.foresee(batch, meeting)
            numbers, new = self._keys.number(key_of(key, *self._sight.surroundings(batch, meeting, foreseen)))
            if len(self._keys) > limits.SIGHTS:
                self._refuse(limits.SIGHTS)
            self._pairing_of_number.add(self._fill(batch, meeting, new, foreseen))
            return self._pairing_of_number.all.take(numbers)
        pairings = self._pairing_of_key.take(key)
        if not pairings.min():
            unknown = (pairings == 0).nonzero()[0]
            new = unknown[distinct(key_of(key[unknown]))[0]]
            self._pairing_of_key[key[new]] = self._fill(batch, meeting, new, [])
            pairings = self._pairing_of_key.take(key)
        return pairings

    def _refuse(self, limit: int, what: str = N_("different situations")) -> None:
        place = "abilities" if self.cast.powers else "policy"
        cure = _("give them fewer choices, or let the policy read fewer things")
        message = _(
            "the heroes meet more than the limit of {limit} {what}; {cure}", limit=limit, what=_(what), cure=cure
        )
        raise refusal(self.cast.scenario.source, [(place, message)])

    def _fill(self, batch: Batch, meeting: Meeting, new: Ints, foreseen: Sequence[Foreseen]) -> Ints:
        if not len(new):
            return new
        lanes = new if isinstance(meeting.lanes, slice) else meeting.lanes[new]
        heroes, foes, cues = (
            part[new].tolist() if isinstance(part, np.ndarray) else [part] * len(new)
            for part in (meeting.hero, meeting.foe, meeting.cue)
        )
        wanted = []
        for place, lane, hero, foe, cue in zip(new.tolist(), lanes.tolist(), heroes, foes, cues, strict=True):
            now, modifiers, ahead, kind = self._sight.situation(batch, lane, hero, foe, Cue(cue), foreseen, place)
            wanted.append((now, modifiers, hero, kind, ahead.hero_weapon, ahead.foe_weapon))
        return self._numbered(wanted)

    def expect(self, signatures: Iterable[Signature]) -> None:
        """Adds pairings that are known to come up, which is far quicker than one by one as they do."""
        wanted = []
        for situation, penalty, bonus, row, *rest in signatures:
            hero = self.cast.heroes[row]
            modifiers = Modifiers(hero.rolled_stats, hero.attack_stat, penalty, bonus)
            wanted.append((Situation(self._sight.referees[row], *situation), modifiers, row, *rest))
        self._numbered(wanted)

    def _numbered(self, wanted: Iterable[tuple[Any, ...]]) -> Ints:
        """Of pairings given as a situation, modifiers and their other fields. The new ones are added."""
        known, events, numbers = len(self.pairings), len(self.events), []
        for key in wanted:
            numbers.append(self._numbers.setdefault(key, len(self.pairings) + 1))
            if numbers[-1] > len(self.pairings):
                now, modifiers, *sides = key
                self.pairings.append(Pairing(menu_for(now, modifiers), *sides))
                if (events := events + len(self.pairings[-1].menu.chances)) > limits.EVENTS:
                    self._refuse(limits.EVENTS, N_("ways for their exchanges to go"))
        if len(self.pairings) > limits.SITUATIONS:
            self._refuse(limits.SITUATIONS)
        if len(self.pairings) > known:
            self._add_outcomes(self.pairings[known:])
        return np.array(numbers)

    def _add_outcomes(self, pairings: list[Pairing]) -> None:
        cast, hits = self.cast, self.hits
        trees = [each.menu.tree for each in pairings]
        sizes = [len(tree.events) for tree in trees]
        numbers = np.concatenate(list(map(self._hits_of, pairings))).T
        hardest = np.repeat(cast.hardest[[[each.kind, each.hero] for each in pairings]], sizes, axis=0).T
        self.event_hits.add(numbers)
        self.event_hardest.add(hardest)
        folded_in = numbers * (not self.roll_hits_apart)
        first = hits.bounds.all[folded_in]
        faces = hits.bounds.all[folded_in + 1] - first
        pairs = faces.prod(axis=0)
        if len(self.event) + pairs.sum() > _MOST_OUTCOMES:
            raise too_large(cast, _("its exchanges have more than {limit} outcomes", limit=grouped(_MOST_OUTCOMES)))
        event, pair = runs(0 * pairs, pairs)
        rolls = first[:, event] + divmod(pair, faces[-1, event])
        values = hits.value.all[rolls]
        if cast.powers:
            gists = np.concatenate([self._gists_of(each.menu.tree, each.kind) for each in pairings])
            self.for_abilities.add(np.array([gists[event], *values]))
            values = np.zeros_like(values)

        event_bounds = offsets(np.array(sizes))[1:]
        self.first_outcome.add(offsets(pairs)[event_bounds] + len(self.event))
        self.first_event.add(event_bounds + len(self.events))
        self.event.add(event + len(self.events))
        self.events += [event for tree in trees for event in tree.events]
        share = hits.chance.all[rolls].prod(axis=0)
        self.share.add(share)
        self.chance.add(share * np.concatenate([each.menu.chances for each in pairings])[event])
        tallies = np.concatenate([tree.counts for tree in trees], axis=1, dtype=np.int32)[:, event]
        tallies[DEALT], tallies[TAKEN] = values
        self.tallies.add(tallies)
        on_foe, on_hero = as_hit(values, hardest[:, event])
        foe, hero, spared, shared = np.concatenate([tree.encoded(cast) for tree in trees], axis=1)[:, event]
        changes = Changes(foe + on_foe, np.column_stack([hero + on_hero, spared + on_hero]).ravel(), shared)
        for store, more in zip(self._changes, changes, strict=True):
            store.add(more)
        self.changes = Changes(*(store.all for store in self._changes))

    def _hits_of(self, pairing: Pairing) -> Ints:
        """For each event (rows), the numbers in `hits` of the one dealt and the one taken."""
        menu, hero, kind, hero_weapon, foe_weapon = pairing
        if (key := (menu.tree, hero, kind, hero_weapon, foe_weapon)) not in self._hits_of_tree:
            different = [
                (self.hits.number(hero, kind, dealt, hero_weapon), self.hits.number(kind, hero, taken, foe_weapon))
                for dealt, taken in menu.tree.adjustments
            ]
            self._hits_of_tree[key] = np.array(different).take(menu.tree.adjustment_numbers, axis=0)
        return self._hits_of_tree[key]

    def _gists_of(self, tree: Tree, kind: int) -> Ints:
        if (tree, kind) in self._gists_of_tree:
            return self._gists_of_tree[tree, kind]
        now = tree.situation
        ally, numbers = favourite_ally(self.cast, now.tactics), []
        of_story: dict[object, tuple[bool, ...]] = {}
        examples, example_of_event = tree.for_abilities
        for event in examples:
            gist = gist_of(event, now, self.cast.powers, kind, ally, of_story)
            if gist not in self._gist_numbers:
                self._gist_numbers[gist] = len(self._gists)
                self._gists.add(np.array(gist)[:, None])
            numbers.append(self._gist_numbers[gist])
        return self._gists_of_tree.setdefault((tree, kind), np.array(numbers).take(example_of_event))


def too_large(cast: Cast, why: str) -> TooLargeError:
    return TooLargeError(
        _(
            "{source}: this fight is past the limit for exact odds, best play and a cruel or kind GM: {why}. Use "
            "`dracak simulate` with a fair GM and skilled or a named policy, or make the fight smaller",
            source=cast.scenario.source,
            why=why,
        )
    )
