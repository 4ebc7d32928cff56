"""A study for a terminal or a notebook."""

from collections.abc import Callable, Iterator
from html import escape
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType
from rich.text import Text

from dracak.present import figures
from dracak.present.games.listings import KINDS as GAME_KINDS
from dracak.present.games.listings import listings_of
from dracak.present.line_words import how_to_follow, party_header, party_rows
from dracak.present.plan_words import plan_in_words
from dracak.present.study_parts import figures_in, parts_of
from dracak.present.terminal import aside, heading, table
from dracak.present.terms import term
from dracak.studies.study import Study

_MOST_ROWS = 60
_PLAN_ROWS = 15
_SWEEP_METRICS = ("win", "mutual", "hero_out", "exchanges", "complications", "fights_to_out")


def _cells(study: Study, name: str = "", **facts: Any) -> list[str]:
    return [*map(figures.cell, figures_in(study, name, **facts))]


def _wide(study: Study, cells: list[str], index: list[str], across: str) -> pd.DataFrame:
    frame = pd.DataFrame(study).assign(cell=cells)
    return frame.pivot_table("cell", index, across, "first", "", sort=False).reset_index()


def _compare(study: Study) -> pd.DataFrame:
    shown = study[["variant", "policy"]].assign(
        **{study.about.metric: _cells(study)},
        difference=_cells(study, "difference", form="change"),
        verdict=study.verdict,
    )
    return shown.drop(columns="policy") if (study.variant == study.policy).all() else shown


def _metrics(study: Study, wanted: Callable[[str], bool]) -> dict[str, list[str]]:
    names = (str(column) for column in study if f"{column}_kind" in study and study[column].notna().all())
    return {name: _cells(study, name, metric=name, unused=False) for name in names if wanted(name)}


def _sweep(study: Study) -> pd.DataFrame:
    labels = list(dict.fromkeys([*study.about.varied, *["policy"] * (study.policy.nunique() > 1)]))
    metrics = _metrics(study, lambda name: name in (*_SWEEP_METRICS, study.about.metric))
    return study[labels].astype(str).assign(**metrics, **{"never used": study.unused})


def _tune(study: Study) -> pd.DataFrame:
    labels = {"side": study.side, "set": study.set.replace("", "as it is"), "change": study.change.astype(str)}
    return pd.DataFrame(labels | {"meets": study.meets} | _metrics(study, lambda _name: True))


def _weights(study: Study) -> pd.DataFrame:
    steps = [
        f"{change} {level:+} to {level + 1:+}{' (now)' * current}" if pd.notna(level) else change
        for change, level, current in zip(study.change, study.level, study.current, strict=True)
    ]
    cells = [
        figures.cell(gain) + " tie" * (gain.is_tie and gain.kind == "estimate")
        for gain in figures_in(study, form="change")
    ]
    never_rolled = study.groupby("change")["unused"].transform("all") & study.level.notna()
    frame = pd.DataFrame(study).assign(step=steps, cell=cells)[~never_rolled]
    return frame.pivot_table("cell", ["fight", "step"], "policy", "first", "", sort=False).reset_index()


def _exchange(study: Study) -> pd.DataFrame:
    """Policies that pick alike in a move share its rows."""
    rows = []
    means = {"dealt": "dealt", "taken": "taken", "complications": "NEPŘÍJEMNOST"}
    for move, of_move in study.groupby("move", sort=False):
        alike: dict[bytes, list[str]] = {}
        for policy, own in of_move.groupby("policy", sort=False):
            alike.setdefault(own[list(means)].round(9).to_numpy().tobytes(), []).append(str(policy))
        for policies in alike.values():
            records = of_move[of_move.policy == policies[0]].to_dict("records")
            names = [", ".join(policies[place :: len(records)]) for place in range(len(records))]
            for place, row in enumerate(records):
                rows.append(
                    {"move": term("move", str(move)) * (not place), "policy": names[place], "stat": f"{row['stat']:+}"}
                    | {band: figures.percent(round(row[band], 12)) for band in study.about.varied}
                    | {header: figures.number(row[mean], 2) for mean, header in means.items()}
                )
    return pd.DataFrame(rows)


def _robustness(study: Study) -> pd.DataFrame:
    metric, is_change = study.about.metric, bool(study.about.varied)
    shown = study[["assumption", "setting"]].assign(
        **{"difference" if is_change else metric: _cells(study, form="change" if is_change else "level")}
    )
    if "holds" in study:
        shown["holds"] = study.holds
    return shown.assign(swing=[figures.brief(swing) for swing in figures_in(study, "swing", form="size", unused=False)])


def _balance(study: Study) -> pd.DataFrame:
    figures_by_name = {"before": _cells(study, "before"), study.about.metric: _cells(study)}
    return study[["hero", "bonuses"]].assign(**figures_by_name, set=study.set, policy=study.policy)


def _choices(study: Study) -> pd.DataFrame:
    return study[["forbidden"]].assign(win=_cells(study, "win", unused=False), loss=_cells(study, form="size"))


def _plan(study: Study) -> pd.DataFrame:
    told = plan_in_words(study.head(4 * _PLAN_ROWS)).head(_PLAN_ROWS)
    return told.assign(visits=[figures.number(visits, 2) for visits in told.visits])


def _audit(study: Study) -> pd.DataFrame:
    told = [
        "\n".join(
            [str(finding), *[f"Show it: {shown_by}"] * bool(shown_by), *[f"Mend it: {advice}"] * bool(advice), ""]
        )
        for finding, shown_by, advice in zip(study.finding, study.shown_by, study.advice, strict=True)
    ]
    return pd.DataFrame({"level": study.level, "check": study.check, "finding": told})


_LAYOUTS: dict[str, Callable[[Study], pd.DataFrame]] = {
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
    "weights": _weights,
    "exchange": _exchange,
    "plan": _plan,
    "audit": _audit,
    "robustness": _robustness,
    "balance": _balance,
    "choices": _choices,
    "matrix": lambda study: _wide(study, _cells(study), ["heroes", "foe", "count"], "policy"),
    "bounds": lambda study: _wide(study, _cells(study), ["gm"], "policy"),
}


def _captions(study: Study) -> list[str]:
    about = study.about
    unit = "Differences of chances are in percentage points." * figures.is_chance(about.metric)
    legend = {
        "weights": f"What each step adds to {about.metric}. Stats that are never rolled are left out. {unit}",
        "matrix": "Each column is a policy.",
        "plan": f"The commonest of {len(study):,} situations; visits is how often each comes up in one fight.",
        "compare": unit,
        "robustness": unit,
        "choices": unit,
    }
    return [*filter(None, [legend.get(about.kind)]), *about.notes]


def _tables(study: Study) -> Iterator[RenderableType]:
    for title, part in parts_of(study, "encounter", "metric").items():
        is_long = study.about.kind in ("sweep", "tune", "compare") and len(part) > _MOST_ROWS
        shown = _LAYOUTS[study.about.kind](Study.of(part.head(_MOST_ROWS), part.about) if is_long else part)
        cells: list[list[Any]] = shown.astype(str).to_numpy().tolist()
        columns = enumerate(zip(*cells, strict=True))
        words = {
            place for place, column in columns if not any(cell[:1] in tuple("0123456789+−-<>≥≤") for cell in column)
        }
        if title := title or term("metric", part.about.metric) * (study.about.kind == "matrix"):
            yield heading(title)
        yield table(list(map(str, shown)), cells, words)
        if is_long:
            yield aside(f"{len(part) - _MOST_ROWS:,} more rows; -o FILE writes them all.")
        yield ""


def _lines(study: Study) -> Iterator[RenderableType]:
    for plan in study.about.plans:
        yield from [heading(plan.fight)] * (len(study.about.plans) > 1)
        yield from (table(party_header(), party_rows(plan.party), 3), "")
    if study.about.plans:
        yield from (aside(f"{how_to_follow()} -o FILE.toml writes them as policies."), "")


def _listings(study: Study) -> Iterator[RenderableType]:
    for each in listings_of(study):
        yield from [Text(each.caption)] * bool(each.caption)
        yield from (table(each.header, each.rows, each.text_columns), "")


def study_text(study: Study) -> RenderableType:
    lead: list[RenderableType] = [heading(study.about.answer), ""] if study.about.answer else []
    tables = _listings(study) if study.about.kind in GAME_KINDS else _tables(study)
    return Group(*lead, *_lines(study), *tables, *map(aside, _captions(study)))


def study_html(study: Study) -> str:
    answer = f"<p><b>{escape(study.about.answer)}</b></p>"
    for plan in study.about.plans:
        lines = pd.DataFrame(party_rows(plan.party), columns=party_header()).to_html(index=False).replace("\\n", "<br>")
        answer += f"<p>{escape(plan.fight)}</p>{lines}<p><small>{escape(how_to_follow())}</small></p>"
    notes = "<br>".join(map(escape, study.about.notes))
    frame = pd.DataFrame(study).to_html(max_rows=20, notebook=True, float_format="{:.4g}".format)
    if study.about.kind in GAME_KINDS and set(study.about.columns) <= set(study):
        frames = ((each.caption, pd.DataFrame(each.rows, columns=list(each.header))) for each in listings_of(study))
        frame = "".join(f"<p>{escape(caption)}</p>{own.to_html(index=False)}" for caption, own in frames)
    return f'<div class="tex2jax_ignore mathjax_ignore">{answer}{frame}<p><small>{notes}</small></p></div>'
