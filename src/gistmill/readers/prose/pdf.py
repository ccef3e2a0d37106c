"""PDF files, as lines with their places and fonts."""

import ctypes
import math
import re
from contextlib import closing
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from gistmill.readers.cleaning.compose import compose, page_blocks
from gistmill.readers.cleaning.fonts import is_fixed_pitch
from gistmill.readers.cleaning.lines import Line, Page
from gistmill.readers.document import Content, Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings

# PDFium may be called from one thread at a time, even for different files.
_LOCK = Lock()
# It writes U+FFFE for a hyphen and the line's end after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_LETTER = re.compile(r"[^\W\d_]")
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def extract(entry: Entry, settings: InputSettings) -> Content:
    content = entry.content(settings)
    with _LOCK, closing(_open(content)) as document:
        pages = [_lines(document, number) for number in range(len(document))]
        title = document.get_metadata_value("Title")
    blocks = page_blocks(pages)
    if not any(_LETTER.search(block.text) for block in blocks):
        raise Unreadable("has only images, and no text. Run text recognition (OCR) on it.")
    return compose(blocks, title)


def _open(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("is encrypted. Save a copy without the password.") from None
        raise


def _lines(document: pypdfium2.PdfDocument, number: int) -> Page:
    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        characters = _Characters(text.raw)
        return [characters.line(match) for match in _LINE.finditer(text.get_text_range())]


class _Characters:
    """Asks PDFium about a few characters of each line; asking about all is ten times slower."""

    def __init__(self, page: pdfium.FPDF_TEXTPAGE) -> None:
        self._page = page
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)

    def line(self, match: re.Match[str]) -> Line:
        text = match[0].replace("\ufffe", "-")
        # The middle is seldom a bullet or a footnote's mark, but spaces have no font.
        half = len(text) - len(text[len(text) // 2 :].lstrip())
        first, middle, last = (
            pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, match.start() + at)
            for at in (0, half, len(text) - 1)
        )
        pdfium.FPDFText_GetMatrix(self._page, middle, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        size = max(round(abs(pdfium.FPDFText_GetFontSize(self._page, middle)) * scale, 1), 1)
        left, depth = self._place(first)
        right = self._place(last)[0] + size / 2
        return Line(text, left, right, depth, size, all(map(self._is_fixed, (middle, first, last))))

    def _place(self, index: int) -> tuple[float, float]:
        """Return a character's distance along its line and down the page, however it is turned."""
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        angle = math.atan2(self._matrix.b, self._matrix.a)
        x, y, cos, sin = self._x.value, self._y.value, math.cos(angle), math.sin(angle)
        return x * cos + y * sin, x * sin - y * cos

    def _is_fixed(self, index: int) -> bool:
        length = pdfium.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return length > 0 and is_fixed_pitch(self._font.value.decode("latin-1"))
