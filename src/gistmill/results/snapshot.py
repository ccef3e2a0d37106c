"""One whole state of a store."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from gistmill.storage.manifest import Manifest
from gistmill.storage.objects import read_table
from gistmill.storage.snapshots import require_manifest
from gistmill.storage.store import Store


@dataclass(frozen=True)
class Snapshot:
    store: Store
    manifest: Manifest

    def parts(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Yield a table's files one by one, which for most tables means partition by partition."""
        for ref in self.manifest.tables[table]:
            yield read_table(self.store, ref, columns)


def latest_snapshot(location: str | Path) -> Snapshot:
    store = Store(location)
    return Snapshot(store, require_manifest(store))
