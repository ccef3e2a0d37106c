"""Which snapshots have reached `--output`."""

from gistmill.storage.manifest import Manifest
from gistmill.storage.store import Store


def undelivered(store: Store, manifest: Manifest) -> dict[int, str]:
    """Return the folder of each snapshot, up to this one, that has not been delivered."""
    owed = manifest.undelivered.items()
    return {number: url for number, url in owed if store.size(delivery_name(number)) is None}


def mark_delivered(store: Store, snapshot: int) -> None:
    store.write(delivery_name(snapshot), b"{}")


def delivery_name(snapshot: int) -> str:
    return f"deliveries/{snapshot:06d}.json"
