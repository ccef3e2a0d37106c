"""Decide which periods end a sentence."""

import numpy as np

from gistmill.arrays import Ints
from gistmill.text.corpus import Boundary
from gistmill.text.languages.registry import LANGUAGES
from gistmill.text.scanner import AFTER_PERIOD

_TITLES = frozenset().union(*(language.titles for language in LANGUAGES.values()))
_ABBREVIATIONS = frozenset().union(*(language.abbreviations for language in LANGUAGES.values()))
_OPENERS = frozenset().union(*(language.openers for language in LANGUAGES.values()))


def settle_periods(forms: list[str], form: Ints, boundary: Ints) -> None:
    """Replace each AFTER_PERIOD in `boundary` with a Boundary, going by the words around it."""
    tokens = np.flatnonzero(boundary == AFTER_PERIOD)
    earlier, before, after = (form.take(tokens - lag, mode="clip").tolist() for lag in (2, 1, 0))
    joined = (boundary[tokens - 1] == Boundary.NONE.value).tolist()
    boundary[tokens] = [
        _boundary(forms[first] if is_joined else "", forms[second], forms[third])
        for first, second, third, is_joined in zip(earlier, before, after, joined, strict=True)
    ]


def _boundary(earlier: str, before: str, after: str) -> Boundary:
    """Return what the period means in "earlier before. after"."""
    if after in _OPENERS:
        return Boundary.SENTENCE
    if before[-1] == "." or before in _TITLES:  # "U.S. economy", "St. Louis"
        return Boundary.NONE if before[0].isupper() else Boundary.PUNCTUATION
    if len(before) == 1 and before.isupper():
        # "George W. Bush" is one name, while "vitamin C. Prices" may be two sentences.
        return Boundary.PUNCTUATION if earlier.islower() or after.islower() else Boundary.NONE
    if before.lower() in _ABBREVIATIONS:
        return Boundary.PUNCTUATION
    return Boundary.SENTENCE
