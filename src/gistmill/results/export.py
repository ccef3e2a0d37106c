"""Writes a result table to a file."""

from contextlib import AbstractContextManager
from pathlib import Path

import pyarrow as pa

from gistmill.results.annotated import annotated
from gistmill.results.destination import destination, new_file
from gistmill.results.formats import writer_for
from gistmill.results.snapshot import Snapshot
from gistmill.results.tables import stream


def export(snapshot: Snapshot, table: str, path: str | Path, since: int | None = None) -> None:
    """Write a table to a path or URL, in the format that its extension names.

    `since` keeps only the documents that were added or changed after that snapshot.
    """
    write, suffix = writer_for(path), Path(path).suffix.lower()
    with (
        open_table(snapshot, table, since, typed=suffix == ".xlsx") as rows,
        destination(snapshot, path) as file,
    ):
        write(rows, file)


def export_changes(snapshot: Snapshot, number: int, url: str) -> None:
    """Write the `annotated` rows that were last changed in one snapshot, without any check."""
    suffix = Path(url).suffix
    with annotated(snapshot, number - 1, suffix == ".xlsx", number) as rows, new_file(url) as file:
        writer_for(url)(rows, file)


def open_table(
    snapshot: Snapshot, table: str, since: int | None = None, typed: bool = False
) -> AbstractContextManager[pa.RecordBatchReader]:
    """Open a stored table or the `annotated` view, as a stream of rows."""
    if table == "annotated":
        return annotated(snapshot, since, typed)
    rows: AbstractContextManager[pa.RecordBatchReader] = stream(snapshot, table, since)
    return rows
