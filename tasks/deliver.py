"""Delivers each snapshot's new results to `--output`, exactly once."""

from gistmill.errors import GistmillError
from gistmill.results.destination import new_file
from gistmill.results.export import write_table
from gistmill.results.snapshot import Snapshot
from gistmill.storage.deliveries import mark_delivered, snapshot_of, undelivered
from gistmill.storage.locations import shown
from gistmill.storage.manifest import Manifest
from gistmill.storage.snapshots import read_manifest
from gistmill.storage.store import Store


def deliver(store: Store, latest: Manifest, output: str | None) -> list[str]:
    """Return the files that were written. What an earlier folder no longer takes goes to `output`.

    A file's name is set by its snapshot, and the delivery is marked after the file is whole. So a
    crash in between writes the same file again, and never a second one.
    """
    written = []
    for delivery, folder in undelivered(store, latest).items():
        snapshot = Snapshot(store, read_manifest(store, snapshot_of(delivery)))
        try:
            written.append(_write(snapshot, folder))
        except (OSError, GistmillError):
            if output is None or output == folder:
                raise
            written.append(_write(snapshot, output))
        mark_delivered(store, delivery)
    return written


def _write(snapshot: Snapshot, folder: str) -> str:
    manifest = snapshot.manifest
    url = f"{folder}/{manifest.delivery}.{manifest.settings.output.format}"
    write_table(snapshot, "annotated", url, manifest.snapshot - 1, new_file(url))
    return shown(url)
