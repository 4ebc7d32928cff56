"""A graph with every choice settled: the chance of each transition."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, offsets, sums
from dracak.engine.exact.bundles import Bundle, Member, bundled
from dracak.engine.exact.graph import Graph
from dracak.engine.tables.decisions import lines_of
from dracak.engine.tables.exchanges import DEALT, TAKEN
from dracak.engine.tables.menus import Menu
from dracak.rules.events import TALLIES, Chooser

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_GROUP_CELLS = 1 << 19


class Group:
    """Turns that share a pairing."""

    def __init__(self, graph: Graph, pairing: int, turns: Ints) -> None:
        self._graph, tables = graph, graph.tables
        self.pairing, self.turns, self.hero = pairing, turns, tables.pairing(pairing).hero
        self.menu: Menu = tables.pairing(pairing).menu
        self.outcomes = slice(*tables.first_outcome.all[pairing : pairing + 2].tolist())
        self.event: Ints = tables.event.all[self.outcomes] - tables.first_event.all[pairing]
        self.share: Floats = tables.share.all[self.outcomes]
        self.branch: Ints = graph.branches.of_outcome.all[self.outcomes]
        self.branches = np.arange(self.branch.max() + 1)
        self.lines = lines_of(self.menu.tree, with_the_gm=True) if self.menu.tree.is_open else None
        self.line_weights: Callable[[], Floats] = lambda: np.ones((1, 1))
        """As `Bundle.line_weights`. A closed tree has one line, which is the same in every turn."""

    @cached_property
    def by_line(self) -> tuple[Floats, Floats]:
        """For each line (rows): the chances of the branches that it ends in, and the tallies times their chances."""
        tables, count = self._graph.tables, self.lines.count if self.lines else 1
        line = self.lines.of_event[self.event] if self.lines else 0 * self.event
        chances = tables.chance.all[self.outcomes]
        branches = sums(line * len(self.branches) + self.branch, chances, count * len(self.branches))
        tallies = ((line == np.arange(count)[:, None]) * chances) @ tables.tallies.all[:, self.outcomes].T
        return branches.reshape(count, -1), tallies

    def event_chances(self) -> Floats:
        """Turns by events; a single row if it is the same for every turn."""
        return self.line_weights()[self.lines.of_event].T * self.menu.chances if self.lines else self.menu.chances[None]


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
        self.turn_chance: Floats = graph.turn_chance.all
        self.first_successor = offsets(graph.branches.counts(pairings))
        in_order = np.argsort(pairings, kind="stable")
        bounds = offsets(np.bincount(pairings)).tolist()
        outcomes = np.diff(graph.tables.first_outcome.all).tolist()
        self.groups = []
        for pairing in range(1, len(bounds) - 1):
            size = max(1, _GROUP_CELLS // outcomes[pairing])
            turns = in_order[bounds[pairing] : bounds[pairing + 1]]
            self.groups += [Group(graph, pairing, turns[at : at + size]) for at in range(0, len(turns), size)]
        heroes = len(graph.cast.heroes)
        self.skills = {chooser: np.full(heroes, float(chooser != Chooser.CHANCE)) for chooser in Chooser}
        """For each chooser and hero, the chance that a fork goes by the pick and not by its weights."""
        self.bundles: list[tuple[Bundle, list[Group]]] = []
        if open_groups := [group for group in self.groups if group.lines]:
            self._bundle(open_groups)

    def _bundle(self, groups: list[Group]) -> None:
        for places in bundled(len(group.turns) for group in groups):
            own = [groups[place] for place in places]
            bundle = Bundle(
                [Member(each.lines, each.hero, len(each.turns), each.menu.chances) for each in own if each.lines]
            )
            self.bundles.append((bundle, own))
            for member, group in enumerate(own):
                group.line_weights = partial(bundle.line_weights, member, self.skills)
                if (plays := self.graph.plays) and group.lines and not group.lines.is_the_gms.all():
                    # A learned play has picks for the heroes' forks alone.
                    forks = np.maximum(0, np.cumsum(~group.lines.is_the_gms) - 1)
                    first = plays.first_pick.all[self.graph.turns.play[group.turns]]
                    bundle.set_picks(member, Chooser.HEROES, plays.picks.all.take(forks[:, None] + first, mode="clip"))
        if self.graph.plays:
            self.set_skill(Chooser.HEROES, self.graph.cast.skills)

    def set_skill(self, chooser: Chooser, by_hero: list[float] | float) -> None:
        self.skills[chooser][:] = by_hero
        for bundle, _ in self.bundles:
            bundle.forget()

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
            (branches, own_tallies), weights = group.by_line, group.line_weights().T
            turn_chance = self.turn_chance[group.turns, None]
            chances[self.successor_places(group)] = turn_chance * (weights @ branches)
            if graph.cast.powers.pick_allies or graph.cast.choosers:  # Then turns of one state can share a pairing.
                np.add.at(tallies, self.state[group.turns], turn_chance * (weights @ own_tallies))
            else:
                tallies[self.state[group.turns]] += turn_chance * (weights @ own_tallies)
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
