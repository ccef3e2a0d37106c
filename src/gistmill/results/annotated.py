"""The `annotated` view: the user's own rows in input order, with the results as new columns."""

import json
import mmap
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.results.cell_types import ColumnType, guessed_kind, typed_cells
from gistmill.results.formats import OWN
from gistmill.results.snapshot import Snapshot
from gistmill.runs.ledger.keys import column, conformed, document_keys, with_columns
from gistmill.runs.ledger.layout import divide
from gistmill.storage.ledger import members_reader
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import read_table
from gistmill.storage.schemas import DOCUMENTS

RESULTS = pa.schema(
    {
        "phrases": pa.list_(pa.string()),
        "topic": pa.int64(),
        "topic_name": pa.string(),
        "predicted_label": pa.string(),
        "score": pa.float64(),
        "method": pa.string(),
        "profiles": pa.list_(pa.string()),
        "status": pa.string(),
        "reason": pa.string(),
    }
)
_OF_MAIL = ("sender", "date")
_CONTENT = [
    DOCUMENTS.field(own)
    for own in ("id", "source", "title", "text", "original", "types", *_OF_MAIL)
]
_SPILLED = pa.schema([*RESULTS, *_CONTENT, ("position", pa.int64())])
_WINDOW_BYTES = 4_000_000
PREFIX = "gistmill_"


def annotated(
    snapshot: Snapshot, since: int | None = None, typed: bool = False, until: int | None = None
) -> AbstractContextManager[pa.RecordBatchReader]:
    """Open the view of the documents that were last changed between two snapshots."""
    return view(_partitions(snapshot, since or 0, until or snapshot.manifest.snapshot), typed)


@contextmanager
def view(parts: Iterable[pa.Table], typed: bool) -> Iterator[pa.RecordBatchReader]:
    """Take `documents` tables with the result columns and each row's `position` in the input.

    The user's cells have the types that their files gave them. Those of a CSV file are text,
    unless `typed` lets them be numbers and dates, for a spreadsheet.

    Updates scatter a table's rows over the partitions, and the header depends on every row. So
    the partitions go to a scratch file, from which the rows are merged a window at a time.
    """
    with tempfile.TemporaryFile() as scratch:  # it has no name, so not even a kill leaves it
        with pa.ipc.new_file(scratch, _SPILLED) as spill:
            for part in parts:
                spill.write_table(part.select(_SPILLED.names).cast(_SPILLED).sort_by("position"))
        scratch.flush()
        with pa.BufferReader(mmap.mmap(scratch.fileno(), 0, access=mmap.ACCESS_READ)) as file:
            spilled = pa.ipc.open_file(file).read_all().to_batches()
            own = _own_schema(_in_input_order(spilled), typed)
            has_files = any(part["original"].null_count for part in spilled)
            origin = ["id", "source", "title"] if has_files else ["id", "source"]
            has_mail = any(part["sender"].null_count < len(part) for part in spilled)
            origin += _OF_MAIL if has_mail else ()
            added = RESULTS.names + origin if own else origin + RESULTS.names
            schema = pa.schema([*own, *(_unclashed(name, own.names) for name in added)])
            batches = (
                pa.record_batch(_own_columns(window, own) + window.select(added).columns, schema)
                for window in _in_input_order(spilled)
            )
            yield pa.RecordBatchReader.from_batches(schema, batches)


def _partitions(snapshot: Snapshot, since: int, until: int) -> Iterator[pa.Table]:
    """Yield the documents of each partition, with their position in the input."""

    def read(partition: Partition, table: str, columns: list[str]) -> pa.Table:
        return read_table(store, partition.tables[table], columns)

    store, collection = snapshot.store, snapshot.manifest.documents
    members = members_reader(store, collection, ["snapshot", "rank", "position"])
    partitions = [own for own in collection.partitions if own.snapshot > since]
    is_wanted = (pc.field("snapshot") > since) & (pc.field("snapshot") <= until)
    changed = [members(own).filter(is_wanted) for own in partitions]
    if not changed:
        return
    places = pa.concat_tables(changed)
    positions = np.argsort(np.lexsort([column(places, "position"), column(places, "rank")]))
    topics = pa.concat_tables(snapshot.parts("topics", ["topic", "name"]))
    ends = np.cumsum([len(own) for own in changed])
    for partition, own in zip(partitions, np.split(positions, ends[:-1]), strict=True):
        if not len(own):
            continue
        documents = read_table(store, partition.documents).filter(is_wanted)
        documents = conformed(documents, DOCUMENTS)  # format 1 lacks some columns
        results = result_columns(documents, partial(read, partition), topics)
        yield with_columns(documents, **results, position=own)


def result_columns(
    documents: pa.Table, read: Callable[[str, list[str]], pa.Table], topics: pa.Table
) -> dict[str, pa.Array]:
    """Return the columns of `RESULTS`. `read` gives some columns of one of the result tables."""
    keys = document_keys(documents)

    def lists(table: str, name: str) -> pa.ListArray:
        """Return each document's values in a column, best first as they are stored."""
        rows = read(table, ["id", "source", name])
        owners = pc.index_in(document_keys(rows), keys)
        kept = pc.and_(pc.is_valid(owners), pc.is_valid(rows[name]))
        owners = np.asarray(owners.filter(kept))
        values = rows[name].filter(kept).take(np.argsort(owners, kind="stable"))
        ends = np.cumulative_sum(np.bincount(owners, minlength=len(keys)), include_initial=True)
        return pa.ListArray.from_arrays(ends, values.combine_chunks())

    def best(table: str, name: str) -> pa.Array:
        return pc.list_element(pc.list_slice(lists(table, name), 0, 1, 1, True), 0)

    topic = best("document_topics", "topic")
    labels = pc.binary_join(lists("predictions", "label"), "; ")
    return {
        "phrases": lists("phrases", "phrase"),
        "topic": topic,
        "topic_name": topics["name"].take(pc.index_in(topic, topics["topic"])),
        "predicted_label": pc.if_else(pc.equal(labels, ""), None, labels),
        "score": best("predictions", "score"),
        "method": best("predictions", "method"),
        "profiles": lists("matches", "profile"),
        "status": documents["status"],
        "reason": documents["reason"],
    }


def _in_input_order(parts: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Merge the sorted parts, in windows that hold a bounded amount of text."""
    if not parts:
        return
    positions = [np.asarray(part["position"]) for part in parts]
    sizes = np.concatenate([np.asarray(pc.binary_length(part["text"]), np.int64) for part in parts])
    ordered, order = np.unique(np.concatenate(positions), return_index=True)
    for window in divide(sizes[order], _WINDOW_BYTES):
        spans = (own.searchsorted(ordered[window[[0, -1]]] + [0, 1]) for own in positions)
        pieces = [part[at:end] for part, (at, end) in zip(parts, spans, strict=True) if at < end]
        yield pa.concat_batches(pieces).sort_by("position")


def _rows(window: pa.RecordBatch) -> Iterator[tuple[dict[str, str | None], dict[str, str] | None]]:
    """Yield each row's cells, and their kinds if its format has any. A file has no cells."""
    kinds_of = cache(json.loads)
    # One call for the window is faster than one for each row.
    originals = json.loads(f"[{','.join(window['original'].fill_null('{}').to_pylist())}]")
    columns = (window[name].to_pylist() for name in ("text", "types"))
    for cells, text, types in zip(originals, *columns, strict=True):
        row = {header: text if cell is None else cell for header, cell in cells.items()}
        kinds = types and kinds_of(types)
        if kinds and "" in row.values():
            row |= {header: None for header in kinds if not row[header]}
        yield row, kinds


def _own_schema(windows: Iterator[pa.RecordBatch], typed: bool) -> pa.Schema:
    types: dict[str, ColumnType] = defaultdict(ColumnType)
    for window in windows:
        rows = list(_rows(window))
        for header in dict.fromkeys(header for row, _ in rows for header in row):
            if not types[header].is_text:
                present = [(row[header], kinds) for row, kinds in rows if header in row]
                named = [
                    guessed_kind(cell)
                    if typed and kinds is None
                    else (kinds or {}).get(header, "str")
                    for cell, kinds in present
                ]
                types[header].add([cell for cell, _ in present], named)
    return pa.schema([pa.field(header, own.arrow(), metadata=OWN) for header, own in types.items()])


def _own_columns(window: pa.RecordBatch, schema: pa.Schema) -> list[pa.Array]:
    rows = [row for row, _ in _rows(window)]
    return [typed_cells([row.get(field.name) for row in rows], field.type) for field in schema]


def _unclashed(name: str, headers: Sequence[str]) -> pa.Field:
    """Return an added column, under a name that no header has in any letter case."""
    field = _SPILLED.field(name)
    while field.name in {header.strip().lower() for header in headers}:
        field = field.with_name(PREFIX + field.name)
    return field
