"""Which snapshots have reached `--output`."""

from gistmill.storage.manifest import Manifest
from gistmill.storage.store import Store


def undelivered(store: Store, manifest: Manifest) -> dict[str, str]:
    """Return the folder of each delivery, up to this snapshot's, that has not been made."""
    owed = sorted(manifest.undelivered.items())
    return {name: url for name, url in owed if store.size(marker_name(name)) is None}


def mark_delivered(store: Store, delivery: str) -> None:
    store.write(marker_name(delivery), b"{}")


def marker_name(delivery: str) -> str:
    return f"deliveries/{delivery}.json"


def snapshot_of(delivery: str) -> int:
    return int(delivery.partition("-")[0])
