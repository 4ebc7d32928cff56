"""The metrics that take every exchange of a fight to work out, and so are left until they are asked for."""

import numpy as np
import pandas as pd

from dracak.arrays import Array, Floats
from dracak.engine.encoding.words import DEAD, FATES
from dracak.engine.estimates import Estimate
from dracak.engine.metrics import FURTHER, UNKNOWN
from dracak.results.evidence import Evidence
from dracak.results.uses import falls_by_abilities


def _deaths(evidence: Evidence) -> Array:
    """Of heroes, in each exchange."""
    steps, cast = evidence.steps, evidence.tables.cast
    deaths = (steps.hero_after & DEAD == DEAD).astype(np.int64)
    for group, change in falls_by_abilities(evidence.tables).items() if cast.powers else ():
        row, cause = divmod(group, len(FATES))
        if row < len(cast.heroes) and list(FATES)[cause] == "death":
            deaths += change[steps.sequel]
    return deaths


def _harmless(evidence: Evidence, *sides: str) -> Floats | None:
    steps = evidence.steps
    hits, harmless = np.zeros((2, len(steps.event)), np.int64)
    for side in sides:
        is_hit = np.array([getattr(event, side) is not None for event in evidence.tables.events])[steps.event]
        hits += is_hit
        harmless += is_hit & (getattr(steps, side) == 0)
    return evidence.shares(0 * hits, harmless, 1, of=hits) if evidence.per_fight(0 * hits, hits, 1)[0, 0] else None


def further_metrics(evidence: Evidence) -> pd.DataFrame:
    """A share of what never happens is unknown: its interval is all of 0 to 1."""
    everything = np.zeros(len(evidence.steps.event), np.int64)
    found = {
        "rounds": evidence.per_fight(everything, evidence.steps.opens_round, 1),
        "deaths": evidence.per_fight(everything, _deaths(evidence), 1),
        "harmless_hits": _harmless(evidence, "dealt", "taken"),
        "harmless_dealt": _harmless(evidence, "dealt"),
        "harmless_taken": _harmless(evidence, "taken"),
        "comeback": evidence.comeback(),
    }
    rows = [(name, *(UNKNOWN if (each := found[name]) is None else each.ravel().tolist())) for name in FURTHER]
    return pd.DataFrame(rows, columns=["metric", *Estimate._fields])
