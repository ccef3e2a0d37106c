"""Reads a store of format 1 as one of today's. Nothing here writes to it."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.runs.ledger.files import KnownFile, files_behind
from gistmill.runs.ledger.holdings import HOLDINGS, MEMBER_ONLY, MEMBERS
from gistmill.runs.ledger.keys import (
    column,
    conformed,
    first,
    is_first,
    rows_by_value,
    with_columns,
)
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import read_table
from gistmill.storage.store import Store

_CELLS = ("original", "date", "label_column")
_LEDGER = ("files", "sightings", "entries")
_AS_THEY_WERE = (
    *("own_id", "content", "size", "version", "id", "source"),
    *("labels", "accepted", "rejected", "snapshot"),
)


def manifest_fields(store: Store, old: dict[str, Any]) -> dict[str, Any]:
    """Return a manifest's fields under today's names. With no `code`, all of it is outdated."""
    job = {}
    with suppress(FileNotFoundError, ValueError):
        job = json.loads(store.read(old["plan"]["path"]))["job"]
    topics, labels = old["models"]["topics"], old["models"]["labels"]
    return old | {
        "job": job,
        "code": "",
        "fingerprint": "",
        "documents": _collection(old["documents"], old["snapshot"]),
        "examples": _collection(old["examples"], old["snapshot"]),
        "models": {
            "generation": old["models"]["generation"] | topics,
            "ranking": {"degree": topics["degree"], "descriptions": old["tables"]["topics"][0]},
            "labels": labels and labels | {"report_tables": labels.get("exhibits", {})},
        },
        "undelivered": {f"{int(own):06d}": url for own, url in old["undelivered"].items()},
    }


def members_reader(store: Store, collection: Collection) -> Callable[[Partition], pa.Table]:
    """Return what gives a partition's members, without their cells' hashes and their files."""
    entries = _entries(store, collection)
    rows = rows_by_value(column(entries, "partition"))
    members = conformed(entries, MEMBERS)
    return lambda partition: members.take(rows[partition.number])


def read_documents(
    store: Store, partition: Partition, columns: list[str] | None = None
) -> pa.Table:
    """Return the rows that are still in the collection. Examples have no published table."""
    table = read_table(store, partition.documents, columns)
    if partition.published:
        return table
    return table.take(read_table(store, partition.members, ["row"])["row"])


def read_ledger(store: Store, collection: Collection) -> tuple[list[KnownFile], pa.Table]:
    """Return the files and the holdings.

    Format 1 has one version of a document's cells. Each file gets that, until it is read again.
    """
    files, sightings = (read_table(store, collection.format_1[name]) for name in _LEDGER[:2])
    sightings = sightings.take(np.argsort(-column(sightings, "reading"), kind="stable"))
    sightings = sightings.filter(
        is_first(column(sightings, "identity") ^ column(sightings, "file"))
    )
    identities = column(sightings, "identity")
    ranks = first(column(sightings, "file"), column(files, "file"))
    own = files.take(ranks)

    entries = _entries(store, collection)
    parts = [read_documents(store, part, [*_CELLS, "reason"]) for part in collection.partitions]
    if not parts:
        return [], HOLDINGS.empty_table()
    cells = pa.concat_tables(parts)
    entries = with_columns(
        entries,
        **{name: cells[name] for name in _CELLS},
        failure=pc.if_else(entries["failed"], cells["reason"], None),
        stated=entries["labels"],
    ).take(first(identities, column(entries, "identity")))
    source = own["source"].cast(pa.string())
    holdings = with_columns(
        entries,
        **{name: pc.if_else(is_first(identities), entries[name], None) for name in MEMBER_ONLY},
        url=own["url"],
        table=pc.if_else(pc.equal(source, own["url"]), None, source),
        rank=ranks,
        reading=sightings["reading"],
        held=pc.equal(sightings["reading"], own["reading"]),
    )
    holdings = conformed(holdings, HOLDINGS)
    return _files(files, holdings), holdings


def _collection(old: dict[str, Any], snapshot: int) -> dict[str, Any]:
    partitions = []
    for own in old["partitions"]:
        partition = {**own, "members": own["roll"], "snapshot": snapshot, "published": {}}
        if results := own["published"]:
            tables, tally = results["tables"] | {"index": results["index"]}, results["tally"]
            partition |= {
                "documents": tables["documents"],
                "rows": sum(tally["statuses"].values()),
                "published": {"all": {"tables": tables, "tally": tally}},
            }
        partitions.append(partition)
    ledger = {name: old[name] for name in _LEDGER if old[name]}
    return {"partitions": partitions, "next_partition": old["next_partition"], "format_1": ledger}


def _entries(store: Store, collection: Collection) -> pa.Table:
    """Return a row for each document. Its place here, partition by partition, is its address."""
    entries = read_table(store, collection.format_1["entries"])
    numbers = np.array([partition.number for partition in collection.partitions], np.int64)
    order = np.lexsort([column(entries, "row"), first(column(entries, "partition"), numbers)])
    entries, addresses = entries.take(order), np.arange(len(entries))
    return with_columns(
        entries.select([*_AS_THEY_WERE, "identity", "failed", "partition"]),
        key=entries["id_key"],
        address=addresses,
        serial=addresses,
        rank=np.zeros(len(entries), np.int64),
        position=order,
    )


def _files(table: pa.Table, holdings: pa.Table) -> list[KnownFile]:
    holding = {file.url: file for file in files_behind(holdings)}
    files = []
    for rank, row in enumerate(
        table.select(["url", "name", "source", "version", "reading"]).to_pylist()
    ):
        file = holding.get(row["url"]) or KnownFile(row["url"], rank=rank)
        file.name, file.version, file.reading = row["name"], row["version"], row["reading"]
        file.table = None if row["source"] == file.url else row["source"]
        size = file.version.partition(" ")[0]
        file.size = int(size) if size.isdecimal() else 0
        files.append(file)
    return files
