"""Tells a sheet that was saved as a `.txt` file, with tabs between its cells, from a document."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.decoding import decode_lines
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.columns import find_columns
from gistmill.readers.tables.delimited import tables
from gistmill.readers.tables.table import with_text

_UNICODE_TEXT = b"\xff\xfe"  # Excel's mark; it leaves no tab in a sheet of one column
_OPENING = 2048
_TITLE_LINES = 3
_ROWS = 20


def is_saved_sheet(entry: Entry, settings: InputSettings) -> bool:
    """Return whether the file starts with a header that has a text column, and goes on in rows."""
    with suppress(Exception):  # reading it as a document will meet the fault again
        with entry.open() as file:
            opening = file.read(_OPENING)
        if b"\t" in opening or opening.startswith(_UNICODE_TEXT):
            sheet = replace(entry, suffix=".tsv", note=lambda _: None)
            return _is_sheet(sheet, settings, opening.startswith(_UNICODE_TEXT))
    return False


def _is_sheet(entry: Entry, settings: InputSettings, is_unicode_text: bool) -> bool:
    (table,) = with_text(tables(entry, settings), entry, settings)
    lines = islice(decode_lines(entry.open, settings.encoding, _OPENING)(), _ROWS)
    grid = [[cell.strip(' "\r\n') for cell in line.split("\t")] for line in lines if line.strip()]
    place = [[cell for cell in cells if cell][:1] for cells in grid].index([*table.header[:1]])
    if place > _TITLE_LINES or any(is_prose(" ".join(cells)) for cells in grid[:place]):
        return False
    if len(grid[place]) == 1:
        return is_unicode_text and bool(find_columns(grid[place], settings).texts)
    rows = [cells for _, cells, _ in islice(table.rows(), _ROWS)]
    is_full = [sum(map(bool, cells.values())) > 1 for cells in rows]
    return len(table.header) > 1 and 5 * sum(is_full) >= 4 * len(rows) > 0
