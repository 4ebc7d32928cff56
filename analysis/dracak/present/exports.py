"""Tables and charts as files. In a spreadsheet a designer's text stays text."""

import json
from codecs import BOM_UTF8
from collections.abc import Mapping
from io import BytesIO
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from dracak import limits
from dracak.errors import InputError
from dracak.outputs import CHART_ENDINGS, TABLE_ENDINGS, PathLike, check_target, study_endings, write_whole
from dracak.studies.study import Study


def _defused(cell: Any) -> Any:
    """CSV cannot mark a cell as text, so what a spreadsheet would run gets the usual apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    safe = pd.DataFrame(table).rename(columns=_defused)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_defused)
    # The byte-order mark makes Excel read accents; plain ASCII needs none, and simple readers trip on it.
    content = BytesIO()
    safe.to_csv(content, index=False, lineterminator="\n")
    text = content.getvalue()
    return text if text.isascii() else BOM_UTF8 + text


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    if any(len(table) > limits.SHEET_ROWS for table in sheets.values()):
        raise InputError(f"the table is past the limit of {limits.SHEET_ROWS:,} rows for xlsx; write a .csv")
    content = BytesIO()
    as_text = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": as_text}) as book:
        for name, table in sheets.items():
            sheet = book.book.add_worksheet(name)
            # XlsxWriter would still take "{=...}" for an array formula.
            sheet.add_write_handler(str, lambda sheet, row, column, *cell: sheet.write_string(row, column, *cell))
            table.to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 0))
            if len(table) < 10_000:
                sheet.autofit()
    return content.getvalue()


def save_table(table: pd.DataFrame, path: PathLike) -> Path:
    is_csv = check_target(path, TABLE_ENDINGS).suffix.lower() == ".csv"
    return write_whole(path, csv_bytes(table) if is_csv else xlsx_bytes({"table": table}))


def _in_words(study: Study) -> pd.DataFrame:
    """A file holds a finding as its words."""
    table = pd.DataFrame(study)
    return table.assign(finding=table.finding.map(str)) if "finding" in table else table


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """JSON has no infinity, so the open end of a bound is null."""
    plain = table.astype(object)
    return plain.where(table.notna() & ~plain.isin([inf, -inf]), None).to_dict("records")


def study_json(study: Study) -> str:
    about, rows = study.about, _records(_in_words(study))
    facts: dict[str, Any] = {"study": about.kind, "metric": about.metric, "answer": about.answer, "notes": about.notes}
    if about.plans:
        facts["policies"] = {
            plan.fight: [{"hero": own.hero, "policy": own.policy} for own in plan.party] for plan in about.plans
        }
    facts |= {"tables": {name: _records(table) for name, table in about.tables.items()}} if about.tables else {}
    facts |= {"changes": about.changes} if about.changes else {}
    return json.dumps(facts | {"seed": about.seed, "rows": rows})


def _lines_as_toml(study: Study, path: PathLike) -> str:
    if len(plans := study.about.plans) != 1:
        raise InputError(f"{path}: each encounter has lines of its own; name one with --encounter")
    written = plans[0].scenario.written("json")
    return tomli_w.dumps({key: value for key, value in written.items() if key not in ("policy", "skill", "best_play")})


def save_study(study: Study, path: PathLike) -> Path:
    ending = check_target(path, study_endings(study.about.kind)).suffix.lower()
    if ending == ".toml":
        return write_whole(path, _lines_as_toml(study, path).encode())
    if ending in CHART_ENDINGS:
        from dracak.present.charts.style import rendered

        return write_whole(path, rendered(study.chart, ending.lstrip(".")))
    if ending == ".xlsx":
        notes = pd.DataFrame({"notes": [*filter(None, [study.about.answer]), *study.about.notes]})
        return write_whole(path, xlsx_bytes({study.about.kind: _in_words(study), **study.about.tables, "notes": notes}))
    return write_whole(path, study_json(study).encode() if ending == ".json" else csv_bytes(_in_words(study)))
