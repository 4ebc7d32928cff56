"""A plan in the game's words."""

from typing import Any

import pandas as pd

from dracak.present.figures import number, short
from dracak.present.narration import wounds
from dracak.present.terms import choice, term
from dracak.results.plans import SITUATION
from dracak.translation import _


def plan_in_words(plan: pd.DataFrame) -> pd.DataFrame:
    """The columns situation, advice and visits. What is the same in every row is not mentioned."""
    varying = {column for column in SITUATION if column in plan and plan[column].nunique() > 1}
    rows: list[dict[Any, Any]] = plan.to_dict("records")
    told = [(_situation(row, varying), _advice(row), row["visits"]) for row in rows]
    return pd.DataFrame([entry for entry in told if entry[1]], columns=["situation", "advice", "visits"])


def _situation(row: dict[str, Any], varying: set[str]) -> str:
    stand = {"disadvantage": _("cornered"), "even": _("on even ground"), "advantage": _("at an advantage")}
    hurt = (
        wounds(row["light"], row["heavy"])
        if row["light"] or row["heavy"] or not row["harm"]
        else _("harm {harm}", harm=row["harm"])
    )
    cue = {"idle": _("set upon"), "danger": _("facing a danger"), "unopposed": _("unopposed")}
    own: list[Any] = [
        stand[row["position"]],
        hurt,
        row["threat"] and _("under threat"),
        "mag" in varying and f"MAG {row['mag']}",
        row["bonus"] and _("{amount} to the roll", amount=number(row["bonus"], 0, signed=True)),
        "available" in varying and row["available"] and _("can choose {choices}", choices=_choices(row["available"])),
        "cue" in varying and cue.get(row["cue"]),
    ]
    foe: list[Any] = [
        row["foe_position"] != "even" and stand[row["foe_position"]],
        row["foe_harm"] and _("harm {harm}", harm=row["foe_harm"]),
        row["pushed"] and _("losing its footing"),
    ]
    foe_name = row["foe"] if "foe" in varying and row["cue"] != "danger" else _("foe") if any(foe) else ""
    parts: list[Any] = [
        "round" in varying and _("round {number}", number=row["round"]),
        f"{row['hero']}: " * ("hero" in varying) + ", ".join(filter(None, own)),
        ": ".join(filter(None, (foe_name, ", ".join(filter(None, foe))))),
        row["progress"] and _("objective at {steps}", steps=short(row["progress"])),
    ]
    return "; ".join(filter(None, parts))


def _advice(row: dict[str, Any]) -> str:
    parts = []
    if row["cue"] in ("turn", "unopposed"):
        parts.append(_choices(row["intent"]) + (f" ({row['ally']})" if row["ally"] else ""))
    if row["spend"]:
        parts.append(_("spend {mag} MAG", mag=row["spend"]))
    if row.get("ability"):
        parts.append(_("use {ability}", ability=_choices(row["ability"])))
    for occasion, picked in row.items():
        if picked and occasion not in (*SITUATION, "intent", "ally", "spend", "ability", "visits", "encounter"):
            parts.append(f"{term('complication', term('band', occasion))}: {_either('option', picked)}")
    return "; ".join(parts)


def _choices(names: str) -> str:
    return " / ".join(map(choice, names.split("/")))


def _either(kind: str, names: str) -> str:
    return " / ".join(term(kind, name) for name in names.split("/"))
