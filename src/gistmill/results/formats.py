"""Writes a stream of rows as JSON Lines, CSV or Parquet."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gistmill.errors import InputError
from gistmill.readers.formats import OUTPUT_SUFFIXES, one_of

_FORMULA = re.compile(r"\s*(=|[-+@](?!$))")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?%?")
_to_json = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode
# JSON allows these in a string, but terminals obey them or readers take them for line ends.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


def writer_for(path: str | Path) -> Callable[[pa.RecordBatchReader, BinaryIO], None]:
    """Return what writes the format that a file's suffix names."""
    from gistmill.results.workbook import write_xlsx  # which imports this module

    if (suffix := Path(path).suffix.lower()) not in OUTPUT_SUFFIXES:
        raise InputError(
            f'"{Path(path).name}" names no format. End it in {one_of(OUTPUT_SUFFIXES)}.'
        )
    writers = {"jsonl": write_jsonl, "csv": write_csv, "xlsx": write_xlsx, "parquet": write_parquet}
    return writers[suffix[1:]]


def write_jsonl(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    for batch in rows:
        file.write(json_lines(records(batch)))


def write_csv(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    # Without a byte-order mark, Excel reads the file in the system's code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerows(map(_without_formula, row) for row in grid(rows))


def write_parquet(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        for batch in rows:
            writer.write_batch(batch)


def json_lines(values: Iterable[object]) -> bytes:
    lines = "".join([_to_json(value) + "\n" for value in values])
    return _CONTROLS.sub(lambda code: f"\\u{ord(code[0]):04x}", lines).encode()


def records(rows: pa.Table | pa.RecordBatch) -> list[dict[str, Any]]:
    columns = [_decimal(values) for values in pa.table(rows).columns]
    return list(pa.table(columns, rows.column_names).to_pylist())


def grid(rows: pa.RecordBatchReader) -> Iterator[list[Any]]:
    """Yield the header and the rows of a sheet: a list is one cell, and a struct several."""
    yield rows.schema.empty_table().flatten().column_names
    for batch in rows:
        flat = pa.table(batch).flatten()
        columns = (
            pc.binary_join(values, "; ") if pa.types.is_list(values.type) else values
            for values in flat.columns
        )
        yield from map(
            list, zip(*(_decimal(values).to_pylist() for values in columns), strict=True)
        )


def _decimal(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return 0.3 where single precision holds 0.30000001192092896."""
    if pa.types.is_struct(values.type):
        return pc.make_struct(*map(_decimal, values.flatten()), field_names=values.type.names)
    return values.cast(pa.string()).cast(pa.float64()) if values.type == pa.float32() else values


def _without_formula(cell: object) -> object:
    """Put an apostrophe before a text that a spreadsheet would compute."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
