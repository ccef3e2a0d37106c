"""Slides, OpenDocument text, RTF and legacy Word, each known by its content.

The suffix says little: programs export RTF, docx, a web page or plain text as `.doc`.
"""

import io
import re
from dataclasses import replace
from importlib import import_module

import anydoc
from office_oxide import OfficeOxideError

from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content, Encrypted
from gistmill.readers.entry import Entry
from gistmill.readers.mail import archived_page
from gistmill.readers.prose.office import legacy_word, open_document, powerpoint, rtf
from gistmill.readers.settings import InputSettings

_WEB_PAGE = re.compile(rb"(?i)<(?:!doctype html|html|body|table)\b")
_WEB_ARCHIVE = re.compile(rb"(?im)^content-type:\s*multipart/related")
# Markup, the start of a broken Office file, or nothing.
_NO_PLAIN_TEXT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*(?:<|\{\\|\xd0\xcf\x11|PK\x03|$)")
_HEAD_BYTES = 4096


def extract(entry: Entry, settings: InputSettings) -> Content:
    try:
        return _extract(entry, settings)
    except (anydoc.ConvertError, OfficeOxideError) as error:
        if "is encrypted" in str(error):
            raise Encrypted() from error
        raise
    except BaseException as error:
        # A panic in Rust is no `Exception`, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise ValueError(str(error)) from error
        raise


def _extract(entry: Entry, settings: InputSettings) -> Content:
    content = entry.office_content(settings).getvalue()
    match kind := "rtf" if rtf.is_rtf(content) else anydoc.format_from_bytes(content):
        case "doc":
            return legacy_word.read(content)
        case "ppt" | "pptx":
            return powerpoint.read(content, kind)
        case "odt" | "odp":
            return open_document.read(content)
        case "rtf":
            return compose(rtf.rtf_blocks(content))
        case "docx":
            reader = "word"
        case "pdf":
            reader = "pdf"
        case _:
            reader, content = _as_text(content, entry.suffix)
    entry = replace(entry, open=lambda: io.BytesIO(content))
    found: Content = import_module(f"gistmill.readers.prose.{reader}").extract(entry, settings)
    return found


def _as_text(content: bytes, suffix: str) -> tuple[str, bytes]:
    """Return the reader and content of a text or a web page, which wikis pack with its images."""
    head = content[:_HEAD_BYTES].replace(b"\0", b"")  # which UTF-16 puts between the letters
    if _WEB_ARCHIVE.search(head):
        return "html", archived_page(content).encode("utf-8-sig", "replace")
    if _WEB_PAGE.search(head):
        return "html", content
    if suffix == ".doc" and not _NO_PLAIN_TEXT.match(head):
        return "plain", content
    raise ValueError("its content is of no known format")
