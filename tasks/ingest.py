"""Reads a group of files into objects of bounded size."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import pyarrow as pa

from gistmill.ledger.identity import ARRIVALS, arrival
from gistmill.ledger.keys import key_of
from gistmill.ledger.layout import ROW_COST
from gistmill.readers import registry
from gistmill.readers.document import Document
from gistmill.readers.names import suffix_of
from gistmill.readers.settings import InputSettings
from gistmill.storage.files import open_file, size_of
from gistmill.storage.locations import is_local
from gistmill.storage.objects import Model, Ref
from gistmill.storage.plan import File
from gistmill.storage.schemas import CONTENT
from gistmill.tasks.step import Workspace, step

_CHUNK_CHARACTERS = 4_000_000
_GROUP_BYTES = 4_000_000
_FILE_COST = 2_000  # in bytes: opening a file takes time, however small it is


class Ingested(Model):
    chunks: list[Ref]
    arrivals: Ref


def group_files(files: Sequence[File]) -> list[list[File]]:
    """Return runs of files that are worth a task each."""
    groups: list[list[File]] = []
    room = 0
    for file in files:
        if not groups or file.size > room:
            groups.append([])
            room = _GROUP_BYTES
        groups[-1].append(file)
        room -= file.size + _FILE_COST
    return groups


@step(version=1)
def ingest(work: Workspace, files: list[File], settings: InputSettings, examples: bool) -> Ingested:
    """Among examples, a document that has no label takes the name of its first folder."""

    def documents() -> Iterator[tuple[File, Document]]:
        for file in files:
            read = _blanks_numbered(_read(file, settings))
            for document in _labelled_by_folder(list(read), file) if examples else read:
                if settings.label_column == "":  # this withdraws the labels that were read before
                    document = replace(document, label_column="")
                yield file, document

    return _store(work, documents())


@step(version=1)
def quarantine(work: Workspace, file: File) -> Ingested:
    """Record a file whose reading ends the worker's process."""
    reason = f"{file.name} crashes its reader every time. Save or export it again."
    return _store(work, [(file, Document(file.name, reason=reason))])


def _read(file: File, settings: InputSettings) -> Iterator[Document]:
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(open_file(file.url))
        except PermissionError:
            if not is_local(file.url):
                raise
            reason = f"{file.name} may not be read. Change its permissions."
            yield Document(file.name, reason=reason)
        else:
            yield from registry.read(opened, file.name, size_of(opened), settings)


def _blanks_numbered(documents: Iterable[Document]) -> Iterator[Document]:
    """Rows with no id and no content to hash would be one document, and lose their places."""
    numbers = count(1)
    for own in documents:
        is_blank = own.id is None and not any(own.columns.values()) and not own.reason
        yield replace(own, id=f"blank-{next(numbers)}") if is_blank else own


def _labelled_by_folder(documents: list[Document], file: File) -> list[Document]:
    """An archive's name is no label, nor is a folder that holds all of its labels' folders."""
    paths = (file.name if own.columns else own.id or file.name for own in documents)
    folders = [[own for own in path.split("/")[:-1] if suffix_of(own) != ".zip"] for path in paths]
    tops = {own[0] for own in folders if own}
    wrapped = "/" not in file.name and len(tops) == 1 and any(own[1:] for own in folders)
    return [
        own if own.labels else replace(own, labels=tuple(names[wrapped:][:1]))
        for own, names in zip(documents, folders, strict=True)
    ]


def _store(work: Workspace, documents: Iterable[tuple[File, Document]]) -> Ingested:
    chunks: list[Ref] = []
    arrivals = [ARRIVALS.empty_table()]
    for chunk in _chunked(documents):
        origin = len(chunks)
        rows = [
            arrival(own, key_of(file.url), origin, row) for row, (file, own) in enumerate(chunk)
        ]
        arrivals.append(_table(rows, ARRIVALS))
        chunks.append(work.save(_table([_content(own) for _, own in chunk], CONTENT)))
    return Ingested(chunks=chunks, arrivals=work.save(pa.concat_tables(arrivals)))


def _chunked(documents: Iterable[tuple[File, Document]]) -> Iterator[list[tuple[File, Document]]]:
    chunk, size = [], 0
    for file, document in documents:
        chunk.append((file, document))
        size += max(len(document.text), sum(map(len, document.columns.values()))) + ROW_COST
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _content(document: Document) -> tuple[object, ...]:
    cells: dict[str, str | None] = dict(document.columns)
    if document.text_column and document.columns[document.text_column] == document.text:
        cells[document.text_column] = None
    original = json.dumps(cells, ensure_ascii=False) if cells else None
    text = document.title, document.text
    return *text, document.date, document.reason, original, document.label_column


def _table(rows: list[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema)
