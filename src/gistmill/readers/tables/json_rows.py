"""JSON Lines, and JSON arrays of objects."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from gistmill.readers.decoding import decode_lines
from gistmill.readers.document import Unreadable, as_unicode
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import typed_cell
from gistmill.readers.tables.columns import find_columns
from gistmill.readers.tables.table import Row, Table

_Values = Iterator[tuple[int, object]]
"""Numbered JSON values, with an exception in the place of each that could not be parsed."""

_HEADER_ROWS = 1000
_BLOCK = 1 << 20
_LINE_ENDS = ("\n", "\r")
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*[{\]]")
_OBJECT_ON_ONE_LINE = re.compile(r"^\{.*\},?\s*$", re.M)
_BETWEEN_ITEMS = re.compile(r"[\s,\[\]]*")
_NEXT_OBJECT = re.compile(r"\}\s*,\s*(?=\{)")
_parse_at = json.JSONDecoder(strict=False).raw_decode


def tables(entry: Entry, settings: InputSettings) -> list[Table]:
    """Return the file's one table. Its content tells lines from an array, whatever its suffix."""
    # An escape such as \u4e2d spends six characters on one.
    longest = max(6 * settings.max_document_characters, _BLOCK)
    pieces = decode_lines(entry.open, settings.encoding, _BLOCK)
    start = "\n".join(islice(filter(str.strip, pieces()), 3))
    in_lines = not _ARRAY_OF_OBJECTS.match(start) and (
        entry.suffix != ".json" or _OBJECT_ON_ONE_LINE.search(start) is not None
    )
    values = partial(_lines if in_lines else _items, longest=longest)
    unit = "line" if in_lines else "item"
    table = _table(lambda: values(pieces()), unit)
    if table and not find_columns(table[0].header, settings).texts:
        table = _wrapped(values(pieces())) or table
    return table


def _table(values: Callable[[], _Values], unit: str) -> list[Table]:
    def rows() -> Iterator[Row]:
        for number, value in values():
            if isinstance(value, dict):
                keys = value if all(map(str.isascii, value)) else map(as_unicode, value)
                yield number, dict(zip(keys, map(typed_cell, value.values()), strict=True)), None
            elif isinstance(value, Exception):
                yield number, {}, f"is not valid JSON ({getattr(value, 'msg', value)})."
            else:
                yield number, {}, "is not a JSON object."

    header: dict[str, None] = {}
    faults = []
    for number, cells, fault in islice(rows(), _HEADER_ROWS):
        header |= dict.fromkeys(cells)
        faults += [f"{unit} {number} {fault}"] if fault else []
    if faults and not header:
        raise Unreadable(faults[0])
    return [Table(list(header), rows, unit, has_types=True)] if header else []


def _wrapped(values: _Values) -> list[Table]:
    """Return the table inside a lone object, as in an API's reply: {"count": 2, "items": [...]}."""
    match [value for _, value in islice(values, 2)]:
        case [dict() as wrapper]:
            return [
                table
                for items in wrapper.values()
                if isinstance(items, list) and items and isinstance(items[0], dict)
                for table in _table(partial(enumerate, items, 1), "item")
            ]
    return []


def _lines(pieces: Iterator[str], longest: int) -> _Values:
    for number, line in enumerate(pieces, 1):
        if not line.endswith(_LINE_ENDS):
            line = _rest_of_line(line, pieces, longest)
        if line := line.strip().removeprefix("\ufeff"):
            try:
                value, end = _parse_at(line)
                if line[end:] not in ("", ","):
                    raise ValueError("Extra data")
            except (ValueError, RecursionError) as error:
                value = error
            yield number, value


def _rest_of_line(start: str, pieces: Iterator[str], longest: int) -> str:
    """Return a long line, cut off at the limit so that no line can fill the memory."""
    kept = [start]
    for piece in pieces:
        if len(kept) * _BLOCK <= longest:
            kept.append(piece)
        if piece.endswith(_LINE_ENDS):
            break
    return "".join(kept)


def _items(pieces: Iterator[str], longest: int) -> _Values:
    """Yield an array's items as they are read. After a bad one, go on at the next `}, {`."""
    buffer, position, number = "", 0, 1
    while True:
        gap = _BETWEEN_ITEMS.match(buffer, position)
        position = gap.end() if gap else position
        try:
            value, position = _parse_at(buffer, position)
        except json.JSONDecodeError as error:
            # A string that is merely cut off is reported at its start, and may hold anything.
            is_open = error.msg.startswith("Unterminated")
            if not is_open and (
                boundary := _NEXT_OBJECT.search(buffer, max(error.pos - 1, position))
            ):
                value, position = error, boundary.end()
            else:
                rest = buffer[position:]
                # Doubling keeps the repeated parsing of one long item linear.
                more = _take(pieces, max(len(rest), 1 << 16)) if len(rest) <= longest else ""
                if not more:
                    yield from [(number, error)] if rest else []
                    return
                buffer, position = rest + more, 0
                continue
        yield number, value
        number += 1


def _take(pieces: Iterator[str], count: int) -> str:
    taken = []
    for piece in pieces:
        taken.append(piece)
        if (count := count - len(piece)) <= 0:
            break
    return "".join(taken)
