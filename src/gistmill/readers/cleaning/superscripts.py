"""Tells a footnote's mark from a superscript that is part of what is said, also in office runs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_RAISED = str.maketrans("0123456789+-−–()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ")
_RAISABLE = re.compile(r"[-−–+\d()n]+", re.ASCII)
_LOOK_BACK = 24
_LONGEST_MARK = 40

_NOTE = r"(?:\d{1,3}[a-h]?|[a-z]|[*†‡]{1,3}|[①-⑳])"
# `[3]`, `note 1`, `*`, `1,2`, `(a, b)` and `4–6` are marks wherever they stand.
_CITATION = re.compile(
    rf"(?:\[[^\[\]]*\][\s,]*)+|[*∗†‡§¶]+|[(（]?{_NOTE}(?:\s*[,，、;–-]\s*{_NOTE})+[)）]?"
    r"|[(（【〔]?(?:(?i:note|nb|fn|ref|прим|сноска)\.?\s?\d{1,3}|[注註]释?\s?[\d一二三四五六七八九十]*)[)）】〕]?"
    r"|[【〔［]\d{1,3}[】〕］]"
)
_NOTE_NUMBER = re.compile(r"[(（]?(?:\d{1,3}[a-h]?|[a-z])[)）,]?|[ivx]{2,5}|[①-⑳]+")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|[eè]re?|[eè]me|[eoa]|-?[а-я]{1,3}")
_EXPONENT = re.compile(
    r"[-−–+]?(?:\d+(?:[./]\d+)?|\d*[a-zα-ω])(?:[-−–+]\w?)?|[-−–+]|\([i-n]\)|[i-n],\s?[i-n]"
)
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d$")
# What can have a power: a number, a unit, a symbol of one letter, or a formula in brackets.
_BASE = re.compile(
    r"(?:\d|(?<![A-Za-zА-Яа-яЁё'’])(?:[A-Za-zα-ωΑ-ΩмМс]|(?i:[kcdhmnµμ]m|[ксдм]м|ft|yd)|мкм|mi|sec"
    r"|sin|cos|tan|log|mc|[a-cπ][xyr])|(?:\d\s?|/)(?:in|inch|miles?|met(?:er|re)s?|сек)"
    r"|[\d/每十百千万亿]\s?(?:[千分厘毫微纳]?米|公[里分尺]|英[寸尺里]|秒)|[㎜㎝㎞ｍ]"
    r"|[-+−*/=]\s?\w{1,2}\))$"
)
LEAST_RISE = 5
"""In half-points, for a superscript. Less only evens out a baseline."""
_TEXT_BEFORE = 40


def raised(before: str, mark: str) -> str:
    """Return what to write for the superscript `mark` that follows the text `before`.

    A footnote's mark gives nothing, a power is written raised, and letters stay as they are:

    >>> [raised(*pair) for pair in [("irrigation", "12"), ("5 m", "2"), ("the 1", "st")]]
    ['', '²', 'st']
    """
    text = mark.strip()
    if not text or len(text) > _LONGEST_MARK:
        return mark
    start = mark.index(text)
    return mark[:start] + _written(before[-_LOOK_BACK:], text) + mark[start + len(text) :]


def _written(before: str, mark: str) -> str:
    if not before.strip():
        return f"{mark} "  # the number that opens a footnote must not join its first word
    if before[-1].isdigit() and _ORDINAL.fullmatch(mark):
        return mark
    if _BASE.search(before) and not _YEAR.search(before) and _EXPONENT.fullmatch(mark):
        return _power(mark)
    if _CITATION.fullmatch(mark):
        return ""
    if _NOTE_NUMBER.fullmatch(mark):
        # After a word and a space, it may belong to what follows, as in "the ¹⁴C method".
        return _power(mark) if before[-1].isspace() and before[-2].isalpha() else ""
    if _RAISABLE.fullmatch(mark):
        return _power(mark)  # a charge, or a negative power of any unit
    return "™" if mark == "TM" else mark


def _power(mark: str) -> str:
    return mark.translate(_RAISED) if _RAISABLE.fullmatch(mark) else f"^{mark}"


class Run(NamedTuple):
    text: str
    is_raised: bool = False
    points: float = 0
    """The size of the type, or 0 where that is unknown or says nothing."""


def text_of(runs: Iterable[Run]) -> str:
    """Return the runs' text without the marks of footnotes. A mark may span several runs."""
    parts, before, mark = [], "", ""
    for run in [*runs, Run("")]:
        if run.is_raised:
            mark += run.text
        else:
            parts.append(raised(before, mark) + run.text if mark else run.text)
            before, mark = (before + parts[-1])[-_TEXT_BEFORE:], ""
    return "".join(parts)
