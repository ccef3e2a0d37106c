"""The text of a PDF's page, and where and in what font each character is drawn."""

import ctypes
import math
import re
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

HYPHEN = "\ufffe"
"""Stands for a hyphen and the line's end after it, and for a glyph without a meaning."""
FILLER = "\uffff"
"""Follows a character that PDFium counts as two, so that positions in the text are PDFium's."""
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Glyphs:
    """Answers for one position in `text` at a time: asking about all is ten times slower."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self.text: str = _TWO_UNITS.sub(rf"\g<0>{FILLER}", page.get_text_range(errors="replace"))
        self._page = page.raw
        # The text leaves out some characters that are drawn, such as those without a meaning.
        has_all = len(self.text) == page.count_chars()
        self._index = (
            int if has_all else partial(pdfium.FPDFText_GetCharIndexFromTextIndex, page.raw)
        )
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._to_x, self._to_y = ctypes.pointer(self._x), ctypes.pointer(self._y)
        self._matrix = pdfium.FS_MATRIX()
        self._to_matrix = ctypes.pointer(self._matrix)
        self._box = pdfium.FS_RECTF()
        self._to_box = ctypes.pointer(self._box)
        self._font = ctypes.create_string_buffer(128)
        self._cos, self._sin = 1.0, 0.0
        self.has_turned = False
        """Whether any line that was followed is not upright."""

    def follow(self, at: int) -> tuple[float, int]:
        """Measure along this character's line from now on. Return its size and its turn."""
        index, matrix = self._index(at), self._matrix
        pdfium.FPDFText_GetMatrix(self._page, index, self._to_matrix)
        size = pdfium.FPDFText_GetFontSize(self._page, index)
        angle = math.atan2(matrix.b * size, matrix.a * size)
        if angle or self.has_turned:
            self._cos, self._sin, self.has_turned = math.cos(angle), math.sin(angle), True
        size = int(abs(size) * math.hypot(matrix.c, matrix.d) * 10 + 0.5) / 10
        return size or 1, round(2 * angle / math.pi) % 4 if angle else 0

    def size(self, at: int) -> float:
        direction = self._cos, self._sin
        size, _ = self.follow(at)
        self._cos, self._sin = direction
        return size

    def place(self, at: int) -> tuple[float, float]:
        """Return a character's distance along its line and down the page, however it is turned."""
        pdfium.FPDFText_GetCharOrigin(self._page, self._index(at), self._to_x, self._to_y)
        x, y = self._x.value, self._y.value
        return x * self._cos + y * self._sin, x * self._sin - y * self._cos

    def right(self, at: int) -> float:
        """Return the distance along its line at which a character ends."""
        pdfium.FPDFText_GetLooseCharBox(self._page, self._index(at), self._to_box)
        box, cos, sin = self._box, self._cos, self._sin
        x: float = box.right if cos > 0 else box.left
        y: float = box.top if sin > 0 else box.bottom
        return x * cos + y * sin

    def font(self, at: int) -> str:
        length = pdfium.FPDFText_GetFontInfo(self._page, self._index(at), self._font, 128, None)
        return self._font.value.decode("latin-1") if 0 < length <= 128 else ""

    def is_outlined(self, at: int) -> bool:
        """Return whether a character is also stroked, as in a font that has no bold."""
        drawn = pdfium.FPDFText_GetTextObject(self._page, self._index(at))
        mode: int = pdfium.FPDFTextObj_GetTextRenderMode(drawn)
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
