"""A graph with every choice settled: the chance of each transition."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, blend, offsets
from dracak.engine.exact.graph import Graph
from dracak.engine.tables.exchanges import DEALT, TAKEN
from dracak.engine.tables.menus import Menu
from dracak.engine.tables.trees import Layer
from dracak.rules.events import TALLIES, Chooser

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_GROUP_CELLS = 1 << 19


class Group:
    """Turns that share a pairing, and what is picked at each open fork in each of them."""

    def __init__(self, graph: Graph, pairing: int, turns: Ints) -> None:
        self._graph, tables = graph, graph.tables
        self.pairing, self.turns = pairing, turns
        self.menu: Menu = tables.pairing(pairing).menu
        self.outcomes = slice(*tables.first_outcome.all[pairing : pairing + 2].tolist())
        self.event: Ints = tables.event.all[self.outcomes] - tables.first_event.all[pairing]
        self.share: Floats = tables.share.all[self.outcomes]
        self.branch: Ints = graph.branches.of_outcome.all[self.outcomes]
        self.branches = np.arange(self.branch.max() + 1)
        self.skill = {Chooser.CHANCE: 0.0, Chooser.HEROES: 1.0, Chooser.GM: 1.0}
        """For each chooser, the chance that a fork goes by their pick and not by its weights."""
        self.layers: list[tuple[Layer, Floats, Array]] = []
        """Each with its weights, and what is picked at each of its forks in each turn. None if the tree is closed."""
        if self.menu.tree.is_open:
            for layer, weights in zip(self.menu.tree.layers, self.menu.layer_weights, strict=True):
                forks = len(layer.nodes) * (layer.chooser != Chooser.CHANCE)
                self.layers.append((layer, weights, np.zeros((forks, len(turns)), np.uint8)))

    def leads_to(self) -> Floats:
        """The chance of each branch (columns), given each event (rows)."""
        shape = (len(self.menu.chances), len(self.branches))
        return np.bincount(self.event * shape[1] + self.branch, self.share, shape[0] * shape[1]).reshape(shape)  # type: ignore[return-value]

    @cached_property
    def tallies(self) -> Floats:
        """The mean of each tally (columns), given each event (rows)."""
        weighted = self._graph.tables.tallies.all[:, self.outcomes] * self.share
        return np.add.reduceat(weighted.T, np.searchsorted(self.event, np.arange(len(self.menu.chances))))

    def event_chances(self) -> Floats:
        """Turns by events; a single row if it is the same for every turn."""
        if not self.menu.tree.is_open:
            return self.menu.chances[None]
        reach = np.zeros((self.menu.tree.nodes, len(self.turns)))
        reach[-1] = 1
        for layer, weights, picks in reversed(self.layers):
            onward = weights[:, :, None]
            if skill := self.skill[layer.chooser]:
                is_picked = picks[:, None] == np.arange(weights.shape[1])[:, None]
                onward = is_picked if skill == 1 else blend(skill, is_picked, onward)
            reach[layer.branches[layer.is_real]] = (reach[layer.nodes][:, None] * onward)[layer.is_real]
        return reach[: len(self.menu.chances)].T


class Edges(NamedTuple):
    """Outcomes of turns, each with its chance given the turn's state."""

    turn: Ints
    outcome: Ints
    chance: Floats
    transition: Ints
    successor: Array


class Odds:
    """Until best play changes them, every open fork takes its first branch and each turn is cast at random."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.state, pairings = graph.turns.state, graph.turns.pairing
        turns_in_state = np.bincount(self.state, minlength=len(graph))
        self.first_turn = offsets(turns_in_state)
        self.turn_chance: Floats = 1 / turns_in_state[self.state]
        self.first_successor = offsets(graph.branches.counts(pairings))
        in_order = np.argsort(pairings, kind="stable")
        bounds = offsets(np.bincount(pairings)).tolist()
        outcomes = np.diff(graph.tables.first_outcome.all).tolist()
        self.groups = []
        for pairing in range(1, len(bounds) - 1):
            size = max(1, _GROUP_CELLS // outcomes[pairing])
            turns = in_order[bounds[pairing] : bounds[pairing + 1]]
            self.groups += [Group(graph, pairing, turns[at : at + size]) for at in range(0, len(turns), size)]

    def successor_places(self, group: Group) -> Ints:
        """Turns by branches: where the graph keeps each successor."""
        return self.first_successor[group.turns, None] + group.branches

    def chain(self) -> tuple["csr_array", Floats]:
        """The transition matrix, and the mean of each tally (columns) in each state's exchange."""
        from scipy.sparse import csr_array

        graph = self.graph
        chances = np.empty(len(graph.successors))
        tallies = np.zeros((len(graph), len(TALLIES)))
        for group in self.groups:
            events, turn_chance = group.event_chances(), self.turn_chance[group.turns, None]
            chances[self.successor_places(group)] = turn_chance * (events @ group.leads_to())
            if graph.cast.powers.pick_allies:  # Then turns of one state can share a pairing.
                np.add.at(tallies, self.state[group.turns], turn_chance * (events @ group.tallies))
            else:
                tallies[self.state[group.turns]] += turn_chance * (events @ group.tallies)
        bounds = self.first_successor[self.first_turn].astype(np.int32)
        if graph.cast.powers:
            source = np.repeat(np.arange(len(graph)), np.diff(bounds))
            for tally, harm in zip((DEALT, TAKEN), graph.harm_done.all, strict=True):
                tallies[:, tally] = np.bincount(source, chances * harm, len(graph))
        return csr_array((chances, graph.successors.all, bounds), shape=(len(graph), len(graph))), tallies

    def edges(self, states: Bools | None = None) -> Iterator[Edges]:
        """Every outcome that can happen in the given states, a group at a time."""
        for group in self.groups:
            wanted = self.turn_chance[group.turns]
            if states is not None:
                wanted = wanted * states[self.state[group.turns]]
            chances = wanted[:, None] * (group.event_chances()[:, group.event] * group.share)
            turn, outcome = chances.nonzero()
            turns = group.turns[turn]
            transition = self.first_successor[turns] + group.branch[outcome]
            successor = self.graph.successors.all[transition]
            yield Edges(turns, outcome + group.outcomes.start, chances[turn, outcome], transition, successor)

    def tallies_of(self, edges: Edges) -> Ints:
        tallies: Ints = self.graph.tables.tallies.all.take(edges.outcome, axis=1).astype(np.int64)
        if self.graph.cast.powers:
            tallies[[DEALT, TAKEN]] = self.graph.harm_done.all[:, edges.transition]
        return tallies

    def highest_tallies(self) -> list[int]:
        """Of any one transition."""
        highest = self.graph.tables.tallies.all.max(axis=1)
        if self.graph.cast.powers:
            highest[[DEALT, TAKEN]] = self.graph.harm_done.all.max(axis=1)
        return list(map(int, highest))
