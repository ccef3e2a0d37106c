"""Writes a stream of rows as JSON Lines, CSV or Parquet."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gistmill.errors import InputError
from gistmill.readers.formats import OUTPUT_SUFFIXES, one_of
from gistmill.readers.tables.cells import cell_text

OWN = {b"origin": b"input"}
"""Marks the field of one of the user's own columns, whose lists and objects stay one JSON cell."""

_FORMULA = re.compile(r"\s*(=|[-+@](?!$))")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?%?")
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
        file.write(json_lines(as_dicts(batch)))


def write_csv(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    # Without a byte-order mark, Excel reads the file in the system's code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerows(map(_without_formula, row) for row in grid(rows, as_text=True))


def write_parquet(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        for batch in rows:
            writer.write_batch(batch)


def json_lines(values: Iterable[object]) -> bytes:
    lines = "".join([_to_json(value) + "\n" for value in values])
    return _CONTROLS.sub(lambda code: f"\\u{ord(code[0]):04x}", lines).encode()


def as_dicts(rows: pa.Table | pa.RecordBatch) -> list[dict[str, Any]]:
    table = pa.table(rows)
    columns = [
        values if field.metadata == OWN else _decimal(values)
        for field, values in zip(table.schema, table.columns, strict=True)
    ]
    return list(pa.table(columns, rows.column_names).to_pylist())


def grid(rows: pa.RecordBatchReader, as_text: bool = False) -> Iterator[list[Any]]:
    """Yield the header and the rows of a sheet: a list is one cell, and a struct several.

    `as_text` spells the user's own cells as they were read.
    """
    yield [header for header, _ in _flat(rows.schema.empty_table(), as_text)]
    for batch in rows:
        columns = (cells for _, cells in _flat(pa.table(batch), as_text))
        yield from map(list, zip(*columns, strict=True))


def exact_number(value: Decimal) -> float | str:
    """Return a float if that is spelt with the same digits, or else the digits as text."""
    return float(value) if Decimal(f"{float(value):.15g}") == value else f"{value:f}"


def _flat(table: pa.Table, as_text: bool) -> Iterator[tuple[str, list[Any]]]:
    for number, field in enumerate(table.schema):
        if field.metadata == OWN:
            cells = table[number].to_pylist()
            is_spelt = field.type != pa.string() if as_text else pa.types.is_nested(field.type)
            yield field.name, list(map(cell_text, cells)) if is_spelt else cells
            continue
        flat = table.select([number]).flatten()
        for header, values in zip(flat.column_names, flat.columns, strict=True):
            joined = pc.binary_join(values, "; ") if pa.types.is_list(values.type) else values
            yield header, _decimal(joined).to_pylist()


def _json_value(value: Decimal | date | time) -> object:
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else exact_number(value)
    return value.isoformat()


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_json_value).encode


def _to_json(value: object) -> str:
    try:
        return _encode(value)
    except ValueError:  # JSON has no number for infinity or NaN, so they become text
        return _encode(json.loads(json.dumps(value, default=_json_value), parse_constant=str))


def _decimal(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return 0.3 where single precision holds 0.30000001192092896."""
    if pa.types.is_struct(values.type):
        return pc.make_struct(*map(_decimal, values.flatten()), field_names=values.type.names)
    return values.cast(pa.string()).cast(pa.float64()) if values.type == pa.float32() else values


def _without_formula(cell: object) -> object:
    """Put an apostrophe before a text that a spreadsheet would compute."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
