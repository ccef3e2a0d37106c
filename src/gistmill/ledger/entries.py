"""The ledger's row for each document, and how a run's arrivals change those rows."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.ledger.identity import ARRIVALS
from gistmill.ledger.keys import column, first, flags, is_first, keys_of, last, take, with_columns
from gistmill.ledger.sightings import Sightings

UNPLACED = -1
_LABELS = pa.list_(pa.string())
ENTRIES = pa.schema(
    [
        ("id", pa.string()),
        ("source", pa.large_string()),
        ("source_key", pa.int64()),
        *(field for field in ARRIVALS if field.name != "file"),
        ("partition", pa.int64()),
        ("accepted", _LABELS),
        ("rejected", _LABELS),
        ("snapshot", pa.int64()),
    ]
)
"""In input order. `row` is in `partition`, or in `origin` while the partition is `UNPLACED`."""

_SHOWN = ("id", "source", "version", "labels", "accepted", "rejected")


@dataclass(frozen=True)
class Revision:
    entries: pa.Table
    added: int
    updated: int
    removed: int
    drift: int  # texts that came or went


def merge(old: pa.Table, arrivals: pa.Table, seen: Sightings) -> pa.Table:
    """Return an entry for each document that has a sighting, as its latest reading shows it."""
    identities = _in_input_order(seen)
    stored = take(old, first(identities, column(old, "identity")))
    fresh = last(identities, column(arrivals, "identity"))
    same = pc.equal(stored["version"], take(arrivals.select(["version"]), fresh)["version"])
    replaced = (fresh >= 0) & ~np.asarray(same.fill_null(False))
    unplaced = with_columns(arrivals, partition=np.full(len(arrivals), UNPLACED))
    both = pa.concat_tables([stored, unplaced], promote_options="default")
    entries = both.take(np.where(replaced, len(stored) + fresh, np.arange(len(stored))))

    places = _source_places(identities, stored, seen)
    entries = with_columns(
        entries,
        source=seen.files["source"].take(places),
        source_key=keys_of(seen.files["source"].to_pylist())[places],
        accepted=stored["accepted"],
        rejected=stored["rejected"],
        labels=pc.coalesce(_stated_labels(identities, arrivals), stored["labels"]),
    )
    return with_columns(entries, id=_distinct_ids(entries)).select(ENTRIES.names).cast(ENTRIES)


def compare(old: pa.Table, new: pa.Table, snapshot: int) -> Revision:
    """Count what differs, and mark the documents that do as changed in this snapshot."""
    rows = first(column(new, "identity"), column(old, "identity"))
    before = take(old, rows)
    same = np.logical_and.reduce([_equal(before[name], new[name]) for name in _SHOWN]) & (rows >= 0)
    old_slots, new_slots = _slots(old), _slots(new)
    vanished = ~np.isin(column(old, "identity"), column(new, "identity"))
    added = (rows < 0) & ~np.isin(new_slots, old_slots[vanished])
    removed = vanished & ~np.isin(old_slots, new_slots[rows < 0]) & ~flags(old, "failed")
    return Revision(
        entries=with_columns(new, snapshot=pc.if_else(same, before["snapshot"], snapshot)),
        added=int(added.sum()),
        updated=int((~same & ~added).sum()),
        removed=int(removed.sum()),
        drift=int(column(new, "size")[rows < 0].astype(bool).sum() + removed.sum()),
    )


def _in_input_order(seen: Sightings) -> Ints:
    """Return the identities, each at its first row in the latest reading that has it."""
    identities, readings = column(seen.rows, "identity"), column(seen.rows, "reading")
    rows = np.flatnonzero(readings == readings[last(identities, identities)])
    rows = rows[is_first(identities[rows])]
    return identities[rows[np.argsort(seen.places[rows], kind="stable")]]


def _source_places(identities: Ints, stored: pa.Table, seen: Sightings) -> Ints:
    """A document keeps its source while that brings it, and otherwise takes the first that does."""
    sighted = column(seen.rows, "identity")
    stored_keys = np.asarray(stored["source_key"].fill_null(0))
    kept = first(identities ^ stored_keys, sighted ^ seen.source_keys)
    return seen.places[np.where(kept >= 0, kept, first(identities, sighted))]


def _stated_labels(identities: Ints, arrivals: pa.Table) -> pa.ChunkedArray:
    """Return the labels from the last file that states any. Its repeats of a document add up."""
    stating = arrivals.filter(pc.is_valid(arrivals["labels"]))
    in_file = column(stating, "identity") ^ column(stating, "file")
    final = last(in_file, in_file)
    labels = stating["labels"]
    if len(repeats := np.flatnonzero(final != np.arange(len(final)))):
        lists = labels.to_pylist()
        earlier: dict[int, list[str]] = defaultdict(list)
        for row in repeats.tolist():
            earlier[final[row]] += lists[row]
        for row, others in earlier.items():
            lists[row] = list(dict.fromkeys(others + lists[row]))
        labels = pa.array(lists, _LABELS)
    rows = last(identities, column(stating, "identity"))
    return take(pa.table({"labels": labels}), rows)["labels"]


def _distinct_ids(entries: pa.Table) -> pa.Array:
    """When one file uses an id for several texts, all but the first get a suffix."""
    repeated = ~is_first(_slots(entries))
    repeats = entries.filter(repeated)
    pairs = zip(repeats["own_id"].to_pylist(), repeats["identity"].to_pylist(), strict=True)
    suffixed = pa.array([f"{own}#{key & (1 << 48) - 1:012x}" for own, key in pairs], pa.string())
    return pc.replace_with_mask(entries["own_id"].combine_chunks(), repeated, suffixed)


def _slots(entries: pa.Table) -> Ints:
    return column(entries, "id_key") ^ column(entries, "source_key")


def _equal(one: pa.ChunkedArray, other: pa.ChunkedArray) -> Bools:
    if pa.types.is_list(one.type):
        one, other = (pc.binary_join(lists, "\0").fill_null("") for lists in (one, other))
    return np.asarray(pc.equal(one, other).fill_null(False))
