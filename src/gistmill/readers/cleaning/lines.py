"""Rejoins the lines of a PDF or a hard-wrapped text as paragraphs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from gistmill.readers.cleaning.abbreviations import definitions
from gistmill.readers.cleaning.blocks import IDEOGRAPHS, PAGE_BREAK, Block, Kind, ends_sentence
from gistmill.readers.cleaning.contents import has_leader
from gistmill.readers.cleaning.hyphens import HYPHENS, hyphen_mender

_ITEM = re.compile(
    r"[•◦▪■●○‣∙·\uf000-\uf8ff]|[-–*+]\s|\(?(\d{1,2}|[a-z])[.)]\s|\d+(\.\d+)+\.?\s+[^a-zа-я\s]"
    r"|\[\d+\]\s+[^a-zа-я\s]|[（(]?[\d一二三四五六七八九十]+[、）]"
)
_UNSPACED = re.compile(f"[{IDEOGRAPHS}]")
_CHINESE_PAUSE = re.compile("[，。；]")
_FIRST_WORD = re.compile(rf"[^\s{IDEOGRAPHS}]+|.")
_SHORTEST_MEASURE = 12  # in font sizes: about 25 letters


@dataclass(frozen=True, slots=True)
class Line:
    """Lengths are in any one unit, such as points."""

    text: str
    left: float
    right: float
    depth: float
    """Of the baseline; it grows down the page."""
    size: float
    fixed_pitch: bool = False


Page = list[Line]


@dataclass(frozen=True, slots=True)
class Setting:
    """How a document's body text is set."""

    size: float
    leading: float
    """From one baseline to the next."""
    measure: float
    """The width of a full line; infinite if lines are not wrapped."""


def setting_of(pages: Sequence[Page]) -> Setting:
    """Return the commonest size, and the spacing and width of lines that evidently run on."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=1)
    pairs = [(a, b) for page in pages for a, b in pairwise(page) if b.depth > a.depth]
    wraps = [(a, b) for a, b in pairs if _runs_on(a, b)]
    steps = [(b.depth - a.depth) * size / a.size for a, b in wraps or pairs]
    widths = [a.right - a.left for a, _ in wraps]
    # Above the median, since indented passages wrap short of the full width.
    measure = sorted(widths)[len(widths) * 2 // 3] if widths else float("inf")
    return Setting(size, median(steps or [size]), measure)


def paragraphs(pages: Sequence[Page], setting: Setting) -> list[Block]:
    """Return the pages' paragraphs. One that runs over a page's end counts to the earlier page."""
    mend = hyphen_mender("\n".join(line.text for page in pages for line in page))
    groups: list[list[Line]] = []
    current: list[Line] = []
    for page in pages:
        for line in page:
            if not (current and _continues(current[-1], line, setting)):
                groups.append(current := [])
            current.append(line)
        groups.append([])
    return [_block(group, setting, mend) if group else PAGE_BREAK for group in groups[:-1]]


def joined(lines: Iterable[str], mend: Callable[[str, str], str]) -> str:
    """Return wrapped lines as one, with a space where the script has spaces."""
    parts = [""]
    for line in lines:
        last = parts[-1]
        if last[-1:] in HYPHENS and last[-2:-1].isalnum():
            start, space, head = last.rpartition(" ")
            parts[-1:] = [start + space, mend(head, line)]
        elif not last or _UNSPACED.match(last[-1]) or _UNSPACED.match(line):
            parts.append(line)
        else:
            parts += [" ", line]
    return "".join(parts)


def _block(lines: list[Line], setting: Setting, mend: Callable[[str, str], str]) -> Block:
    text = joined((line.text for line in lines), mend)
    if all(line.fixed_pitch for line in lines):
        return Block(text, Kind.CODE)
    is_heading = lines[0].size > 1.1 * setting.size and len(lines) <= 4
    return Block(text, prominence=lines[0].size if is_heading else 0)


def _runs_on(above: Line, below: Line) -> bool:
    """Return whether the words alone show that a sentence goes on in the next line."""
    if above.right - above.left < _SHORTEST_MEASURE * above.size or ends_sentence(above.text):
        return False
    unspaced = _UNSPACED.match(above.text[-1]) and _UNSPACED.match(below.text)
    # Chinese has no lower case, but headings and items seldom have a comma or a full stop.
    return below.text[0].islower() or bool(unspaced and _CHINESE_PAUSE.search(above.text))


def _continues(above: Line, below: Line, setting: Setting) -> bool:
    if abs(above.size - below.size) > 0.12 * above.size:
        return False
    if above.text[-1] in HYPHENS and above.text[-2:-1].isalpha() and below.text[0].islower():
        return True
    # In lines of the body. A step up the page is a new column or page.
    step = (below.depth - above.depth) / setting.leading * setting.size / above.size
    if step > 1.3 or _are_entries(above.text, below.text):
        return False
    if above.size > 1.1 * setting.size and not ends_sentence(above.text):
        return step > 0  # a title of several lines
    runs_on = _runs_on(above, below)
    if runs_on and below.text[0].islower():
        return not (below.fixed_pitch and above.text.endswith(":"))
    if above.fixed_pitch != below.fixed_pitch or (above.fixed_pitch and not runs_on):
        return False
    return (step > 0 or runs_on or _stops_midway(above.text)) and _is_full(above, below, setting)


def _are_entries(above: str, below: str) -> bool:
    """Return whether two lines belong to different entries of some list."""
    return bool(
        _ITEM.match(below) or has_leader(above) or (definitions(above) and definitions(below))
    )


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
