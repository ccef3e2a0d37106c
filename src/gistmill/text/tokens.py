"""Split texts into words, with their offsets and the boundaries between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Ints
from gistmill.text import scanner
from gistmill.text.characters import Kind, code_points, kinds_of, mark_entities
from gistmill.text.corpus import Boundary
from gistmill.text.ideographs import mark_words
from gistmill.text.languages.registry import LANGUAGES
from gistmill.text.markup import hide_listings, hide_markup
from gistmill.text.numbering import number_words
from gistmill.text.scanner import AFTER_PERIOD

_NONE, _PUNCTUATION, _SENTENCE = Boundary.NONE, Boundary.PUNCTUATION, Boundary.SENTENCE
_TITLES = frozenset().union(*(language.titles for language in LANGUAGES.values()))
_ABBREVIATIONS = frozenset().union(*(language.abbreviations for language in LANGUAGES.values()))
_OPENERS = frozenset().union(*(language.openers for language in LANGUAGES.values()))


@dataclass(frozen=True)
class Tokens:
    """The words of several texts, called fields, laid end to end."""

    text: str  # all the fields, with padding between them
    field_starts: Ints  # (fields + 1,) int64 offsets into `text`
    offsets: Ints  # (fields + 1,) int64 offsets into the token arrays
    start: Ints  # (tokens,) int64 offsets into `text`
    end: Ints  # (tokens,) int64
    boundary: Ints  # (tokens,) uint8 Boundary
    form: Ints  # (tokens,) int32 index into `forms`
    forms: list[str]  # (forms,) distinct, as written


def tokenise(
    fields: Sequence[str], keep: tuple[str, ...], learned: tuple[str, ...] = (), group: int = 1
) -> Tokens:
    """Return the words of `fields`, of which each `group` in a row are one document.

    No Chinese word runs over the edge of a term in `keep`. The `learned` words fill gaps in the
    Chinese dictionary.
    """
    text = scanner.PADDING.join(["", *fields, ""])
    lengths = [0, *map(len, fields)]
    field_starts = (np.array(lengths, np.int64) + len(scanner.PADDING)).cumsum()
    codes = code_points(text)
    kinds = kinds_of(codes)
    if "\r\n" in text:
        kinds[:-1][(codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))] = Kind.SPACE
    if "&" in text:
        mark_entities(text, kinds)
    hide_markup(text, kinds)
    if "```" in text:
        hide_listings(fields, field_starts, kinds)
    scanner.hide_addresses(codes, kinds)
    if not text.isascii():
        mark_words(codes, kinds, keep, learned, field_starts[::group])

    # Room for a token a character: the pages that stay unwritten take no memory.
    start, end = np.empty((2, len(codes)), np.int64)
    boundary = np.empty(len(codes), np.uint8)
    offsets = scanner.find_words(codes, kinds, field_starts, start, end, boundary)
    start, end, boundary = start[: offsets[-1]], end[: offsets[-1]], boundary[: offsets[-1]].copy()

    form, forms = number_words(codes, start, end)
    settle_periods(forms, form, boundary)
    return Tokens(text, field_starts, offsets, start, end, boundary, form, forms)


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
