"""Recognises an `annotated` export among the inputs, so that results are never read as input."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.document import Document
from gistmill.readers.settings import InputSettings
from gistmill.results.annotated import PREFIX, RESULTS

IsKnown = Callable[[list[tuple[str, str]]], bool]
"""Takes ids with their sources, and says whether the collection has any of them."""

_TELLING = {"id", "source", "topic_name", "predicted_label"}
_CHECKED_ROWS = 100


def is_own_export(
    head: Document, stream: BinaryIO, name: str, settings: InputSettings, is_known: IsKnown
) -> bool:
    """`head` is the file's first document: a failure, if it exports documents that were files."""
    is_suspect = _added_columns(tuple(head.columns)) if head.columns else registry.is_table(name)
    if not is_suspect:
        return False
    try:
        rows = list(islice(registry.read_rows(stream, name, settings), _CHECKED_ROWS))
    except InputError:
        return False
    pairs = ((row, _added_columns(tuple(row))) for row in rows)
    keys = [(row[added["id"]], row[added["source"]]) for row, added in pairs if added]
    return bool(keys) and is_known(keys)


def without_results(documents: Iterable[Document], is_own: bool) -> Iterator[Document]:
    """Drop the columns that an export added. Of the collection's own, keep only added rows."""
    for document in documents:
        added = _added_columns(tuple(document.columns))
        if is_own and (not added or document.columns[added["source"]].strip()):
            continue
        if added:
            dropped = {*added.values()} - {"id", document.text_column, document.label_column}
            cells = {name: own for name, own in document.columns.items() if name not in dropped}
            document = replace(document, columns=cells)
        yield document


@lru_cache(maxsize=256)
def _added_columns(headers: tuple[str, ...]) -> dict[str, str]:
    """Return the header of each column that an export added, or nothing for any other table."""
    added = {}
    for header in sorted(headers, key=len):
        if (name := header.rpartition(PREFIX)[2]) in (*RESULTS.names, "id", "source"):
            added[name] = header
    return added if added.keys() >= _TELLING else {}
