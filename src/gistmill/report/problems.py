"""The documents that gave no results, with the reasons."""

import pyarrow.compute as pc

from gistmill.results.snapshot import Snapshot
from gistmill.storage.objects import read_table

MOST_LISTED = 200  # of each status


def read_problems(snapshot: Snapshot) -> dict[str, list[dict[str, str]]]:
    """Return the newest failed and empty documents, by status."""
    listed = {status: newest_problems(snapshot, status) for status in ("failed", "empty")}
    return {status: rows for status, rows in listed.items() if rows}


def newest_problems(snapshot: Snapshot, status: str) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for partition in reversed(snapshot.manifest.documents.partitions):
        published = partition.published
        if published and status in published.tally.statuses and len(rows) < MOST_LISTED:
            columns = ["id", "source", "status", "reason"]
            table = read_table(snapshot.store, published.tables["documents"], columns)
            own = table.filter(pc.field("status") == status)
            rows += own[: MOST_LISTED - len(rows)].to_pylist()
    return rows
