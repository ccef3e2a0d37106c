"""Immutable Parquet objects: tables and records."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from gistmill.errors import StoreError
from gistmill.records import Record, from_parquet
from gistmill.storage.store import Store

SUSPECTS = "suspects"  # the folder in which readers name the objects that they found damaged
_CHECKED_WHOLE = 128_000  # bytes; of a larger object a run reads only the end
_PARQUET_END = b"PAR1"


class Value(BaseModel):
    """A small immutable value that is stored as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Ref(Value):
    """An object's path under the store, its size in bytes, and a hash of them."""

    path: str
    size: int
    checksum: str | None = None  # format 1 has none

    def matches(self, content: bytes) -> bool:
        if self.checksum is None:
            return len(content) == self.size and content.endswith(_PARQUET_END)
        return len(content) == self.size and xxh3_64_hexdigest(content) == self.checksum


class DamagedObject(StoreError):
    """An object is missing, or is not what was written."""


def digest(*values: object) -> str:
    """Return an 80-bit hash of JSON values, settings and models."""
    return xxh3_128_hexdigest(to_json(values))[:20]


def refs_in(value: object) -> Iterator[Ref]:
    """Yield every reference in nested models, lists and dictionaries.

    A field named `cache` holds what a step can make again when it is needed, and is left out.
    """
    if isinstance(value, Ref):
        yield value
    elif isinstance(value, Value):
        yield from refs_in([item for name, item in value if name != "cache"])
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from refs_in(item)


def damaged_paths(store: Store, value: object) -> list[str]:
    """Return the objects that a value refers to and that are missing, cut short or overwritten."""
    refs = list(dict.fromkeys(refs_in(value)))
    has_large = any(ref.size > _CHECKED_WHOLE for ref in refs)
    suspects = store.names(SUSPECTS) if has_large else []

    def is_sound(ref: Ref) -> bool:
        is_large = ref.size > _CHECKED_WHOLE and ref.path.endswith(".parquet")
        if is_large and digest(ref.path) not in suspects:
            start = ref.size - len(_PARQUET_END)
            return _content(store, ref, start, ref.size + 1) == _PARQUET_END
        return ref.matches(_content(store, ref))

    return [ref.path for ref, ok in zip(refs, store.each(is_sound, refs), strict=True) if not ok]


def write_object(store: Store, path: str, content: bytes) -> Ref:
    store.write(path, content)
    return Ref(path=path, size=len(content), checksum=xxh3_64_hexdigest(content))


def table_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # zstd deals with repeats as well as a dictionary would, and a small file is mostly its footer.
    plain = dict.fromkeys(["use_dictionary", "write_statistics", "store_schema"], False)
    pq.write_table(table, sink, compression="zstd", compression_level=3, **plain)
    return bytes(sink.getvalue())


def read_bytes(store: Store, ref: Ref) -> bytes:
    content = _content(store, ref)
    if ref.matches(content):
        return content
    if len(content) != ref.size:
        raise DamagedObject(
            f"{store}/{ref.path} is missing or cut short. If its snapshot is an old one, open the "
            "store again. Otherwise `gistmill run` mends it."
        )
    with suppress(OSError):  # a reader need not have the right to write
        store.write(f"{SUSPECTS}/{digest(ref.path)}.json", b"{}")
    raise DamagedObject(f"{store}/{ref.path} is damaged. `gistmill run` mends it.")


def read_table(store: Store, ref: Ref, columns: Sequence[str] | None = None) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(read_bytes(store, ref)))
    return file.read(columns, use_threads=False)


def read_record[R: Record](store: Store, ref: Ref, kind: type[R]) -> R:
    return from_parquet(read_bytes(store, ref), kind)


def _content(store: Store, ref: Ref, start: int | None = None, end: int | None = None) -> bytes:
    try:
        return store.read(ref.path, start, end)
    except OSError as error:
        # S3 calls a range beyond the end invalid.
        if isinstance(error, FileNotFoundError | NotADirectoryError) or error.errno == errno.EINVAL:
            return b""
        raise
