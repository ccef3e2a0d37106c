"""A snapshot's result tables, as streams of rows."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import InputError
from gistmill.results.snapshot import Snapshot
from gistmill.runs.ledger.keys import document_keys
from gistmill.storage.objects import read_table
from gistmill.storage.schemas import BY_DOCUMENT, TABLES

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


def stream(snapshot: Snapshot, table: str, since: int | None = None) -> pa.RecordBatchReader:
    """Return a stored table. `since` keeps the documents that changed after that snapshot."""
    if table not in TABLES:
        raise InputError(f'There is no table "{table}". The tables are {", ".join(NAMES)}.')
    if since is not None and table not in BY_DOCUMENT:
        raise InputError(f"The {table} table has no row for a document, so leave out --since.")
    parts = snapshot.parts(table) if since is None else _changed(snapshot, table, since)
    head = next(parts, pa.schema(_UNWRITTEN.get(table, KEY)).empty_table())
    batches = (batch for part in chain([head], parts) for batch in part.to_batches(8192))
    return pa.RecordBatchReader.from_batches(head.schema, batches)


def whole(snapshot: Snapshot, table: str) -> pa.Table:
    return stream(snapshot, table).read_all()


def _changed(snapshot: Snapshot, table: str, since: int) -> Iterator[pa.Table]:
    files = snapshot.manifest.tables[table]
    for documents, file in zip(
        snapshot.parts("documents", [*KEY.names, "snapshot"]), files, strict=True
    ):
        changed = document_keys(documents.filter(pc.greater(documents["snapshot"], since)))
        part = read_table(snapshot.store, file)
        yield part.filter(pc.is_in(document_keys(part), changed))
