"""Reads a file of any supported format."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain
from typing import BinaryIO

from gistmill.errors import InputError
from gistmill.readers.archives import gunzipped, zip_members
from gistmill.readers.document import Content, Document, Unclear, Unreadable, as_unicode
from gistmill.readers.entry import Entry
from gistmill.readers.formats import (
    ARCHIVES,
    DOCUMENT_FORMATS,
    TABLE_FORMATS,
    WORKBOOKS,
    module_for,
    one_of,
    suffix_of,
)
from gistmill.readers.mail import is_mbox, mbox_messages, read_mail
from gistmill.readers.settings import InputSettings
from gistmill.readers.streams import WatchedFile
from gistmill.readers.tables.columns import column_key
from gistmill.readers.tables.delimited import is_saved_sheet
from gistmill.readers.tables.table import Table, documents, require_clear_dates, too_long, with_text

Note = Callable[[str], None]


def read(
    file: BinaryIO, name: str, size: int, settings: InputSettings, note: Note = lambda _: None
) -> Iterator[Document]:
    """Yield the documents in a seekable file of `size` bytes.

    Bad content becomes a document with a `reason`. Only an error of the file object is raised.
    `note` takes what the user should know of how the file was read, perhaps several times.
    """
    watched = WatchedFile(file, size)
    for document in _documents(_entry(watched, name, size, settings, note), settings):
        watched.raise_failure()
        yield document
    watched.raise_failure()


def is_table(name: str) -> bool:
    """Return whether a file of this name holds a document in each row."""
    return module_for(_inner_suffix(name), TABLE_FORMATS) is not None


def is_archive(name: str) -> bool:
    """Return whether a file of this name holds others, whose ids start with its name."""
    return _inner_suffix(name) in ARCHIVES


def holds_many(name: str) -> bool:
    return is_table(name) or is_archive(name)


def holds_rows(
    name: str, open: Callable[[], AbstractContextManager[BinaryIO]], settings: InputSettings
) -> bool:
    """Return whether a file is a table. Only a text file is opened: it may be a saved sheet."""
    if _inner_suffix(name) != ".txt":
        return is_table(name)
    try:
        with open() as file, _opened(file, name, settings) as entry:
            return module_for(entry.suffix, TABLE_FORMATS) is not None
    except PermissionError, FileNotFoundError:
        return False


def is_workbook(name: str) -> bool:
    return _inner_suffix(name) in WORKBOOKS


def check(file: BinaryIO, name: str, settings: InputSettings) -> None:
    """Raise `InputError` if a table cannot be read until a setting names a column or a convention.

    A damaged file passes, since `read` records its reason and the other files are still wanted.
    """
    if is_table(name):
        with _opened(file, name, settings) as entry:
            try:
                for table in with_text(_tables(entry, settings), entry, settings):
                    require_clear_dates(table, settings)
            except Unclear:
                raise
            except Exception:
                return


def read_rows(file: BinaryIO, name: str, settings: InputSettings) -> Iterator[dict[str, str]]:
    """Yield any table's rows under lower-case headers. Bad content raises `InputError`."""
    with _opened(file, name, settings) as entry:
        for table in _tables(entry, settings):
            for number, cells, fault in table.rows():
                if fault:
                    raise Unreadable(f"{table.unit} {number} {fault}")
                yield {column_key(header): as_unicode(cell) for header, cell in cells.items()}


def _inner_suffix(name: str) -> str:
    return suffix_of(name.lower().removesuffix(".gz"))


def _entry(
    watched: WatchedFile, name: str, size: int, settings: InputSettings, note: Note
) -> Entry:
    allowance = max(settings.max_expansion * size, settings.max_file_bytes)
    return Entry(as_unicode(name), suffix_of(name), size, allowance, watched.open, note)


@contextmanager
def _opened(file: BinaryIO, name: str, settings: InputSettings) -> Iterator[Entry]:
    """Turn faults of content into `InputError`, and let the file's own errors through."""
    file.seek(0, io.SEEK_END)
    size = file.tell()
    watched = WatchedFile(file, size)
    entry = _unwrapped(_entry(watched, name, size, settings, lambda _: None), settings)
    try:
        yield entry
    except Exception as error:
        raise InputError(_reason(entry, error)) from error
    finally:
        watched.raise_failure()


def _documents(entry: Entry, settings: InputSettings) -> Iterator[Document]:
    entry = _unwrapped(entry, settings)
    try:
        if entry.suffix == ".eml":
            yield from _mail(entry, settings)
        elif entry.suffix in ARCHIVES:
            is_zip = entry.suffix == ".zip"
            for member in zip_members(entry) if is_zip else mbox_messages(entry, settings):
                yield from _documents(member, settings)
        elif module_for(entry.suffix, TABLE_FORMATS):
            for table in with_text(_tables(entry, settings), entry, settings):
                yield from documents(table, entry.name, settings)
        else:
            yield _document(entry, _content(entry, settings), settings)
    except ImportError:
        # A broken installation must not be recorded as a fault of the file.
        raise
    except Exception as error:
        yield Document(entry.name, reason=_reason(entry, error))


def _mail(entry: Entry, settings: InputSettings) -> Iterator[Document]:
    """An attachment has its mail's date and sender, unless it has its own."""
    mail = read_mail(entry, settings)
    attached = (own for attachment in mail.attachments for own in _documents(attachment, settings))
    for own in chain([_document(entry, mail.content, settings)], attached):
        yield replace(own, date=own.date or mail.date, sender=own.sender or mail.sender)
    if not mail.is_whole:
        raise Unreadable(
            "breaks off before its end. If it is not still being copied, save it again."
        )


def _content(entry: Entry, settings: InputSettings) -> Content:
    if (module := module_for(entry.suffix, DOCUMENT_FORMATS)) is None:
        usual = one_of([own.name for own in DOCUMENT_FORMATS])
        raise Unreadable(f"is in an unsupported format ({entry.suffix}). Save it as {usual}.")
    content: Content = import_module(module).extract(entry, settings)
    return content


def _document(entry: Entry, content: Content, settings: InputSettings) -> Document:
    title, text, spans = content
    if len(text) > settings.max_document_characters:
        raise Unreadable(too_long(settings))
    return Document(entry.name, as_unicode(title), as_unicode(text), spans=spans)


def _tables(entry: Entry, settings: InputSettings) -> Sequence[Table]:
    if (module := module_for(entry.suffix, TABLE_FORMATS)) is None:
        raise Unreadable(f"is not a table. Use {one_of([own.name for own in TABLE_FORMATS])}.")
    tables: list[Table] = import_module(module).tables(entry, settings)
    return tables


def _unwrapped(entry: Entry, settings: InputSettings) -> Entry:
    """Return the entry under the suffix of what it holds."""
    entry = gunzipped(entry) if entry.suffix == ".gz" else entry
    if entry.suffix == ".txt" and is_saved_sheet(entry, settings):
        return replace(entry, suffix=".tsv")
    return replace(entry, suffix=".mbox") if not entry.suffix and is_mbox(entry) else entry


def _reason(entry: Entry, error: Exception) -> str:
    if isinstance(error, Unreadable):
        message = str(error)
    elif isinstance(error, MemoryError):
        message = "needs more memory than its worker has. Split it, or use fewer workers."
    else:
        detail = str(error)[:200].strip().rstrip(".") or type(error).__name__
        kind = entry.suffix.lstrip(".") or "text"
        message = f"is damaged, or is no {kind} file ({detail}). Save or export it again."
    return as_unicode(" ".join(f"{entry.name} {message}".split()))
