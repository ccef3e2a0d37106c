"""CSV and TSV, with any usual separator, also where a sheet was saved as a `.txt` file."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.decoding import decode_lines, require_text
from gistmill.readers.document import Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.columns import column_key, is_likely_text
from gistmill.readers.tables.grid import LEADING_ROWS, Records, find_header, grid_table
from gistmill.readers.tables.table import Table

# The last is for a table of one column, whose commas belong to its text.
_SEPARATORS = ",\t;|\x1f"
_SAMPLE_LINES = 1000
_NOTED = 3  # doubtful places in one file
_LINE_ENDS = ("\n", "\r")
_UNICODE_TEXT = b"\xff\xfe"  # how Excel starts a sheet saved as "Unicode text"
_OPENING = 2048
_TITLE_LINES = 3
_SHEET_ROWS = 20


def tables(entry: Entry, settings: InputSettings) -> list[Table]:
    """Return the file's one table."""
    longest = 2 * settings.max_document_characters
    csv.field_size_limit(max(csv.field_size_limit(), longest))
    lines = decode_lines(entry.open, settings.encoding, csv.field_size_limit())
    sample = list(islice(lines(), _SAMPLE_LINES))
    require_text("".join(sample[:LEADING_ROWS]))
    separator = max(_SEPARATORS, key=partial(_fit, sample, settings))
    header = _leading(sample, separator, settings)[0]
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    width = len(header)
    doubts: set[int] = set()

    def joined(first: int, last: int) -> None:
        if len(doubts) < _NOTED:
            doubts.add(first)
            entry.note(
                f"{entry.name} lines {first} to {last} were read as one row, since quotes join "
                f"them. If they are several rows, remove the opening quote in line {first}."
            )

    return grid_table(lambda: _records(lines(), separator, padded, width, joined), settings, "line")


def _leading(sample: list[str], separator: str, settings: InputSettings) -> list[list[str]]:
    """Return the header and the first rows under it."""
    filled = (cells for _, cells in _records(sample, separator, False) if any(cells))
    rows = list(islice(filled, LEADING_ROWS)) or [[""]]
    return rows[find_header(rows, settings)[0] :]


def _fit(sample: list[str], settings: InputSettings, separator: str) -> tuple[int, bool, float]:
    """Rank a separator by the familiar headers it reveals, then by a steady count of columns."""
    rows = _leading(sample, separator, settings)
    width = len(rows[0])
    steadiness = Counter(map(len, rows))[width] / len(rows)
    return find_header(rows[:1], settings)[1], width > 1, steadiness


def _records(
    lines: Iterable[str],
    separator: str,
    padded: bool,
    width: int = 0,
    joined: Callable[[int, int], None] = lambda first, last: None,
) -> Records:
    """Yield each record with the number of its first line.

    A stray quote would swallow the rows after it. So a record with broken quoting is cut back to
    its first line, whose quotes are then plain text, and reading resumes at the next line.

    Given the table's `width`, a file that breaks off within a row raises `Unreadable` there.
    And two stray quotes are found out by the rows between them: many programs write tabs with no
    quoting at all. Where that could also be one row, it is, and `joined` is told of its lines.
    """
    source = iter(lines)
    taken: list[str] = []
    returned: list[str] = []

    def feed() -> Iterator[str]:
        while line := returned.pop() if returned else next(source, ""):
            taken.append(line)
            yield line

    number, has_breaks = 1, False
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=padded, strict=True
            ):
                is_stump = len(cells) < width or (width > 1 and not any(cells[1:]))
                if has_breaks and is_stump and not taken[-1].endswith(_LINE_ENDS):
                    raise _cut_off(number)
                if len(taken) > 1 and width:
                    if not _could_be_rows(taken, separator, width):
                        has_breaks = True
                    elif len(cells) != width or (
                        separator == "\t" and width > 1 and not has_breaks
                    ):
                        raise csv.Error("stray quotes")
                    elif not has_breaks:
                        joined(number, number + len(taken) - 1)
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            is_open = width and "end of data" in str(error)
            # What quotes its line breaks was written by a program, which leaves no stray quote.
            if is_open and (has_breaks or _is_one_cell(taken, separator, width)):
                raise _cut_off(number) from None
            yield number, taken[0].rstrip("\r\n").split(separator)
            number += 1
            returned.extend(reversed(taken[1:]))
            taken.clear()


def _could_be_rows(lines: list[str], separator: str, width: int) -> bool:
    """Return whether a record's lines look like rows, as opposed to those of one quoted cell."""

    def is_row(line: str) -> bool:
        in_prose = line.count(", ") if separator == "," else 0
        return line.count(separator) - in_prose >= width - 1

    rows = [is_row(line) for line in lines if line.strip()]
    is_programs = any('""' in line for line in lines) or (width == 1 and len(rows) < len(lines))
    are_whole = rows[0] and rows[-1] and 2 * sum(rows[1:]) >= len(rows)
    are_ragged = separator == "\t" and len(lines) > 2 and all("\t" in line for line in lines)
    return (are_whole or are_ragged) and not is_programs


def _is_one_cell(lines: list[str], separator: str, width: int) -> bool:
    """Return whether the lines from an open quote to the file's end are prose rather than rows."""

    def is_row(line: str) -> bool:
        return line.count(separator) == width - 1 and f"{separator} " not in line

    balance = sum(1 if is_row(line) else -1 for line in lines[1:] if line.strip())
    return balance < 0 or (balance == 0 and not lines[-1].endswith(_LINE_ENDS))


def _cut_off(number: int) -> Unreadable:
    return Unreadable(
        f"ends in the middle of the row at line {number}. If it is not still being copied, "
        "check that row's quotes."
    )


def is_saved_sheet(entry: Entry, settings: InputSettings) -> bool:
    """Return whether a `.txt` file has a header that names a text, or is Excel's "Unicode text"."""
    with suppress(Exception):  # reading it as a document will meet the fault again
        with entry.open() as file:
            opening = file.read(_OPENING)
        if (is_unicode_text := opening.startswith(_UNICODE_TEXT)) or b"\t" in opening:
            lines = filter(str.strip, decode_lines(entry.open, settings.encoding, 1 << 20)())
            grid = [line.rstrip("\r\n").split("\t") for line in islice(lines, _SHEET_ROWS)]
            return _is_sheet(grid, settings, is_unicode_text)
    return False


def _is_sheet(grid: list[list[str]], settings: InputSettings, is_unicode_text: bool) -> bool:
    texts = set(map(column_key, settings.text_column))
    for at, cells in enumerate(grid[: _TITLE_LINES + 1]):
        names = [column_key(cell.strip('"')) for cell in cells if cell.strip()]
        if any(map(is_prose, names)):
            return False
        below = grid[at + 1 :]
        if len(names) > 1:
            # Excel gives each row all its tabs, but a quoted cell may go on over several lines.
            is_even = any(len(row) == len(cells) or '"' in "".join(row) for row in below[:1])
            has_names = all(name[0].isalpha() and not name.endswith(":") for name in names)
            is_familiar = texts.intersection(names) or any(map(is_likely_text, names))
            return is_even and bool(is_familiar or (is_unicode_text and has_names))
        if is_unicode_text and at == 0 and texts.intersection(names):
            return True
    return False
