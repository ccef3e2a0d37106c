"""Name each document's language, from a sample of its words."""

from collections import Counter
from functools import cache
from typing import Any

from gistmill.arrays import Ints
from gistmill.text.characters import fold, script_of
from gistmill.text.languages.registry import LANGUAGES, UNDETERMINED, USUAL

_SAMPLE = 48  # words, spread evenly over the document
_LEAST_STRANGERS = 3  # fewer unknown words than this are names or jargon
_CONFIDENCE = 0.6
_PASSAGE = 200  # words shown to the classifier


def main_script(words: list[str]) -> str:
    """Return the script of a document's words, or "" if they have no letters."""
    if "".join(words).isascii():
        return "LATIN" if any(word.lower().islower() for word in words) else ""
    votes = Counter(script_of(word) for word in words if any(map(str.isalpha, word)))
    # Latin names and terms are common in every script's texts, and the reverse is rare.
    return max(votes, key=lambda name: votes[name] * (1 if name == "LATIN" else 3), default="")


def sample(forms: list[str], form: Ints, size: int = _SAMPLE) -> list[str]:
    return [forms[index] for index in form[:: len(form) // size + 1].tolist()]


def detect(forms: list[str], form: Ints) -> str:
    """Return the language of the document whose tokens are `form`.

    A script's usual language is taken unless its dictionary lacks too many of the words. So a
    query gets the terms that it would get in a long document, and the classifier is seldom loaded.
    """
    words = sample(forms, form)
    script = main_script(words)
    if not script:
        return UNDETERMINED
    usual = LANGUAGES.get(USUAL.get(script, UNDETERMINED))
    if usual is not None:
        # Capitalised words may be names, which no dictionary can be expected to hold.
        plain = [word for word in words if word.isalpha() and word == word.lower()]
        if script != "LATIN":
            plain = [fold(word) for word in plain if not word.isascii()]
        strangers = len(plain) - sum(map(usual.knows, plain))
        if strangers < max(_LEAST_STRANGERS, usual.unknown_share * len(plain)):
            return usual.code
    middle = max(0, len(form) - _PASSAGE) // 2
    passage = " ".join(forms[index] for index in form[middle : middle + _PASSAGE].tolist())
    code, confidence = _classifier().classify(passage)
    return str(code) if usual is None or confidence >= _CONFIDENCE else usual.code


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages([code for code in classifier.labels if len(code) == 2])
    return classifier
