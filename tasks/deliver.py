"""Delivers each snapshot's new results to `--output`, exactly once."""

from gistmill.errors import GistmillError
from gistmill.results.export import export
from gistmill.results.snapshot import Snapshot
from gistmill.storage.deliveries import mark_delivered, undelivered
from gistmill.storage.locations import shown
from gistmill.storage.manifest import Manifest, read_manifest
from gistmill.storage.store import Store


def deliver(store: Store, latest: Manifest, output: str | None) -> list[str]:
    """Return the files that were written. What an earlier folder no longer takes goes to `output`.

    A file's name is set by its snapshot, and the delivery is marked after the file is whole. So a
    crash in between writes the same file again, and never a second one.
    """
    written = []
    for number, folder in sorted(undelivered(store, latest).items()):
        snapshot = Snapshot(store, read_manifest(store, number))
        try:
            written.append(_write(snapshot, folder))
        except (OSError, GistmillError):
            if output is None or output == folder:
                raise
            written.append(_write(snapshot, output))
        mark_delivered(store, number)
    return written


def _write(snapshot: Snapshot, folder: str) -> str:
    manifest = snapshot.manifest
    url = f"{folder}/{manifest.snapshot:06d}-{manifest.run}.{manifest.settings.output.format}"
    export(snapshot, "annotated", url, since=manifest.snapshot - 1)
    return shown(url)
