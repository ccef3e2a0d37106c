"""Gives a drop cap back to its word."""

from bisect import bisect_left
from operator import attrgetter

from gistmill.readers.cleaning.hyphens import is_word
from gistmill.readers.cleaning.pages import UNSPACED, Line, Page

SMALLEST_INITIAL = 1.7
"""In sizes of the text beside it."""
_WORDS_OF_ONE_LETTER = "AIOАВИКОСУЯ"
_QUOTES = "\"'“‘«"
_LINES_BESIDE = 24


def is_initial(text: str) -> bool:
    """Return whether the text is one capital or ideograph, perhaps after a quotation mark."""
    letter = text.lstrip(_QUOTES)
    return len(letter) == 1 and letter.isalpha() and not letter.islower()


def _with_initial(initial: str, text: str) -> str:
    """Return `Harbour cranes` for `H` and `arbour cranes`, but `A crane` for `A` and `crane`."""
    rest = text.partition(" ")[0].rstrip(",.:;!?")
    is_apart = initial[-1] in _WORDS_OF_ONE_LETTER and is_word(rest)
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
