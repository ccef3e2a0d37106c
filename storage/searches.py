"""Saved sets of documents, by *serial*: a document's number, which outlasts edits and moves."""

import json
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import StoreError
from gistmill.runs.ledger.keys import document_keys
from gistmill.storage.store import Store

SEARCHES = "searches"


def save_set(store: Store, name: str, serials: list[int]) -> None:
    _write(store, name, {"serial": serials})


def read_set(store: Store, name: str, members: pa.Table) -> list[int]:
    """Return a set's serial numbers. `members` has the `id`, `source` and `serial` of all."""
    if not (saved := _read(store, name)):
        raise StoreError(f"{store}/{SEARCHES}/{name}.json is damaged. Save the search again.")
    return list(saved["serial"]) if "serial" in saved else _serials(saved, members)


def number_sets(store: Store, members: pa.Table) -> None:
    """Add serial numbers to the sets of format 1, which name their documents."""
    for name in store.names(SEARCHES):
        if "id" in (saved := _read(store, name)):
            _write(store, name, saved | {"serial": _serials(saved, members)})


def remove_names(store: Store) -> None:
    for name in store.names(SEARCHES):
        if "serial" not in (saved := _read(store, name)):
            store.delete([f"{SEARCHES}/{name}.json"])
        elif "id" in saved:
            save_set(store, name, saved["serial"])


def _serials(saved: dict[str, list[int]], members: pa.Table) -> list[int]:
    named = pa.table({name: pa.array(saved[name], pa.string()) for name in ("id", "source")})
    return list(
        members["serial"].filter(pc.is_in(document_keys(members), document_keys(named))).to_pylist()
    )


def _read(store: Store, name: str) -> dict[str, list[int]]:
    """A damaged file gives nothing."""
    with suppress(ValueError):
        return dict(json.loads(store.read(f"{SEARCHES}/{name}.json")))
    return {}


def _write(store: Store, name: str, saved: dict[str, list[int]]) -> None:
    store.write(f"{SEARCHES}/{name}.json", json.dumps(saved).encode())
