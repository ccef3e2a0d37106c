"""The parts of a document as every format reports them, and how to tell prose among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

IDEOGRAPHS = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""For a character class: what is written without spaces, its punctuation included."""

_WORD = re.compile(rf"[\u3400-\u9fff]{{1,2}}|[^\W\d_{IDEOGRAPHS}]+")
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’»)）\]]*$""")
_LONG_WORDS = 16


class Kind(Enum):
    PARAGRAPH = auto()
    ROW = auto()  # a table's row, with tabs between the cells
    CODE = auto()  # marked as code, or set in a fixed-pitch font
    PAGE_BREAK = auto()


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    kind: Kind = Kind.PARAGRAPH
    prominence: float = 0
    """0 for body text, and the greater the higher a heading stands; comparable with points."""


PAGE_BREAK = Block("", Kind.PAGE_BREAK)


def heading_prominence(level: int) -> float:
    """Return the prominence of a heading of level 1 to 9. Level 0 is the title's."""
    return 16 - level if level else 1000


def table_row(cells: Sequence[Sequence[Block]]) -> list[Block]:
    """Return a row as one block, or as its cells' own blocks if the table only lays out a page."""
    blocks = [block for cell in cells for block in cell]
    if len(blocks) < 2 or any(len(cell) > 3 for cell in cells) or any(b.prominence for b in blocks):
        return blocks
    kind = Kind.CODE if all(block.kind is Kind.CODE for block in blocks) else Kind.ROW
    return [Block("\t".join(block.text for block in blocks), kind)]


def word_count(text: str) -> int:
    """Return the number of words, at two characters to a Chinese word."""
    return len(_WORD.findall(text))


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def is_prose(text: str) -> bool:
    """Return whether the text is a sentence, or too long for a label. No guess removes prose."""
    return word_count(text[:400]) >= (4 if ends_sentence(text) else _LONG_WORDS)
