"""Acronyms that a document defines, as in `Base Transceiver Station (BTS)` or in a glossary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.corpus import Boundary

LONGEST = 8  # tokens of a long form
CITED = 3  # different numbers
_REFERENCE = r"^\d(\d\d|\d*[.-]\d)"
_NOT_LETTERS = re.compile(r"[\W\d]|s$")


@dataclass(frozen=True)
class Definitions:
    """The first long form that each document gives for each of its acronyms."""

    word: Ints  # (definitions,) the acronym's entry in `CorpusView.words`
    first: Ints  # (definitions,) the long form's first token
    stop: Ints  # (definitions,) the token after its last


def find_definitions(view: CorpusView) -> Definitions:
    corpus, found = view.corpus, {}
    forms, content = corpus.lexicon.forms, view.content
    for token, spans in _places(view):
        if (word := view.word[token]) in found:
            continue
        letters = _NOT_LETTERS.sub("", forms[corpus.form[token]]).lower()
        for first, stop in spans:
            words = [forms[form].lower() for form in corpus.form[first:stop].tolist()]
            if abbreviates(letters, words) and content[first] and content[stop - 1]:
                found[word] = first, stop
                break
    rows = np.array([(word, *span) for word, span in found.items()], np.int64).reshape(-1, 3)
    return Definitions(*rows.T.copy())


def citing(view: CorpusView, definitions: Definitions) -> Bools:
    """Return which tokens are an acronym that only opens a reference, as in `TS 23.040`.

    An acronym that the document does not define must stand before several numbers.
    """
    corpus, is_number = view.corpus, view.matching(_REFERENCE)[1:]
    is_number &= corpus.boundary[1:] == Boundary.NONE.value
    tokens = np.flatnonzero(is_number & (view.shaped(Shape.ACRONYM) & view.content)[:-1])
    word = view.word[tokens]
    pairs = np.unique(word << 32 | corpus.form[tokens + 1])
    numbers = np.bincount(pairs >> 32, minlength=len(view.words))
    numbers[definitions.word] = CITED
    cites = np.zeros(len(corpus.form), bool)
    cites[tokens[numbers[word] >= CITED]] = True
    return cites


def abbreviates(letters: str, words: list[str]) -> bool:
    """Whether the letters run through the words, from the first one's initial to the last one."""
    if letters[0] == "x":  # "Extensible Markup Language (XML)"
        words = [words[0].removeprefix("e"), *words[1:]]
    if len(words) > len(letters) + 2 or not words[0].startswith(letters[0]) or letters in words:
        return False
    parts = " ".join(words).replace("-", " ").split()
    initials = iter(part[0] for part in parts)
    if all(letter in initials for letter in letters):
        return len(list(initials)) <= words[-1].count("-")
    # Letters may come from inside a word, as in "deoxyribonucleic acid (DNA)".
    inside = iter("".join(parts))
    spelt = all(letter in inside for letter in letters)
    return spelt and len(parts) < len(letters) and all(part[0] in letters for part in parts)


def _places(view: CorpusView) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Yield each acronym's token, with the spans that stand where its long form would.

    That is before `(BTS)`, in the brackets of `BTS (…)`, or after a `BTS` that opens a paragraph.
    """
    corpus, clauses = view.corpus, view.units(Boundary.PUNCTUATION)
    tokens = np.flatnonzero(view.shaped(Shape.ACRONYM) & view.content)
    fields = corpus.texts + corpus.titles

    inside = tokens[corpus.boundary[tokens] == Boundary.PUNCTUATION.value]
    earliest = np.maximum(clauses[clauses.searchsorted(inside) - 1], inside - LONGEST)
    rows = np.stack([inside, view.field(inside), corpus.start[inside], earliest], axis=1)
    for token, field, start, limit in rows.tolist():
        if fields[field][start - 1] in "(（":
            yield token, [(first, token) for first in range(token - 1, limit - 1, -1)]

    latest = clauses.take(clauses.searchsorted(tokens + 2), mode="clip")
    is_last = tokens + 1 == corpus.document_starts[view.document[tokens] + 1]
    opens = corpus.boundary[tokens] == Boundary.PARAGRAPH.value
    rows = np.stack([tokens, view.field(tokens), corpus.end[tokens], latest, opens], axis=1)
    for token, field, end, stop, is_entry in rows[~is_last & (latest - tokens <= LONGEST)].tolist():
        if is_entry or fields[field].startswith((" (", "(", "（"), end):
            yield token, [(token + 1, stop)]
