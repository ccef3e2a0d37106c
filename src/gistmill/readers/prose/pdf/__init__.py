"""PDF files, as lines with their places and fonts."""

import re
from collections import Counter
from contextlib import closing
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from gistmill.readers.cleaning.blocks import Kind
from gistmill.readers.cleaning.compose import compose, page_blocks
from gistmill.readers.cleaning.initials import with_drop_caps
from gistmill.readers.cleaning.pages import Page, main_turn
from gistmill.readers.document import Content, Encrypted, OnlyImages
from gistmill.readers.entry import Entry
from gistmill.readers.prose.pdf.fields import with_fields
from gistmill.readers.prose.pdf.lines import lines_of
from gistmill.readers.settings import InputSettings

# PDFium may be called from one thread at a time, even for different files.
_LOCK = Lock()
_LETTER = re.compile(r"[^\W\d_]")
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def extract(entry: Entry, settings: InputSettings) -> Content:
    content = entry.content(settings)
    with _LOCK, closing(_open(content)) as document:
        document.init_forms()
        pages = [_page(document, number) for number in range(len(document))]
        title = document.get_metadata_value("Title")
    blocks = page_blocks(pages)
    # Numbers are text in a table; alone, they are a scanner's stamps.
    if not any(block.kind is Kind.ROW or _LETTER.search(block.text) for block in blocks):
        raise OnlyImages()
    return compose(blocks, title)


def _open(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Encrypted() from None
        raise


def _page(document: pypdfium2.PdfDocument, number: int) -> Page:
    with closing(document[number]) as page:
        return with_fields(page, with_drop_caps(_upright_lines(page)))


def _upright_lines(page: pypdfium2.PdfPage) -> Page:
    """PDFium orders text as it is displayed, so what is turned is read again, turned back."""
    shown = page.get_rotation() // 90
    lines = lines_of(page)
    for turn, count in Counter(line.turn for line in lines).items():
        # One line that runs up or down the page, such as an axis's label, is in order already.
        if turn != shown and (count > 1 or (turn - shown) % 2 == 0 or len(lines) == 1):
            page.set_rotation(90 * turn)
            lines = _with_turn(lines, lines_of(page), turn)
    return lines


def _with_turn(lines: Page, upright: Page, turn: int) -> Page:
    """Return the lines, with those of one turn from the other reading."""
    start = next(at for at, line in enumerate(lines) if line.turn == turn)
    rest = (line for line in lines[start:] if line.turn != turn)
    mixed = [*lines[:start], *(line for line in upright if line.turn == turn), *rest]
    # The two readings may divide the text differently, and none of it may fall between them.
    if _letters(mixed) == _letters(upright):
        return mixed
    return upright if main_turn(upright) == turn else lines


def _letters(lines: Page) -> int:
    return sum(sum(map(str.isalpha, line.text)) for line in lines)
