"""Acronyms that a document defines, as in `Base Transceiver Station (BTS)` or in a glossary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Ints
from gistmill.phrases.reading import Reading, Shape
from gistmill.text.corpus import Boundary

LONGEST = 8  # tokens of a long form


@dataclass(frozen=True)
class Definitions:
    """The first long form that each document gives for each of its acronyms."""

    word: Ints  # (definitions,) the acronym's entry in `Reading.words`
    first: Ints  # (definitions,) the long form's first token
    stop: Ints  # (definitions,) the token after its last


def find_definitions(reading: Reading) -> Definitions:
    corpus = reading.corpus
    boundary = np.append(corpus.boundary, np.uint8(Boundary.PARAGRAPH))
    tokens = np.flatnonzero(reading.shaped(Shape.ACRONYM) & reading.content)
    before, after = boundary[tokens], boundary[tokens + 1]
    may_close = (before == Boundary.PUNCTUATION) & (after != Boundary.NONE)
    may_open = (before == Boundary.PARAGRAPH) | (after == Boundary.PUNCTUATION)
    tokens = tokens[may_close | may_open]
    found: dict[int, tuple[int, int]] = {}
    for token, in_title in zip(tokens.tolist(), reading.in_title(tokens).tolist(), strict=True):
        if (word := reading.word[token]) in found:
            continue
        letters = re.sub(r"[\W\d]|s$", "", corpus.lexicon.forms[corpus.form[token]]).lower()
        text = (corpus.titles if in_title else corpus.texts)[reading.document[token]]
        for first, stop in _neighbours(reading, boundary, text, token):
            words = [
                corpus.lexicon.forms[form].lower() for form in corpus.form[first:stop].tolist()
            ]
            if reading.content[first] and reading.content[stop - 1] and abbreviates(letters, words):
                found[word] = first, stop
                break
    rows = np.array([(word, *span) for word, span in found.items()], np.int64).reshape(-1, 3)
    return Definitions(*rows.T.copy())


def abbreviates(letters: str, words: list[str]) -> bool:
    """Whether the letters run through the words, from the first one's initial to the last one."""
    if len(words) > len(letters) + 2 or not words[0].startswith(letters[0]) or letters in words:
        return False
    parts = re.split(r"[-\s]", " ".join(words))
    initials = iter(part[:1] for part in parts)
    if all(letter in initials for letter in letters):
        return len(list(initials)) < len(words[-1].split("-"))
    # Letters may come from inside a word, as in "Extensible Markup Language (XML)" or "DNA".
    inside = iter("".join(parts))
    spelt = all(letter in inside for letter in letters)
    return spelt and len(parts) < len(letters) and all(part[:1] in letters for part in parts)


def _neighbours(
    reading: Reading, boundary: Ints, text: str, token: int
) -> Iterator[tuple[int, int]]:
    """Yield the spans beside an acronym that its punctuation marks as possible long forms."""
    start, end = reading.corpus.start[token], reading.corpus.end[token]
    if boundary[token] == Boundary.PUNCTUATION and text[start - 1] in "(（":
        for first in range(token - 1, token - LONGEST - 1, -1):
            yield first, token
            if boundary[first] != Boundary.NONE:
                return
    elif boundary[token] == Boundary.PARAGRAPH or text[end : end + 2].lstrip()[:1] in ("(", "（"):
        last = reading.corpus.document_starts[reading.document[token] + 1]
        for stop in range(token + 2, min(token + LONGEST + 1, last) + 1):
            if boundary[stop] != Boundary.NONE:
                yield token + 1, stop
                return
