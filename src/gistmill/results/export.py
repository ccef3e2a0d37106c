"""Writes a result table to a file."""

from contextlib import AbstractContextManager
from pathlib import Path

import pyarrow as pa

from gistmill.errors import InputError
from gistmill.results.annotated import annotated
from gistmill.results.destination import destination, new_file
from gistmill.results.formats import write_csv, write_jsonl, write_parquet
from gistmill.results.snapshot import Snapshot
from gistmill.results.tables import stream
from gistmill.results.workbook import write_xlsx

_WRITERS = {
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".jsonl": write_jsonl,
    ".parquet": write_parquet,
}


def export(snapshot: Snapshot, table: str, path: str | Path, since: int | None = None) -> None:
    """Write a table to a path or URL, in the format that its extension names.

    `since` keeps only the documents that were added or changed after that snapshot.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(
            f'"{Path(path).name}" names no format. End it in one of {", ".join(_WRITERS)}.'
        )
    with (
        open_table(snapshot, table, since, typed=suffix == ".xlsx") as rows,
        destination(snapshot, path) as file,
    ):
        _WRITERS[suffix](rows, file)


def export_changes(snapshot: Snapshot, number: int, url: str) -> None:
    """Write the `annotated` rows that were last changed in one snapshot, without any check."""
    suffix = Path(url).suffix
    with annotated(snapshot, number - 1, suffix == ".xlsx", number) as rows, new_file(url) as file:
        _WRITERS[suffix](rows, file)


def open_table(
    snapshot: Snapshot, table: str, since: int | None = None, typed: bool = False
) -> AbstractContextManager[pa.RecordBatchReader]:
    """Open a stored table or the `annotated` view, as a stream of rows."""
    if table == "annotated":
        return annotated(snapshot, since, typed)
    rows: AbstractContextManager[pa.RecordBatchReader] = stream(snapshot, table, since)
    return rows
