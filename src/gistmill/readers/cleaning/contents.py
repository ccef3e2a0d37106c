"""Finds where a table of contents ends."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from gistmill.readers.cleaning.blocks import Block, ends_sentence, is_prose

_PAGE = r"(?:\d{1,4}|[ivxIVX]{1,6})$"
_LEADER = re.compile(rf"(?:(?:[.·…_] ?){{4}}|……)\s*{_PAGE}")
_ENDS_IN_PAGE = re.compile(rf"(?:[\s.…]|(?<=[\u4e00-\u9fff])){_PAGE}")
_NUMBERED = re.compile(r"\d+[.\s]")
_LAST_NUMBER = re.compile(r"\d{1,4}$")
_LINES_OF_AN_ENTRY = 3
_NO_LETTER = re.compile(r"[\W\d_]+")


def has_leader(text: str) -> bool:
    """Return whether the text ends in a row of dots and a page number."""
    return _LEADER.search(text[-16:]) is not None


def wording(text: str) -> str:
    """Return what an entry has in common with its heading: the letters."""
    return _NO_LETTER.sub("", text[:200]).lower()


def contents_end(blocks: Sequence[Block], start: int, repeated: Container[str]) -> int:
    """Return the end of the entries: they have page numbers, or else wordings that come again."""
    height = blocks[start - 1].prominence
    first = wording(blocks[start].text) if start < len(blocks) else ""
    end, is_paged = start, False
    for at in range(start, len(blocks)):
        block, text = blocks[at], blocks[at].text
        if at - end >= _LINES_OF_AN_ENTRY:
            break
        is_next_section = block.prominence >= (height or float("inf"))  # such as `Chapter 1`
        if has_leader(text) or (
            _ENDS_IN_PAGE.search(text[-8:]) and not (is_prose(text) or is_next_section)
        ):
            end, is_paged = at + 1, is_paged or at < start + 2
        elif _is_body(text, repeated) or (at > start and wording(text) == first):
            break
        elif not is_paged and wording(text) in repeated:
            end = at + 1
    return end


def _is_body(text: str, repeated: Container[str]) -> bool:
    """A question or a numbered sentence is an entry if it comes again, as a heading."""
    may_be_heading = text.endswith(("?", "？")) or _NUMBERED.match(text)
    is_entry = may_be_heading and wording(text) in repeated
    return len(text) > 300 or (ends_sentence(text) and is_prose(text) and not is_entry)


def lists_sections(entries: Sequence[Block], repeated: Container[str]) -> bool:
    """A box has contents too, but they have no leaders, and do not come again as headings."""
    found = sum(has_leader(entry.text) or wording(entry.text) in repeated for entry in entries)
    return 3 * found >= len(entries)


def pages_rise(entries: Sequence[Block]) -> bool:
    """Prices and quantities also follow dots or a heading `Contents`, but in no order."""
    pages = [int(page[0]) for entry in entries if (page := _LAST_NUMBER.search(entry.text[-8:]))]
    return 4 * sum(after < before for before, after in pairwise(pages)) <= len(pages)
