"""A study for a terminal or a notebook."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType

from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES
from dracak.present import figures
from dracak.present.plan_words import plan_in_words
from dracak.present.terminal import aside, heading, table
from dracak.present.terms import term
from dracak.studies.study import Study

_MOST_ROWS = 60
_PLAN_ROWS = 15
_SWEEP_METRICS = ("win", "mutual", "hero_out", "exchanges", "complications", "fights_to_out")


def _estimates(study: pd.DataFrame, metric: str, prefix: str = "", is_difference: bool = False) -> list[str]:
    columns = [prefix, f"{prefix}_low", f"{prefix}_high"] if prefix else list(Estimate._fields)
    return [figures.estimate(Estimate(*row), metric, is_difference) for row in study[columns].to_numpy().tolist()]


def _wide(study: Study, cells: list[str], index: list[str], across: str) -> pd.DataFrame:
    frame = pd.DataFrame(study).assign(cell=cells)
    return frame.pivot_table("cell", index, across, "first", "", sort=False).reset_index()


def _compare(study: Study) -> pd.DataFrame:
    metric = study.about.metric
    shown = study[["variant", "policy"]].assign(
        **{metric: _estimates(study, metric)},
        difference=_estimates(study, metric, "difference", True),
        verdict=study.verdict,
    )
    return shown.drop(columns="policy") if (study.variant == study.policy).all() else shown


def _grid(study: Study) -> pd.DataFrame:
    is_tuning = study.about.kind == "tune"
    metrics = [c for c in study if f"{c}_low" in study and (is_tuning or c in (*_SWEEP_METRICS, study.about.metric))]
    labels = [*study.about.varied, *(["change", "meets"] if is_tuning else [])]
    return study[labels].astype(str).assign(**{str(m): _estimates(study, str(m), str(m)) for m in metrics})


def _weights(study: Study) -> pd.DataFrame:
    moves = study.groupby("change")["tie"].transform("all") & study.level.notna()
    steps = [
        f"{change} {level:+} to {level + 1:+}{' (now)' * current}" if pd.notna(level) else change
        for change, level, current in zip(study.change, study.level, study.current, strict=True)
    ]
    cells = [
        text + " tie" * (tie and low != high)
        for text, tie, low, high in zip(
            _estimates(study, study.about.metric, "", True), study.tie, study.low, study.high, strict=True
        )
    ]
    frame = pd.DataFrame(study).assign(step=steps, cell=cells)[~moves]
    return frame.pivot_table("cell", ["fight", "step"], "policy", "first", "", sort=False).reset_index()


def _exchange(study: Study) -> pd.DataFrame:
    """Policies that pick alike in a move share its rows."""
    rows = []
    means = ["dealt", "taken", "complications"]
    for move, of_move in study.groupby("move", sort=False):
        alike: dict[bytes, list[str]] = {}
        for policy, own in of_move.groupby("policy", sort=False):
            alike.setdefault(own[means].round(9).to_numpy().tobytes(), []).append(str(policy))
        for policies in alike.values():
            records = of_move[of_move.policy == policies[0]].to_dict("records")
            names = [", ".join(policies[place :: len(records)]) for place in range(len(records))]
            for place, row in enumerate(records):
                rows.append(
                    {"move": term("move", str(move)) * (not place), "policy": names[place], "stat": f"{row['stat']:+}"}
                    | {band: figures.percent(Estimate.exact(round(row[band], 12))) for band in study.about.varied}
                    | dict(
                        zip(
                            ("dealt", "taken", "NEPŘÍJEMNOST"),
                            (figures.number(row[mean], 2) for mean in means),
                            strict=True,
                        )
                    )
                )
    return pd.DataFrame(rows)


def _plain(study: Study) -> pd.DataFrame:
    about = study.about
    is_difference = about.kind == "choices" or "difference" in about.varied
    shown = study.drop(columns=[*Estimate._fields, "engine"], errors="ignore")
    for column in shown.select_dtypes(float):
        cells = (figures.estimate(Estimate.exact(v), about.metric, column == "swing") for v in shown[column])
        shown[column] = [cell.lstrip("+") for cell in cells]
    name = {"choices": "loss", "audit": "figure"}.get(about.kind, "difference" if is_difference else about.metric)
    shown.insert(list(study).index("value"), name, _estimates(study, about.metric, "", is_difference))
    return shown


def _plan(study: Study) -> pd.DataFrame:
    told = plan_in_words(study.head(4 * _PLAN_ROWS)).head(_PLAN_ROWS)
    return told.assign(visits=[figures.number(visits, 2) for visits in told.visits])


def _audit(study: Study) -> pd.DataFrame:
    told = [
        f"{finding}\n{shown_by}" if shown_by else finding
        for finding, shown_by in zip(study.finding, study.shown_by, strict=True)
    ]
    return pd.DataFrame({"check": study.check, "figure": _estimates(study, "win"), "finding": told})


_LAYOUTS: dict[str, Callable[[Study], pd.DataFrame]] = {
    "compare": _compare,
    "sweep": _grid,
    "tune": _grid,
    "weights": _weights,
    "exchange": _exchange,
    "plan": _plan,
    "audit": _audit,
    "matrix": lambda study: _wide(study, _estimates(study, study.about.metric), ["heroes", "foe", "count"], "policy"),
    "bounds": lambda study: _wide(study, _estimates(study, "win"), ["gm"], "policy"),
}


def _captions(study: Study) -> list[str]:
    about = study.about
    unit = "Differences of chances are in percentage points." * (about.metric in CHANCES)
    legend = {
        "weights": f"What each step adds to {about.metric}. Stats that change nothing are left out. {unit}",
        "matrix": f"Cells are {about.metric} under each policy.",
        "plan": f"The commonest of {len(study):,} situations; visits is how often each comes up in one fight.",
        "compare": unit,
        "robustness": unit,
        "choices": unit,
    }
    return [*filter(None, [legend.get(about.kind)]), *about.notes]


def study_text(study: Study) -> RenderableType:
    is_long = study.about.kind in ("sweep", "tune", "compare") and len(study) > _MOST_ROWS
    shown = _LAYOUTS.get(study.about.kind, _plain)(Study.of(study.head(_MOST_ROWS), study.about) if is_long else study)
    cells: list[list[Any]] = shown.astype(str).to_numpy().tolist()
    numeric = [all(not cell or cell[0] in "0123456789+−-<>" for cell in column) for column in zip(*cells, strict=True)]
    body = table(list(map(str, shown)), cells, {place for place, is_number in enumerate(numeric) if not is_number})
    more = [f"{len(study) - _MOST_ROWS:,} more rows; -o FILE writes them all."] * is_long
    lead: list[RenderableType] = [heading(study.about.answer), ""] if study.about.answer else []
    return Group(*lead, body, "", *map(aside, [*more, *_captions(study)]))


def study_html(study: Study) -> str:
    answer = f"<p><b>{escape(study.about.answer)}</b></p>"
    notes = "<br>".join(map(escape, study.about.notes))
    frame = pd.DataFrame(study).to_html(max_rows=20, notebook=True, float_format="{:.4g}".format)
    return f'<div class="tex2jax_ignore mathjax_ignore">{answer}{frame}<p><small>{notes}</small></p></div>'
