"""Writes a stream of rows as an Excel workbook, within Excel's limits and without loss."""

import re
import tempfile
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from math import isfinite
from typing import BinaryIO

import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from gistmill.errors import InputError
from gistmill.results.formats import exact_number, grid

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767  # in UTF-16 units, of which an emoji takes two
FIRST_YEAR = 1900
# With no style, Excel shows an integer of twelve digits as 1.23457E+11.
_STYLES = {int: "0", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
_OVERFLOW = "long texts"
_CONTINUED = f' [continued on the sheet "{_OVERFLOW}"]'
# XlsxWriter takes such a string for the XML of formatted text, and does not escape it.
_LIKE_XML = re.compile("<r>.*</r>", re.DOTALL)


def write_xlsx(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    """Rows beyond a sheet's limit go to further sheets, and so does the rest of a long text."""
    lines = grid(rows)
    header = next(lines)
    if len(header) > SHEET_COLUMNS:
        raise InputError(f"An Excel sheet cannot hold {len(header):,} columns. Export to .csv.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}) as book,
    ):
        sheets = _Sheets(book, "results", header)
        for line in lines:
            sheets.append(line)


class _Sheets:
    """A table that goes on to a new sheet, under the same header, whenever one is full."""

    def __init__(self, book: Workbook, name: str, header: Sequence[str]) -> None:
        self._book, self._name, self._header = book, name, header
        self._styles = {kind: book.add_format({"num_format": own}) for kind, own in _STYLES.items()}
        self._overflow: _Sheets | None = None
        self._count = 0
        self._start_sheet()

    def append(self, cells: Sequence[object]) -> None:
        if self._row == SHEET_ROWS:
            self._start_sheet()
        for column, cell in enumerate(cells):
            self._write(column, cell)
        self._row += 1

    def _start_sheet(self) -> None:
        self._count += 1
        self._sheet = self._book.add_worksheet(f"{self._name} {self._count}".removesuffix(" 1"))
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, len(self._header) - 1, 20)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        self._row = 0
        self.append(self._header)

    def _write(self, column: int, cell: object) -> None:
        cell = _for_excel(cell)
        if isinstance(cell, str):
            self._write_text(column, cell)
        else:
            self._sheet.write(self._row, column, cell, self._styles.get(type(cell)))

    def _write_text(self, column: int, text: str) -> None:
        if len(_start(text, CELL_LENGTH)) < len(text):
            kept = _start(text, CELL_LENGTH - len(_CONTINUED))
            self._continue(column, text[len(kept) :])
            text = kept + _CONTINUED
        if _LIKE_XML.fullmatch(text):
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, column, text)

    def _continue(self, column: int, rest: str) -> None:
        self._overflow = self._overflow or _Sheets(self._book, _OVERFLOW, ["sheet", "cell", "text"])
        while piece := _start(rest, CELL_LENGTH):
            self._overflow.append([self._sheet.name, xl_rowcol_to_cell(self._row, column), piece])
            rest = rest[len(piece) :]


def _for_excel(cell: object) -> object:
    """Return a cell as Excel can hold it: as text, if a number or a date would lose something."""
    match cell:
        case Decimal():
            return exact_number(cell) if cell.as_tuple().exponent else _for_excel(int(cell))
        case int() if abs(cell) >= 10**15:
            return str(cell)
        case float() if not isfinite(cell):
            return str(cell)
        case date() if cell.year < FIRST_YEAR or getattr(cell, "tzinfo", None):
            return str(cell)
    return cell


def _start(text: str, units: int) -> str:
    """Return as much of a text as fits in this many UTF-16 units."""
    return text[:units].encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
