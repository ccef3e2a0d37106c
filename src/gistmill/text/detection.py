"""Name each document's language.

A script's usual language is taken unless its dictionary lacks too many of the document's words.
So a query gets the terms that it would get in a long text, and the classifier is seldom loaded.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from gistmill.arrays import Ints
from gistmill.kernels import kernel
from gistmill.text.characters import fold, script_of
from gistmill.text.languages.language import STOP_LISTS
from gistmill.text.languages.registry import LANGUAGES, UNDETERMINED, USUAL, language_named

USUAL_CODES = [*USUAL.values(), UNDETERMINED]
"""The language of each script, by number. The last number stands for all other scripts."""

_NUMBERS = {script: number for number, script in enumerate(USUAL)}
_OTHER_SCRIPTS, _LATIN = len(USUAL), _NUMBERS["LATIN"]
_UNKNOWN_SHARES = np.array([language_named(code).unknown_share for code in USUAL_CODES])
_JARGON = 12  # fewer distinct unknown words than this are names or jargon, if none is foreign
_TELLING = 6  # what a text's strangers must weigh, where a foreign one weighs 3 and others 1
_NAME_PARTICLES = {"del", "della", "den", "der", "dos", "van", "von"}
_CONFIDENCE = 0.6
_PASSAGE = 200  # words shown to the classifier

# What a word says of its document's language.
_NOTHING = 0  # a number, or a Greek letter in a formula
_NAME = 1  # only its script, since no dictionary holds every name
_KNOWN = 2
_UNKNOWN = 3
_FOREIGN = 4  # unknown, and with another language's letters or among its stop words
_CLUES = 5


@dataclass(frozen=True)
class Detection:
    """The languages of a batch. Scripts are numbered as in USUAL_CODES."""

    languages: list[str]  # (documents,)
    document_script: Ints  # (documents,) int8, or -1 with no words to go by
    form_script: Ints  # (forms,) uint8


def detect(forms: list[str], form: Ints, document_starts: Ints, language: str) -> Detection:
    """Return the language of each document: `language`, unless that is "auto"."""
    clues = np.frombuffer(bytes(map(_clue, forms)), np.uint8)
    script, doubt = np.empty((2, len(document_starts) - 1), np.int8)
    _weigh(clues, form, document_starts, _UNKNOWN_SHARES, script, doubt)
    if language != "auto":
        return Detection([language] * len(script), script, clues // _CLUES)
    languages = [USUAL_CODES[number] for number in script.tolist()]
    for row in doubt.nonzero()[0].tolist():
        tokens = form[document_starts[row] : document_starts[row + 1]]
        middle = max(0, len(tokens) - _PASSAGE) // 2
        passage = [forms[index] for index in tokens[middle : middle + _PASSAGE].tolist()]
        languages[row] = _classify(passage, languages[row])
    return Detection(languages, script, clues // _CLUES)


def usual_language(form: str) -> str:
    """Return the language that reads a word, unless its document is in a less usual one."""
    return USUAL.get(script_of(form), UNDETERMINED)


@lru_cache(1 << 18)
def _clue(form: str) -> int:
    """Return a word's script and clue as one number."""
    script = _NUMBERS.get(script_of(form), _OTHER_SCRIPTS)
    if script == _OTHER_SCRIPTS:
        is_symbol = len(form) == 1 and form.lower() != form.upper()
        clue = _NOTHING if is_symbol else _FOREIGN
    elif not form.isalpha() or form.isupper():
        clue = _NOTHING if form.isascii() and form.lower() == form.upper() else _NAME
    elif (language := LANGUAGES[USUAL_CODES[script]]).knows(word := fold(form)):
        clue = _KNOWN
    elif word in _foreign_stop_words():
        clue = _FOREIGN
    elif len(word) == 1 or not form.islower():
        clue = _NAME
    else:
        clue = _UNKNOWN if language.alphabet.issuperset(word) else _FOREIGN
    return script * _CLUES + clue


@cache
def _foreign_stop_words() -> frozenset[str]:
    codes = {path.name.removesuffix(".txt") for path in STOP_LISTS.iterdir()} - set(USUAL_CODES)
    # Words of two letters are as often units, codes and abbreviations.
    words = (word for code in codes for word in language_named(code).stop_words if len(word) > 2)
    return frozenset(words) - _NAME_PARTICLES


@kernel
def _weigh(clues: Ints, form: Ints, starts: Ints, shares: Ints, script: Ints, doubt: Ints) -> None:
    """Fill in each document's main script, and whether its usual language is in doubt."""
    tally = np.empty(len(shares) * _CLUES, np.int64)
    last_row = np.full(len(clues), -1, np.int32)
    for row in range(len(script)):
        for cell in range(len(tally)):
            tally[cell] = 0
        distinct = 0  # unknown words
        for token in range(starts[row], starts[row + 1]):
            clue = clues[form[token]]
            tally[clue] += 1
            if clue % _CLUES == _UNKNOWN and last_row[form[token]] != row:
                last_row[form[token]] = row
                distinct += 1
        script[row], doubt[row], most = -1, False, 0
        for number in range(len(shares)):
            at = number * _CLUES
            known, foreign = tally[at + _KNOWN], tally[at + _FOREIGN]
            unknown, names = tally[at + _UNKNOWN], tally[at + _NAME]
            # Latin names and terms are common in every script's texts, and the reverse is rare.
            votes = (names + known + unknown + foreign) * (1 if number == _LATIN else 3)
            if votes <= most:
                continue
            script[row], most = number, votes
            if number not in (_LATIN, _OTHER_SCRIPTS):  # Japanese has kana among its ideographs
                foreign += tally[_OTHER_SCRIPTS * _CLUES + _FOREIGN]
            # Encoded data and listings are mostly capitals and digits, with few plain words.
            words = max(known + unknown + foreign, names // 2)
            are_enough = distinct + 3 * foreign >= _TELLING if foreign else distinct >= _JARGON
            are_common = unknown + foreign >= shares[number] * words
            doubt[row] = number == _OTHER_SCRIPTS or (are_enough and are_common)


def _classify(passage: list[str], usual: str) -> str:
    """Return the classifier's language for these words if they bear it out, or else `usual`."""
    text = " ".join(passage)
    code, confidence = _classifier().classify(text)
    if usual == UNDETERMINED:
        return str(code)
    # Jargon reads as any language, but without that language's stop words or accents.
    stop_words = language_named(code).stop_words - language_named(usual).stop_words
    if stop_words:
        is_borne_out = not stop_words.isdisjoint(map(fold, passage))
    else:
        is_borne_out = len(passage) >= _JARGON
    is_borne_out = is_borne_out or not text.isascii()
    return str(code) if is_borne_out and confidence >= _CONFIDENCE else usual


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages([code for code in classifier.labels if len(code) == 2])
    return classifier
