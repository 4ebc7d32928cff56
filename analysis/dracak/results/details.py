"""The tables of a result. Each has a row for each thing counted, and the columns value, low and high."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from dracak.arrays import Array, Floats
from dracak.engine import estimates
from dracak.engine.encoding.keys import distinct, key_of
from dracak.engine.encoding.words import FATES, GONE, position_of
from dracak.results.evidence import Evidence, Sample
from dracak.results.further import further_metrics
from dracak.results.uses import falls_by_abilities, uses_by_owner
from dracak.rules.events import Event
from dracak.scenario.words import POSITIONS

_PAIRS = list(product(POSITIONS, POSITIONS))
_SEQUENCES_SHOWN = 20


def _frame(labels: dict[str, Any], figures: Floats, only_seen: bool = True) -> pd.DataFrame:
    frame = pd.DataFrame(labels | dict(zip(("value", "low", "high"), figures, strict=True)))
    return frame[frame.value > 0].reset_index(drop=True) if only_seen else frame


def _of_events(evidence: Evidence, read: Callable[[Event], int]) -> Array:
    values: Array = np.array([read(event) for event in evidence.tables.events], np.int64)[evidence.steps.event]
    return values


def hits(evidence: Evidence) -> pd.DataFrame:
    frames = []
    for side in ("dealt", "taken"):
        is_hit = _of_events(evidence, lambda event, side=side: getattr(event, side) is not None)  # type: ignore[misc]
        strengths, groups = np.unique(getattr(evidence.steps, side), return_inverse=True)
        shares = evidence.shares(groups, is_hit, len(strengths), of=is_hit)
        frames.append(_frame({"side": side, "strength": strengths}, shares))
    return pd.concat(frames, ignore_index=True)


def _distribution(evidence: Evidence, *counters: str) -> pd.DataFrame:
    totals, figures = evidence.distribution(counters)
    return _frame(dict(zip(counters, totals, strict=True)), figures).sort_values(list(counters), ignore_index=True)


def complications(evidence: Evidence) -> pd.DataFrame:
    groups: dict[tuple[str, str], Array] = {}
    events = evidence.tables.events
    for key in (("all", "all"), ("choice", "chosen"), ("choice", "forced")):
        groups[key] = np.zeros(len(events))
    for number, event in enumerate(events):
        for kind, chosen in event.complications:
            choice, move = "chosen" if chosen else "forced", event.story.move or "gm_move"
            for key in (("all", "all"), ("choice", choice), ("move", move), ("kind", kind)):
                groups.setdefault(key, np.zeros(len(events)))[number] += 1
    everything = np.zeros(len(evidence.steps.event), np.int64)
    frames = []
    for (by, group), counts in sorted(groups.items(), key=lambda item: item[0]):
        amounts = counts[evidence.steps.event]
        if amounts.any() or by in ("all", "choice"):
            figures = (
                evidence.per_fight(everything, amounts, 1),
                evidence.shares(everything, amounts, 1, everything + 1),
            )
            labels = {"by": by, "group": group, "per": ["fight", "exchange"]}
            frames.append(_frame(labels, np.concatenate(figures, axis=1), only_seen=False))
    return pd.concat(frames, ignore_index=True)


def gm_moves(evidence: Evidence) -> pd.DataFrame:
    made = [[beat.name for beat in event.story.beats if beat.kind == "gm_move"] for event in evidence.tables.events]
    counts = {"soft": [moves.count("soft") for moves in made]}
    counts["hard"] = [len(moves) - moves.count("soft") for moves in made]
    for kind in sorted({move for moves in made for move in moves} - {"soft"}):
        counts[f"hard: {kind}"] = [moves.count(kind) for moves in made]
    event = evidence.steps.event
    every = np.array([len(moves) for moves in made])[event]
    shares = [evidence.shares(0 * every, np.array(count)[event], 1, every) for count in counts.values()]
    return _frame({"move": list(counts)}, np.concatenate(shares, axis=1))


def outs(evidence: Evidence) -> pd.DataFrame:
    cast, steps = evidence.tables.cast, evidence.steps
    frames = []
    for side, rows, who, after in (
        ("hero", cast.hero_rows, steps.hero, steps.hero_after),
        ("foe", cast.foe_rows, steps.foe, steps.foe_after),
    ):
        cause = np.select([after & flag == flag for flag in FATES.values()], range(len(FATES)))
        gone = (after & GONE != 0) & (who < cast.danger_row)
        figures = evidence.per_fight(who * len(FATES) + cause, gone, (cast.danger_row + 1) * len(FATES), True)
        if cast.powers:
            for group, change in falls_by_abilities(evidence.tables).items():
                if rows.start <= group // len(FATES) < rows.stop:
                    amounts = (gone & (who * len(FATES) + cause == group)) + change[steps.sequel]
                    figures[:, [group]] = evidence.per_fight(0 * who, amounts, 1, True)
        causes = [name if name != "left" else "withdrew" if side == "hero" else "escaped" for name in FATES]
        names = cast.names[rows]
        labels = {"combatant": np.repeat(names, len(FATES)), "side": side, "cause": causes * len(names)}
        frames += [_frame(labels, figures[:, rows.start * len(FATES) : rows.stop * len(FATES)])] if names else []
    return pd.concat(frames, ignore_index=True)


def abilities(evidence: Evidence) -> pd.DataFrame:
    cast, sequel = evidence.tables.cast, evidence.steps.sequel
    frames = []
    for (owner, name), (at_the_start, later) in uses_by_owner(evidence.tables).items():
        side = "hero" if owner < len(cast.heroes) else "foe"
        figures = at_the_start + evidence.per_fight(0 * sequel, later[sequel], 1)
        frames.append(_frame({"combatant": [cast.names[owner]], "side": side, "ability": name}, figures, False))
    columns = ["combatant", "side", "ability", "value", "low", "high"]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)


def _pair(hero: Array, foe: Array) -> Array:
    return position_of(hero) * len(POSITIONS) + position_of(foe)


def positions(evidence: Evidence) -> pd.DataFrame:
    pair = _pair(evidence.steps.hero_before, evidence.steps.foe_before)
    hero, foe = zip(*_PAIRS, strict=True)
    return _frame({"hero": hero, "foe": foe}, evidence.shares(pair, 0 * pair + 1, len(_PAIRS), 0 * pair + 1))


def transitions(evidence: Evidence) -> pd.DataFrame:
    steps = evidence.steps
    before = _pair(steps.hero_before, steps.foe_before)
    places = (*POSITIONS, "gone")
    hero, foe = (np.where(w & GONE, len(POSITIONS), position_of(w)) for w in (steps.hero_after, steps.foe_after))
    hero_after, foe_after = zip(*product(places, places), strict=True)
    frames = []
    for pair in np.unique(before):
        figures = evidence.shares(hero * len(places) + foe, before == pair, len(hero_after), before == pair)
        labels = {"hero": _PAIRS[pair][0], "foe": _PAIRS[pair][1], "hero_after": hero_after, "foe_after": foe_after}
        frames.append(_frame(labels, figures))
    return pd.concat(frames, ignore_index=True)


def sequences(sample: Sample) -> pd.DataFrame:
    """For each hero, the pairs of positions that their exchanges began in, with repeats left out."""
    cast, frames = sample.tables.cast, []
    for hero, name in enumerate(cast.names[cast.hero_rows]):
        own = sample.steps.hero == hero
        if not own.any():
            continue
        fight, pair = (sample.steps.fight[own], _pair(sample.steps.hero_before[own], sample.steps.foe_before[own]))
        changed = (np.diff(fight, prepend=-1) != 0) | (np.diff(pair, prepend=-1) != 0)
        fight, pair = fight[changed], pair[changed]
        starts = np.flatnonzero(np.diff(fight, prepend=-1))
        lengths = np.diff(starts, append=len(fight))
        place = np.arange(len(fight)) - np.repeat(starts, lengths)
        leaders, which = distinct(np.add.reduceat(key_of(place + 1, pair), starts))
        counts = np.bincount(which)
        commonest = np.argsort(-counts, kind="stable")[:_SEQUENCES_SHOWN]
        told = [
            " > ".join("/".join(_PAIRS[step]) for step in pair[starts[at] : starts[at] + lengths[at]])
            for at in leaders[commonest]
        ]
        frames.append(
            _frame({"hero": name, "sequence": told}, estimates.chance_bounds(counts[commonest], sample.fights))
        )
    return pd.concat(frames, ignore_index=True)


BUILDERS: dict[str, Callable[[Any], pd.DataFrame]] = {
    "hits": hits,
    "dealt_vs_taken": lambda evidence: _distribution(evidence, "dealt", "taken"),
    "complications": complications,
    "complication_counts": lambda evidence: _distribution(evidence, "complications"),
    "lengths": lambda evidence: _distribution(evidence, "exchanges"),
    "rounds": lambda evidence: _distribution(evidence, "rounds"),
    "gm_moves": gm_moves,
    "outs": outs,
    "abilities": abilities,
    "positions": positions,
    "transitions": transitions,
    "sequences": sequences,
    "further": further_metrics,
}
