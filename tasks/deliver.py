"""Delivers each snapshot's new results to `--output`, exactly once."""

import tempfile
from pathlib import Path

from gistmill.results.export import export
from gistmill.results.snapshot import Snapshot
from gistmill.storage.deliveries import mark_delivered, undelivered
from gistmill.storage.manifest import Manifest, read_manifest
from gistmill.storage.store import Store


def deliver(store: Store, latest: Manifest) -> list[str]:
    """Return the files that were written.

    A file's name is set by its snapshot, and the delivery is marked after the file is whole. So a
    crash in between writes the same file again, and never a second one.
    """
    written = []
    for number, url in sorted(undelivered(store, latest).items()):
        manifest, folder = read_manifest(store, number), Store(url)
        name = f"{number:06d}-{manifest.run}.{manifest.settings.output.format}"
        with tempfile.TemporaryDirectory() as scratch:
            draft = Path(scratch, name)
            export(Snapshot(store, manifest), "annotated", draft, since=number - 1)
            folder.write(name, draft.read_bytes())
        mark_delivered(store, number)
        written.append(f"{folder}/{name}")
    return written
