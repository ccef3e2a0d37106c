"""64-bit keys, and the few relational operations that the ledger needs on them."""

from collections.abc import Iterable, Sequence, Sized
from datetime import datetime
from operator import attrgetter
from typing import Any, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.text.sampling import content_hash

LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1

type LongText = str  # a column of them may pass 2 GB

_ARROW_TYPES: dict[Any, pa.DataType] = {
    bool: pa.bool_(),
    int: pa.int64(),
    str: pa.string(),
    LongText: pa.large_string(),
    datetime: pa.timestamp("us"),
    list[int]: pa.list_(pa.int64()),
    list[str]: pa.list_(pa.string()),
}


def schema_of(row: type) -> pa.Schema:
    """Return the schema of a table that has a column for each field of a dataclass."""
    types = {hint: own for kind, own in _ARROW_TYPES.items() for hint in (kind, kind | None)}
    return pa.schema({name: types[hint] for name, hint in get_type_hints(row).items()})


def table_of(rows: Sequence[object], schema: pa.Schema) -> pa.Table:
    return pa.table([list(map(attrgetter(name), rows)) for name in schema.names], schema=schema)


def key_of(*parts: str) -> int:
    """Return a signed hash, which Parquet's int64 can hold."""
    return content_hash(*parts) - (1 << 63)


def keys_of(values: Iterable[str]) -> Ints:
    return np.array([key_of(value) for value in values], np.int64)


def column(table: pa.Table, name: str) -> Ints:
    return np.asarray(table[name].to_numpy())


def flags(table: pa.Table, name: str) -> Bools:
    return np.asarray(table[name].to_numpy(), bool)


def with_columns(table: pa.Table, /, **columns: object) -> pa.Table:
    """Return the table with these columns added or replaced."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def blank_rows(schema: pa.Schema, /, **columns: Sized) -> pa.Table:
    """Return a table with these columns, and nulls in its others."""
    count = len(next(iter(columns.values())))
    nulls = {own.name: pa.nulls(count, own.type) for own in schema if own.name not in columns}
    return pa.table(nulls | columns, schema)


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return the columns that a schema names, in its types. Those that the table lacks are null."""
    return blank_rows(schema, **dict(zip(table.column_names, table.columns, strict=True)))


def among(table: pa.Table, name: str, values: Ints | list[int] | list[str]) -> Bools:
    """Return which rows have one of these values in a column."""
    return np.asarray(pc.is_in(table[name], pa.array(values, table[name].type)), bool)


def within(table: pa.Table, name: str, low: int, high: int) -> Bools:
    values = column(table, name)
    return np.asarray((values >= low) & (values <= high))


def first(keys: Ints, among: Ints) -> Ints:
    """Return where each key first stands in `among`, or -1."""
    return np.array(pc.index_in(pa.array(keys), pa.array(among)).fill_null(-1), np.int64)


def is_first(keys: Ints) -> Bools:
    return np.asarray(first(keys, keys) == np.arange(len(keys)))


def rows_by_value(values: Ints) -> dict[int, Ints]:
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))


def document_keys(table: pa.Table) -> pa.Array:
    """Return each row's id and source as one string. Two sources may use the same id."""
    return pc.binary_join_element_wise(table["id"], table["source"], "\0").combine_chunks()
