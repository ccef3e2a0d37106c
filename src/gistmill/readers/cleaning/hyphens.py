"""Tells a hyphen that splits a word at a line's end from one that belongs to the word."""

import re
from collections.abc import Callable
from functools import cache

from gistmill.text.languages.registry import LANGUAGES

HYPHENS = "-\u2010\u00ad"
_WORD = re.compile(r"\w+(?:-\w+)*")
_ALONE = frozenset({"and", "or", "to", "и", "или"})
_PARTICLES = frozenset({"то", "либо", "нибудь", "таки"})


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
        if second in _ALONE and not is_word(first + second):
            return f"{head} {tail}"  # "pre- and post-war"
        if f"{first}-{second}".lower() in vocabulary() or _is_compound(first, second):
            return head + tail
        return head[:-1] + tail

    return mend


def _is_compound(before: str, after: str) -> bool:
    first, second = before.rpartition("-")[2], after.partition("-")[0]
    joined = first + second
    is_one_case = joined.islower() or joined.istitle() or joined.isupper()
    if len(first) == 1 or not joined.isalpha() or not is_one_case:
        return True  # "B-spline", "COVID-19", "anti-American"
    if len(first) > 3 and is_word(f"{first}-{second}"):
        return True
    if is_word(joined) or is_word(joined.removesuffix("s")):
        return False
    if "-" in before + after or second in _PARTICLES or is_word(f"{first}-{second}"):
        return True
    if first.istitle() and len(first) < 4 and not second.endswith(("ed", "ing")):
        return False  # a name's first syllable may happen to be a word: "Ash-croft"
    # Names are in no dictionary, nor are the first halves of Russian adjectives: "научно-".
    can_lead = is_word(first) or (len(first) > 4 and (first.istitle() or first.endswith("о")))
    return can_lead and len(second) > 2 and is_word(second)


def is_word(word: str) -> bool:
    return LANGUAGES["en" if word.isascii() else "ru"].knows(word.lower())
