"""Decide which periods end a sentence."""

from gistmill.arrays import Ints
from gistmill.text.corpus import Boundary
from gistmill.text.languages.registry import LANGUAGES
from gistmill.text.scanner import AFTER_PERIOD

_NONE, _PUNCTUATION, _SENTENCE = Boundary.NONE, Boundary.PUNCTUATION, Boundary.SENTENCE
_TITLES = frozenset().union(*(language.titles for language in LANGUAGES.values()))
_ABBREVIATIONS = frozenset().union(*(language.abbreviations for language in LANGUAGES.values()))
_OPENERS = frozenset().union(*(language.openers for language in LANGUAGES.values()))


def settle_periods(forms: list[str], form: Ints, boundary: Ints) -> None:
    """Replace each AFTER_PERIOD in `boundary` with a Boundary, going by the words around it."""
    tokens = (boundary == AFTER_PERIOD).nonzero()[0]
    if not len(tokens):
        return
    earlier, before, after = (form.take(tokens - lag, mode="clip").tolist() for lag in (2, 1, 0))
    joined = (boundary[tokens - 1] == Boundary.NONE.value).tolist()
    boundary[tokens] = [
        _boundary(forms[first] if is_joined else "", forms[second], forms[third])
        for first, second, third, is_joined in zip(earlier, before, after, joined, strict=True)
    ]


def _boundary(earlier: str, before: str, after: str) -> int:
    """Return what the period means in "earlier before. after"."""
    if after in _OPENERS:
        return _SENTENCE
    if before[-1] == "." or before in _TITLES:  # "U.S. economy", "St. Louis"
        return _NONE if before[0].isupper() else _PUNCTUATION
    if len(before) == 1 and before.isupper():
        # "George W. Bush" is one name, while "vitamin C. Prices" may be two sentences.
        return _PUNCTUATION if earlier.islower() or after.islower() else _NONE
    if before.lower() in _ABBREVIATIONS:
        return _PUNCTUATION
    return _SENTENCE
