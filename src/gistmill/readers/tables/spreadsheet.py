"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gistmill.readers.document import Encrypted, Unclear
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import typed_cell
from gistmill.readers.tables.grid import Records, grid_table
from gistmill.readers.tables.table import Table


def tables(entry: Entry, settings: InputSettings) -> list[Table]:
    """Return a table for each visible sheet, or for the sheet that the settings name."""
    try:
        workbook = CalamineWorkbook.from_filelike(entry.office_content(settings))
    except PasswordError:
        raise Encrypted() from None
    with workbook:
        names = _sheet_names(workbook, settings)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    return [
        replace(table, has_types=True)
        for sheet in sheets
        for table in grid_table(partial(_records, sheet), settings, f'sheet "{sheet.name}" row')
    ]


def _sheet_names(workbook: CalamineWorkbook, settings: InputSettings) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if settings.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if named := [sheet.name for sheet in sheets if sheet.name.lower() == settings.sheet.lower()]:
        return named
    found = ", ".join(sheet.name for sheet in sheets)
    raise Unclear(f'has no sheet "{settings.sheet}" (found: {found}). Use --set input.sheet=NAME.')


def _records(sheet: CalamineSheet) -> Records:
    if sheet.start is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        cells = list(map(_cell, values))
        if any(cells):
            yield number, cells


def _cell(value: object) -> str:
    """A sheet has one type of number, and gives an empty text for a blank."""
    if isinstance(value, CellError):
        return str(value.value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return typed_cell(value, "int")
    return typed_cell(None if value == "" else value)
