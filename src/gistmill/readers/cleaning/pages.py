"""A printed page, as lines with their places, and how its body text is set."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import IDEOGRAPHS, ends_sentence

UNSPACED = re.compile(f"[{IDEOGRAPHS}]")
_CHINESE_PAUSE = re.compile("[，。；]")
_SHORTEST_MEASURE = 12  # in font sizes: about 25 letters


class Line(NamedTuple):
    """Lengths are in any one unit, such as points."""

    text: str
    left: float
    right: float
    depth: float
    """Of the baseline; it grows down the page."""
    size: float
    fixed_pitch: bool = False
    bold: bool = False
    gaps: tuple[tuple[float, float], ...] = ()
    """The left and right ends of each space wide enough to part cells. The text has a tab there."""
    turn: int = 0
    """In quarters, anticlockwise. The places are those on the page turned to read this line."""


Page = list[Line]


@dataclass(frozen=True, slots=True)
class Setting:
    """How a document's body text is set."""

    size: float
    leading: float
    """From one baseline to the next."""
    measure: float
    """The width of a full line; infinite if lines are not wrapped."""
    fixed_pitch: bool
    bold: bool

    def is_larger(self, line: Line) -> bool:
        return line.size > 1.1 * self.size

    def is_smaller(self, line: Line) -> bool:
        return line.size < 0.95 * self.size


def setting_of(pages: Sequence[Page]) -> Setting:
    """Return the commonest font, and the spacing and width of lines that evidently run on."""
    fonts: Counter[tuple[float, bool, bool]] = Counter()
    for page in pages:
        for line in page:
            fonts[line.size, line.fixed_pitch, line.bold] += len(line.text)
    size, fixed_pitch, bold = max(fonts, key=fonts.__getitem__, default=(1, False, False))
    pairs = [(a, b) for page in pages for a, b in pairwise(page) if b.depth > a.depth]
    wraps = [(a, b) for a, b in pairs if runs_on(a, b)]
    steps = [(b.depth - a.depth) * size / a.size for a, b in wraps or pairs]
    widths = [a.right - a.left for a, _ in wraps]
    # Above the median, since indented passages wrap short of the full width.
    measure = sorted(widths)[len(widths) * 2 // 3] if widths else float("inf")
    return Setting(size, median(steps or [size]), measure, fixed_pitch, bold)


def main_turn(page: Page) -> int:
    """Return the way in which most of a page's lines are turned."""
    return mode([line.turn for line in page] or [0])


def runs_on(above: Line, below: Line) -> bool:
    """Return whether the words alone show that a sentence goes on in the next line."""
    if above.right - above.left < _SHORTEST_MEASURE * above.size or ends_sentence(above.text):
        return False
    if below.text[0].islower():
        return True
    # Chinese has no lower case, but headings and items seldom have a comma or a full stop.
    unspaced = UNSPACED.match(above.text[-1]) and UNSPACED.match(below.text)
    return bool(unspaced and _CHINESE_PAUSE.search(above.text))
