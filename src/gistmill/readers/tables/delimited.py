"""CSV and TSV, with any usual separator."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from gistmill.readers.decoding import decode_lines, require_text
from gistmill.readers.document import Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.grid import LEADING_ROWS, Records, find_header, grid_table
from gistmill.readers.tables.table import Table

# The last is for a table of one column, whose commas belong to its text.
_SEPARATORS = ",\t;|\x1f"
_SAMPLE_LINES = 1000
_NOTED = 3  # doubtful places in one file
_LINE_ENDS = ("\n", "\r")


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
                if width and len(taken) > 1 and _balance(taken, separator, width) > 0:
                    if len(cells) != width or (separator == "\t" and width > 1):
                        raise csv.Error("stray quotes")
                    joined(number, number + len(taken) - 1)
                yield number, cells
                number, has_breaks = number + len(taken), has_breaks or len(taken) > 1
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


def _is_one_cell(lines: list[str], separator: str, width: int) -> bool:
    """Return whether the lines from an open quote to the file's end are prose rather than rows."""
    balance = _balance(lines, separator, width)
    return balance < 0 or (balance == 0 and not lines[-1].endswith(_LINE_ENDS))


def _balance(lines: list[str], separator: str, width: int) -> int:
    """Return how many more of the lines after the first look like whole rows than like prose."""

    def is_row(line: str) -> bool:
        return line.count(separator) == width - 1 and (
            separator == "\t" or f"{separator} " not in line
        )

    return sum(1 if is_row(line) else -1 for line in lines[1:] if line.strip())


def _cut_off(number: int) -> Unreadable:
    return Unreadable(
        f"ends in the middle of the row at line {number}. If it is not still being copied, "
        "check that row's quotes."
    )
