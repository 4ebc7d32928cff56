"""What each pick of an exchange is worth: every way that it can go is landed and appraised, so no luck is in it."""

from collections.abc import Callable

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, offsets, runs, sums
from dracak.engine.encoding.batch import Batch, stand
from dracak.engine.encoding.landing import as_hit, land
from dracak.engine.encoding.words import FOE_STEP, HALF_STEPS
from dracak.engine.learning.appraisal import Appraisal, Setting
from dracak.engine.learning.effects import logistic
from dracak.engine.learning.practice import Exchanges
from dracak.engine.sampling.alias import random_bits
from dracak.engine.tables.branches import Branches
from dracak.engine.tables.decisions import Decisions
from dracak.engine.tables.exchanges import TAKEN, Tables
from dracak.rules.endings import endings, goes_on
from dracak.rules.events import TALLIES

Reward = Callable[[Ints, Array], Floats]
"""From the words and the endings of fights that are over, to a share from 0 to 1."""
_COMPLICATIONS = TALLIES.index("complications")
_ROLLS = 3


def _lucks(stream: np.random.BitGenerator, exchanges: int) -> list[Floats]:
    """A few rolls of both weapons for each exchange, spread evenly over each one's range."""
    first = np.array([random_bits(stream, exchanges) for _side in range(2)]) / 2**32
    return [(first + roll / _ROLLS) % 1 for roll in range(_ROLLS)]


class Lookahead:
    def __init__(self, tables: Tables, decisions: Decisions, appraisal: Appraisal) -> None:
        self._tables, self._decisions, self._appraisal = tables, decisions, appraisal
        self._cast, self._branches = tables.cast, Branches(tables)

    def line_values(
        self, exchanges: Exchanges, reward: Reward, prices: Floats, stream: np.random.BitGenerator
    ) -> Floats:
        """As `Forest.best_picks` takes them, for the exchanges' trees one after another."""
        tables, branches, decisions = self._tables, self._branches, self._decisions
        branches.catch_up()
        counts = branches.counts(exchanges.pairing)
        exchange, branch = runs(branches.first.all.take(exchanges.pairing), counts)
        events = branches.outcome.all.take(branch)
        setting = self._appraisal.setting(*exchanges.met(self._cast))
        land_all = self._with_abilities if self._cast.powers else self._within_pairs
        each_roll = []
        for luck in _lucks(stream, len(counts)) if tables.roll_hits_apart else [None]:
            # Every branch gets the same luck, so that it favours no pick.
            rolls = None if luck is None else tables.hits.at(tables.event_hits.all[:, events], luck[:, exchange])
            values, taken = land_all(exchanges, setting, exchange, events, rolls, reward)
            each_roll.append(values - prices[TAKEN] * taken if prices[TAKEN] else values)
        by_branch = each_roll[0] if len(each_roll) == 1 else np.mean(each_roll, axis=0)

        exchange, events = decisions.events_of(exchanges.pairing)
        values = by_branch.take(offsets(counts).take(exchange) + branches.of_outcome.all.take(events))
        if prices[_COMPLICATIONS]:
            values = values - prices[_COMPLICATIONS] * tables.tallies.all[_COMPLICATIONS].take(events)
        bounds = offsets(decisions.line_counts.all.take(exchanges.pairing))
        lines = bounds.take(exchange) + decisions.line_of_event.all.take(events)
        return sums(lines, values * decisions.event_chance.all.take(events), bounds[-1])

    def _with_abilities(
        self, exchanges: Exchanges, setting: Setting, which: Ints, events: Ints, rolls: Ints | None, reward: Reward
    ) -> tuple[Array, Array]:
        copies = exchanges.where(which)
        batch, meeting = copies.met(self._cast)
        self._tables.land_progress(batch.words, events)
        self._tables.land_with_abilities(batch, meeting, events, None if rolls is None else list(rolls))
        terms = self._appraisal.terms(setting.where(which), batch, copies.pair_in(batch.words))
        values = self._appraisal.shares(terms, len(events))
        over = (~goes_on(batch)).nonzero()[0]
        values[over] = self._rewards(batch.words.take(over, axis=1), reward)
        return values, batch.harm_done[-1]

    def _rewards(self, words: Ints, reward: Reward) -> Floats:
        return reward(words, endings(Batch(self._cast, words)))

    def _within_pairs(
        self, exchanges: Exchanges, setting: Setting, which: Ints, events: Ints, rolls: Ints | None, reward: Reward
    ) -> tuple[Array, Array]:
        """Everyone but the pair stays as they were, so their part of the appraisal is summed only once."""
        cast, tables, appraisal = self._cast, self._tables, self._appraisal
        before, cases = exchanges.pair_in(exchanges.words), len(exchanges.fight)
        everyone = appraisal.of_combatants(setting, exchanges.words[: len(cast.combatants)])
        the_rest = appraisal.effects.sum_of([*everyone, *appraisal.of_the_clock(setting)], cases)
        the_rest -= appraisal.effects.sum_of(appraisal.of_combatants(setting, before), cases)

        hits = None if rolls is None else tuple(as_hit(rolls, tables.event_hardest.all.take(events, axis=1)))
        after = np.array(land(cast, *before.take(which, axis=1), tables.changes, events, hits))  # type: ignore[call-arg]
        setting = setting.where(which)
        terms = [*appraisal.of_combatants(setting, after), *appraisal.of_the_pair(setting, after)]
        may_be_over: Bools = ~np.logical_and.reduce(stand(after))
        progress = None
        if cast.scene.objective:
            shared = exchanges.words[cast.shared_row].take(which) + (steps := tables.changes.shared.take(events))
            progress, may_be_over = (shared & HALF_STEPS, shared // FOE_STEP), may_be_over | (steps != 0)
        terms += (race := appraisal.of_the_race(setting, progress))
        if appraisal.view.sees_everyone:
            others = appraisal.marks(exchanges.words[: len(cast.combatants)]) - appraisal.marks(before)
            terms.append(appraisal.of_the_whole(setting, others.take(which) + appraisal.marks(after), race))
        values = logistic(appraisal.effects.sum_of(terms, len(events)) + the_rest.take(which))

        doubtful = may_be_over.nonzero()[0]
        words, each = exchanges.words.take(which.take(doubtful), axis=1), np.arange(len(doubtful))
        for rows, own in zip((exchanges.hero, exchanges.foe), after, strict=True):
            words[rows.take(which.take(doubtful)), each] = own.take(doubtful)
        tables.land_progress(words, events.take(doubtful))
        over = (~goes_on(Batch(cast, words))).nonzero()[0]
        values[doubtful.take(over)] = self._rewards(words.take(over, axis=1), reward)
        return values, tables.tallies.all[TAKEN].take(events) if rolls is None else rolls[-1]
