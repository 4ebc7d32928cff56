"""What must be seen in a workbook's own XML before its cells are read."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

_LETTERS = 26
_ODF_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODF_KIND = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def column_letters(column: int) -> str:
    before, last = divmod(column, _LETTERS)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * _LETTERS**place for place, letter in enumerate(reversed(letters))) - 1


def _xlsx_sheets(archive: zipfile.ZipFile) -> dict[int, str]:
    parts = (re.fullmatch(r"xl/worksheets/sheet(\d+)\.xml", name) for name in archive.namelist())
    return {int(part[1]) - 1: part[0] for part in parts if part}


def _xlsx_cells(sheet: IO[bytes]) -> Iterator[tuple[int, int, Element]]:
    """Those that hold anything, with their row and column."""
    for _event, element in iterparse(sheet):
        if (
            element.tag.endswith("}c")
            and len(element)
            and (at := re.fullmatch(r"([A-Z]{1,3})(\d+)", element.get("r", "")))
        ):
            yield int(at[2]) - 1, _column_number(at[1]), element
        elif element.tag.endswith("}row"):
            element.clear()


def _ods_corners(content: IO[bytes]) -> Iterator[int]:
    rows = height = width = 0
    for _event, element in iterparse(content):
        if element.tag == f"{_ODF_TABLE}table-row":
            rows, columns = rows + int(element.get(f"{_ODF_TABLE}number-rows-repeated", 1)), 0
            for cell in element:
                columns += int(cell.get(f"{_ODF_TABLE}number-columns-repeated", 1))
                if cell.get(_ODF_KIND):
                    height, width = rows, max(width, columns)
            element.clear()
            yield height * width
        elif element.tag == f"{_ODF_TABLE}table":
            rows = height = width = 0


def spans(archive: zipfile.ZipFile) -> Iterator[int]:
    """How many cells each sheet spans so far, as it is read. The reader makes room for all of them at once."""
    if "content.xml" in archive.namelist():
        yield from _ods_corners(archive.open("content.xml"))
    for name in _xlsx_sheets(archive).values():
        height = width = 0
        for row, column, _cell in _xlsx_cells(archive.open(name)):
            height, width = max(height, row + 1), max(width, column + 1)
            yield height * width


def never_worked_out(archive: zipfile.ZipFile, sheet: int) -> Iterator[tuple[int, int]]:
    """The row and column of each formula that a script has left behind, which would read as empty or as 0."""
    if sheet in _xlsx_sheets(archive) and b"fullCalcOnLoad" in archive.read("xl/workbook.xml"):
        for row, column, cell in _xlsx_cells(archive.open(_xlsx_sheets(archive)[sheet])):
            if cell.find("{*}f") is not None and cell.get("t") != "str" and cell.findtext("{*}v") in (None, "", "0"):
                yield row, column
