"""The lines of a PDF's page, with their places and fonts."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2

from gistmill.readers.cleaning.fonts import UNKNOWN_GLYPH, is_bold, is_fixed_pitch, with_ligatures
from gistmill.readers.cleaning.initials import SMALLEST_INITIAL, is_initial
from gistmill.readers.cleaning.pages import Line, Page
from gistmill.readers.prose.pdf.glyphs import FILLER, HYPHEN, Glyphs
from gistmill.readers.prose.pdf.words import RAISED, Run, as_read, is_wrapped, superscript

_LINE = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?")
_WORD = re.compile(r"[^\W\d_]{3}|[\u4e00-\u9fff]{2}")
_LINE_NUMBER = re.compile(r"(?:\d+ (?=\S))?")
_LONGEST_LINE = 1000


def lines_of(page: pypdfium2.PdfPage) -> Page:
    with closing(page.get_textpage()) as text:
        lines = _lines(Glyphs(text))
    return list(map(_legible, lines))


def _lines(glyphs: Glyphs) -> Page:
    runs = _runs(glyphs)
    lines: Page = []
    is_midway = False
    for at, run in enumerate(runs):
        # Measuring each space is slow, and needless inside a paragraph.
        wraps = at + 1 < len(runs) and is_wrapped(run.line, runs[at + 1].line, is_midway)
        before = lines.pop() if lines and _abuts(lines[-1], run.line) else None
        line = as_read(glyphs, run, before.text if before else "", is_midway or wraps)
        is_midway = wraps and not line.gaps
        lines.append(
            _joined(before, line, _is_spaced(glyphs, runs[at - 1], run)) if before else line
        )
    return lines


def _runs(glyphs: Glyphs) -> list[Run]:
    runs: list[Run] = []
    for match in _LINE.finditer(glyphs.text):
        whole = _measured(glyphs, *match.span())
        for run in _parted(glyphs, whole) if whole.rise > 0.8 else (whole,):
            if _has_initial(glyphs, run, runs[-1].line if runs else run.line):
                end = run.start + len(run.line.text)
                runs.append(_measured(glyphs, run.start, run.start + 1))
                runs.append(_measured(glyphs, end - len(run.line.text[1:].lstrip()), end))
            else:
                runs.append(run)
    return runs


def _parted(glyphs: Glyphs, run: Run) -> Iterator[Run]:
    """Yield the lines in what PDFium takes for one, though its ends are far apart in depth."""
    shown = [at for at, character in enumerate(run.line.text, run.start) if not character.isspace()]
    depths = [glyphs.place(at)[1] / run.line.size for at in shown]
    steps = [n for n in range(1, len(shown)) if abs(depths[n] - depths[n - 1]) > 0.7]
    for first, after in pairwise([0, *steps, len(shown)]):
        yield _measured(glyphs, shown[first], shown[after - 1] + 1)


def _has_initial(glyphs: Glyphs, run: Run, above: Line) -> bool:
    """PDFium puts a drop cap before whichever line is level with its foot."""
    line = run.line
    is_apart = line.text[1:2] == " " or (line.left < above.left - line.size and len(line.text) > 1)
    return (
        is_apart
        and is_initial(line.text[0])
        and glyphs.size(run.start) >= SMALLEST_INITIAL * line.size
    )


def _measured(glyphs: Glyphs, start: int, end: int) -> Run:
    text = glyphs.text[start:end]
    # A word in the middle is seldom a bullet, an index or a footnote's mark.
    word = _WORD.search(text, len(text) // 2) or _WORD.search(text)
    middle = start + word.start() if word else start
    size, turn = glyphs.follow(middle)
    (left, depth), (right, last_depth) = glyphs.place(start), glyphs.place(end - 1)
    rise = abs(depth - last_depth) / size
    if rise > RAISED:
        depth = glyphs.place(middle)[1]
    font = glyphs.font(middle)
    fixed = is_fixed_pitch(font) and all(map(is_fixed_pitch, _outer_fonts(glyphs, start, text)))
    bold = is_bold(font) and all(map(is_bold, _outer_fonts(glyphs, start, text)))
    is_wide = "\u2e80" <= text[-1] < HYPHEN
    if is_wide and not bold:
        bold = glyphs.is_outlined(middle) and glyphs.is_outlined(end - 1)
    right += size if is_wide else size / 2
    return Run(Line(text, left, right, depth, size, fixed, bold, (), turn), start, rise)


def _outer_fonts(glyphs: Glyphs, start: int, text: str) -> tuple[str, str]:
    """The number of a listing's line, or of a heading, may have a font of its own."""
    number = _LINE_NUMBER.match(text)
    return glyphs.font(start + (number.end() if number else 0)), glyphs.font(start + len(text) - 1)


def _abuts(before: Line, after: Line) -> bool:
    """PDFium may end a line at a raised or lowered character, though it goes on."""
    size = max(before.size, after.size)
    return (
        abs(after.left - before.right) < 0.7 * size
        and abs(after.depth - before.depth) < 0.55 * size
        and size < 2 * min(before.size, after.size)
        and len(before.text) < _LONGEST_LINE
        and before.turn == after.turn
    )


def _is_spaced(glyphs: Glyphs, before: Run, after: Run) -> bool:
    end, line = before.start + len(before.line.text), after.line
    if glyphs.text[end - 1] == HYPHEN or line.text[0] in ",.;:)":
        return False
    glyphs.follow(after.start)
    gap = line.left - glyphs.right(end - 1)
    return " " in glyphs.text[end : after.start] or gap > 0.17 * line.size


def _joined(before: Line, after: Line, is_spaced: bool) -> Line:
    head, tail = before.text.replace(HYPHEN, UNKNOWN_GLYPH) + " " * is_spaced, after.text
    if _is_mark(after, before):
        head = head.rstrip()
        tail = superscript(head, tail)
    elif _is_mark(before, after):
        head = superscript("", before.text)
    main = max(before, after, key=lambda line: (line.size, len(line.text)))
    return main._replace(
        text=head + tail,
        left=before.left,
        right=after.right,
        fixed_pitch=before.fixed_pitch and after.fixed_pitch,
        gaps=before.gaps + after.gaps,
    )


def _is_mark(line: Line, beside: Line) -> bool:
    is_raised = beside.depth - line.depth > RAISED * beside.size
    return is_raised and line.size < 0.9 * beside.size and not line.gaps


def _legible(line: Line) -> Line:
    text = with_ligatures(line.text.replace(HYPHEN, "-").replace(FILLER, ""))
    return line if text == line.text else line._replace(text=text or UNKNOWN_GLYPH)
