"""Precision, recall and F1 of ranked phrases against gold phrases."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from gistmill.errors import InputError
from gistmill.text.languages.language import stemmer

CUTOFFS = (5, 10, 15)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class PhraseScores:
    """Means over the documents that have gold phrases, in per cent, at each cut-off."""

    documents: int
    without_predictions: int
    precision: dict[int, float]
    recall: dict[int, float]
    f1: dict[int, float]


def score_phrases(
    gold: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]], languages: Sequence[str]
) -> PhraseScores:
    """Compare each document's phrases, best first, with its gold phrases, by their stems.

    Recall is over all gold phrases, also those that the text lacks.
    """
    pairs = [
        (set(expected), _distinct(ranked, language))
        for phrases, ranked, language in zip(gold, predicted, languages, strict=True)
        if (expected := _distinct(phrases, language))
    ]
    if not pairs:
        raise InputError("No document has gold phrases. Give some for at least one document.")
    precision, recall, f1 = {}, {}, {}
    for cutoff in CUTOFFS:
        counts = [
            (len(expected.intersection(ranked[:cutoff])), len(ranked[:cutoff]), len(expected))
            for expected, ranked in pairs
        ]
        precision[cutoff] = 100 * fmean(hits / max(given, 1) for hits, given, _ in counts)
        recall[cutoff] = 100 * fmean(hits / wanted for hits, _, wanted in counts)
        f1[cutoff] = 100 * fmean(2 * hits / (given + wanted) for hits, given, wanted in counts)
    return PhraseScores(len(pairs), sum(not ranked for _, ranked in pairs), precision, recall, f1)


def comparable(phrase: str, language: str) -> str:
    """Return a phrase as it is compared: lower-case stems, or for Chinese its letters alone."""
    words = _WORD.findall(unicodedata.normalize("NFKC", phrase).lower().replace("ё", "е"))
    if language == "zh":
        return "".join(words)
    return " ".join(filter(None, (_stem(word, language) for word in words)))


@lru_cache(1 << 16)
def _stem(word: str, language: str) -> str:
    """NLTK's Porter is the field's custom for English, and serves where Snowball has no stemmer."""
    has_own = language != "en" and stemmer(language) is not str
    return stemmer(language if has_own else "porter")(word)


def _distinct(phrases: Iterable[str], language: str) -> list[str]:
    return [form for form in dict.fromkeys(comparable(p, language) for p in phrases) if form]
