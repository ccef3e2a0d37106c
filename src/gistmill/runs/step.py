"""The one way to define a step and to store its result.

A step is a function of a `Workspace` and of small values: settings, and references to objects. Its
key is a hash of its name, those values and the version of the code. It writes its objects, and then
a receipt with its return value. While the receipt and the objects are whole, it is not run again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import Any, cast, get_type_hints

import pyarrow as pa
from pydantic import TypeAdapter

from gistmill.fingerprint import code_version
from gistmill.methods.topics.pool import Pool
from gistmill.records import Record, to_parquet
from gistmill.storage import objects
from gistmill.storage.objects import Ref
from gistmill.storage.plan import step_name
from gistmill.storage.store import Store
from gistmill.text.corpus import Corpus

_KEPT_BYTES = 8_000_000  # a record up to this size stays in the worker's memory


class Workspace:
    """What a running step reads and writes through."""

    is_durable = True  # what it holds outlasts the process

    def __init__(self, store: Store, key: str, pool: Pool) -> None:
        self.store, self.key, self.pool, self._numbers = store, key, pool, count()

    def table(self, ref: Ref, columns: Sequence[str] | None = None) -> pa.Table:
        return objects.read_table(self.store, ref, columns)

    def record[R: Record](self, ref: Ref, kind: type[R]) -> R:
        if ref.size > _KEPT_BYTES or kind is Corpus:
            return objects.read_record(self.store, ref, kind)
        return cast(R, _kept_record(self.store.url, ref, cast(Any, kind)))

    def save(self, value: pa.Table | Record) -> Ref:
        is_record = isinstance(value, Record)
        content = bytes(to_parquet(value)) if is_record else objects.table_bytes(value)
        path = f"{self.key}-{next(self._numbers)}.parquet"
        return objects.write_object(self.store, path, content)


@dataclass(frozen=True)
class Call:
    """A step with its arguments."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    rerun: int = 0

    @cached_property
    def digest(self) -> str:
        return objects.digest(step_name(self.function), self.arguments, self.rerun)

    @cached_property
    def key(self) -> str:
        return f"objects/{step_name(self.function)}/{objects.digest(self.digest, code_version())}"

    def stored_result(self, store: Store) -> Any:
        """Return what an earlier computation gave, or None if that is not all there."""
        try:
            result = _results_of(self.function).validate_json(store.read(f"{self.key}.json"))
        except FileNotFoundError, NotADirectoryError, ValueError:
            return None
        return None if objects.damaged_paths(store, result) else result

    def compute(self, store: Store, pool: Pool) -> Any:
        work = Workspace(store, self.key, pool)
        result = self.function(work, *self.arguments)
        store.write(f"{work.key}.json", _results_of(self.function).dump_json(result))
        return result


@cache
def _results_of(function: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(function)["return"])


@lru_cache(maxsize=8)
def _kept_record(store: str, ref: Ref, kind: type[Record]) -> Record:
    """Every partition is scored by the same few models."""
    return objects.read_record(Store(store), ref, kind)
