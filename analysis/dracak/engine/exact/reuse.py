"""Stats only weigh the bands of rolls. So fights that differ in nothing else have one graph, which is explored once."""

from copy import copy
from threading import Lock
from typing import Any

from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact.graph import Budget, Graph

_MOST_TRANSITIONS = 3_000_000
_OVERHEAD = 10_000
"""Even the smallest graph takes as much room as so many transitions."""

_kept: dict[str, Graph] = {}
_lock = Lock()


def explored(cast: EncodedCast, budget: Budget) -> Graph:
    """Of a scenario's first fight. It is the very same whether it was kept or is new."""
    key = _key(cast)
    known = _kept.get(key)
    if known and known.fits(budget) and (tables := known.tables.with_the_stats_of(cast)).chance.all.all():
        graph = copy(known)
        graph.cast, graph.tables = cast, tables
        return graph
    graph = Graph(cast, budget).explored()
    # A function is written down only by its name, and a band out of reach leaves states unexplored.
    if not any(policy.function for policy in cast.policies) and graph.tables.chance.all.all():
        _keep(key, graph)
    return graph


def _key(cast: EncodedCast) -> str:
    scenario = cast.scenario
    depth = None if cast.needs_plan or cast.plays_skilled else scenario.max_exchanges
    unread: dict[str, Any] = dict.fromkeys(("title", "skill", "max_exchanges"), True)
    unread |= {"heroes": {"__all__": {"stats", "skill"}}, "gm": True}
    return f"{depth} {scenario.gm!r} {scenario.model_dump_json(exclude=unread, exclude_unset=True)}"


def _keep(key: str, graph: Graph) -> None:
    with _lock:
        _kept[key] = graph
        room = _MOST_TRANSITIONS - sum(len(each.successors) + _OVERHEAD for each in _kept.values())
        while room < 0:
            room += len(_kept.pop(next(iter(_kept))).successors) + _OVERHEAD


def forget() -> None:
    _kept.clear()
