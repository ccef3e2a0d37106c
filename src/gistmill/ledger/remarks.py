"""What the user should know about the ids that a run has read."""

import numpy as np
import pyarrow as pa

from gistmill.ledger.keys import column, first, is_first
from gistmill.ledger.sightings import Sightings


def remarks(seen: Sightings, arrivals: pa.Table) -> list[str]:
    files, identities = column(arrivals, "file"), column(arrivals, "identity")
    distinct = is_first(files ^ identities)
    notes = []
    if repeats := int((~distinct).sum()):
        notes.append(f"Rows that repeat another row's id and text count once: {repeats:,}.")
    if reused := int((distinct & ~is_first(files ^ column(arrivals, "id_key"))).sum()):
        notes.append(f"Rows that reuse an id for another text got a suffix after #: {reused:,}.")
    if name := _reexported(seen, arrivals):
        notes.append(
            f"{name} mostly repeats the ids of another file, so a row with changed text is a "
            "second document. If the files are versions of one table, run it with --source NAME."
        )
    return notes


def _reexported(seen: Sightings, arrivals: pa.Table) -> str | None:
    """Return the name of a table just read, most of whose ids another source brought first."""
    ids, sources, places = column(seen.rows, "id_key"), seen.source_keys, seen.places
    arrived = np.isin(column(seen.rows, "file"), column(arrivals, "file"))
    borrowed = arrived & (sources != sources[first(ids, ids)])
    rows = np.bincount(places, minlength=len(seen.files))
    suspects = (2 * np.bincount(places[borrowed], minlength=len(rows)) > rows) & (rows > 1)
    return str(seen.files["name"][np.flatnonzero(suspects)[-1]]) if suspects.any() else None
