"""Finds where a table of contents ends."""

import re
from collections.abc import Container, Sequence

from gistmill.readers.cleaning.blocks import Block, is_prose

_PAGE = r"(?:\d{1,4}|[ivxIVX]{1,6})$"
_LEADER = re.compile(rf"(?:(?:[.·…_] ?){{4}}|……)\s*{_PAGE}")
_ENDS_IN_PAGE = re.compile(rf"(?:[\s.…]|(?<=[\u4e00-\u9fff])){_PAGE}")
_NUMBERED = re.compile(r"\d+[.\s]")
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
    end, is_paged = start, False
    for at in range(start, len(blocks)):
        text = blocks[at].text
        if at - end >= _LINES_OF_AN_ENTRY:
            break
        if has_leader(text) or (_ENDS_IN_PAGE.search(text[-8:]) and not is_prose(text)):
            end, is_paged = at + 1, is_paged or at < start + 2
        elif _is_body(text) or (at > start and wording(text) == wording(blocks[start].text)):
            break
        elif not is_paged and wording(text) in repeated:
            end = at + 1
    return end


def _is_body(text: str) -> bool:
    is_sentence = text.endswith((".", "。")) and is_prose(text)
    return len(text) > 300 or (is_sentence and not _NUMBERED.match(text))
