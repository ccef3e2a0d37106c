"""Make one token of each term of several words that the user listed."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gistmill.text.corpus import Boundary, compact
from gistmill.text.settings import TextSettings
from gistmill.text.tokens import Tokens
from gistmill.text.words import compounds_of, lemma_of


@dataclass(frozen=True)
class _Patterns:
    lemmas: dict[str, int]  # numbers for the lemmas that occur in entries
    entries: dict[tuple[int, ...], tuple[str, list[int]]]  # with the Boundary between their words
    lengths: list[int]  # of the entries in words, the longest first
    openings: list[int]  # each entry's first two lemmas, as one number


@lru_cache(8)
def _patterns(settings: TextSettings) -> _Patterns:
    lemmas: dict[str, int] = {}
    entries: dict[tuple[int, ...], tuple[str, list[int]]] = {}
    for entry, pieces in compounds_of(settings).items():
        key = tuple(lemmas.setdefault(lemma, len(lemmas)) for lemma, _ in pieces)
        entries.setdefault(key, (entry, [boundary for _, boundary in pieces[1:]]))
    lengths = sorted({len(key) for key in entries}, reverse=True)
    return _Patterns(lemmas, entries, lengths, [key[0] << 32 | key[1] for key in entries])


def join_compounds(tokens: Tokens, settings: TextSettings) -> tuple[Tokens, dict[str, str]]:
    """Return the tokens with listed terms joined, and the entry that each new form stands for.

    Terms match in any letter case and inflection, from left to right, the longest first, and
    across no punctuation but their own.
    """
    patterns = _patterns(settings)
    if not patterns.entries:
        return tokens, {}
    numbers = [patterns.lemmas.get(lemma_of(form), -1) for form in tokens.forms]
    lemma = np.array(numbers, np.int64)[tokens.form]
    opens = np.isin(lemma[:-1] << 32 | lemma[1:], patterns.openings)
    opens &= tokens.boundary[1:] != Boundary.PARAGRAPH
    form, end, stays = tokens.form.copy(), tokens.end.copy(), np.ones(len(lemma), bool)
    added: dict[str, int] = {}
    entries: dict[str, str] = {}
    for first in np.flatnonzero(opens).tolist():
        for length in patterns.lengths if stays[first] else ():
            match = patterns.entries.get(tuple(lemma[first : first + length].tolist()))
            if match is None:
                continue
            entry, allowed = match
            after = first + len(allowed) + 1
            if (tokens.boundary[first + 1 : after] <= allowed).all():
                stays[first + 1 : after] = False
                end[first] = end[after - 1]
                written = tokens.text[tokens.start[first] : end[first]]
                form[first] = added.setdefault(written, len(tokens.forms) + len(added))
                entries[written] = entry
                break
    forms = [*tokens.forms, *added]
    form, used = compact(form[stays], len(forms))
    joined = replace(
        tokens,
        offsets=np.cumulative_sum(stays, dtype=np.int64, include_initial=True)[tokens.offsets],
        start=tokens.start[stays],
        end=end[stays],
        boundary=tokens.boundary[stays],
        form=form,
        forms=[forms[index] for index in used],
    )
    return joined, entries
