"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import cell_text
from gistmill.readers.tables.table import Row, Table

_BATCH_BYTES = 1 << 23
_BATCH_ROWS = 2048


def tables(entry: Entry, settings: InputSettings) -> list[Table]:
    """Return the file's one table."""
    with entry.open() as file:
        names = pq.read_schema(file).names
    # pandas stores an unnamed index as a column of its own.
    header = [name for name in names if not name.startswith("__index_level_")]

    def rows() -> Iterator[Row]:
        number = 0
        for batch in _batches(entry):
            columns = [_texts(batch.column(names.index(name))) for name in header]
            for cells in zip(*columns, strict=True):
                number += 1
                yield number, dict(zip(header, cells, strict=True)), None

    return [Table(header, rows)]


def _batches(entry: Entry) -> Iterator[pa.RecordBatch]:
    with entry.open() as file:
        # Without a buffer size, Arrow loads a row group's whole column, which may be gigabytes.
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        for index in range(parquet.num_row_groups):
            group = parquet.metadata.row_group(index)
            fitting = _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
            size = max(1, min(fitting, _BATCH_ROWS))
            yield from parquet.iter_batches(size, row_groups=[index], use_threads=False)


def _texts(column: pa.Array) -> list[str]:
    if pa.types.is_timestamp(column.type):
        # Python's datetime ends at microseconds; for finer times Arrow would import pandas.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_float32(column.type):
        # By way of its shortest spelling, or 0.1 would widen to 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    return list(map(cell_text, column.to_pylist()))
