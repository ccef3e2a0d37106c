"""Web pages, RTF and texts that a program put in a Word file, for Word to convert on opening."""

import posixpath
from collections.abc import Callable

from gistmill.readers.cleaning.blocks import Block
from gistmill.readers.decoding import decode
from gistmill.readers.document import Unreadable
from gistmill.readers.mail import archived_page
from gistmill.readers.prose.html import html_blocks, parse
from gistmill.readers.prose.office.rtf import rtf_blocks


def chunk_blocks(name: str, content_type: str, content: bytes) -> list[Block]:
    """Return the blocks of a part, which is known by its content type or else by its suffix."""
    suffix = posixpath.splitext(name)[1].lower()
    reader = _READERS.get(content_type) or _READERS.get(suffix)
    if reader is None:
        raise Unreadable(f"holds a part that cannot be read ({name}). Open it in Word and save it.")
    return reader(content)


def _web_page(content: bytes) -> list[Block]:
    return html_blocks(parse(decode(content)))


def _web_archive(content: bytes) -> list[Block]:
    return html_blocks(parse(archived_page(content)))


def _lines(text: str) -> list[Block]:
    """Word makes a paragraph of each line."""
    return [Block(line.strip()) for line in text.splitlines() if line.strip()]


_READERS: dict[str, Callable[[bytes], list[Block]]] = {
    **dict.fromkeys(["text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"], _web_page),
    **dict.fromkeys(["message/rfc822", "multipart/related", ".mht", ".mhtml"], _web_archive),
    **dict.fromkeys(["application/rtf", "text/rtf", ".rtf"], rtf_blocks),
    **dict.fromkeys(["text/plain", ".txt"], lambda content: _lines(decode(content))),
}
