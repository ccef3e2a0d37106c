"""Delivers each snapshot's new results to `--output`, exactly once."""

from gistmill.results.export import export
from gistmill.results.snapshot import Snapshot
from gistmill.storage.deliveries import mark_delivered, undelivered
from gistmill.storage.locations import shown
from gistmill.storage.manifest import Manifest, read_manifest
from gistmill.storage.store import Store


def deliver(store: Store, latest: Manifest) -> list[str]:
    """Return the files that were written.

    A file's name is set by its snapshot, and the delivery is marked after the file is whole. So a
    crash in between writes the same file again, and never a second one.
    """
    written = []
    for number, folder in sorted(undelivered(store, latest).items()):
        manifest = read_manifest(store, number)
        url = f"{folder}/{number:06d}-{manifest.run}.{manifest.settings.output.format}"
        export(Snapshot(store, manifest), "annotated", url, since=number - 1)
        mark_delivered(store, number)
        written.append(shown(url))
    return written
