"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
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
from gistmill.readers.tables.cells import cell_text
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
        table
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
        cells = [v.value if isinstance(v, CellError) else cell_text(v) for v in values]
        if any(cells):
            yield number, cells
