"""Reads and commits the numbered manifests.

A *delivery* is the file of a snapshot's new results in `--output`. The store marks each once made.
"""

import json

from gistmill.errors import StoreError
from gistmill.storage.manifest import FORMAT, Manifest
from gistmill.storage.store import Store


def snapshots(store: Store) -> list[int]:
    return sorted(int(name) for name in store.names("snapshots") if name.isdecimal())


def manifest_name(snapshot: int) -> str:
    return f"snapshots/{snapshot:06d}.json"


def read_manifest(store: Store, snapshot: int) -> Manifest:
    name = manifest_name(snapshot)
    try:
        fields = json.loads(store.read(name))
        if fields["format"] > FORMAT:
            raise StoreError(
                f"The store {store} has format version {fields['format']}, and this gistmill "
                f"reads up to {FORMAT}. Upgrade gistmill to a newer release."
            )
        if fields["format"] == 1:
            from gistmill.storage.format_1 import manifest_fields

            fields = manifest_fields(store, fields)
        return Manifest.model_validate(fields, extra="ignore")  # such as a retired setting
    except (ValueError, KeyError, TypeError) as error:
        remedy = "Restore it, or use a new --store."
        if min(snapshots(store), default=snapshot) < snapshot:
            remedy = "Delete it to go back to the snapshot before."
        raise StoreError(f"{store}/{name} is damaged. {remedy}") from error


def latest_manifest(store: Store) -> Manifest | None:
    numbers = snapshots(store)
    return read_manifest(store, numbers[-1]) if numbers else None


def require_manifest(store: Store) -> Manifest:
    if (manifest := latest_manifest(store)) is None:
        raise StoreError(
            f"There are no results in {store}. Run `gistmill run INPUT` first, or give --store."
        )
    return manifest


def commit(store: Store, manifest: Manifest) -> bool:
    """Publish a snapshot. Return False if another run has taken its number."""
    # Old manifests are deleted, so a free number need not be the next one.
    if max(snapshots(store), default=0) > manifest.snapshot:
        return False
    content = manifest.model_dump_json().encode()
    if store.create(manifest_name(manifest.snapshot), content):
        return True
    return read_manifest(store, manifest.snapshot).run == manifest.run


def undelivered(store: Store, manifest: Manifest) -> dict[str, str]:
    """Return the folder of each delivery, up to this snapshot's, that has not been made."""
    owed = sorted(manifest.undelivered.items())
    return {name: url for name, url in owed if store.size(delivery_name(name)) is None}


def mark_delivered(store: Store, delivery: str) -> None:
    store.write(delivery_name(delivery), b"{}")


def delivery_name(delivery: str) -> str:
    return f"deliveries/{delivery}.json"


def snapshot_of(delivery: str) -> int:
    return int(delivery.partition("-")[0])
