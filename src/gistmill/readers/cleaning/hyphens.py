"""Tells a hyphen that splits a word at a line's end from one that belongs to the word."""

import re
from collections.abc import Callable
from functools import cache

from gistmill.text.languages.registry import LANGUAGES

HYPHENS = "-\u2010\u00ad"
_WORD = re.compile(r"\w+(?:-\w+)*")
_ALONE = frozenset({"and", "or", "to", "и", "или"})


def hyphen_mender(text: str) -> Callable[[str, str], str]:
    """Return a function that joins a word ending in a hyphen to the next line's first word.

    The document's own spelling decides, and failing that, a dictionary.
    """

    @cache
    def vocabulary() -> frozenset[str]:
        return frozenset(_WORD.findall(" ".join(set(text.lower().split()))))

    def mend(head: str, tail: str) -> str:
        left, right = _WORD.search(head[-40:][::-1]), _WORD.match(tail)
        if head.endswith("\u00ad"):
            return head[:-1] + tail
        if left is None or right is None or left.start() > 1:
            return head + tail
        first, second = left[0][::-1], right[0]
        if (first + second).lower() in vocabulary():
            return head[:-1] + tail
        if second in _ALONE and not _is_word(first.lower() + second):
            return f"{head} {tail}"  # "pre- and post-war"
        if f"{first}-{second}".lower() in vocabulary() or _is_compound(first, second):
            return head + tail
        return head[:-1] + tail

    return mend


def _is_compound(first: str, second: str) -> bool:
    first, second = first.rpartition("-")[2], second.partition("-")[0]
    joined = first + second
    if not joined.isalpha() or not (joined.islower() or joined.istitle() or joined.isupper()):
        return True  # "COVID-19", "anti-American", "IP-based"
    first, second = first.lower(), second.lower()
    if _is_word(first + second):
        return False
    # The first half of a Russian compound adjective is no word alone: "научно-", "социально-".
    is_stem = len(first) > 4 and first.endswith("о")
    return _is_word(f"{first}-{second}") or (
        len(second) > 2 and (is_stem or _is_word(first)) and _is_word(second)
    )


def _is_word(word: str) -> bool:
    return LANGUAGES["en" if word.isascii() else "ru"].knows(word)
