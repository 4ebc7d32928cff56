"""A .csv, .xlsx or .ods file as grids of text."""

import csv
import io
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from dracak import limits
from dracak.errors import InputError
from dracak.foreign import why_not
from dracak.scenario.sheets.archives import column_letters, never_worked_out, spans
from dracak.scenario.sheets.headings import recognised
from dracak.translation import N_, _

ENDINGS = (".csv", ".xlsx", ".ods")
_DELIMITERS = ";\t,"
_OF_A_DAMAGED_ARCHIVE = zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, EOFError, KeyError, ValueError
_NOT_WORKED_OUT = N_("holds a formula that was never worked out; open the file in a spreadsheet program and save it")


class Unreadable(str):
    """A cell that holds no value. The text says why."""


class Grid(NamedTuple):
    file: str
    sheet: str
    """Empty for a CSV."""
    rows: list[list[str]]
    delimiter: str = ""

    @property
    def source(self) -> str:
        return _("{file}: sheet {sheet}", file=self.file, sheet=self.sheet) if self.sheet else self.file

    def place(self, row: int, column: int | None = None, heading: str = "") -> str:
        """As a spreadsheet shows it, from numbers that start at 0."""
        named = (
            ""
            if column is None
            else _(", column {letter}", letter=column_letters(column)) + f" ({heading})" * bool(heading)
        )
        return _(
            "{source}{comma} row {row}{column}",
            source=self.source,
            comma="," if self.sheet else ":",
            row=row + 1,
            column=named,
        )


def grids_of(path: Path) -> list[Grid]:
    try:
        if not path.is_file():
            raise InputError(_("{path}: there is no such file; check its name and folder", path=path))
        if path.stat().st_size > limits.WORKBOOK_BYTES:
            raise InputError(
                _("{path}: the file is larger than the limit of {limit} bytes", path=path, limit=limits.WORKBOOK_BYTES)
            )
        content = path.read_bytes()
    except OSError as error:
        raise InputError(_("{path}: cannot be read: {why}", path=path, why=why_not(error))) from None
    return [_csv(str(path), content)] if path.suffix.lower() == ".csv" else list(_workbook(str(path), content))


def _tidied(text: str) -> str:
    """Without what cannot be seen. A line break stays, since it parts abilities."""
    seen = "".join(letter for letter in text if unicodedata.category(letter) != "Cf") if not text.isascii() else text
    return "\n".join(" ".join(line.split()) for line in seen.strip().splitlines())


def _too_many_cells(file: str) -> InputError:
    return InputError(
        _(
            "{file}: a sheet spans more than the limit of {limit} cells; delete what lies far out",
            file=file,
            limit=limits.CELLS,
        )
    )


def _csv(file: str, content: bytes) -> Grid:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1250"], threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(
            _("{file}: this is not text in UTF-8, UTF-16 or Windows-1250; save it as CSV UTF-8", file=file)
        )

    def read(delimiter: str, text: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    try:
        start = text[: csv.field_size_limit() // 8]
        delimiter = max(_DELIMITERS, key=lambda each: max(map(recognised, read(each, start)), default=0))
        rows = list(read(delimiter, text))
    except csv.Error:
        raise InputError(_("{file}: this cannot be read as CSV; is a quotation mark not closed?", file=file)) from None
    if sum(map(len, rows)) > limits.CELLS:
        raise _too_many_cells(file)
    return Grid(file, "", [[*map(_tidied, row)] for row in rows], delimiter)


def _text(cell: object) -> str:
    if isinstance(cell, date | time | timedelta):
        return Unreadable(
            _("holds a date or time, as a spreadsheet makes of 1/2; format the cell as text and retype it")
        )
    if isinstance(cell, float):
        return f"{cell:.12g}"
    if isinstance(cell, str | int):
        return _tidied(str(cell))
    return Unreadable(_("holds the error {error}; mend its formula", error=getattr(cell, "value", "")))


def _workbook(file: str, content: bytes) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(
                _("{file}: it unpacks to more than the limit of {limit} bytes", file=file, limit=limits.UNPACKED_BYTES)
            )
        if any(span > limits.CELLS for span in spans(archive)):
            raise _too_many_cells(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        can_merge = file.lower().endswith(".xlsx")
        for number, about in enumerate(book.sheets_metadata):
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_index(number, load_merged_cells=can_merge)
            rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
            for row, column in never_worked_out(archive, number):
                rows += [[] for _row in range(row + 1 - len(rows))]
                rows[row] += [""] * (column + 1 - len(rows[row]))
                rows[row][column] = Unreadable(_(_NOT_WORKED_OUT))
            for (top, left), (bottom, _right) in sheet.merged_cell_ranges if can_merge else ():
                for below in rows[top + 1 : bottom + 1]:
                    below[left : left + 1] = rows[top][left : left + 1]
            yield Grid(file, _tidied(about.name), rows)
    except (CalamineError, *_OF_A_DAMAGED_ARCHIVE):
        raise InputError(
            _("{file}: this cannot be read as a workbook; save it again, with no password", file=file)
        ) from None
