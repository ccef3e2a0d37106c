"""Slides, OpenDocument text, RTF and legacy Word, each known by its content.

The suffix says little: many programs export RTF, docx or a web page under the name `.doc`.
"""

import io
import re
from dataclasses import replace
from importlib import import_module

import anydoc
from office_oxide import OfficeOxideError

from gistmill.readers.document import Content, Encrypted
from gistmill.readers.entry import Entry
from gistmill.readers.mail import archived_page
from gistmill.readers.prose.office import legacy_word, open_document, powerpoint, rtf
from gistmill.readers.settings import InputSettings

_WEB_PAGE = re.compile(rb"(?i)<(?:!doctype html|html|body|table)\b")
_WEB_ARCHIVE = re.compile(rb"(?im)^content-type:\s*multipart/related")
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
    match kind := anydoc.format_from_bytes(content):
        case "doc":
            return legacy_word.read(content)
        case "ppt" | "pptx":
            return powerpoint.read(content, kind)
        case "odt" | "odp":
            return open_document.read(content)
        case "rtf":
            return rtf.read(content)
        case "docx":
            reader = "word"
        case "pdf":
            reader = "pdf"
        case _:
            reader, content = "html", _web_page(content)
    entry = replace(entry, open=lambda: io.BytesIO(content))
    found: Content = import_module(f"gistmill.readers.prose.{reader}").extract(entry, settings)
    return found


def _web_page(content: bytes) -> bytes:
    """Return the page itself, also if it is packed with its images, as wikis export it."""
    head = content[:_HEAD_BYTES].replace(b"\0", b"")  # which UTF-16 puts between the letters
    if _WEB_ARCHIVE.search(head):
        return archived_page(content).encode("utf-8-sig", "replace")
    if _WEB_PAGE.search(head):
        return content
    raise ValueError("its content is of no known format")
