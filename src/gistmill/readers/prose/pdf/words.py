"""What a closer look at a PDF's line shows: footnote marks, and gaps between cells."""

import re
from typing import NamedTuple

from gistmill.readers.cleaning.pages import UNSPACED, Line
from gistmill.readers.cleaning.superscripts import raised
from gistmill.readers.prose.pdf.glyphs import Glyphs

_SPACE = re.compile(r"\s+")
# A character of each mark that could have several. After a mark of one, PDFium ends the line.
_MARK = re.compile(r"[0-9*∗†‡\]]+|i[ivx]\b|[vx]i\b")
_LONGEST_MARK = 20
_LOOK_BACK = 30
# In font sizes:
RAISED = 0.2
_GAP = 0.8
_WIDEST_LETTER = 0.6

_Edit = tuple[int, int, str]
"""The start and end of a part of the line's text, and what to write for it."""


class Run(NamedTuple):
    """A line, or a part of one, as PDFium spells it."""

    line: Line
    start: int
    """In the page's text."""
    rise: float
    """The difference in depth between its ends, in font sizes."""


def as_read(glyphs: Glyphs, run: Run, lead: str, is_midway: bool) -> Line:
    """Return the run as a reader would copy it, after the `lead` that stands before it on its line.

    It has no cells if it `is_midway` through a paragraph.
    """
    line, start, rise = run
    text = line.text
    marks = [mark.end() - 1 for mark in _MARK.finditer(text)] + [len(text) - 1] * (rise > RAISED)
    if line.fixed_pitch or (is_midway and not marks):
        return _edited(line, []) if "\t" in text else line
    if glyphs.has_turned:
        glyphs.follow(start)
    edits = _marks(glyphs, run, lead, marks) if marks else []
    if not is_midway and (gaps := _gaps(glyphs, start, line)):
        edits += [(*space, "\t") for space in gaps]
        line = line._replace(gaps=tuple(gaps.values()))
    return _edited(line, edits) if edits or "\t" in text else line


def is_wrapped(above: Line, below: Line, is_midway: bool) -> bool:
    """Return whether two lines are plainly of one paragraph, and are no rows of a table.

    That takes less if the upper one `is_midway` through the paragraph already.
    """
    opens = below.text[0].islower() and (not above.text[0].islower() or ", " in above.text)
    return (
        (is_midway or opens)
        and len(above.text) > 30
        and above.text[-1] not in ".:"
        and abs(above.left - below.left) < 2.5 * above.size
        and 0 < below.depth - above.depth < 2.5 * above.size
        and above.right - above.left < _WIDEST_LETTER * above.size * len(above.text)
        and below.right - below.left < _WIDEST_LETTER * below.size * (len(below.text) + 1)
    )


def superscript(before: str, mark: str) -> str:
    """Return what to write for a raised `mark`. Letters on a capital are a formula's index."""
    return (
        mark
        if before[-1:].isupper() and mark.strip("[]").isalpha() and mark != "TM"
        else raised(before, mark)
    )


def _marks(glyphs: Glyphs, run: Run, lead: str, places: list[int]) -> list[_Edit]:
    """Return what to write for each run of small, raised characters at one of these places."""
    line, start, _ = run
    text = line.text

    def is_raised(at: int) -> bool:
        rise = (line.depth - glyphs.place(start + at)[1]) / line.size
        is_high = RAISED < rise < 0.7 and not text[at].isspace()
        return is_high and glyphs.size(start + at) < 0.9 * line.size

    edits, end = [], 0
    for at in places:
        if at >= end and is_raised(at):
            first, floor = at, max(end, at - _LONGEST_MARK)
            while first > floor and is_raised(first - 1):
                first -= 1
            end = next((n for n in range(at + 1, len(text)) if not is_raised(n)), len(text))
            before = text[max(first - _LOOK_BACK, 0) : first]
            spaces = len(before) - len(before.rstrip())
            # A space before a mark may be PDFium's own, unless the mark opens a word.
            cut = 0 if text[end : end + 1].isalpha() and not UNSPACED.match(text, end) else spaces
            edits.append(
                (first - cut, end, superscript(lead + before[: len(before) - cut], text[first:end]))
            )
    return edits


def _gaps(glyphs: Glyphs, start: int, line: Line) -> dict[tuple[int, int], tuple[float, float]]:
    """Return the ends of each wide space, in the text and on the page."""
    text = line.text
    if ". . . ." in text or "....." in text:
        return {}
    spaces = {
        space.span(): (
            glyphs.right(start + space.start() - 1),
            glyphs.place(start + space.end())[0],
        )
        for space in _SPACE.finditer(text)
    }
    widths = [right - left for left, right in spaces.values()]
    least = _GAP * line.size
    if not widths or max(widths) < least:
        return {}
    # Justification stretches all the spaces between words alike.
    if len(widths) > 1 and 3 * sum(map(str.islower, text)) > 2 * len(text):
        least = max(least, min(*widths, 1.5 * line.size) + 0.6 * line.size)
    return {space: (left, right) for space, (left, right) in spaces.items() if right - left > least}


def _edited(line: Line, edits: list[_Edit]) -> Line:
    text, parts, done = line.text.replace("\t", " "), [], 0
    for start, end, new in sorted(edits):
        parts += [text[done:start], new]
        done = max(done, end)
    cells = [cell.strip() for cell in "".join([*parts, text[done:]]).split("\t")]
    if all(cells):
        return line._replace(text="\t".join(cells))
    return line._replace(text=" ".join(filter(None, cells)) or text, gaps=())
