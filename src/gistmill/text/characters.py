"""What the tokeniser knows of a character, and how spellings are made comparable."""

import html
import re
import unicodedata
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np

from gistmill.arrays import Ints


class Kind(IntEnum):
    """Classes of characters. Those up to MARK make up spaced words, so the order matters."""

    UNSEEN = 0
    LOWER = 1
    UPPER = 2
    CASELESS = 3
    DIGIT = 4
    MARK = 5  # accents, soft hyphens and joiners: part of a word, never its start
    IDEOGRAPH = 6  # starts a word
    IDEOGRAPH_TAIL = 7  # continues one; only the segmenter can tell
    SPACE = 8
    NEWLINE = 9
    PAGE_BREAK = 10
    PERIOD = 11
    TERMINATOR = 12
    JOINER = 13  # a hyphen or underscore
    APOSTROPHE = 14
    PUNCTUATION = 15


_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufe0e\ufe0f"
_SPECIAL = {
    character: kind
    for characters, kind in [
        ("\n\r\x85\u2028", Kind.NEWLINE),
        ("\f\v\u2029", Kind.PAGE_BREAK),
        ("\t\u200b\u200e\u200f\ufeff", Kind.SPACE),
        (".．", Kind.PERIOD),
        ("!?…。｡！？؟।", Kind.TERMINATOR),
        ("-_‐‑－", Kind.JOINER),
        ("'’", Kind.APOSTROPHE),
        ("₀₁₂₃₄₅₆₇₈₉", Kind.DIGIT),
        (_INVISIBLE, Kind.MARK),
    ]
    for character in characters
}
_BY_CATEGORY = {
    category: kind
    for categories, kind in [
        ("Ll", Kind.LOWER),
        ("Lu Lt", Kind.UPPER),
        ("Lo Lm Nl", Kind.CASELESS),
        ("Nd", Kind.DIGIT),
        ("Mn Mc", Kind.MARK),
        ("Zs", Kind.SPACE),
    ]
    for category in categories.split()
}
# Filled in as characters turn up: classifying all of Unicode would take a second a process.
_KINDS = np.zeros(0x110000, np.uint8)
_RESPELLINGS = str.maketrans("ё’‐", "е'-", _INVISIBLE)
_ENTITY = re.compile("&(?:[A-Za-z]{2,8}|#[0-9]{2,6}|#[xX][0-9A-Fa-f]{2,5});")
_STRESS = re.compile("(?<=[а-я])[\u0300\u0301]")


def code_points(text: str) -> Ints:
    """Return a read-only uint32 array with one item for each character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def kinds_of(codes: Ints) -> Ints:
    """Return the uint8 Kind of each code point."""
    kinds = _KINDS[codes]
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == Kind.UNSEEN.value])).tolist():
        _KINDS[code] = _kind(chr(code))
    return _KINDS[codes]


def _kind(character: str) -> Kind:
    # The segmenter leaves each hiragana alone, which parts Japanese words from their endings.
    if _script(character) in ("CJK", "HIRAGANA"):
        return Kind.IDEOGRAPH
    by_category = _BY_CATEGORY.get(unicodedata.category(character), Kind.PUNCTUATION)
    return _SPECIAL.get(character, by_category)


def mark_entities(text: str, kinds: Ints) -> None:
    """Let each HTML entity stand for its character: "caf&eacute;" is one word, "&lt;" is none."""
    for match in _ENTITY.finditer(text):
        start, end = match.span()
        kind = _entity_kind(match[0])
        if kind == Kind.APOSTROPHE:  # "don&#39;t", "AT&amp;T"
            is_inside = max(kinds[start - 1], kinds[end]) <= Kind.UPPER and text[end] != "s"
            kind = Kind.MARK if is_inside else Kind.PUNCTUATION
        kinds[start:end] = kind


@lru_cache(1 << 10)
def _entity_kind(entity: str) -> int:
    character = html.unescape(entity)
    if character in ("&", "'", "’"):
        return Kind.APOSTROPHE.value
    kind = _kind(character) if len(character) == 1 else Kind.PUNCTUATION
    return int(kind if kind <= Kind.MARK or kind == Kind.SPACE else Kind.PUNCTUATION)


def fold(form: str) -> str:
    """Return a word in lower case, with one spelling for wide letters, ligatures, ё and stress."""
    if "&" in form:
        form = _ENTITY.sub(lambda match: html.unescape(match[0]), form)
    if form.isascii():
        return form.lower()
    word = unicodedata.normalize("NFKC", form).lower()
    if word.isalpha():
        return word.replace("ё", "е")
    return _STRESS.sub("", word.translate(_RESPELLINGS))


def script_of(form: str) -> str:
    """Return the script of a word's last letter, which takes the ending in `IT-компании`.

    Scripts go by the first word of their letters' Unicode names: LATIN, CYRILLIC, CJK and so on.
    Numbers count as LATIN.
    """
    if not form.isascii():
        for character in reversed(form):
            if script := _script(character):
                return script
    return "LATIN"


@cache
def _script(character: str) -> str:
    if unicodedata.category(character) not in ("Ll", "Lu", "Lt", "Lo"):
        return ""
    plain = unicodedata.normalize("NFKC", character)[0]
    return unicodedata.name(plain, "").partition(" ")[0]
