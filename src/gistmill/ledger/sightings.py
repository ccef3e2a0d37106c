"""Which file brought which document. A document is in the collection while it has a sighting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.errors import InputError
from gistmill.ledger.keys import (
    column,
    first,
    flags,
    keys_of,
    last,
    rows_by_value,
    take,
    with_columns,
)

FILES = pa.schema(
    {
        "url": pa.string(),
        "name": pa.string(),
        "source": pa.large_string(),
        "version": pa.string(),
        "stamp": pa.string(),
        "file": pa.int64(),
        "held": pa.int64(),  # a key of all that its latest reading gave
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


def observe(known: Sightings, read: pa.Table, arrivals: pa.Table) -> tuple[Sightings, pa.Table]:
    """Add the files that were `read`. Also return the arrivals that are news.

    Within a source, the latest reading that has an id decides what the id stands for. So a file
    that gives what it gave before keeps its place: touching an old export must not bring it back.
    A failure lasts only until its file is read again.
    """
    keys = keys_of(read["url"].to_pylist())
    before = take(known.files, first(keys, column(known.files, "file")))
    held = _held(keys, arrivals) ^ keys_of(read["source"].to_pylist())
    same = np.asarray(pc.equal(before["held"], held).fill_null(False))
    arrivals = arrivals.filter(~np.isin(column(arrivals, "file"), keys[same]))
    known = _without_misread(known, before, read, arrivals)
    numbers = column(known.files, "reading").max(initial=0) + 1 + np.arange(len(read))
    reading = pc.if_else(same, before["reading"], numbers)
    read = with_columns(read, file=keys, held=held, reading=reading, shrunk=np.zeros_like(same))
    files = pa.concat_tables([known.files, read.cast(FILES)])
    keys = column(files, "file")
    files = files.take(last(keys[np.unique(first(keys, keys))], keys))

    reading = numbers[first(column(arrivals, "file"), column(read, "file"))]
    new = with_columns(arrivals, reading=reading).select(SIGHTINGS.names)
    seen = _with_earlier_versions(Sightings(files, pa.concat_tables([known.rows, new])), read)
    slots = column(seen.rows, "id_key") ^ seen.source_keys
    readings = column(seen.rows, "reading")
    newest = readings == readings[last(slots, slots)]
    return seen.keep(newest & (seen.current | ~flags(seen.rows, "failed"))), arrivals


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


def _held(files: Ints, arrivals: pa.Table) -> Ints:
    states = column(arrivals, "identity") ^ column(arrivals, "version")
    rows = rows_by_value(column(arrivals, "file"))
    return keys_of(states[rows.get(file, [])].tobytes().hex() for file in files.tolist())


def _without_misread(
    known: Sightings, before: pa.Table, read: pa.Table, arrivals: pa.Table
) -> Sightings:
    """When other settings, such as an id column, read the same bytes, their documents replace
    those of the last reading."""
    same_bytes = np.asarray(pc.equal(before["version"], read["version"]).fill_null(False))
    sound = column(arrivals, "file")[~flags(arrivals, "failed")]
    again = np.intersect1d(column(before.filter(same_bytes), "file"), sound)
    return known.keep(~(known.current & np.isin(column(known.rows, "file"), again)))


def _with_earlier_versions(seen: Sightings, read: pa.Table) -> Sightings:
    """A table with a named source brings along those whose documents it mostly repeats."""
    named = read.filter(pc.not_equal(read["source"], read["url"]))
    if not len(named):
        return seen
    identities, places = column(seen.rows, "identity"), seen.places
    own = identities[np.isin(column(seen.rows, "file"), column(named, "file"))]
    rows = np.bincount(places, minlength=len(seen.files))
    repeated = np.bincount(places[np.isin(identities, own)], minlength=len(rows))
    unnamed = np.asarray(pc.equal(seen.files["source"], seen.files["url"]))
    joining = unnamed & (2 * repeated > rows)
    source = pc.if_else(joining, named["source"][0], seen.files["source"])
    return Sightings(with_columns(seen.files, source=source), seen.rows)
