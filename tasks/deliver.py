"""Delivers each snapshot's new results to `--output`, exactly once."""

from contextlib import suppress

from gistmill.errors import GistmillError, StoreError
from gistmill.results.export import export_changes
from gistmill.results.snapshot import Snapshot
from gistmill.storage.locations import shown
from gistmill.storage.manifest import Manifest
from gistmill.storage.snapshots import (
    mark_delivered,
    read_manifest,
    snapshot_of,
    snapshots,
    undelivered,
)
from gistmill.storage.store import Store


def deliver(store: Store, latest: Manifest, output: str | None) -> list[str]:
    """Return the files that were written. What an earlier folder no longer takes goes to `output`.

    A file's name is set by its snapshot, and the delivery is marked after the file is whole. So a
    crash in between writes the same file again, and never a second one.
    """
    written = []
    for delivery, folder in undelivered(store, latest).items():
        try:
            written.append(_write(store, latest, delivery, folder))
        except OSError, GistmillError:
            if output is None or output == folder:
                raise
            written.append(_write(store, latest, delivery, output))
        mark_delivered(store, delivery)
    return written


def _write(store: Store, latest: Manifest, delivery: str, folder: str) -> str:
    """If a snapshot has been damaged since, its documents are delivered as they are now."""
    number = snapshot_of(delivery)

    def write_from(manifest: Manifest, name: str) -> str:
        url = f"{folder}/{name}.{manifest.settings.output.format}"
        export_changes(Snapshot(store, manifest), number, url)
        return shown(url)

    if number in snapshots(store):
        with suppress(StoreError):
            manifest = read_manifest(store, number)
            return write_from(manifest, manifest.delivery)
    return write_from(latest, delivery)
