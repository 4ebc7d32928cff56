"""What the heroes pick in each situation that a fight reaches, as a table."""

from collections.abc import Iterable
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dracak.arrays import Array, Bools, Floats
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import column_keys, distinct, row_salts
from dracak.engine.encoding.landing import moments
from dracak.engine.exact.odds import Group, Odds
from dracak.engine.sampling import blocks
from dracak.engine.tables.exchanges import Pairing
from dracak.engine.tables.learned import LearnedTable
from dracak.rules.abilities.occasions import occasions
from dracak.rules.abilities.strikes import favourite_ally, pick_ally
from dracak.rules.events import Event
from dracak.rules.fights import Who
from dracak.rules.situation import Situation
from dracak.rules.state import Cue
from dracak.scenario.words import POSITIONS

SITUATION = (
    "hero", "cue", "position", "harm", "light", "heavy", "threat", "mag", "bonus",
    "foe", "foe_position", "foe_harm", "pushed", "progress", "round", "available",
)  # fmt: skip
_PLAYED_EXCHANGES = 30_000


class _Met(NamedTuple):
    """Exchanges of one pairing, a lane to each. `possible` has a row for each, and a column for each event."""

    pairing: Pairing
    batch: Batch
    meeting: Meeting
    round: Array
    possible: Bools
    visits: Floats


def plan_table(odds: Odds, visits: Floats) -> pd.DataFrame:
    """A row for each situation and what is picked in it, the most often met first.

    The picks are `intent`, `ally`, `spend`, any `ability` that is a choice, and a column for each result or
    NEPŘÍJEMNOST that offers a choice. `visits` is how often the row comes up in one fight. With abilities, `available`
    names those that the hero could choose.
    """
    graph, weights = odds.graph, visits[odds.state] * odds.turn_chance

    def met(group: Group) -> _Met:
        is_met = weights[group.turns] > 0
        turns = graph.turns.where(group.turns[is_met])
        possible = np.broadcast_to(group.event_chances() > 0, (len(is_met), len(group.menu.chances)))[is_met]
        _, batch, meeting = graph.meeting(turns)
        pairing, rounds = graph.tables.pairing(group.pairing), graph.round_number[turns.state]
        return _Met(pairing, batch, meeting, rounds, possible, weights[group.turns[is_met]])

    return _table(graph.cast, (met(group) for group in odds.groups if weights[group.turns].any()))


def played_plan_table(cast: EncodedCast, learned: LearnedTable | None) -> pd.DataFrame:
    """As `plan_table`, from some simulated fights."""
    from dracak.engine.learning.practice import PracticeKernel, practise

    kernel = PracticeKernel(cast, learned or LearnedTable.blank(np.empty(0)))
    fights = max(32, _PLAYED_EXCHANGES // (4 * len(cast.combatants)))
    exchanges = practise(
        kernel, blocks.stream(0, blocks.FIGHTS, 0), cast.fresh(fights), 10 * _PLAYED_EXCHANGES, 0
    ).exchanges

    def met(number: int) -> _Met:
        own = exchanges.where((exchanges.pairing == number).nonzero()[0])
        plays, which = np.unique(own.play, return_inverse=True)
        possible = np.array([kernel.plays.chances_of(play) > 0 for play in plays])[which]
        rounds = own.round if cast.scene.script or cast.scene.objective else 0 * own.round
        return _Met(kernel.tables.pairing(number), *own.met(cast), rounds, possible, np.full(len(which), 1 / fights))

    return _table(cast, map(met, np.unique(exchanges.pairing).tolist()))


def _table(cast: EncodedCast, every: Iterable[_Met]) -> pd.DataFrame:
    parts = [_columns(cast, met) for met in every]
    names = dict.fromkeys([*SITUATION, "visits", "intent", "ally", "spend", *(name for part in parts for name in part)])
    table = pd.DataFrame(
        {
            name: np.concatenate(
                [np.broadcast_to(part.get(name, ""), len(part["visits"])) for part in parts] or [np.empty(0)]
            )
            for name in names
        }
    )
    picks = [name for name in names if name not in (*SITUATION, "visits")]
    summed = table.groupby([*SITUATION, *picks], sort=False)["visits"].sum().reset_index()
    if not cast.powers:
        del summed["available"]
    return summed.sort_values("visits", ascending=False, kind="stable", ignore_index=True)


def _columns(cast: EncodedCast, met: _Met) -> dict[str, Any]:
    menu, batch, meeting = met.pairing.menu, met.batch, met.meeting
    now = menu.situation
    leaders, which = distinct(column_keys(met.possible.T.astype(np.int64), row_salts(met.possible.shape[1])))
    picks = [_picks(list(compress(menu.tree.events, met.possible[at]))) for at in leaders]
    own, foe = (batch.harm(Who(rows, meeting.lanes)) for rows in (meeting.hero, meeting.foe))
    columns: dict[str, Any] = {
        "hero": cast.names[met.pairing.hero],
        "cue": {Cue.OPPOSED: "turn", Cue.UNOPPOSED: "unopposed"}.get(now.cue, now.cue.name.lower()),
        "position": POSITIONS[now.hero.position],
        "harm": own.points,
        "light": own.light,
        "heavy": own.heavy,
        "threat": bool(now.hero.threat),
        "mag": now.hero.mag,
        "bonus": menu.modifiers.bonus,
        "foe": np.array([*(combatant.name for combatant in cast.combatants), "danger"], object)[meeting.foe],
        "foe_position": POSITIONS[now.foe.position],
        "foe_harm": foe.points,
        "pushed": now.foe.pushed,
        "progress": batch.progress()[0] / 2 if cast.scene.objective else 0.0,
        "round": met.round + 1,
        "available": "/".join(offer.name for offer in now.offers if offer.trigger.is_optional),
        "visits": met.visits,
    }
    for name in dict.fromkeys(name for each in picks for name in each):
        columns[name] = np.array([each.get(name, "") for each in picks], object)[which]
    if cast.powers.pick_allies:
        columns["ally"] = np.array(_allies(batch, meeting, now, list(columns["intent"])), object)
    return columns


def _allies(batch: Batch, meeting: Meeting, now: Situation, intents: list[str]) -> list[str]:
    """Whom the hero picks in each exchange, for whichever of its `intents` are aimed at an ally."""
    cast, way = batch.cast, np.broadcast_to(meeting.way, len(intents))
    favourite = np.array(favourite_ally(cast, now.tactics))
    names: list[dict[str, None]] = [{} for _ in intents]
    for power in cast.powers.pick_allies:
        declared = np.array([power.name in each.split("/") for each in intents])
        for found in occasions(power, batch, moments(batch, meeting)[0], declared):
            for place, ally in zip(found.at, pick_ally(found, batch, favourite, way[found.at]), strict=True):
                names[place][cast.names[ally]] = None
    return list(map("/".join, names))


def _picks(events: list[Event]) -> dict[str, str]:
    found: dict[str, dict[str, None]] = {"intent": {}, "ally": {}, "spend": {}}
    for story, *_ in events:
        if story.intent:
            found["intent"][story.intent] = None
        if story.spent:
            found["spend"][str(story.spent)] = None
        occasion = story.band or "always"
        for beat in story.beats:
            if beat.kind == "option" and len(beat.offered) > 1:
                found.setdefault(occasion, {})[beat.name] = None
            if beat.kind == "ability":
                found.setdefault("ability", {})[beat.name] = None
            elif beat.kind != "idle":
                occasion = beat.name
    return {column: "/".join(picked) for column, picked in found.items()}
