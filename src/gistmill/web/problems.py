"""The documents that gave no results or have old ones, with the reasons."""

from collections.abc import Sequence

import pyarrow.compute as pc

from gistmill.results.snapshot import Snapshot
from gistmill.storage.objects import read_table

MOST_LISTED = 200  # of each kind
KINDS = ("failed", "outdated", "empty")
"""An outdated document has its results, but its file can no longer be read."""


def read_problems(
    snapshot: Snapshot, kinds: Sequence[str] = KINDS
) -> dict[str, list[dict[str, str]]]:
    """Return the newest documents of each kind."""
    listed = {kind: _newest(snapshot, kind) for kind in kinds}
    return {kind: rows for kind, rows in listed.items() if rows}


def _newest(snapshot: Snapshot, kind: str) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    status = "ok" if kind == "outdated" else kind
    for partition in reversed(snapshot.manifest.documents.partitions):
        if partition.tally.problems.get(kind) and len(rows) < MOST_LISTED:
            table = read_table(
                snapshot.store, partition.documents, ["id", "source", "status", "reason"]
            )
            own = table.filter((pc.field("status") == status) & pc.field("reason").is_valid())
            rows += own[: MOST_LISTED - len(rows)].to_pylist()
    return rows
