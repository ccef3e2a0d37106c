"""Recognises an `annotated` export among the inputs, so that results are never read as input."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.document import Document
from gistmill.readers.settings import InputSettings
from gistmill.results.annotated import PREFIX, RESULTS

CHECKED_ROWS = 100
_EXPORT_COLUMNS = {"id", "source", "topic_name", "predicted_label"}


def exported_documents(
    leading: Sequence[Document], stream: BinaryIO, name: str, settings: InputSettings
) -> list[tuple[str, str]]:
    """Return the id and source that each of a file's first rows has, if it is an export."""
    rows = [document.columns for document in leading]
    if not any(rows) and registry.is_table(name):  # an export of files alone has no text to read
        with suppress(InputError):
            rows = list(islice(registry.read_rows(stream, name, settings), CHECKED_ROWS))
    pairs = ((row, _added_columns(tuple(row))) for row in rows)
    return [(row[added["id"]], row[added["source"]]) for row, added in pairs if added]


def without_results(documents: Iterable[Document], is_own: bool) -> Iterator[Document]:
    """Drop the columns that an export added, or all the rows of the collection's own export."""
    for document in documents:
        if not (added := _added_columns(tuple(document.columns))):
            yield document
        elif not is_own:
            dropped = {*added.values()} - {"id", document.text_column, document.label_column}
            cells = {name: own for name, own in document.columns.items() if name not in dropped}
            yield replace(document, columns=cells)


@lru_cache(maxsize=256)
def _added_columns(headers: tuple[str, ...]) -> dict[str, str]:
    """Return the header of each column that an export added, or nothing for any other table."""
    added = {}
    for header in sorted(headers, key=len):
        if (name := header.rpartition(PREFIX)[2]) in (*RESULTS.names, "id", "source"):
            added[name] = header
    return added if added.keys() >= _EXPORT_COLUMNS else {}
