"""What every reader gives."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

_SURROGATE = re.compile("[\ud800-\udfff]")


class Span(NamedTuple):
    """A part of a document's text, in characters."""

    kind: Literal["heading", "row", "code"]
    start: int
    end: int
    level: int = 0
    """Of a heading: 1 at the top, and one more for each heading that it stands under."""


class Content(NamedTuple):
    """What a document format gives."""

    title: str
    text: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """A file, an archive's member or a table's row. Every string is valid Unicode."""

    id: str | None
    """A file's name, or a row's own id as typed; None for a row that has none."""
    title: str = ""
    text: str = ""
    labels: tuple[str, ...] = ()
    date: datetime | None = None
    """Without a time zone: a time that names its zone is converted to UTC."""
    columns: dict[str, str] = field(default_factory=dict)
    """All of a row's cells, in order, under their original headers."""
    text_column: str | None = None
    """The header of the cell that equals `text`, if there is one."""
    label_column: str | None = None
    """The header of the cell that `labels` came from."""
    reason: str | None = None
    """Why the document could not be read, in one line."""
    spans: tuple[Span, ...] = ()
    """The headings, table rows and code listings of `text`, in order."""
    sender: str | None = None
    """Of a mail, or of the mail that it is attached to."""
    has_types: bool = False
    """Whether the table has types, so that each of `columns` is a `TypedCell` or meant as text."""


class Unreadable(Exception):
    """A fault in a file's content. The message completes a sentence that starts with its name."""


class Encrypted(Unreadable):
    def __init__(self) -> None:
        super().__init__("is encrypted. Save a copy without the password.")


class OnlyImages(Unreadable):
    def __init__(self) -> None:
        super().__init__("has only images, and no text. Run text recognition (OCR) on it.")


class Unclear(Unreadable):
    """A table that is sound, but cannot be read until a setting says how."""


def is_unicode(text: str) -> bool:
    """Return whether the text is free of lone surrogates, which Arrow cannot store."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def as_unicode(text: str) -> str:
    """Return the text with the replacement character for each lone surrogate."""
    return text if is_unicode(text) else _SURROGATE.sub("\ufffd", text)
