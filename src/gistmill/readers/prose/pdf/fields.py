"""What was typed onto a PDF's page: its filled form fields, and notes shown as text."""

import ctypes
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from statistics import median
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from gistmill.readers.cleaning.pages import Line, Page, main_turn

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)

_Form = Any  # PDFium's handle, or pypdfium2's wrapper of it
_Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def with_fields(page: pypdfium2.PdfPage, lines: Page) -> Page:
    """Return the lines with each typed text after the line that it stands beside or under."""
    with ExitStack() as opened:
        form = cache(lambda: opened.enter_context(_form(page)))  # slow, and links need none
        typed = list(_annotations(page, form))
    if not typed:
        return lines
    # A form that was flattened may have kept its fields.
    with closing(page.get_textpage()) as printed:
        typed = [
            (t, box) for t, box in typed if t.split() != printed.get_text_bounded(*box).split()
        ]
    size = median([line.size for line in lines] or [10])
    turn = main_turn(lines)
    places = sorted((line.depth, line.left, at) for at, line in enumerate(lines))
    after: dict[int, Page] = defaultdict(list)
    fields = [_line(text, box, size, turn) for text, box in typed]
    for field in sorted(fields, key=lambda line: (round(line.depth / size), line.left)):
        top, end = (bisect_left(places, (field.depth + step * size,)) for step in (-0.8, 0.8))
        beside = [(left, at) for _, left, at in places[top:end] if left < field.left]
        label = max(beside)[1] if beside else places[top - 1][2] if top else -1
        after[label] += [field._replace(text=text) for text in _paragraphs(field.text)]
    return after[-1] + [part for at, line in enumerate(lines) for part in (line, *after[at])]


def _paragraphs(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _line(text: str, box: _Box, size: float, turn: int) -> Line:
    left, bottom, right, top = box
    for _ in range(turn):
        left, bottom, right, top = bottom, -right, top, -left
    # One line is centred in its box, and several start at the top.
    baseline = min((top - bottom) / 2 + 0.35 * size, 1.4 * size) - top
    return Line(text, left, min(right, left + len(text) * size / 2), baseline, size, turn=turn)


@contextmanager
def _form(page: pypdfium2.PdfPage) -> Iterator[_Form]:
    """Tools that merge files drop the catalog's form, and pypdfium2 then opens no fields."""
    if page.pdf.formenv:
        yield page.pdf.formenv
        return
    callbacks = pdfium.FPDF_FORMFILLINFO(version=2)
    form = pdfium.FPDFDOC_InitFormFillEnvironment(page.pdf, callbacks)
    pdfium.FORM_OnAfterLoadPage(page, form)
    try:
        yield form
    finally:
        pdfium.FORM_OnBeforeClosePage(page, form)
        pdfium.FPDFDOC_ExitFormFillEnvironment(form)


def _annotations(page: pypdfium2.PdfPage, form: Callable[[], _Form]) -> Iterator[tuple[str, _Box]]:
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        try:
            text = _text(form, annotation)
            if text.strip() and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                box = pdfium.FS_RECTF()
                pdfium.FPDFAnnot_GetRect(annotation, box)
                left, right = sorted((box.left, box.right))
                bottom, top = sorted((box.bottom, box.top))
                yield text, (left, bottom, right, top)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _text(form: Callable[[], _Form], annotation: pdfium.FPDF_ANNOTATION) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    return _value(form(), annotation) if subtype == pdfium.FPDF_ANNOT_WIDGET else ""


def _value(form: _Form, annotation: pdfium.FPDF_ANNOTATION) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _CHOICES:
        # The value of a choice may be a code, where the page shows its label.
        labels = [
            _string(partial(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option))
            for option in range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
            if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)
        ]
        if labels:
            return ", ".join(labels)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or (
        pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(fill: Callable[[Any, int], int]) -> str:
    """Return a string from one of PDFium's functions, which first tell its size in bytes."""
    buffer = (pdfium.FPDF_WCHAR * (fill(None, 0) // 2))()
    fill(buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
