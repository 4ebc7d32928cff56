"""Tables and charts as files. In a spreadsheet a designer's text stays text."""

import json
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from io import BytesIO
from math import inf
from pathlib import Path
from textwrap import wrap
from typing import Any

import pandas as pd
import tomli_w

from dracak import limits
from dracak.errors import InputError
from dracak.outputs import CHART_ENDINGS, TABLE_ENDINGS, PathLike, check_target, study_endings, write_whole
from dracak.present.listing import Listing
from dracak.present.page import Part
from dracak.present.study_tables import has_listings
from dracak.present.study_text import study_page
from dracak.studies.arguments import CZECH, spelled
from dracak.studies.study import Study
from dracak.translation import _, current, grouped

_LINE_LETTERS = 100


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


def _sheet_name(name: str) -> str:
    return (
        spelled(name, "sheet" if name in CZECH["sheet"] else "table").replace("_", " ") if current() == "cs" else name
    )


def _write_page(book: Any, parts: Sequence[Part]) -> None:
    sheet, bold, row = book.add_worksheet(_("in words")), book.add_format({"bold": True}), 0
    # The data keep their English columns, which is no way to greet a Czech reader.
    if current() == "cs":
        sheet.activate()
    widths: dict[int, int] = {}
    for part in parts:
        if isinstance(part, Listing):
            lines = [*[[part.caption]] * bool(part.caption), part.header, *part.rows]
            for column, own in enumerate(zip(part.header, *part.rows, strict=True)):
                widths[column] = max(widths.get(column, 0), *map(len, own))
        else:
            lines = [[line] for line in wrap(part if isinstance(part, str) else part.text, _LINE_LETTERS) or [""]]
        for cells in lines:
            is_bold = cells is part.header if isinstance(part, Listing) else getattr(part, "style", "") == "heading"
            for column, cell in enumerate(cells):
                sheet.write_string(row, column, cell.replace("\n", "; "), bold if is_bold else None)
            row += 1
    for column, width in widths.items():
        sheet.set_column(column, column, 2 + min(width, _LINE_LETTERS))


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame], page: Sequence[Part] = ()) -> bytes:
    """Sheets that dracak knows are named in the current language. A `page` comes last."""
    if any(len(table) > limits.SHEET_ROWS for table in sheets.values()):
        raise InputError(
            _("the table is past the limit of {limit} rows for xlsx; write a .csv", limit=grouped(limits.SHEET_ROWS))
        )
    content = BytesIO()
    as_text = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": as_text}) as book:
        for name, table in zip(map(_sheet_name, sheets), sheets.values(), strict=True):
            sheet = book.book.add_worksheet(name)
            # XlsxWriter would still take "{=...}" for an array formula.
            sheet.add_write_handler(str, lambda sheet, row, column, *cell: sheet.write_string(row, column, *cell))
            table.to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 0))
            if len(table) < 10_000:
                sheet.autofit()
        if page:
            _write_page(book.book, page)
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
        raise InputError(_("{path}: each encounter has lines of its own; name one with --encounter", path=path))
    written = plans[0].scenario.written("json")
    return tomli_w.dumps({key: value for key, value in written.items() if key not in ("policy", "skill", "best_play")})


def _workbook(study: Study) -> bytes:
    """The data, and after them the study as it is shown."""
    about = study.about
    data = {about.kind: _in_words(study), **about.tables}
    data["notes"] = pd.DataFrame({_("notes"): [*filter(None, [about.answer]), *about.notes]})
    return xlsx_bytes(data, study_page(study) if has_listings(study) else ())


def save_study(study: Study, path: PathLike) -> Path:
    ending = check_target(path, study_endings(study.about.kind)).suffix.lower()
    if ending == ".toml":
        return write_whole(path, _lines_as_toml(study, path).encode())
    if ending in CHART_ENDINGS:
        from dracak.present.charts.style import rendered

        return write_whole(path, rendered(study.chart, ending.lstrip(".")))
    if ending == ".xlsx":
        return write_whole(path, _workbook(study))
    return write_whole(path, study_json(study).encode() if ending == ".json" else csv_bytes(_in_words(study)))
