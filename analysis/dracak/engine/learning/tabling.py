"""From what each pick was worth in many exchanges to a table: the best play for all that share a key."""

from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Floats, Ints, offsets, runs, sums
from dracak.engine.encoding.keys import Index, distinct, key_of, row_salts
from dracak.engine.tables.decisions import Decisions
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.learned import LearnedTable, Tier

_TRUST = 0.25
"""A key that was met only a few times leans on its rougher key, as if that were so many more exchanges."""


class _Entries(NamedTuple):
    tier: int
    key: Ints
    play: Ints


class Tabling:
    """It takes the exchanges a few pairings at a time, in their order, each pairing with all of its own."""

    def __init__(self, tables: Tables, decisions: Decisions) -> None:
        self._tables, self._decisions = tables, decisions
        self._entries: list[_Entries] = []
        self._pairings: list[Ints] = [np.empty(0, np.int64)]
        self._picks: list[Array] = [np.empty(0, np.uint8)]
        self._plays = 0

    def add(self, pairings: Array, keys: list[Ints], values: Floats, counts: Floats) -> Floats:
        """`values` are by line, and each exchange was met `counts` times. Returns its worth under its new play."""
        decisions = self._decisions
        line_counts = decisions.line_counts.all.take(pairings)
        exchange, line = runs(0 * line_counts, line_counts)
        weighted = values * counts.take(exchange)
        leaders_by_tier, nodes_by_tier, means = [], [], []
        rougher = None
        for key in keys:
            leaders, node = distinct(key)
            bounds = offsets(line_counts.take(leaders))
            place = bounds.take(node).take(exchange) + line
            total, met = sums(place, weighted, bounds[-1]), sums(node, counts, len(leaders))
            if rougher is not None:
                above, first = rougher
                total += _TRUST * above.take(runs(first.take(leaders), line_counts.take(leaders))[1])
                met += _TRUST
            total /= np.repeat(met, line_counts.take(leaders))
            rougher = total, bounds.take(node)
            leaders_by_tier.append(leaders)
            nodes_by_tier.append(node)
            means.append(total)

        node_pairings = pairings.take(np.concatenate(leaders_by_tier))
        forest = decisions.laid_out(node_pairings)
        picks = forest.best_picks(np.concatenate(means))
        plays = self._number_the_plays(node_pairings, forest.owner, picks)
        first_node = offsets(np.array(list(map(len, leaders_by_tier))))
        rougher_play = np.full(len(pairings), -1)
        for tier, (key, leaders, node) in enumerate(zip(keys, leaders_by_tier, nodes_by_tier, strict=True)):
            own = plays[first_node[tier] : first_node[tier + 1]]
            differs = (own != rougher_play.take(leaders)).nonzero()[0]
            self._entries.append(_Entries(tier, key.take(leaders.take(differs)), own.take(differs)))
            rougher_play = own.take(node)
        weights = forest.weights(picks)[forest.line_bounds[first_node[-2]] :]
        return sums(exchange, values * weights.take(place), len(pairings))

    def _number_the_plays(self, pairings: Array, owner: Ints, picks: Array) -> Ints:
        fork_counts = self._decisions.fork_counts.all.take(pairings)
        first_fork, salts = offsets(fork_counts), row_salts(int(fork_counts.max()))
        marks = np.append(0, np.cumsum(salts.take(np.arange(len(picks)) - first_fork.take(owner)) * picks))
        leaders, same_as = distinct(key_of(pairings, np.diff(marks.take(first_fork))))
        order = np.argsort(pairings.take(leaders), kind="stable")
        leaders = leaders.take(order)
        self._pairings.append(pairings.take(leaders))
        self._picks.append(picks.take(runs(first_fork.take(leaders), fork_counts.take(leaders))[1]))
        self._plays += len(leaders)
        return np.argsort(order).take(same_as) + self._plays - len(leaders)

    def table(self, target_scores: Array) -> LearnedTable:
        tiers = []
        for tier in range(max((entries.tier + 1 for entries in self._entries), default=0)):
            own = [entries for entries in self._entries if entries.tier == tier]
            keys, plays = np.concatenate([each.key for each in own]), np.concatenate([each.play for each in own])
            _, new = (index := Index()).number(keys)
            tiers.append(Tier(index, np.append(plays.take(new), -1).astype(np.int32)))
        pairings = np.concatenate(self._pairings)
        situations = {self._tables.pairing(number).signature: number for number in np.unique(pairings).tolist()}
        first_pick = offsets(self._decisions.fork_counts.all.take(pairings))
        return LearnedTable(situations, tiers, pairings, first_pick, np.concatenate(self._picks), target_scores)
