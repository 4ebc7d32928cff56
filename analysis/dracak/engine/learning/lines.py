"""Skilled play boiled down to a few lines for each hero: lists to pick by, and when to use others.

The learner's appraisal says what every pick of every exchange is worth. The lines are the lists that give away the
least of that.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, offsets, runs, sums
from dracak.engine.encoding.keys import column_keys, distinct, row_salts
from dracak.engine.encoding.words import CELL_SHIFT
from dracak.engine.learning.learner import Learner
from dracak.engine.learning.practice import Exchanges
from dracak.engine.tables.decisions import Decisions, lines_of
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.sight import Sight
from dracak.rules.events import Ask
from dracak.rules.fights import fallen
from dracak.rules.tactics import Seen, first_preferred, holds
from dracak.scenario.policy import NAMED_LISTS, When
from dracak.scenario.words import INTENTS, POSITIONS

_MOST_CLAUSES = 3
_WORTH_A_LINE = 0.003
"""Of what the heroes aim for, in each fight."""
_WORTH_A_CHANGE = 5e-4
_MOST_MARKS = 8


class Lists(NamedTuple):
    """As a policy has them, but with everything that was ever on offer."""

    intents: tuple[str, ...]
    options: tuple[str, ...]
    spend: int
    abilities: frozenset[str]
    """Those that are used whenever they can be."""

    def pick(self, ask: Ask) -> int:
        wishes: dict[str, Any] = {
            "intent": [*sorted(self.abilities), *self.intents],
            "option": self.options,
            "spend": [min(self.spend, len(ask.offered) - 1)],
        }
        return ask.offered.index(first_preferred(ask.offered, wishes.get(ask.kind, [ask.name in self.abilities])))


class Line(NamedTuple):
    """`when` and `picks` are keys of a policy. `options` says what its list of them comes to, by what offers them."""

    when: dict[str, Any]
    picks: dict[str, Any]
    options: dict[str, list[str]]


class _Cases:
    """One hero's exchanges, taken together wherever no policy could tell them apart."""

    def __init__(self, tables: Tables, decisions: Decisions, exchanges: Exchanges, values: Floats) -> None:
        """`values` are by line, for one fight."""
        cast, (batch, _) = tables.cast, exchanges.met(tables.cast)
        facts = [exchanges.pairing, exchanges.foe, *(exchanges.pair_in(exchanges.words) >> CELL_SHIFT)]
        facts += [fallen(batch, side).sum(axis=0) for side in (cast.hero_rows, cast.foe_rows)]
        facts += [exchanges.words[cast.shared_row], exchanges.round] if cast.scene.objective else []
        leaders, case = distinct(column_keys(np.array(facts), row_salts(len(facts))))
        sight = Sight(cast)
        self.seen = [sight.seen(batch, at, int(exchanges.hero[at]), int(exchanges.foe[at])) for at in leaders.tolist()]
        self.visits = np.bincount(case)

        pairings, self._tree = np.unique(exchanges.pairing.take(leaders), return_inverse=True)
        self._forest = decisions.laid_out(pairings)
        asks = [ask for number in pairings.tolist() for ask in lines_of(tables.pairing(number).menu.tree).asks]
        self.asks = list(dict.fromkeys(asks))
        numbers = {ask: number for number, ask in enumerate(self.asks)}
        self._ask_of_fork = np.array([numbers[ask] for ask in asks], np.int64)
        counts = decisions.line_counts.all.take(exchanges.pairing)
        self._case, self._line = runs(self._forest.line_bounds.take(self._tree), counts.take(leaders))
        places = runs(offsets(counts.take(leaders)).take(case), counts)[1]
        self._values = sums(places, values, len(self._line))
        self._worth: dict[bytes, Floats] = {}

    def _picks(self, lists: Lists) -> Array:
        return np.array([lists.pick(ask) for ask in self.asks], np.uint8)

    def worth(self, lists: Lists) -> Floats:
        """Of each case."""
        picks = self._picks(lists)
        if (key := picks.tobytes()) not in self._worth:
            weights = self._forest.weights(picks.take(self._ask_of_fork))
            self._worth[key] = sums(self._case, self._values * weights.take(self._line), len(self.seen))
        return self._worth[key]

    def asked(self, lists: Lists, among: Bools) -> list[Ask]:
        """What comes up in some of the cases under these lists."""
        weights = self._forest.weights(self._picks(lists).take(self._ask_of_fork))
        is_met = np.isin(self._forest.owner, self._tree[among]) & (weights.take(self._forest.fork_lines) > 0)
        return [self.asks[number] for number in np.unique(self._ask_of_fork[is_met])]

    def offered(self, kind: str) -> list[Any]:
        return list(dict.fromkeys(pick for ask in self.asks if ask.kind == kind for pick in ask.offered))


def _neighbours(lists: Lists, cases: _Cases) -> Iterator[Lists]:
    for key in ("intents", "options"):
        order = getattr(lists, key)
        for item in order:
            others = [other for other in order if other != item]
            for place in {0, len(others), *(range(len(others)) if key == "intents" else ())}:
                yield lists._replace(**{key: (*others[:place], item, *others[place:])})  # type: ignore[arg-type]
    yield from (lists._replace(spend=spend) for spend in cases.offered("spend"))
    yield from (lists._replace(abilities=lists.abilities ^ {name}) for name in _abilities(cases.asks))


def _abilities(asks: list[Ask]) -> list[str]:
    """The choices that a policy switches on or off. The actions of optional rules have places among the intents."""
    actions = [name for ask in asks if ask.kind == "intent" for name in ask.offered if name not in INTENTS]
    return list(dict.fromkeys([*actions, *(ask.name for ask in asks if ask.kind == "ability")]))


def _improved(lists: Lists, cases: _Cases, among: Bools) -> Lists:
    def worth(candidate: Lists) -> float:
        return float(cases.worth(candidate)[among].sum())

    while worth(best := max(_neighbours(lists, cases), key=worth, default=lists)) > worth(lists) + _WORTH_A_CHANGE:
        lists = best
    return lists


def _conditions(seen: list[Seen]) -> Iterator[dict[str, Any]]:
    at_least = {
        "harm": [each.hero.harm for each in seen],
        "heavy": [each.hero.heavy for each in seen],
        "mag": [each.hero.mag for each in seen],
        "foe_harm": [each.foe.harm for each in seen],
        "heroes_out": [each.heroes_out for each in seen],
        "foes_out": [each.foes_out for each in seen],
        "progress": [int(each.progress) for each in seen],
        "rounds_left": [each.rounds_left or 0 for each in seen],
    }
    for key, values in at_least.items():
        marks = np.unique(np.quantile(np.unique(values), np.linspace(0, 1, _MOST_MARKS), method="nearest"))
        yield from ({key: mark} for mark in marks.tolist() if mark)
    yield from ({key: position} for key in ("position", "foe_position") for position in POSITIONS)
    yield {"threat": True}
    yield from ({"foe": name} for name in dict.fromkeys(each.foe.name for each in seen))


def _line(when: dict[str, Any], lists: Lists, asks: list[Ask]) -> Line:
    """With only what is ever picked, which gives the same play as the whole lists."""
    picked = {ask: ask.offered[lists.pick(ask)] for ask in asks}
    used = {(ask.kind, pick) for ask, pick in picked.items()} | {("intent", "harm")}
    found = {
        "intents": [name for name in lists.intents if ("intent", name) in used],
        "options": [name for name in lists.options if ("option", name) in used],
        "abilities": {name: name in lists.abilities for name in _abilities(asks)},
    }
    spends = {"spend": lists.spend} if any(ask.kind == "spend" for ask in asks) else {}
    options: dict[str, list[str]] = {}
    for name in lists.options:
        for ask in dict.fromkeys(ask.name for ask, pick in picked.items() if (ask.kind, pick) == ("option", name)):
            options.setdefault(ask, []).append(name)
    return Line(when, {key: value for key, value in found.items() if value} | spends, options)


def _differing(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in ours.items() if value != theirs.get(key)}


def _named(cases: _Cases) -> list[Lists]:
    """The lists of each named policy, with whatever else is on offer at their ends."""

    def in_order(offered: list[str], first: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(name for name in first if name in offered), *offered]))

    intents, options = [name for name in cases.offered("intent") if name in INTENTS], cases.offered("option")
    return [
        Lists(in_order(intents, own_intents), in_order(options, own_options), 1, frozenset())
        for own_intents, own_options in NAMED_LISTS.values()
    ]


def _lines(cases: _Cases, foe_names: set[str]) -> list[Line]:
    """The usual one first, and then those for other times. Of those, the first that holds is the one."""
    everywhere = np.ones(len(cases.seen), bool)
    # From the best named policy, so that what hardly matters stays as one would expect it.
    usual = _improved(max(_named(cases), key=lambda lists: cases.worth(lists).sum()), cases, everywhere)
    different = list(dict.fromkeys(cases.seen))
    place = np.array(list(map({seen: number for number, seen in enumerate(different)}.get, cases.seen)))
    whens = [when for when in _conditions(different) if when.get("foe", "") in {"", *foe_names}]
    masks = [
        np.array([holds(clause, seen) for seen in different])[place] for clause in (When(**when) for when in whens)
    ]

    clauses: list[tuple[dict[str, Any], Lists, Bools]] = []
    left = everywhere
    while len(clauses) < _MOST_CLAUSES and (nearby := list(_neighbours(usual, cases))):
        gains = np.array([cases.worth(each) - cases.worth(usual) for each in nearby])
        best = max(range(len(masks)), key=lambda number: gains[:, masks[number] & left].sum(axis=1).max())
        among = masks[best] & left
        lists = _improved(usual, cases, among)
        if (cases.worth(lists) - cases.worth(usual))[among].sum() < _WORTH_A_LINE:
            break
        clauses.append((whens[best], lists, among))
        left = left & ~among
        usual = _improved(usual, cases, left)
    lines = [_line({}, usual, cases.asked(usual, everywhere))]
    for when, lists, among in clauses:
        own, otherwise = (_line(when, each, cases.asked(lists, among)) for each in (lists, usual))
        if picks := _differing(own.picks, otherwise.picks):
            lines.append(Line(when, picks, _differing(own.options, otherwise.options)))
    return lines


def lines_for(learner: Learner, exchanges: Exchanges, values: Floats) -> list[list[Line]]:
    """For each entry of the scenario's heroes. `values` are by line, and add up to those of one fight."""
    cast, tables, decisions = learner.cast, learner.tables, learner.decisions
    entries = cast.scenario.heroes
    entry_of_row: Ints = np.repeat(np.arange(len(entries)), [hero.count for hero in entries])
    counts = decisions.line_counts.all.take(exchanges.pairing)
    found = []
    for entry in range(len(entries)):
        is_own = entry_of_row.take(exchanges.hero) == entry
        if not is_own.any():
            found.append([Line({}, {}, {})])
            continue
        cases = _Cases(tables, decisions, exchanges.where(is_own.nonzero()[0]), values[np.repeat(is_own, counts)])
        found.append(_lines(cases, {foe.name for foe in cast.foes}))
    return found
