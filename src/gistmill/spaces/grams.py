"""Words, word pairs and character n-grams, hashed straight from the characters of a text.

A gram is a 32-bit hash whose two low bits give its kind. It needs no tokeniser, stemmer or
vocabulary, so it is the same in every language, batch and process. In scripts written without
spaces each character stands as a word.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, starmap

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.kernels import kernel
from gistmill.records import Record
from gistmill.text.characters import code_points

WORD, SYMBOL, PAIR, CHARACTERS = range(4)  # kinds of gram; a number counts as a symbol
_SPACE, _LETTER, _DIGIT, _MARK, _IDEOGRAPH = range(5)  # kinds of character
_GAP = ord(" ") << 3 | _SPACE
_PLANE = 0x10000
_CACHED = 20_000  # grams of a text, past which a sparse hash table no longer pays
_DAMPED = 1 + np.log(np.maximum(np.arange(256), 1))
_LEAD_LETTERS = 150  # where half of the lead's extra weight is left
_MAX_LENGTH = 250_000  # characters that are read of one text
_BATCH = 400_000  # characters at a time
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / golden ratio


@dataclass(frozen=True)
class GramKinds(Record, name="GramKinds"):
    """Which grams to take from a text."""

    shortest: int  # characters
    longest: int
    words: bool  # words and word pairs too, which then replace n-grams of ideographs
    lead: float = 0.0  # the extra weight of a gram that opens the text


@dataclass(frozen=True)
class GramCounts:
    """The distinct grams of each text."""

    starts: Ints  # (texts + 1,) int64 offsets
    grams: Ints  # (entries,) uint32
    values: Floats  # (entries,) float32 (1 + log count) × (1 + lead / (1 + first offset / 150))


def locate_grams(text: str, kinds: GramKinds) -> tuple[Ints, Ints]:
    """Return every gram of a text, and the offset of its last character."""
    text = text[:_MAX_LENGTH]
    letters, places, grams, ends = np.empty((4, _room(len(text), kinds)), np.uint32)
    size = _fold(code_points(text), _alphabet(), letters, places)
    found = _hash_grams(letters[:size], kinds.shortest, kinds.longest, kinds.words, grams, ends)
    return grams[:found], places[ends[:found]]


def count_grams(texts: Sequence[str], kinds: GramKinds) -> GramCounts:
    texts = [text[:_MAX_LENGTH] for text in texts]
    # Room for the worst case costs nothing: only the pages that are written take memory.
    room = _room(sum(map(len, texts)) + 3 * len(texts), kinds)
    starts = np.zeros(len(texts) + 1, np.int64)
    grams, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    shape = kinds.shortest, kinds.longest, kinds.words, float(kinds.lead)
    for batch in batches(texts):
        lengths = np.array([0, *map(len, texts[batch])])
        codes, widest = code_points("".join(texts[batch])), _room(lengths.max(), kinds)
        filled = starts[batch.start :], grams, values
        _count_grams(codes, lengths.cumsum(), _alphabet(), shape, widest, *filled)
    # SciPy would copy a small view of a large array.
    grams.resize(starts[-1], refcheck=False)
    values.resize(starts[-1], refcheck=False)
    return GramCounts(starts, grams, values)


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Yield runs of texts that hold about the same number of characters."""
    batch = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum() // _BATCH
    return starmap(slice, pairwise(np.flatnonzero(np.diff(batch, prepend=-1, append=-1)).tolist()))


def _room(characters: int, kinds: GramKinds) -> int:
    return (characters + 3) * (kinds.longest - kinds.shortest + 1 + 2 * kinds.words)


@cache
def _alphabet() -> Ints:
    """Return `folded code << 3 | kind` for each character of the Basic Multilingual Plane."""

    def describe(character: str) -> int:
        category = unicodedata.category(character)
        if category[0] in "ZC":
            return _GAP
        if category == "Lo" and unicodedata.east_asian_width(character) == "W":
            return ord(character) << 3 | _IDEOGRAPH
        kind = {"L": _LETTER, "M": _LETTER, "N": _DIGIT}.get(category[0], _MARK)
        folded = unicodedata.normalize("NFKC", character).lower().replace("ё", "е")
        return ord(folded[0]) << 3 | kind

    return np.array([describe(chr(code)) for code in range(_PLANE)], np.uint32)


@kernel
def _gram(state: np.uint64, kind: int) -> np.uint32:
    mixed = (state ^ (state >> np.uint64(29))) * _MULTIPLIER
    return np.uint32(mixed >> np.uint64(34) << np.uint64(2) | np.uint64(kind))


@kernel
def _fold(codes: Ints, alphabet: Ints, letters: Ints, places: Ints) -> int:
    """Write a text's `alphabet` entries, with one space for each gap and at both ends."""
    letters[0], places[0], size = _GAP, 0, 1
    last = _GAP
    for position in range(len(codes) + 1):
        code = codes[position] if position < len(codes) else ord(" ")
        letter = alphabet[code] if code < _PLANE else code << 3 | _MARK
        letters[size], places[size] = letter, position - (letter == _GAP)
        size += (letter != _GAP) | (last != _GAP)
        last = letter
    return size


@kernel
def _hash_grams(
    letters: Ints, shortest: int, longest: int, words: bool, grams: Ints, ends: Ints
) -> int:
    """Write the grams of one text and the letter at which each ends; return how many there are.

    Each gram is written at every letter and kept only where it ends: a branch would cost more.
    """
    found = np.uint64(0)
    word = last_word = np.uint64(0)
    for at in range(1, len(letters) - 1 if words else 0):
        kind = letters[at] & 7
        word = (word + np.uint64(letters[at])) * _MULTIPLIER if kind != _SPACE else np.uint64(0)
        closes = (kind != _SPACE) & ((kind != letters[at + 1] & 7) | (kind >= _MARK))
        second = found + np.uint64(1)
        grams[found] = _gram(word, WORD if (kind == _LETTER) | (kind == _IDEOGRAPH) else SYMBOL)
        grams[second] = _gram(word + (last_word ^ (last_word >> np.uint64(31))), PAIR)
        ends[found] = ends[second] = at
        found += np.uint64(2 * closes)
        word, last_word = (np.uint64(0), word) if closes else (word, last_word)
    for length in range(shortest, longest + 1):
        # A rolling polynomial hash, which a letter leaves `length` letters after it came in.
        window, run, oldest = np.uint64(0), 0, np.uint64(1)
        for _ in range(length):
            oldest *= _MULTIPLIER
        for at in range(len(letters)):
            leaving = np.uint64(letters[at - length] if at >= length else 0)
            window = window * _MULTIPLIER + (np.uint64(letters[at]) - leaving * oldest)
            run = 0 if words & (letters[at] & 7 == _IDEOGRAPH) else run + 1
            grams[found], ends[found] = _gram(window, CHARACTERS), at
            found += np.uint64(run >= length)
    return int(found)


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
    letters, every = np.empty(widest, np.uint32), np.empty(widest, np.uint32)
    places, ends = np.empty(widest, np.uint32), np.empty(widest, np.uint32)
    slots = max(16 * min(widest, _CACHED), 4 * widest)
    table, counts = np.empty(slots, np.uint32), np.zeros(slots, np.uint32)
    for text in range(len(offsets) - 1):
        size = _fold(codes[offsets[text] : offsets[text + 1]], alphabet, letters, places)
        found = _hash_grams(letters[:size], shortest, longest, words, every, ends)
        mask, filled = np.uint64(1), np.uint64(0)
        while mask < (8 if found < _CACHED else 2) * found:
            mask = mask << np.uint64(1) | np.uint64(1)
        for index in range(found):
            gram = every[index]
            slot = np.uint64(gram >> 2) & mask
            while min(counts[slot], table[slot] ^ gram):
                slot = (slot + np.uint64(1)) & mask
            table[slot], every[filled], ends[filled] = gram, slot, ends[index]
            filled += np.uint64(counts[slot] == 0)
            counts[slot] += 1
        distinct, weights = grams[starts[text] :], values[starts[text] :]
        for index in range(filled):
            slot = every[index]
            count, counts[slot] = counts[slot], 0
            damped = _DAMPED[count] if count < len(_DAMPED) else 1 + np.log(count)
            distinct[index] = table[slot]
            weights[index] = damped * (1 + lead * _LEAD_LETTERS / (_LEAD_LETTERS + ends[index]))
        starts[text + 1] = starts[text] + np.int64(filled)
