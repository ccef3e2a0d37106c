"""Words, word pairs and character n-grams, hashed straight from the characters of a text.

A gram is a 32-bit hash whose two low bits give its kind. It needs no tokeniser, stemmer or
vocabulary, so it is the same in every language, batch and process. In scripts written without
spaces each character stands as a word.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.compiled import kernel
from gistmill.records import Record

WORD, SYMBOL, PAIR, CHARACTERS = range(4)  # kinds of gram; a number counts as a symbol
_SPACE, _LETTER, _DIGIT, _MARK, _IDEOGRAPH = range(5)  # kinds of character
_PLANE = 0x10000
_LEAD_CHARACTERS = 150  # where half of the lead's extra weight is left
_BATCH = 256  # texts decoded at a time
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / golden ratio


@dataclass(frozen=True)
class GramKinds(Record):
    """Which grams to take from a text."""

    shortest: int  # characters
    longest: int
    words: bool  # words and word pairs too, which then replace n-grams of ideographs
    lead: float = 0.0  # the extra weight of a gram that opens the text


@dataclass(frozen=True)
class GramCounts:
    """The distinct grams of each text, in the order in which they first end."""

    starts: Ints  # (texts + 1,) int64 offsets
    grams: Ints  # (entries,) uint32
    values: Floats  # (entries,) float32 (1 + log count) × (1 + lead / (1 + first offset / 150))


def locate_grams(text: str, kinds: GramKinds) -> tuple[Ints, Ints]:
    """Return every gram of a text, and the offset of its last character."""
    room = _room(len(text), kinds)
    grams, ends = np.empty(room, np.uint32), np.empty(room, np.int32)
    shape = kinds.shortest, kinds.longest, kinds.words
    found = _hash_grams(_codes(text), _alphabet(), *shape, grams, ends)
    return grams[:found], ends[:found]


def count_grams(texts: Sequence[str], kinds: GramKinds) -> GramCounts:
    # Room for the worst case costs nothing: only the pages that are written take memory.
    room = _room(sum(map(len, texts)) + len(texts), kinds)
    starts = np.zeros(len(texts) + 1, np.int64)
    grams, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    for first in range(0, len(texts), _BATCH):
        batch = texts[first : first + _BATCH]
        codes, offsets = _codes("".join(batch)), np.cumsum([0, *map(len, batch)])
        shape = kinds.shortest, kinds.longest, kinds.words, float(kinds.lead)
        widest = _room(max(map(len, batch)), kinds)
        _count_grams(codes, offsets, _alphabet(), shape, widest, starts[first:], grams, values)
    return GramCounts(starts, grams[: starts[-1]], values[: starts[-1]])


def _room(characters: int, kinds: GramKinds) -> int:
    return (characters + 1) * (kinds.longest - kinds.shortest + 1 + 2 * kinds.words)


def _codes(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _alphabet() -> Ints:
    """Return `folded code << 3 | kind` for each character of the Basic Multilingual Plane."""

    def describe(character: str) -> int:
        category = unicodedata.category(character)
        if category[0] in "ZC":
            return ord(" ") << 3 | _SPACE
        if category == "Lo" and unicodedata.east_asian_width(character) == "W":
            return ord(character) << 3 | _IDEOGRAPH
        kind = {"L": _LETTER, "M": _LETTER, "N": _DIGIT}.get(category[0], _MARK)
        folded = unicodedata.normalize("NFKC", character).lower().replace("ё", "е")
        return ord(folded[0]) << 3 | kind

    return np.array([describe(chr(code)) for code in range(_PLANE)], np.uint32)


@kernel
def _extend(state: np.uint64, value: np.uint64) -> np.uint64:
    mixed = (state ^ value) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@kernel
def _gram(state: np.uint64, kind: int) -> np.uint32:
    return np.uint32((state * _MULTIPLIER) >> np.uint64(34) << np.uint64(2) | np.uint64(kind))


@kernel
def _hash_grams(
    codes: Ints, alphabet: Ints, shortest: int, longest: int, words: bool, grams: Ints, ends: Ints
) -> int:
    """Write the grams of one text and where each ends; return how many there are."""
    empty = np.uint64(0)
    recent = np.full(8, ord(" "), np.uint64)  # a ring of the last characters
    seen = run = 1
    word = last_word = empty
    word_kind, last_kind, found = SYMBOL, _SPACE, 0
    for position in range(len(codes) + 1):
        code = codes[position] if position < len(codes) else ord(" ")
        entry = alphabet[code] if code < _PLANE else code << 3 | _MARK
        character, kind = np.uint64(entry >> 3), entry & 7
        if kind == _SPACE and last_kind == _SPACE:
            continue
        if words and word != empty and (kind != last_kind or kind >= _MARK):
            grams[found] = _gram(word, word_kind)
            grams[found + 1] = _gram(_extend(last_word * _MULTIPLIER, word), PAIR)
            ends[found] = ends[found + 1] = position - 1
            found += 2
            word, last_word = empty, word
        if kind != _SPACE:
            word = _extend(word, character)
            word_kind = WORD if kind in (_LETTER, _IDEOGRAPH) else SYMBOL
        last_kind = kind
        recent[seen & 7] = character
        seen += 1
        run = 0 if words and kind == _IDEOGRAPH else run + 1
        state = empty
        for length in range(1, min(run, longest) + 1):
            state = _extend(state, recent[(seen - length) & 7])
            if length >= shortest:
                grams[found] = _gram(state, CHARACTERS)
                ends[found] = position - (kind == _SPACE)
                found += 1
    return found


@kernel
def _count_grams(
    codes: Ints,
    offsets: Ints,
    alphabet: Ints,
    shape: tuple[int, int, bool, float],
    widest: int,
    starts: Ints,
    grams: Ints,
    values: Floats,
) -> None:
    """Append each text's distinct grams, found with an open-addressed table that stays in cache."""
    shortest, longest, words, lead = shape
    every, ends = np.empty(widest, np.uint32), np.empty(widest, np.int32)
    slots = np.empty(8 * widest, np.int32)
    for text in range(len(offsets) - 1):
        own = codes[offsets[text] : offsets[text + 1]]
        found = _hash_grams(own, alphabet, shortest, longest, words, every, ends)
        distinct, counts = grams[starts[text] :], values[starts[text] :]
        size, filled = 1, 0
        while size < 4 * found:
            size *= 2
        for slot in range(size):
            slots[slot] = -1
        for index in range(found):
            slot = (every[index] >> 2) & (size - 1)
            while slots[slot] >= 0 and distinct[slots[slot]] != every[index]:
                slot = (slot + 1) & (size - 1)
            if slots[slot] < 0:
                slots[slot], distinct[filled], counts[filled] = filled, every[index], 0
                ends[filled] = ends[index]
                filled += 1
            counts[slots[slot]] += 1
        for index in range(filled):
            if counts[index] > 1:
                counts[index] = 1 + np.log(counts[index])
            counts[index] *= 1 + lead * _LEAD_CHARACTERS / (_LEAD_CHARACTERS + ends[index])
        starts[text + 1] = starts[text] + filled
