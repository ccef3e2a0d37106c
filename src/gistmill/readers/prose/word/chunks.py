"""Web pages, RTF and texts that a program put in a Word file, for Word to convert on opening."""

import io
import re

from gistmill.readers.cleaning.blocks import Block
from gistmill.readers.decoding import decode, require_text
from gistmill.readers.document import Unreadable
from gistmill.readers.mail import archived_page
from gistmill.readers.prose.html import html_blocks, parse
from gistmill.readers.prose.office.rtf import is_rtf, rtf_blocks
from gistmill.readers.prose.word.body import Body
from gistmill.readers.prose.word.paragraphs import Paragraphs

_MIME_HEADER = re.compile(r"(?i)\s*(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|content-type):")
_WORD_XML = re.compile(r"<(?:w:document|w:wordDocument|pkg:package)\s")
_HTML = re.compile(r"(?i)</[a-z]\w*>|<(?:!doctype|html|body|p|div|br|li|img|table)[\s/>]|&#?\w+;")
_HEAD = 4096


def chunk_blocks(name: str, content: bytes, paragraphs: Paragraphs) -> list[Block]:
    """Return the blocks of a part. Its content tells its format, since programs declare any."""
    if is_rtf(content):
        return rtf_blocks(content)
    text = decode(content)
    if _MIME_HEADER.match(text[:_HEAD]):
        return html_blocks(parse(archived_page(content)))
    if _WORD_XML.search(text[:_HEAD]):
        return Body(paragraphs, lambda _: []).blocks(io.BytesIO(content))
    try:
        require_text(text)
    except Unreadable:
        message = f"holds a part that cannot be read ({name}). Open it in Word and save it."
        raise Unreadable(message) from None
    if _HTML.search(text):
        return html_blocks(parse(text))
    # Word makes a paragraph of each line.
    return [Block(line.strip()) for line in text.splitlines() if line.strip()]
