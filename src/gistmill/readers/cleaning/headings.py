"""Tells a printed page's headings by size, by weight or by number, and how any headings nest."""

import re
from collections.abc import Sequence

from gistmill.readers.cleaning.blocks import Block, Kind, is_full_sentence, word_count
from gistmill.readers.cleaning.clauses import (
    LOWEST_RANK,
    is_listed,
    is_worded_as_heading,
    number_of,
    numbered_headings,
)
from gistmill.readers.cleaning.contents import has_leader
from gistmill.readers.cleaning.pages import Line, Setting

_STEP = 0.01  # in font sizes; all the steps together stay below a larger font
_NUMBER = re.compile(
    r"(?:[A-ZА-Я](?=\.\d)|\d{1,3})(?:\.\d{1,3}[a-zA-Z]?)*(?=\.?(?:\s|[^\x00-\x7f]))"
    r"|(?i:annex|appendix|приложение|附录)\s*(?P<annex>[A-ZА-Я])(?![A-Za-zа-я])"
)


def with_headings(
    blocks: Sequence[Block], lines: Sequence[Sequence[Line]], setting: Setting
) -> list[Block]:
    """Return the blocks, each set in its `lines`, with a prominence for those that are headings."""
    texts = [at for at, block in enumerate(blocks) if block.kind is not Kind.PAGE_BREAK]
    wordings = [blocks[at].text for at in texts]
    numbered = numbered_headings(wordings)
    marked = list(blocks)
    for place, at in enumerate(texts):
        block, first = blocks[at], lines[at][0]
        under = lines[texts[place + 1]][0] if place + 1 < len(texts) else None
        is_text = block.kind is Kind.PARAGRAPH or (block.kind is Kind.CODE and setting.fixed_pitch)
        is_stamp = under is not None and under.turn != first.turn
        if not is_text or is_stamp or len(lines[at]) > 4 or setting.is_smaller(first):
            continue
        if setting.is_larger(first):
            if word_count(block.text) and not is_full_sentence(block.text):
                marked[at] = Block(block.text, prominence=first.size)
        elif place in numbered or (
            under
            and _is_bold(block.text, lines[at], under, setting)
            and not is_listed(wordings, place)
        ):
            number = number_of(block.text)
            steps = LOWEST_RANK + 1 - number.rank if number else 0
            marked[at] = Block(block.text, prominence=first.size * (1 + _STEP * steps))
    return _with_title(marked, setting)


def _is_bold(text: str, lines: Sequence[Line], under: Line, setting: Setting) -> bool:
    """Return whether a few bold words lead to plain text, or to a subclause."""
    if setting.bold or len(lines) > 2 or not all(line.bold for line in lines):
        return False
    if text[-1].isdigit() and has_leader(under.text):
        return False  # a chapter's entry in the contents
    number = number_of(text)
    # A numbered heading may end in a full stop, as it often does in Russian.
    words = text[number.end :].removesuffix(".") if number else text
    if not (is_worded_as_heading(words) or (number and not words)):
        return False
    return not under.bold or bool(number or number_of(under.text)) or under.size < lines[0].size


def _with_title(blocks: list[Block], setting: Setting) -> list[Block]:
    """Where all is set in one size, plain words at the start stand above a series of headings."""
    heights = [block.prominence for block in blocks[1:] if block.prominence]
    top = 1.1 * setting.size
    if len(heights) > 1 and max(heights) < top and blocks[0].kind is Kind.PARAGRAPH:
        text = blocks[0].text
        is_peer = blocks[0].prominence in heights or blocks[0].prominence > top
        if is_worded_as_heading(text) and not (number_of(text) or is_peer):
            blocks[0] = Block(text, prominence=top)
    return blocks


class Outline:
    """Takes the headings in their order."""

    def __init__(self) -> None:
        self._open: list[tuple[str, float]] = []  # the number and prominence of each

    def level_of(self, heading: str, prominence: float) -> int:
        """Return 1 for a heading at the top, and one more for each that it stands under.

        It stands under a more prominent one. Among equals, `4.2.1` stands under `4.2`, and
        `A.1` under `Annex A`.
        """
        number = match["annex"] or match[0] if (match := _NUMBER.match(heading)) else ""
        while self._open:
            above, height = self._open[-1]
            if height > prominence or (above and number.startswith(f"{above}.")):
                break
            self._open.pop()
        self._open.append((number, prominence))
        return len(self._open)
