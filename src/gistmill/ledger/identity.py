"""What makes two documents the same, and two readings of one document different."""

import pyarrow as pa

from gistmill.ledger.keys import key_of
from gistmill.readers.document import Document

ARRIVALS = pa.schema(
    {
        "file": pa.int64(),
        "own_id": pa.string(),
        "id_key": pa.int64(),
        "content": pa.int64(),  # of the title and the text
        "identity": pa.int64(),  # of the id and the content: equal for one document in any file
        "version": pa.int64(),  # of the other cells
        "size": pa.int64(),
        "failed": pa.bool_(),
        "labels": pa.list_(pa.string()),  # null if the file says nothing about labels
        "origin": pa.int64(),  # the object that holds the document's content
        "row": pa.int64(),
    }
)
"""A row for each document that a run has read."""


def arrival(document: Document, file: int, origin: int, row: int) -> tuple[object, ...]:
    """Return a document's row in `ARRIVALS`."""
    failed = document.reason is not None
    content = key_of(document.title, document.text)
    cells = _other_cells(document)
    labels = document.labels if document.labels or document.label_column is not None else None
    own_id = document.id
    if own_id is None:
        # Without its label, so that a row stays the same document when it is labelled.
        own_id = f"{key_of(str(content), document.reason or '', *cells) & (1 << 64) - 1:016x}"
    # A failure belongs to its file: two unreadable files of one name are two failures.
    identity = key_of(own_id, str(content), str(file) if failed else "")
    version = key_of(document.reason or "", *cells, "", *document.labels)
    size = len(document.title) + len(document.text)
    keys = key_of(own_id), content, identity, version
    return file, own_id, *keys, size, failed, labels, origin, row


def _other_cells(document: Document) -> list[str]:
    """Return the cells in a form that ignores the order and letter case of the columns."""
    return sorted(
        f"{header.lower()}\0{cell}"
        for header, cell in document.columns.items()
        if cell and header not in (document.text_column, document.label_column)
    )
