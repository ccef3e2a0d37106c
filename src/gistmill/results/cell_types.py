"""Gives the user's own columns their types back. The store has each cell's text and its kind."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain
from typing import Any

import pyarrow as pa

from gistmill.readers.tables.cells import KINDS, cell_text
from gistmill.readers.tables.parquet import kind_of

_PARSERS: dict[str, Callable[[str], object]] = {
    "bool": "true".__eq__,
    "int": int,
    "float": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "list": json.loads,
    "object": json.loads,
}
_SIMPLE = {"bool": pa.bool_(), "float": pa.float64(), "date": pa.date32(), "time": pa.time64("us")}
_SPELLINGS = re.compile(
    # Excel would show a number of twelve digits as 1.23457E+11.
    r"(?P<float>-?\d{1,11}(?:\.\d+)?(?:e-\d+)?)|(?P<bool>true|false)"
    r"|(?P<date>\d{4}-\d\d-\d\d)|(?P<timestamp>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)"
)
_DIGITS = 38  # of a decimal
_MOST_LEVELS = 8
_MOST_KEYS = 200  # objects with more have data for keys, and nearly all their fields would be null


class ColumnType:
    """Takes a column's cells, some at a time, and finds a type that holds them all unchanged."""

    def __init__(self, level: int = 0) -> None:
        self._level = level
        self._kinds: set[str] = set()
        self._largest = 0  # of the integers and decimals
        self._members: dict[str, ColumnType] = defaultdict(lambda: ColumnType(level + 1))

    @property
    def is_text(self) -> bool:
        """Whether no further cell can give it another type."""
        return "str" in self._kinds

    def add(self, cells: Sequence[str | None], kinds: Sequence[str]) -> None:
        self._kinds.update(kinds)
        for kind in () if self.is_text else set(kinds):
            if (name := kind.partition(" ")[0]) in ("int", "decimal", "list", "object"):
                own = (cell for cell, its in zip(cells, kinds, strict=True) if cell and its == kind)
                self._measure(name, list(map(_PARSERS[name], own)))

    def arrow(self) -> pa.DataType:
        try:
            return self._fitting()
        except TypeError:
            return pa.string()

    def _measure(self, kind: str, values: list[Any]) -> None:
        if kind in ("int", "decimal"):
            # A signed type holds one more negative number.
            sizes = (max(own, ~own) for own in map(int, values))
            self._largest = max(self._largest, max(sizes, default=0))
        elif kind == "list":
            self._members[""]._add_values(list(chain.from_iterable(values)))
        elif kind == "object":
            for key in dict.fromkeys(chain.from_iterable(values)):
                if len(self._members) <= _MOST_KEYS:
                    self._members[key]._add_values([own.get(key) for own in values])

    def _add_values(self, values: list[Any]) -> None:
        for kind in set(map(type, values)):
            self._kinds.add(KINDS[kind])
            if kind in (int, list, dict) and self._level <= _MOST_LEVELS:
                self._measure(KINDS[kind], [own for own in values if type(own) is kind])

    def _fitting(self) -> pa.DataType:
        """Raise `TypeError` if only the cells' text would do."""
        kinds = self._kinds - {"null"}
        if "timestamp" in kinds:
            kinds.discard("date")
        if "float" in kinds and self._largest < 2**53:
            kinds.discard("int")
        if self._level > _MOST_LEVELS:
            raise TypeError
        match [kind.partition(" ")[::2] for kind in kinds]:
            case []:
                return pa.null()
            case [("str", _)]:
                return pa.string()
            case [("int", _)] if self._largest < 2**63:
                return pa.int64()
            case [("timestamp", zone)]:
                return pa.timestamp("us", zone or None)
            case [("list", _)]:
                return pa.list_(self._members[""]._fitting())
            case [("object", _)] if 0 < len(self._members) <= _MOST_KEYS:
                return pa.struct({key: own._fitting() for key, own in self._members.items()})
            case [(kind, _)] if kind in _SIMPLE:
                return _SIMPLE[kind]
            case several if all(kind in ("int", "decimal") for kind, _ in several):
                scale = max(int(scale or 0) for _, scale in several)
                if scale <= _DIGITS and self._largest < 10 ** (_DIGITS - scale):
                    return pa.decimal128(_DIGITS, scale)
        raise TypeError


def guessed_kind(cell: str | None) -> str:
    """Return the kind that a cell of a CSV file can take in a sheet, and still show the same."""
    if not cell:
        return "null"
    if (match := _SPELLINGS.fullmatch(cell)) and (kind := match.lastgroup):
        with suppress(ValueError):
            if cell_text(_PARSERS[kind](cell)) == cell:
                return kind
    return "str"


def typed_cells(cells: Collection[str | None], type: pa.DataType) -> pa.Array:
    if type == pa.string():
        return pa.array(cells, type)
    parse = _PARSERS.get(kind_of(type).partition(" ")[0], str)
    return pa.array([parse(cell) if cell else None for cell in cells], type)
