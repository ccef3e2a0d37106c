"""What makes two documents the same, and two readings of one document different."""

import json
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from gistmill.readers.document import Document
from gistmill.readers.tables.cells import TypedCell
from gistmill.runs.ledger.holdings import Holding
from gistmill.runs.ledger.keys import key_of

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def holding_of(document: Document, url: str) -> Holding:
    content = key_of(document.title, document.text)
    cells = _other_cells(document)
    states_labels = document.labels or document.label_column is not None
    own_id = document.id
    if own_id is None:
        # Without its label, so that a row stays the same document when it is labelled.
        own_id = f"{key_of(str(content), document.reason or '', *cells) & (1 << 64) - 1:016x}"
    version = key_of(document.reason or "", *cells, "", *document.labels)
    original = _original(document)
    spans = _as_json([own._asdict() for own in document.spans]) if document.spans else None
    others = f"{version} {document.date} {document.label_column} {document.sender} {spans}"
    types = _types(document) if document.has_types else None
    return Holding(
        key_of(own_id),
        own_id,
        url,
        content,
        size=len(document.title) + len(document.text),
        failure=document.reason,
        version=version,
        cells=key_of(original or "", others, types or ""),
        stated=list(document.labels) if states_labels else None,
        original=original,
        date=document.date,
        label_column=document.label_column,
        sender=document.sender,
        spans=spans,
        types=types,
    )


def suffixed_id(holding: Holding) -> str:
    """Return the id of a text that shares its id with another of the same source."""
    mark = key_of(holding.own_id, str(holding.content), "failed" if holding.failure else "")
    return f"{holding.own_id}#{mark & (1 << 48) - 1:012x}"


def keys_behind(id: str) -> set[int]:
    """Return the keys that a document's id may have, since it can end in such a suffix."""
    return {key_of(id), key_of(id.rpartition("#")[0] or id)}


def named_sources(name: str, sources: Sequence[str]) -> list[str]:
    """Return the sources that a user means by a name: that one, or else those that end with it."""
    if name in sources:
        return [name]
    ending = "/" + name.removeprefix("/")
    return [
        own
        for own in sources
        if own.endswith(ending) or unquote(own, errors="surrogateescape").endswith(ending)
    ]


def _other_cells(document: Document) -> list[str]:
    """Return the cells in a form that ignores the order and letter case of the columns."""
    return sorted(
        f"{header.lower()}\0{cell}"
        for header, cell in document.columns.items()
        if cell and header not in (document.text_column, document.label_column)
    )


def _original(document: Document) -> str | None:
    cells: dict[str, str | None] = dict(document.columns)
    if document.text_column and document.columns[document.text_column] == document.text:
        cells[document.text_column] = None
    return _as_json(cells) if cells else None


def _types(document: Document) -> str:
    """They are no part of the id or the version, so a cell that only changes type is no update."""
    cells = document.columns.items()
    return _as_object(*[(header, own.kind) for header, own in cells if type(own) is TypedCell])


@lru_cache(maxsize=256)
def _as_object(*pairs: tuple[str, str]) -> str:
    return _as_json(dict(pairs))
