"""The passage of a text that best shows why it was found."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

_WIDTH = 200
_LEAD = 40  # characters before the first word that was sought
_OCCURRENCES = 20  # of each spelling, among which the passage is chosen
_FIRST_IDEOGRAPH = "\u2e80"


class QueryTerm(NamedTuple):
    """A term to look for."""

    spellings: Collection[str]
    weight: float


def snippet(text: str, terms: Sequence[QueryTerm]) -> str:
    """Return, on one line, the passage with the most weight of distinct terms."""
    found = sorted(
        (start, number)
        for number, term in enumerate(terms)
        for form in term.spellings
        for start in islice(_occurrences(text, form), _OCCURRENCES)
    )

    def weight(at: int) -> float:
        end = found[at][0] + _WIDTH - 2 * _LEAD
        near = {number for start, number in found[at : at + _OCCURRENCES] if start < end}
        return sum(terms[number].weight for number in sorted(near))

    first = found[max(range(len(found)), key=weight)][0] if found else 0
    start = max(0, min(first - _LEAD, len(text) - _WIDTH))
    end = min(len(text), start + _WIDTH)
    start = next((at for at in range(start, first) if _is_edge(text, at)), first)
    end = next((at for at in range(end, end - _LEAD, -1) if _is_edge(text, at)), end)
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


def highlights(text: str, terms: Sequence[QueryTerm]) -> list[tuple[int, int]]:
    """Return the start and end of each of the terms in a text, in order."""
    forms = {form for term in terms for form in term.spellings}
    return sorted((at, at + len(form)) for form in forms for at in _occurrences(text, form))


def _occurrences(text: str, form: str) -> Iterator[int]:
    at = -1
    while (at := text.find(form, at + 1)) >= 0:
        if _is_edge(text, at) and _is_edge(text, at + len(form)):
            yield at


def _is_edge(text: str, at: int) -> bool:
    """Whether a word can begin or end here. Chinese has no spaces, so there any place will do."""
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) < 2 or not pair.isalnum() or max(pair) >= _FIRST_IDEOGRAPH
