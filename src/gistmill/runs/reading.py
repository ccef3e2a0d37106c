"""Opens one input file for a run: its documents, and a hash of its bytes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from typing import BinaryIO

from xxhash import xxh3_64

from gistmill.readers import registry
from gistmill.readers.document import Document
from gistmill.readers.settings import InputSettings
from gistmill.runs.exports import CHECKED_ROWS, exported_documents, without_results
from gistmill.storage.locations import is_local, open_file, size_of
from gistmill.storage.plan import File

IsKnown = Callable[[list[tuple[str, str]]], bool]
"""Takes ids with their sources, and says whether the collection has any of them."""

_BLOCK = 1 << 20


@dataclass(frozen=True)
class OpenedFile:
    """A file's documents, which are read as they are taken, and what its bytes tell."""

    documents: Iterable[Document]
    size: int = 0
    digest: str | None = None
    extends_last: bool = False  # it starts with all the bytes that were last read
    denied: bool = False  # it may not be opened
    is_export: bool = False  # of this collection
    notes: dict[str, None] = field(default_factory=dict)  # filled as the documents are read


@contextmanager
def opened(
    file: File, settings: InputSettings, examples: bool, is_known: IsKnown
) -> Iterator[OpenedFile | None]:
    """Give None for a file that has disappeared since it was listed."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(open_file(file.url))
            size = size_of(stream)
            digest, extends_last = _digest(stream, size, file, settings)
        except FileNotFoundError, IsADirectoryError, NotADirectoryError:
            yield None
            return
        except PermissionError as error:
            yield OpenedFile([Document(file.name, reason=_why_denied(file, error))], denied=True)
            return
        # An empty file is often one that is being written. An example may simply go.
        had_text = bool(file.last and file.last.documents and file.last.size and not examples)
        notes: dict[str, None] = {}
        read = registry.read(stream, file.name, size, settings, notes.setdefault)
        leading = list(islice(read, CHECKED_ROWS if registry.is_table(file.name) else 1))
        if had_text and not (size and leading):
            reason = f"{file.name} is now empty. Delete it if its documents are to go."
            yield OpenedFile([Document(file.name, reason=reason)], size, digest)
            return
        exported = exported_documents(leading, stream, file.name, settings)
        is_export = bool(exported) and ((file.last and file.last.export) or is_known(exported))
        if is_export and registry.is_table(file.name):
            yield OpenedFile([], size, digest, is_export=True)
            return
        documents = _blanks_numbered(without_results(chain(leading, read), is_export))
        if examples:
            documents = iter(_labelled_by_folder(list(documents), file))
        if settings.label_column == "":  # this withdraws the labels that were read before
            documents = (replace(own, label_column="") for own in documents)
        yield OpenedFile(documents, size, digest, extends_last, is_export=is_export, notes=notes)


def documents_in(url: str, name: str, settings: InputSettings) -> Iterator[Document]:
    """Read a file that is no part of a collection."""
    try:
        with open_file(url) as stream:
            yield from registry.read(stream, name, size_of(stream), settings)
    except FileNotFoundError, IsADirectoryError:
        yield Document(name, reason=f"{name} does not exist, or is no file. Give another path.")
    except PermissionError:
        yield Document(name, reason=f"{name} may not be read. Change its permissions.")


def _digest(stream: BinaryIO, size: int, file: File, settings: InputSettings) -> tuple[str, bool]:
    state, last = xxh3_64((settings.sheet or "").encode()), file.last

    def up_to(end: int) -> str:
        while block := stream.read(min(_BLOCK, end - stream.tell())):
            state.update(block)
        return state.hexdigest()

    extends = last and last.size <= size and up_to(last.size) == last.digest
    return up_to(size), bool(extends or (last and not last.digest and last.version == file.version))


def _why_denied(file: File, error: PermissionError) -> str:
    if is_local(file.url):
        return f"{file.name} may not be read. Change its permissions."
    return f"{file.name} may not be read ({str(error).rstrip('.')}). Allow it, or restore it."


def _blanks_numbered(documents: Iterable[Document]) -> Iterator[Document]:
    """Rows with no id and no content to hash would be one document, and lose their places."""
    numbers = count(1)
    for own in documents:
        is_blank = own.id is None and not any(own.columns.values()) and not own.reason
        yield replace(own, id=f"blank-{next(numbers)}") if is_blank else own


def _labelled_by_folder(documents: list[Document], file: File) -> list[Document]:
    """An example that has no label takes the name of its first folder.

    An archive's name is no label, nor is a folder that holds all of its labels' folders.
    """
    paths = (file.name if own.columns else own.id or file.name for own in documents)
    folders = [
        [own for own in path.split("/")[:-1] if not registry.is_archive(own)] for path in paths
    ]
    tops = {own[0] for own in folders if own}
    wrapped = "/" not in file.name and len(tops) == 1 and any(own[1:] for own in folders)
    return [
        own if own.labels else replace(own, labels=tuple(names[wrapped:][:1]))
        for own, names in zip(documents, folders, strict=True)
    ]
