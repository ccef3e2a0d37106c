"""A *snapshot* is one whole state of a store. This reads its result tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import InputError
from gistmill.runs.ledger.keys import document_keys
from gistmill.storage.manifest import Manifest
from gistmill.storage.objects import read_table
from gistmill.storage.schemas import BY_DOCUMENT, TABLES
from gistmill.storage.snapshots import require_manifest
from gistmill.storage.store import Store

NAMES = ("annotated", *TABLES)
KEY = pa.schema({"id": pa.string(), "source": pa.string()})

_TEXT, _COUNT, _REAL = pa.string(), pa.int64(), pa.float64()
_UNWRITTEN = {
    "features": {"label": _TEXT, "term": _TEXT, "tf": _COUNT, "df": _COUNT}
    | {"mad_tf": _REAL, "mad_df": _REAL, "stage": _TEXT},
    "metrics": {"method": _TEXT, "label": _TEXT}
    | {"precision": _REAL, "recall": _REAL, "f1": _REAL, "support": _COUNT},
}
"""The columns of the tables that have no file in a store without examples."""


@dataclass(frozen=True)
class Snapshot:
    store: Store
    manifest: Manifest

    def parts(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Yield a table's files one by one, which for most tables means partition by partition."""
        for ref in self.manifest.tables[table]:
            yield read_table(self.store, ref, columns)

    def stream(self, table: str, since: int | None = None) -> pa.RecordBatchReader:
        """Return a stored table. `since` keeps the documents that changed after that snapshot."""
        if table not in TABLES:
            raise InputError(f'There is no table "{table}". The tables are {", ".join(NAMES)}.')
        if since is not None and table not in BY_DOCUMENT:
            raise InputError(f"The {table} table has no row for a document, so leave out --since.")
        parts = self.parts(table) if since is None else self._changed(table, since)
        head = next(parts, pa.schema(_UNWRITTEN.get(table, KEY)).empty_table())
        batches = (batch for part in chain([head], parts) for batch in part.to_batches(8192))
        return pa.RecordBatchReader.from_batches(head.schema, batches)

    def table(self, name: str) -> pa.Table:
        return self.stream(name).read_all()

    def _changed(self, table: str, since: int) -> Iterator[pa.Table]:
        documents = self.parts("documents", [*KEY.names, "snapshot"])
        for own, part in zip(documents, self.parts(table), strict=True):
            changed = document_keys(own.filter(pc.greater(own["snapshot"], since)))
            yield part.filter(pc.is_in(document_keys(part), changed))


def latest_snapshot(location: str | Path) -> Snapshot:
    store = Store(location)
    return Snapshot(store, require_manifest(store))
