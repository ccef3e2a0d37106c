"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from itertools import repeat

import pyarrow as pa
import pyarrow.parquet as pq

from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import typed_cell
from gistmill.readers.tables.table import Row, Table

_BATCH_BYTES = 1 << 23
_BATCH_ROWS = 2048
_KINDS = {
    "null": pa.types.is_null,
    "bool": pa.types.is_boolean,
    "int": pa.types.is_integer,
    "float": pa.types.is_floating,
    "date": pa.types.is_date,
    "time": pa.types.is_time,
    "object": pa.types.is_struct,
    "list": pa.types.is_nested,
}


def tables(entry: Entry, settings: InputSettings) -> list[Table]:
    """Return the file's one table."""
    with entry.open() as file:
        names = pq.read_schema(file).names
    # pandas stores an unnamed index as a column of its own.
    header = [name for name in names if not name.startswith("__index_level_")]

    def rows() -> Iterator[Row]:
        number = 0
        for batch in _batches(entry):
            columns = [_cells(batch.column(names.index(name))) for name in header]
            for cells in zip(*columns, strict=True):
                number += 1
                yield number, dict(zip(header, cells, strict=True)), None

    return [Table(header, rows, has_types=True)]


def _batches(entry: Entry) -> Iterator[pa.RecordBatch]:
    with entry.open() as file:
        # Without a buffer size, Arrow loads a row group's whole column, which may be gigabytes.
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        for index in range(parquet.num_row_groups):
            group = parquet.metadata.row_group(index)
            fitting = _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
            size = max(1, min(fitting, _BATCH_ROWS))
            yield from parquet.iter_batches(size, row_groups=[index], use_threads=False)


def _cells(column: pa.Array) -> list[str]:
    if column.type in (pa.string(), pa.large_string()) and not column.null_count:
        return list(column.to_pylist())
    if pa.types.is_timestamp(column.type):
        # Python's datetime ends at microseconds; for finer times Arrow would import pandas.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_float32(column.type):
        # By way of its shortest spelling, or 0.1 would widen to 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    return list(map(typed_cell, column.to_pylist(), repeat(kind_of(column.type))))


def kind_of(type: pa.DataType) -> str:
    """Return the kind of a column's cells, also of its nulls: a few rows keep the file's types."""
    if pa.types.is_dictionary(type):
        return kind_of(type.value_type)
    if pa.types.is_decimal(type):
        return f"decimal {type.scale}"
    if pa.types.is_timestamp(type):
        return f"timestamp {type.tz or ''}".strip()
    return next((kind for kind, fits in _KINDS.items() if fits(type)), "str")
