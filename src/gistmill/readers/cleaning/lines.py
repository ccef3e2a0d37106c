"""Rejoins the lines of a PDF or a hard-wrapped text as paragraphs, table rows and code."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from gistmill.readers.cleaning.blocks import (
    IDEOGRAPHS,
    PAGE_BREAK,
    Block,
    Kind,
    ends_sentence,
    is_prose,
)
from gistmill.readers.cleaning.contents import has_leader
from gistmill.readers.cleaning.headings import with_headings
from gistmill.readers.cleaning.hyphens import HYPHENS, hyphen_mender
from gistmill.readers.cleaning.listings import is_caption
from gistmill.readers.cleaning.pages import UNSPACED, Line, Page, Setting, runs_on
from gistmill.readers.cleaning.rows import Row, with_rows
from gistmill.readers.cleaning.sections import definitions

_ITEM = re.compile(
    r"[•◦▪■●○‣∙·\uf000-\uf8ff]|[-–*+]\s|\(?(\d{1,2}|[a-z])[.)]\s|\d+(\.\d+)+\.?\s+[^a-zа-я\s]"
    r"|\[\d+\]\s+[^a-zа-я\s]|[（(]?[\d一二三四五六七八九十]+[、）]"
)
_FIRST_WORD = re.compile(rf"[^\s{IDEOGRAPHS}]+|.")
_CODE_SYMBOL = re.compile(r"[{}<>=_|\\#$]|\w\(")
_PITCH = 0.6  # in font sizes
_DEEPEST_INDENT = 40

_Mend = Callable[[str, str], str]
_Part = tuple[Block, Sequence[Line]]


def paragraphs(pages: Sequence[Page], setting: Setting) -> list[Block]:
    """Return the pages' paragraphs. One that runs over a page's end counts to the earlier page."""
    mend = hyphen_mender("\n".join(line.text for page in pages for line in page))
    parts: list[_Part] = []
    for is_code, run in groupby(_groups(pages, setting), lambda group: _is_code(group, setting)):
        if is_code:
            parts += _listing([line for group in run if isinstance(group, list) for line in group])
        else:
            parts += (_part(group, mend) for group in run)
    return with_headings([block for block, _ in parts], [lines for _, lines in parts], setting)


def joined(lines: Iterable[str], mend: _Mend) -> str:
    """Return wrapped lines as one, with a space where the script has spaces."""
    parts = [""]
    for line in lines:
        last = parts[-1]
        if last[-1:] in HYPHENS and last[-2:-1].isalnum():
            start, space, head = last.rpartition(" ")
            parts[-1:] = [start + space, mend(head, line)]
        elif not last or UNSPACED.match(last[-1]) or UNSPACED.match(line):
            parts.append(line)
        else:
            parts += [" ", line]
    return "".join(parts)


def _groups(pages: Sequence[Page], setting: Setting) -> list[list[Line] | Row]:
    """Return the rows and each paragraph's lines, with no lines for a page break."""
    groups: list[list[Line] | Row] = []
    current: list[Line] = []
    unfinished: list[Line] = []
    for page in pages:
        earlier = unfinished
        for part in with_rows(page):
            if isinstance(part, Line) and current and _continues(current[-1], part, setting):
                current.append(part)
                continue
            if current and _is_cut_off(current[-1], setting):
                unfinished = current
            if isinstance(part, Row):
                groups.append(part)
                current = []
            elif unfinished and _resumes(unfinished[-1], part):
                current, unfinished = unfinished, []
                current.append(part)
            else:
                groups.append(current := [part])
                if part.size == setting.size and not is_caption(part.text):
                    unfinished = []
        if unfinished is earlier:
            unfinished = []
        groups.append([])
    return groups[:-1]


def _is_cut_off(line: Line, setting: Setting) -> bool:
    is_full = line.right - line.left > 0.95 * setting.measure
    is_body = line.size == setting.size and line.fixed_pitch == setting.fixed_pitch
    return is_full and is_body and not ends_sentence(line.text) and line.text[-1] not in ":;"


def _resumes(last: Line, line: Line) -> bool:
    """Return whether a sentence goes on in a later column, after footnotes or a figure."""
    is_alike = (line.size, line.fixed_pitch, line.bold) == (last.size, last.fixed_pitch, last.bold)
    is_text = line.text[0].islower() and not _ITEM.match(line.text)
    is_filled = ends_sentence(line.text) or 2 * (line.right - line.left) > last.right - last.left
    return is_alike and is_text and is_filled and line.depth < last.depth


def _part(group: list[Line] | Row, mend: _Mend) -> _Part:
    if isinstance(group, Row):
        return Block("\t".join(joined(cell, mend) for cell in group.texts), Kind.ROW), group.lines
    if not group:
        return PAGE_BREAK, ()
    kind = Kind.CODE if all(line.fixed_pitch for line in group) else Kind.PARAGRAPH
    return Block(joined((line.text for line in group), mend), kind), group


def _is_code(group: list[Line] | Row, setting: Setting) -> bool:
    """Return whether the lines have a fixed pitch, and are no typewritten paragraph."""
    if isinstance(group, Row) or not (group and all(line.fixed_pitch for line in group)):
        return False
    text = " ".join(line.text for line in group)
    is_worded = setting.fixed_pitch or (ends_sentence(text) and is_prose(text))
    return not is_worded or 60 * len(_CODE_SYMBOL.findall(text)) >= len(text)


def _listing(lines: Sequence[Line]) -> Iterator[_Part]:
    margin = min(line.left for line in lines)
    for line in lines:
        indent = round((line.left - margin) / (_PITCH * line.size))
        yield Block(" " * min(indent, _DEEPEST_INDENT) + line.text, Kind.CODE), [line]


def _continues(above: Line, below: Line, setting: Setting) -> bool:
    if abs(above.size - below.size) > 0.12 * above.size:
        return False
    if above.text[-1] in HYPHENS and above.text[-2:-1].isalpha() and below.text[0].islower():
        return True
    # In lines of the body. A step up the page is a new column or page.
    step = (below.depth - above.depth) / setting.leading * setting.size / above.size
    if step > 1.3 or _are_entries(above.text, below.text):
        return False
    if setting.is_larger(above) and not ends_sentence(above.text):
        return step > 0  # a title of several lines
    goes_on = runs_on(above, below)
    if goes_on and below.text[0].islower():
        return not (below.fixed_pitch and above.text.endswith(":"))
    if above.bold != below.bold and not _stops_midway(above.text):
        return False
    if above.fixed_pitch != below.fixed_pitch or (above.fixed_pitch and not goes_on):
        return False
    return (step > 0 or goes_on or _stops_midway(above.text)) and _is_full(above, below, setting)


def _are_entries(above: str, below: str) -> bool:
    """Return whether two lines belong to different entries of some list."""
    if _ITEM.match(below) or has_leader(above):
        return True
    return not below[1:8].islower() and bool(definitions(above) and definitions(below))


def _stops_midway(text: str) -> bool:
    return text[-1] in ",，、" or (text[-1].islower() and text.count(" ") > 6)


def _is_full(above: Line, below: Line, setting: Setting) -> bool:
    """Return whether the next line's first word would not have fitted."""
    next_word = _FIRST_WORD.match(below.text)
    letter = (below.right - below.left) / len(below.text)
    reach = above.right - above.left + letter * (next_word.end() + 1 if next_word else 0)
    if ends_sentence(above.text):
        return reach >= setting.measure and below.left < above.left + 0.5 * above.size
    # Abstracts, quotations and items of a list are set narrower than the body.
    return reach >= (0.7 if _stops_midway(above.text) else 0.88) * setting.measure
