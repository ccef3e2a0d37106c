"""Which file brought which document. A document is in the collection while it has a sighting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Bools, Ints
from gistmill.errors import InputError
from gistmill.ledger.keys import column, first, flags, keys_of, last, with_columns

FILES = pa.schema(
    {
        "url": pa.string(),
        "name": pa.string(),
        "source": pa.string(),
        "stamp": pa.string(),
        "file": pa.int64(),
        "reading": pa.int64(),  # counts every reading of any file
        "shrunk": pa.bool_(),  # it brought documents that it no longer holds
    }
)
SIGHTINGS = pa.schema(
    {
        "file": pa.int64(),
        "reading": pa.int64(),
        "id_key": pa.int64(),
        "identity": pa.int64(),
        "failed": pa.bool_(),
    }
)


@dataclass(frozen=True)
class Sightings:
    files: pa.Table  # FILES, in the order in which they first came
    rows: pa.Table  # SIGHTINGS, in the order of reading

    @property
    def places(self) -> Ints:
        """The row in `files` of each sighting."""
        return first(column(self.rows, "file"), column(self.files, "file"))

    @property
    def current(self) -> Bools:
        """Which sightings come from their file's latest reading."""
        return np.asarray(
            column(self.rows, "reading") == column(self.files, "reading")[self.places]
        )

    @property
    def source_keys(self) -> Ints:
        return keys_of(self.files["source"].to_pylist())[self.places]

    def keep(self, mask: Bools) -> "Sightings":
        kept = Sightings(self.files, self.rows.filter(mask))
        shrunk = np.bincount(kept.places[~kept.current], minlength=len(self.files)) > 0
        return Sightings(with_columns(self.files, shrunk=shrunk), kept.rows)


def observe(known: Sightings, read: pa.Table, arrivals: pa.Table) -> Sightings:
    """Add what was `read`, a table of url, name, source and stamp.

    Within a source, the latest reading that has an id decides what the id stands for. A failure
    lasts only until its file is read again.
    """
    start = column(known.files, "reading").max(initial=0) + 1
    read = with_columns(
        read,
        file=keys_of(read["url"].to_pylist()),
        reading=start + np.arange(len(read)),
        shrunk=np.zeros(len(read), bool),
    )
    files = pa.concat_tables([known.files, read.cast(FILES)])
    keys = column(files, "file")
    files = files.take(last(keys[np.unique(first(keys, keys))], keys))

    reading = start + first(column(arrivals, "file"), column(read, "file"))
    new = with_columns(arrivals, reading=reading).select(SIGHTINGS.names)
    seen = Sightings(files, pa.concat_tables([known.rows, new]))
    slots = column(seen.rows, "id_key") ^ seen.source_keys
    readings = column(seen.rows, "reading")
    newest = readings == readings[last(slots, slots)]
    return seen.keep(newest & (seen.current | ~flags(seen.rows, "failed")))


def prune(seen: Sightings, pruned: Sequence[str], gone: Sequence[str]) -> Sightings:
    """Forget the files that are `gone`, and what the other `pruned` files no longer hold."""
    keys, places, current = column(seen.files, "file"), seen.places, seen.current
    is_gone = np.isin(keys, keys_of(gone))
    left = ~current & (np.isin(keys, keys_of(pruned)) & ~is_gone)[places]

    failed = flags(seen.rows, "failed")
    named = column(seen.rows, "id_key") == keys_of(seen.files["name"].to_pylist())[places]
    sound = np.isin(places, places[current & ~failed]) & ~np.isin(places, places[failed & named])
    if len(doubtful := places[left & ~sound]):
        raise InputError(
            f"{seen.files['name'][doubtful[0]]} is now empty or unreadable, so its documents "
            "would be dropped. Mend or delete it."
        )
    kept = seen.keep(~left & ~is_gone[places])
    return Sightings(kept.files.filter(~is_gone), kept.rows)
