"""Tells numbered headings from the items of a list, where nothing but the words can."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import word_count
from gistmill.readers.cleaning.contents import has_leader

_CHINESE = r"[\d一二三四五六七八九十百零]{1,6}"
_LATIN = r"\s(?:\d{1,3}|[IVX]{1,5}|[A-ZА-Я])(?:\s\(\w+\))?(?:[.:]?\s+|$)"
# From the highest division to the lowest.
NUMBER = (
    rf"(?:((?i:part|часть|раздел){_LATIN}|第{_CHINESE}(?:编|篇|部分)\s*)"
    rf"|((?i:chapter|annex|appendix|глава|приложение){_LATIN}|第{_CHINESE}章\s*|附录\s?[A-Z]\s*)"
    rf"|((?i:section){_LATIN}|第{_CHINESE}节\s*)"
    rf"|((?i:article|статья){_LATIN}|第{_CHINESE}条\s*)"
    r"|([IVX]{1,5}\.\s+|[一二三四五六七八九十]{1,3}、\s*)"
    r"|([（(][一二三四五六七八九十]{1,3}[）)]\s*)"
    r"|((?:[A-ZА-Я](?=\.\d)|\d{1,2})(?:\.\d{1,3}){0,6})(?:\.?\s+|[.、]?(?=[\u4e00-\u9fff])))"
)
"""A pattern for the number that opens a clause."""
LOWEST_RANK = 7
_NUMBER = re.compile(NUMBER)
_LONGEST_HEADING = 12  # words
_NO_HEADING = re.compile(r"[.,;:，。；：…]$|[，。；=]|[a-zа-я]{3}\. |\t|   |^\d+\s")
_LOWER_CASE_WORD = re.compile(r"\b(?!(?:of|and|for|from|the|to|in|on|or|with)\b)[a-zа-я]")
_DATE = re.compile(r"\d\d?\.? ?(?:\w+,? \d{4}\b|[月日])")


class Number(NamedTuple):
    rank: int
    """1 for a part, 2 for a chapter, and so on down to `LOWEST_RANK` for `4` and `4.2.1`."""
    path: tuple[str, ...]
    end: int


def number_of(text: str) -> Number | None:
    match = _NUMBER.match(text)
    if match is None or match.lastindex is None:
        return None
    rank = match.lastindex
    path = match[rank].split(".") if rank == LOWEST_RANK else [match[rank].strip()]
    return Number(rank, tuple(path), match.end())


def is_worded_as_heading(text: str) -> bool:
    """Return whether the text, without its number, is a few words and no sentence."""
    return (
        len(text) < 120
        and 0 < word_count(text) <= _LONGEST_HEADING
        and not (text[0].islower() or _NO_HEADING.search(text) or has_leader(text))
    )


def numbered_headings(paragraphs: Sequence[str]) -> dict[int, int]:
    """Return the position and rank of each paragraph that is a numbered heading.

    Such a heading has text or a subclause under it, where a list's item has the next item. Its
    number belongs to a series, which that of `12 Baker Street` does not.
    """
    numbers = [None, *map(number_of, paragraphs), None]
    worded = {at for at, n in enumerate(numbers[1:-1]) if n and _is_worded(paragraphs[at], n)}
    found: dict[int, Number] = {}
    for at in sorted(worded - {len(paragraphs) - 1}, reverse=True):
        before, number, after = numbers[at : at + 3]
        assert number is not None
        if before and (_is_next(before, number) or (at - 1 in worded and _ends(before, number))):
            continue
        # Subclauses that are bare entries themselves make a nested list.
        is_list = at + 1 in worded and at + 1 not in found and after and len(after.path) > 1
        if after is None or (_opens(number, after) and not is_list):
            found[at] = number
    ranks = Counter(number.rank for number in found.values())
    kept = {
        at for at, number in found.items() if number.rank < LOWEST_RANK and ranks[number.rank] > 1
    }
    decimal = sorted(at for at, number in found.items() if number.rank == LOWEST_RANK)
    for first, second in pairwise(decimal):
        if _may_follow(found[first].path, found[second].path):
            kept |= {first, second}
    kept.update(at for at in decimal if (n := numbers[at + 2]) and n.path[:-1] == found[at].path)
    # A heading that was missed breaks the series, but not the tie to a parent.
    paths = {found[at].path for at in kept}
    kept.update(at for at in decimal if len(found[at].path) > 1 and found[at].path[:-1] in paths)
    return {at: found[at].rank for at in kept}


def is_listed(paragraphs: Sequence[str], at: int) -> bool:
    """Return whether a paragraph numbered like `2.` stands right against `1.` or `3.`."""
    numbers = map(number_of, paragraphs[max(at - 1, 0) : at + 2])
    return any(a and b and len(a.path) == 1 and _is_next(a, b) for a, b in pairwise(numbers))


def _is_worded(text: str, number: Number) -> bool:
    words = text[number.end :]
    # Contracts put a full stop after a heading too, but that is in title case or very short.
    if word_count(words[:120]) < 3 or not _LOWER_CASE_WORD.search(words[:120]):
        words = words.removesuffix(".")
    return not _DATE.match(text) and (is_worded_as_heading(words) or not words)


def _is_next(before: Number, number: Number) -> bool:
    """Return whether two numbers are those of one list's items."""
    if number.rank < LOWEST_RANK:
        return before.rank == number.rank
    return before.rank == number.rank and before.path == _previous(number.path)


def _ends(before: Number, number: Number) -> bool:
    """Return whether the number follows a bare subclause, as in a table of contents."""
    return len(before.path) > len(number.path)


def _opens(number: Number, after: Number) -> bool:
    """Return whether the second number is that of a subclause, or starts a list."""
    return after.rank > number.rank or after.path[:-1] == number.path or after.path == ("1",)


def _may_follow(before: tuple[str, ...], path: tuple[str, ...]) -> bool:
    """Return whether a number is the next: after `2.3` comes `2.3.1`, `2.4`, `3` or `3.1`."""
    stems = [path, path[:-1]] if path[-1] == "1" and len(path) > 1 else [path]
    return path[:-1] == before or any(
        stem[-1].isdecimal() and _previous(stem) == before[: len(stem)] for stem in stems
    )


def _previous(path: tuple[str, ...]) -> tuple[str, ...]:
    return (*path[:-1], str(int(path[-1]) - 1))
