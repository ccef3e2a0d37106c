"""Writes a result table to a file."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import pyarrow as pa

from gistmill.errors import InputError
from gistmill.records import to_parquet
from gistmill.results.annotated import annotated
from gistmill.results.destination import destination, inputs_of, new_file
from gistmill.results.formats import writer_for
from gistmill.results.snapshot import Snapshot

type Rows = AbstractContextManager[pa.RecordBatchReader]
MODEL = "model"


def export(snapshot: Snapshot, table: str, path: str | Path, since: int | None = None) -> None:
    """Write the models, or a table in the format that its extension names, to a path or URL.

    `since` keeps only the documents that were added or changed after that snapshot.
    """
    if table != MODEL:
        return write(partial(open_table, snapshot, table, since), path, inputs_of(snapshot))
    from gistmill.results.model_file import ModelFile

    with destination(path, inputs_of(snapshot)) as file:
        file.write(to_parquet(ModelFile.of(snapshot)))
    return None


def write(open_rows: Callable[[bool], Rows], path: str | Path, inputs: Iterable[str]) -> None:
    """`open_rows` takes whether cells of text may become numbers and dates."""
    writer, suffix = writer_for(path), Path(path).suffix.lower()
    with destination(path, inputs) as file, open_rows(suffix == ".xlsx") as rows:
        writer(rows, file)


def export_changes(snapshot: Snapshot, number: int, url: str) -> None:
    """Write the `annotated` rows that were last changed in one snapshot, without any check."""
    suffix = Path(url).suffix
    with annotated(snapshot, number - 1, suffix == ".xlsx", number) as rows, new_file(url) as file:
        writer_for(url)(rows, file)


def open_table(
    snapshot: Snapshot, table: str, since: int | None = None, typed: bool = False
) -> Rows:
    """Open a stored table or the `annotated` view, as a stream of rows."""
    if table == MODEL:
        raise InputError("The model is a file, and no table. Give it a name with --output FILE.")
    if table == "annotated":
        return annotated(snapshot, since, typed)
    rows: Rows = snapshot.stream(table, since)
    return rows
