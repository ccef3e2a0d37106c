"""Removes and renames documents in a stored partition, without computing their results again."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Ints
from gistmill.runs.ledger.holdings import CELLS, HOLDINGS, MEMBERS
from gistmill.runs.ledger.keys import column, conformed, document_keys, first, with_columns
from gistmill.runs.step import Workspace
from gistmill.search.index import Index
from gistmill.storage.manifest import Partition, Published
from gistmill.storage.objects import Value
from gistmill.storage.shards import Piece, read_pieces
from gistmill.tasks.pack import described, documents_table
from gistmill.tasks.publish import tally_of

_KEY = ["id", "source"]
_VISIBLE = [*_KEY, "snapshot", "failure", "problem", "cells"]  # in the `documents` table


class Revised(Value):
    partition: Partition | None  # None if no document is left


def revise(work: Workspace, partition: Partition, changes: list[Piece]) -> Revised:
    """Only the tables that differ are written."""
    old = work.table(partition.members)
    changed = read_pieces(work.store, changes, HOLDINGS, "address", partition)
    found = first(column(old, "address"), column(changed, "address"))
    if (found < 0).all():
        return Revised(partition=partition)
    choice = np.where(found < 0, np.arange(len(old)), len(old) + found)
    members = pa.concat_tables([old, changed.select(MEMBERS.names)]).take(choice)
    rows = np.flatnonzero(members["url"].is_valid())
    if not len(rows):
        return Revised(partition=None)
    members = members.take(rows)

    def differ(names: list[str]) -> bool:
        return not members.select(names).equals(old.select(names))

    documents, published = partition.documents, dict(partition.published)
    if differ(_VISIBLE):
        content = work.table(documents)
        stored = content.select(CELLS)
        cells = pa.concat_tables([stored, conformed(changed, stored.schema)]).take(choice)
        content = with_columns(content, **{name: cells[name] for name in CELLS}).take(rows)
        table = documents_table(members, content)
        documents = work.save(table)
        if "documents" in published:
            update = {"tables": {"documents": documents}, "tally": tally_of({"documents": table})}
            published["documents"] = published["documents"].model_copy(update=update)
    for name in ("topics", "labels") if differ(_KEY) else ():
        if name in published:
            published[name] = _under_new_keys(work, published[name], old.take(rows), members)
    if len(rows) < len(old) and "index" in published:
        published["index"] = _shrunk_index(work, published["index"], rows)
    revised = described(work, partition.number, members, documents)
    cache = partition.cache if len(rows) == len(old) else None
    kept = {"published": published, "cache": cache, "chinese": partition.chinese}
    return Revised(partition=revised.model_copy(update=kept))


def _under_new_keys(work: Workspace, results: Published, old: pa.Table, new: pa.Table) -> Published:
    tables, keys = {}, document_keys(old)
    for name, ref in results.tables.items():
        table = work.table(ref)
        owners = pc.index_in(document_keys(table), keys)
        renamed = new.select(_KEY).take(owners.drop_null())
        table = table.filter(owners.is_valid())
        tables[name] = with_columns(table, id=renamed["id"], source=renamed["source"])
    refs = {name: work.save(table) for name, table in tables.items()}
    return results.model_copy(update={"tables": refs, "tally": tally_of(tables)})


def _shrunk_index(work: Workspace, results: Published, rows: Ints) -> Published:
    """The words of documents that have left stay in its list, with no count, until a refit."""
    index = work.record(results.tables["index"], Index)
    ref = work.save(replace(index, counts=index.counts[rows]))
    return results.model_copy(update={"tables": {"index": ref}})
