"""Immutable Parquet objects: tables and records."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json
from xxhash import xxh3_128_hexdigest

from gistmill.errors import StoreError
from gistmill.records import Record, from_parquet
from gistmill.storage.store import Store

R = TypeVar("R", bound=Record)


class Model(BaseModel):
    """A small immutable value that is stored as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Ref(Model):
    """An object's path under the store, and its size in bytes."""

    path: str
    size: int


class DamagedObject(StoreError):
    """An object is missing, or is not of its recorded size."""


def digest(*values: object) -> str:
    """Return a hash of JSON values, settings and models."""
    return xxh3_128_hexdigest(to_json(values))


def refs_in(value: object, intermediates: bool = False) -> Iterator[Ref]:
    """Yield every reference in nested models, lists and dictionaries.

    A field named `intermediates` is only a cache, and is left out unless asked for.
    """
    if isinstance(value, Ref):
        yield value
    elif isinstance(value, Model | dict):
        for name, item in dict(value).items():
            if intermediates or name != "intermediates":
                yield from refs_in(item, intermediates)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from refs_in(item, intermediates)


def is_intact(store: Store, value: object) -> bool:
    """Return whether every object that a value refers to exists at its recorded size."""
    refs = list(refs_in(value))
    try:
        sizes = store.fs.sizes([store.path(ref.path) for ref in refs])
    except (FileNotFoundError, NotADirectoryError):
        return False
    return all(size == ref.size for size, ref in zip(sizes, refs, strict=True))


def table_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


def read_bytes(store: Store, ref: Ref) -> bytes:
    try:
        content = store.read(ref.path)
    except FileNotFoundError:
        content = b""
    if len(content) != ref.size:
        raise DamagedObject(f"{store}/{ref.path} is missing or cut short. `gistmill run` mends it.")
    return content


def read_table(store: Store, ref: Ref, columns: Sequence[str] | None = None) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(read_bytes(store, ref)))
    return file.read(columns, use_threads=False)


def read_record(store: Store, ref: Ref, kind: type[R]) -> R:
    return from_parquet(read_bytes(store, ref), kind)
