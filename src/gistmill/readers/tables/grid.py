"""Finds the header in a grid of cells, as CSV files and spreadsheets hold them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from gistmill.readers.document import Unreadable, as_unicode
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.columns import column_key, known_keys
from gistmill.readers.tables.table import Row, Table

Records = Iterator[tuple[int, list[str]]]
"""The rows of a grid, each with its number."""

LEADING_ROWS = 50
_FENCE = ["```"]  # closes a table that was copied from a chat or a wiki


def find_header(leading: Sequence[list[str]], settings: InputSettings) -> tuple[int, int]:
    """Return the header's place among the first rows, and how many familiar names it has.

    Titles and notes above a header are narrower than it, or have fewer familiar names.
    """
    known = known_keys(settings)
    widths = [sum(1 for cell in cells if cell.strip()) for cells in leading]
    names = [len(known & {column_key(cell[:200]) for cell in cells}) for cells in leading]
    best = names.index(max(names))
    # One familiar name under a row as wide is a value, as "text" may be in a column of file types.
    if names[best] > 1 or (names[best] and max(widths[:best], default=0) < max(widths[best], 2)):
        return best, names[best]
    usual = max(sorted(set(widths) - {0}, reverse=True), key=widths.count, default=0)
    first = next(at for at, width in enumerate(widths) if width >= usual - (usual > 2))
    return first, names[first]


def grid_table(records: Callable[[], Records], settings: InputSettings, unit: str) -> list[Table]:
    """Return the table in a grid, or none if the grid is blank."""
    leading: list[tuple[int, list[str]]] = []
    with suppress(Unreadable):  # the rows before a fault still count, and `rows` meets it again
        leading += islice((row for row in records() if not _is_blank(row[1])), LEADING_ROWS)
    if not leading:
        return []
    header_number, titles = leading[find_header([cells for _, cells in leading], settings)[0]]
    header = _distinct(titles)
    width = len(header)
    # Margins and trailing separators make columns without a name; they count only where filled.
    unnamed = [name for name, title in zip(header, titles, strict=True) if not title.strip()]

    def rows() -> Iterator[Row]:
        for number, cells in records():
            if number <= header_number or cells in (titles, _FENCE):
                continue
            if _is_blank(cells) and (width > 1 or len(cells) != 1):
                continue
            fault = None
            if len(cells) != width:
                if not _is_blank(cells[width:]):
                    fault = f"has {len(cells)} cells under {width} headers. Check its quotes."
                cells = cells + [""] * (width - len(cells))
            row = dict(zip(header, cells, strict=False))
            for name in unnamed:
                if not row[name]:
                    del row[name]
            yield number, row, fault

    return [Table([name for name in header if name not in unnamed], rows, unit)]


def _is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))


def _distinct(titles: list[str]) -> list[str]:
    """Return a name for every column, so that no cell is lost under a blank or repeated header."""
    header: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = as_unicode(title).strip() or f"column {number}"
        while name in header:
            name = f"{name} ({number})"
        header[name] = None
    return list(header)
