"""Models and array bundles as Parquet, with no pickle.

A record becomes a table of one row. Each array or list of strings is a list column, and the
structure around them is JSON in the table's metadata. Reading builds only `Record` classes that are
already imported, so a file cannot run code.
"""

import dataclasses
import json
import sys
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from gistmill.arrays import numpy_of
from gistmill.errors import StoreError
from gistmill.record_names import Record as Record

_LAYOUT = b"gistmill.record"
_LARGE_BYTES = 8_000_000  # below which threads cost more than they save


def to_parquet(record: Record) -> pa.Buffer:
    columns: dict[str, pa.Array] = {}
    layout = _flatten(record, "", columns)
    cells = {
        name: pa.LargeListArray.from_arrays([0, len(values)], values)
        for name, values in columns.items()
    }
    table = pa.table(cells, metadata={_LAYOUT: json.dumps(layout)})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", use_dictionary=False, write_statistics=False)
    return sink.getvalue()


def from_parquet[R: Record](content: bytes | pa.Buffer, kind: type[R]) -> R:
    file = pq.ParquetFile(pa.BufferReader(content))
    layout = json.loads((file.schema_arrow.metadata or {}).get(_LAYOUT, "null"))
    record = _restore(layout, file.read(use_threads=len(content) > _LARGE_BYTES))
    # The arrays are copies, and Arrow would otherwise keep the memory of their originals.
    pa.default_memory_pool().release_unused()
    if not isinstance(record, kind):
        raise StoreError(f"This file does not hold a gistmill {kind.__name__}.")
    return record


def _flatten(value: Any, path: str, columns: dict[str, pa.Array]) -> Any:
    """Return JSON for `value`, moving its arrays into `columns`."""

    def members(items: Any) -> dict[str, Any]:
        return {key: _flatten(item, f"{path}/{key}", columns) for key, item in items}

    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Record) and dataclasses.is_dataclass(value):
        fields = ((field.name, getattr(value, field.name)) for field in dataclasses.fields(value))
        return {"record": value.record_name, "fields": members(fields)}
    if isinstance(value, Record) and isinstance(value, BaseModel):
        return {"section": value.record_name, "fields": value.model_dump(mode="json")}
    if isinstance(value, np.ndarray):
        columns[path] = pa.array(value.ravel())
        return {"array": path, "shape": value.shape, "dtype": value.dtype.str}
    if isinstance(value, pa.Array):
        columns[path] = value
        return {"arrow": path}
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        columns[path] = pa.array(value, pa.large_string())
        return {"strings": path}
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return {kind: list(members(enumerate(value)).values())}
    if isinstance(value, dict):
        return {"dict": members(value.items())}
    if "scipy.sparse" in sys.modules and getattr(value, "format", None) == "csr":
        parts = ((part, getattr(value, part)) for part in ("data", "indices", "indptr"))
        return {"csr": members(parts), "shape": [int(size) for size in value.shape]}
    raise TypeError(f"{path} cannot be stored: it is a {type(value).__name__}")


def _restore(layout: Any, table: pa.Table) -> Any:
    def column(name: str) -> pa.Array:
        return table[name][0].values

    def members(items: dict[str, Any]) -> dict[str, Any]:
        return {key: _restore(item, table) for key, item in items.items()}

    match layout:
        case {"record": name, "fields": fields}:
            if name not in Record.classes:
                raise StoreError(f"This file holds a {name}, which is not what was asked for.")
            kind, values = Record.classes[name], members(fields)
            return kind(**{kind.renamed.get(key, key): own for key, own in values.items()})
        case {"section": name, "fields": fields}:
            return Record.classes[name](**fields)
        case {"array": name, "shape": shape, "dtype": dtype}:
            # A copy is writable, so numba compiles one version for stored and fresh arrays.
            return np.array(numpy_of(column(name)), dtype).reshape(shape)
        case {"arrow": name}:
            return column(name)
        case {"strings": name}:
            return column(name).to_pylist()
        case {"list": items}:
            return [_restore(item, table) for item in items]
        case {"tuple": items}:
            return tuple(_restore(item, table) for item in items)
        case {"dict": items}:
            return members(items)
        case {"csr": parts, "shape": shape}:
            from scipy.sparse import csr_array

            return csr_array(tuple(members(parts).values()), shape=tuple(shape))
    return layout
