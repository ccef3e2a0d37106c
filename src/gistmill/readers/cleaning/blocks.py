"""The parts of a document as every format reports them, and how to tell prose among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

IDEOGRAPHS = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""For a character class: what is written without spaces, its punctuation included."""

LARGE_POINTS = 17  # of a heading: Chinese official documents set their body in 16
LONGEST_HEADING = 300

_WORD = re.compile(rf"[\u3400-\u9fff]{{1,2}}|[^\W\d_{IDEOGRAPHS}]+")
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’»)）\]]*$""")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[A-ZА-ЯЁ])|(?<=[。！？])(?=.)")
_PAUSE = re.compile(r"""[-–—.,:;!?…。，、：；！？]["'”’»)）]*$""")
_STATEMENT_WORDS = 8
_LONG_WORDS = 16
_FEW_BLOCKS = 3
_MANY_BLOCKS = 12
_LONGEST_CELL = 2000


class Kind(Enum):
    PARAGRAPH = auto()
    ROW = auto()  # a table's row, with tabs between the cells
    CODE = auto()  # marked as code, or set in a fixed-pitch font
    PAGE_BREAK = auto()
    DROP_CAP = auto()  # marked as the beginning of the next block


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    kind: Kind = Kind.PARAGRAPH
    prominence: float = 0
    """0 for body text, and the greater the higher a heading stands; comparable with points."""
    is_verbatim: bool = False
    """Whether markup, and not only a font, says that it is code."""


PAGE_BREAK = Block("", Kind.PAGE_BREAK)
Cells = Sequence[Sequence[Block]]


def heading_prominence(level: int) -> float:
    """Return the prominence of a heading of level 1 to 9. Level 0 is the title's."""
    return 16 - level if level else 1000


def type_prominence(text: str, points: float) -> float:
    """Return the prominence that large type gives a paragraph, unless it is a sentence."""
    if points < LARGE_POINTS or len(text) >= LONGEST_HEADING:
        return 0
    return 0 if is_full_sentence(text) else points


def table_rows(rows: Sequence[Cells]) -> list[Block]:
    """Return a whole table's rows. Where most are plainly rows, the long ones are rows too."""
    is_grid = 2 * sum(_is_row(cells, False) for cells in rows) >= len(rows)
    return [block for cells in rows for block in table_row(cells, is_grid)]


def table_row(cells: Cells, in_grid: bool = False) -> list[Block]:
    """Return a row as one block, or as its cells' own blocks if the table only lays out a page."""
    if not _is_row(cells, in_grid):
        return [block for cell in cells for block in cell]
    return [Block("\t".join(filter(None, map(_cell_text, cells))), Kind.ROW)]


def _is_row(cells: Cells, in_grid: bool) -> bool:
    filled = [blocks for cell in cells if (blocks := [block for block in cell if block.text])]
    if len(filled) < 2:  # in a grid, the other cells are empty or merged with those above
        return in_grid and len(cells) > 1 and list(map(len, filled)) == [1]
    heights = [block.prominence for cell in filled for block in cell]
    if not all(heights) and max(heights) > heading_prominence(1):
        return False  # a title beside a logo or an address
    if any(map(_is_page, filled)):
        return False
    longest = max(filled, key=len)
    if any(heights):
        return len(longest) <= _FEW_BLOCKS
    is_short = sum(len(block.text) for block in longest) <= _LONGEST_CELL
    return in_grid or len(longest) <= _FEW_BLOCKS or (is_short and len(longest) <= _MANY_BLOCKS)


def _is_page(cell: Sequence[Block]) -> bool:
    """Return whether a cell has a heading above text, or a listing or a table of some length."""
    if len(cell) > 1 and any(a.prominence and not b.prominence for a, b in pairwise(cell)):
        return True
    lines = sum(block.text.count("\n") + 1 for block in cell if block.kind is not Kind.PARAGRAPH)
    return lines > _FEW_BLOCKS


def _cell_text(cell: Sequence[Block]) -> str:
    """Return a cell's paragraphs as one, with a mark between them so that no phrase spans two."""
    texts = [
        block.text.replace("\t", "; " if block.kind is Kind.ROW else " ").strip()
        for block in cell
        if block.text
    ]
    stopped = [text if _PAUSE.search(text[-4:]) else f"{text};" for text in texts[:-1]]
    return " ".join(stopped + texts[-1:])


def word_count(text: str) -> int:
    """Return the number of words, at two characters to a Chinese word."""
    return len(_WORD.findall(text))


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def is_prose(text: str) -> bool:
    """Return whether the text is a sentence, or too long for a label. No guess removes prose."""
    return word_count(text[:400]) >= (4 if ends_sentence(text) else _LONG_WORDS)


def is_full_sentence(text: str) -> bool:
    """Return whether the text is prose with a full stop, which a heading seldom has."""
    return text.endswith((".", "。")) and is_prose(text)


def is_statement(text: str) -> bool:
    """Return whether the text says more than a caption or a prompt needs to."""
    words = word_count(text[:400])
    if words >= (_STATEMENT_WORDS if ends_sentence(text) else _LONG_WORDS):
        return True
    return sum(word_count(sentence) > 2 for sentence in sentences(text)) > 1


def sentences(text: str) -> list[str]:
    return _BETWEEN_SENTENCES.split(text)
