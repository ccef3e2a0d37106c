"""64-bit keys, and the few relational operations that the ledger needs on them."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from gistmill.arrays import Bools, Ints


def key_of(*parts: str) -> int:
    """Return a signed hash, which Parquet's int64 can hold."""
    return xxh3_64_intdigest("\0".join(parts).encode()) - (1 << 63)


def keys_of(values: Iterable[str]) -> Ints:
    return np.array([key_of(value) for value in values], np.int64)


def column(table: pa.Table, name: str) -> Ints:
    return np.asarray(table[name].to_numpy())


def flags(table: pa.Table, name: str) -> Bools:
    return np.asarray(table[name].to_numpy(), bool)


def with_columns(table: pa.Table, **columns: object) -> pa.Table:
    """Return the table with these columns added or replaced."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def first(keys: Ints, among: Ints) -> Ints:
    """Return where each key first stands in `among`, or -1."""
    return np.array(pc.index_in(pa.array(keys), pa.array(among)).fill_null(-1), np.int64)


def last(keys: Ints, among: Ints) -> Ints:
    """Return where each key last stands in `among`, or -1."""
    from_end = first(keys, among[::-1].copy())
    return np.where(from_end < 0, -1, len(among) - 1 - from_end)


def is_first(keys: Ints) -> Bools:
    return np.asarray(first(keys, keys) == np.arange(len(keys)))


def take(table: pa.Table, rows: Ints) -> pa.Table:
    """Return these rows, and a row of nulls for -1."""
    return table.take(pa.array(rows, mask=rows < 0))


def rows_by_value(values: Ints) -> dict[int, Ints]:
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
