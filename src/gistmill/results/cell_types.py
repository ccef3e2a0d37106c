"""The type that a column of text can take in a spreadsheet without a change in what it shows."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime

import pyarrow as pa

from gistmill.readers.tables.cells import cell_text

_DAY = r"\d{4}-\d\d-\d\d"
_SPELLINGS: dict[pa.DataType, tuple[re.Pattern[str], Callable[[str], object]]] = {
    # Excel would show a number of twelve digits as 1.23457E+11.
    pa.float64(): (re.compile(r"-?\d{1,11}(\.\d+)?(e-\d+)?"), float),
    pa.bool_(): (re.compile("true|false"), "true".__eq__),
    pa.date32(): (re.compile(_DAY), date.fromisoformat),
    pa.timestamp("s"): (re.compile(_DAY + r"( \d\d:\d\d:\d\d)?"), datetime.fromisoformat),
}
TYPES = list(_SPELLINGS)


def fitting_types(cells: Sequence[str | None], types: Sequence[pa.DataType]) -> list[pa.DataType]:
    """Return those of the types in which every cell would be read back as it is spelt."""
    return [kind for kind in types if all(_fits(cell, kind) for cell in cells if cell)]


def typed_cells(cells: Sequence[str | None], kind: pa.DataType) -> pa.Array:
    if kind not in _SPELLINGS:
        return pa.array(cells, kind)
    _, parse = _SPELLINGS[kind]
    return pa.array([parse(cell) if cell else None for cell in cells], kind)


def _fits(cell: str, kind: pa.DataType) -> bool:
    pattern, parse = _SPELLINGS[kind]
    try:
        return bool(pattern.fullmatch(cell)) and cell_text(parse(cell)) == cell
    except ValueError:
        return False
