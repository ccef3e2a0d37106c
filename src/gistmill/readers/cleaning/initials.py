"""Gives a drop cap back to its word."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from gistmill.readers.cleaning.blocks import LARGE_POINTS, Block, Kind, heading_prominence, is_prose
from gistmill.readers.cleaning.hyphens import is_word
from gistmill.readers.cleaning.pages import UNSPACED, Line, Page

SMALLEST_INITIAL = 1.7
"""In sizes of the text beside it."""
_WORDS_OF_ONE_LETTER = "AIOАВИКОСУЯ"
_QUOTES = "\"'“‘«"
_LINES_BESIDE = 24
_LETTERS = re.compile(r"[^\W\d_]+(?=[\s,.:;!?'’-]|$)")


def is_initial(text: str) -> bool:
    """Return whether the text is one capital or ideograph, perhaps after a quotation mark."""
    letter = text.lstrip(_QUOTES)
    return len(letter) == 1 and letter.isalpha() and not letter.islower()


def is_letter(text: str) -> bool:
    """Return whether the text is one letter. An ideograph is a word."""
    return len(text) < 3 and is_initial(text.upper()) and not UNSPACED.match(text[-1])


def with_initials_joined(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with each drop cap at the start of the paragraph after it."""
    joined: list[Block] = []
    for block in blocks:
        if joined and _is_drop_cap(joined[-1], block):
            joined[-1] = replace(block, text=_with_initial(joined[-1].text, block.text))
        else:
            joined.append(block)
    return [Block(b.text) if b.kind is Kind.DROP_CAP else b for b in joined]


def _is_drop_cap(initial: Block, block: Block) -> bool:
    """Without markup, large type or the dictionary must show that the letter begins a word."""
    if initial.kind is Kind.DROP_CAP:
        return block.kind is not Kind.PAGE_BREAK
    if not (is_letter(initial.text) and is_initial(initial.text) and block.text):
        return False
    letter, rest = initial.text[-1], _first_word(block.text)
    if not (initial.kind is block.kind is Kind.PARAGRAPH and rest) or block.prominence:
        return False
    if rest[0].upper() == letter:  # an entry under its letter in a glossary
        return False
    if LARGE_POINTS <= initial.prominence < heading_prominence(0) and rest.islower():
        return True
    if rest.istitle() or not is_prose(block.text):
        return False
    is_fragment = rest.islower() and not (initial.prominence or is_word(rest))
    return is_fragment or is_word(letter + rest)


def _first_word(text: str) -> str:
    return match[0] if (match := _LETTERS.match(text)) else ""


def _with_initial(initial: str, text: str) -> str:
    """Return `Harbour cranes` for `H` and `arbour cranes`, but `A crane` for `A` and `crane`."""
    rest = _first_word(text)
    is_apart = initial[-1] in _WORDS_OF_ONE_LETTER and rest and is_word(rest)
    return f"{initial} {text}" if is_apart and not is_word(initial[-1] + rest) else initial + text


def with_drop_caps(page: Page) -> Page:
    """Return the page with each lone large letter put before the first line beside it.

    The letter may be stored anywhere, also after its paragraph.
    """
    initials = [line for line in page if len(line.text) < 3 and is_initial(line.text)]
    if not initials:
        return page
    ordered = sorted(page, key=attrgetter("depth"))
    changed: dict[int, Line | None] = {}
    for initial in initials:
        top = bisect_left(ordered, initial.depth - initial.size, key=attrgetter("depth"))
        beside = (line for line in ordered[top : top + _LINES_BESIDE] if _is_beside(initial, line))
        first = next(beside, None)
        if first and id(first) not in changed and _may_follow(first.text):
            changed[id(initial)] = None
            text = _with_initial(initial.text, first.text)
            changed[id(first)] = first._replace(text=text, left=initial.left)
    return [kept for line in page if (kept := changed.get(id(line), line))]


def _is_beside(initial: Line, line: Line) -> bool:
    return (
        initial.size >= SMALLEST_INITIAL * line.size
        and initial.depth - 0.75 * initial.size < line.depth < initial.depth + line.size / 2
        and initial.left < line.left < initial.right + 0.4 * initial.size + line.size
    )


def _may_follow(text: str) -> bool:
    """An index has large letters too, but its entries start with a capital of their own."""
    return text[0].islower() or text[:2].isupper() or UNSPACED.match(text) is not None
