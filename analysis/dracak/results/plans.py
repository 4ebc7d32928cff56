"""What the heroes pick in each situation that a fight reaches, as a table."""

from typing import Any

import numpy as np
import pandas as pd

from dracak.arrays import Array, Floats
from dracak.engine.encoding.keys import column_keys, distinct, row_salts
from dracak.engine.encoding.landing import moments
from dracak.engine.encoding.words import CELL_SHIFT, HALF_STEPS
from dracak.engine.exact.graph import Graph, Turns
from dracak.engine.exact.odds import Group, Odds
from dracak.rules.abilities.occasions import occasions
from dracak.rules.abilities.strikes import favourite_ally, pick_ally
from dracak.rules.events import Event
from dracak.rules.situation import Situation
from dracak.rules.state import Cue
from dracak.scenario.words import POSITIONS

SITUATION = (
    "hero", "cue", "position", "harm", "light", "heavy", "threat", "mag", "bonus",
    "foe", "foe_position", "foe_harm", "pushed", "progress", "round", "available",
)  # fmt: skip


def plan_table(odds: Odds, visits: Floats) -> pd.DataFrame:
    """A row for each situation and what is picked in it, the most often met first.

    The picks are `intent`, `ally`, `spend`, any `ability` that is a choice, and a column for each result or
    NEPŘÍJEMNOST that offers a choice. `visits` is how often the row comes up in one fight. With abilities, `available`
    names those that the hero could choose.
    """
    weights = visits[odds.state] * odds.turn_chance
    frames = [_rows(odds, group, weights[group.turns]) for group in odds.groups if weights[group.turns].any()]
    table = pd.concat(frames, ignore_index=True)
    picks = [str(column) for column in table if column not in (*SITUATION, "visits")]
    table[picks] = table[picks].fillna("")
    summed = table.groupby([*SITUATION, *picks], sort=False)["visits"].sum().reset_index()
    if not odds.graph.cast.powers:
        del summed["available"]
    return summed.sort_values("visits", ascending=False, kind="stable", ignore_index=True)


def _rows(odds: Odds, group: Group, weights: Floats) -> pd.DataFrame:
    graph, cast = odds.graph, odds.graph.cast
    pairing = graph.tables.pairing(group.pairing)
    hero, kind = pairing.hero, pairing.kind
    now = group.menu.situation
    met = weights > 0
    turns = graph.turns.where(group.turns[met])
    state, foe = turns.state, turns.foe
    possible = np.broadcast_to(group.event_chances() > 0, (len(met), len(group.menu.tree.events)))[met]
    leaders, which = distinct(column_keys(possible.T.astype(np.int64), row_salts(possible.shape[1])))
    names = cast.names
    picks = [
        _picks([event for event, can in zip(group.menu.tree.events, possible[at], strict=True) if can])
        for at in leaders
    ]

    def harm(number: int, rows: Array | int) -> Any:
        return cast.tracks[number].read((graph.words[rows, state] >> CELL_SHIFT) - cast.first_cells[number])

    own = harm(hero, hero)
    situation = {
        "hero": names[hero],
        "cue": {Cue.OPPOSED: "turn", Cue.UNOPPOSED: "unopposed"}.get(now.cue, now.cue.name.lower()),
        "position": POSITIONS[now.hero.position],
        "harm": own.points,
        "light": own.light,
        "heavy": own.heavy,
        "threat": bool(now.hero.threat),
        "mag": now.hero.mag,
        "bonus": group.menu.modifiers.bonus,
        "foe": np.array([*(combatant.name for combatant in cast.combatants), "danger"], object)[foe],
        "foe_position": POSITIONS[now.foe.position],
        "foe_harm": harm(kind, foe).points,
        "pushed": now.foe.pushed,
        "progress": (graph.words[cast.shared_row, state] & HALF_STEPS) / 2 if cast.scene.objective else 0.0,
        "round": graph.round_number[state] + 1,
        "available": "/".join(offer.name for offer in now.offers if offer.trigger.is_optional),
        "visits": weights[met],
    }
    picked = pd.DataFrame(picks).iloc[which].reset_index(drop=True)
    if cast.powers.pick_allies:
        picked["ally"] = _allies(graph, turns, now, list(picked.intent))
    return pd.concat([pd.DataFrame(situation), picked], axis=1)


def _allies(graph: Graph, turns: Turns, now: Situation, intents: list[str]) -> list[str]:
    """Whom the hero picks in each turn, for whichever of its `intents` are aimed at an ally."""
    _, batch, meeting = graph.meeting(turns)
    favourite = np.array(favourite_ally(graph.cast, now.tactics))
    names: list[dict[str, None]] = [{} for _ in intents]
    for power in graph.cast.powers.pick_allies:
        declared = np.array([power.name in each.split("/") for each in intents])
        for found in occasions(power, batch, moments(batch, meeting)[0], declared):
            for place, ally in zip(found.at, pick_ally(found, batch, favourite, turns.way[found.at]), strict=True):
                names[place][graph.cast.names[ally]] = None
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
