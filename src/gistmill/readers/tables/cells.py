"""A cell as text, the same from every format, with its type, and the lists that one may hold."""

import ast
import json
import re
import unicodedata
from datetime import date, datetime, time
from functools import lru_cache
from types import NoneType

from gistmill.readers.decoding import decode
from gistmill.readers.document import as_unicode

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def cell_text(value: object) -> str:
    """Return a typed value as a person would have typed it: 1 for 1.0, nothing for null or NaN."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case list() | tuple() | dict():
            return _to_json(value)
        case datetime() if value.tzinfo is None and value.time() == time():
            return value.date().isoformat()
        case bytes():
            return decode(value)
    return str(value)


class TypedCell(str):
    """The text of a cell that its file gives a type. If it is empty, the cell is null."""

    __slots__ = ("kind",)
    kind: str
    """A value of `KINDS`. A decimal's scale or a timestamp's zone may follow after a space."""


KINDS: dict[type, str] = {
    **{kind: kind.__name__ for kind in (str, bool, int, float, list, date, time)},
    NoneType: "null",
    dict: "object",
    datetime: "timestamp",
}


def typed_cell(value: object, kind: str | None = None) -> str:
    """Return a value's text, with its column's kind or else its own. Any other kind is text."""
    if isinstance(value, str):
        return value
    cell = TypedCell(value if type(value) is int else cell_text(value))
    cell.kind = kind or KINDS.get(type(value), "str")
    return cell


_to_json = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode


@lru_cache(maxsize=4096)
def split_list(cell: str, separators: str = ";；|,，、\n") -> tuple[str, ...]:
    """Return a cell's distinct items: those of a list in brackets, or else its separated parts.

    Only the first kind of separator that occurs is used, so `Food, drink; Travel` has two items.
    """
    cell = cell.strip()
    items = _bracketed(cell) if cell.startswith("[") and cell.endswith("]") else None
    if items is None:
        separator = next((mark for mark in separators if mark in cell), None)
        if separator and cell.startswith("[") and cell.endswith("]") and cell.count("[") == 1:
            cell = cell[1:-1]
        items = cell.split(separator) if separator else [cell]
    names = (unicodedata.normalize("NFC", as_unicode(item.strip())) for item in items)
    return tuple(dict.fromkeys(filter(None, names)))


def _bracketed(cell: str) -> list[str] | None:
    """Return the items of a list as JSON, Python or NumPy writes it."""
    try:
        return [cell_text(item) for item in json.loads(cell)]
    except ValueError, RecursionError:
        if _QUOTED.sub("", cell[1:-1]).strip(", \n"):
            return None
    try:
        return [ast.literal_eval(item) for item in _QUOTED.findall(cell)]
    except ValueError, SyntaxError:
        return None
