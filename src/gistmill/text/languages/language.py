"""What a language provides, with the plain treatment that serves any language."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from typing import ClassVar

import Stemmer

from gistmill.text.characters import fold, script_of
from gistmill.text.corpus import Tag

type Word = tuple[str, str, int, bool]
"""A written form out of context: its lemma, term, Tag or Role, and whether it is a stop word."""

STOP_LISTS = files("gistmill.text.languages") / "stop_words"

_LONGEST_WORD = 48
_NUMERAL = Tag.NUMBER.value
_NUMBER = re.compile(r"[\W\d_]*|\d[\d.,]*(?:'?s|st|nd|rd|th|-[а-я]{1,3})")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def stemmer(name: str) -> Callable[[str], str]:
    """Return "porter", "lancaster", or Snowball's for a language's code: `str` if it has none."""
    stem: Callable[[str], str] = str
    if name in ("porter", "lancaster"):
        from nltk.stem import LancasterStemmer, PorterStemmer  # importing NLTK takes over a second

        stem = (PorterStemmer if name == "porter" else LancasterStemmer)().stem
    else:
        with suppress(KeyError):
            stem = Stemmer.Stemmer(name, 0).stemWord
    return stem


class Language:
    """A language with no tagger: a word is a noun unless it is a stop word or a number."""

    script = ""
    default_terms = "stem"
    unknown_share = 0.0  # a text with a greater share of unknown words may be another language's
    alphabet: ClassVar[frozenset[str]] = frozenset()  # in folded spelling
    titles: ClassVar[frozenset[str]] = frozenset()  # abbreviations that lead into a name
    abbreviations: ClassVar[frozenset[str]] = frozenset()  # others, in lower case
    openers: ClassVar[frozenset[str]] = frozenset()  # words capitalised only to start a sentence

    def __init__(self, code: str) -> None:
        self.code = code

    def knows(self, word: str) -> bool:
        """Whether the language's dictionary holds this lower-case word."""
        return word in self.stop_words

    def parse(self, form: str, word: str) -> tuple[str, int, bool]:
        """Return a form's lemma, its Tag or Role, and whether it is a stop word.

        `word` is the form in folded spelling.
        """
        # What comes before an apostrophe is an elided article: "l'énergie", "dell'acqua".
        head, _, rest = word.partition("'")
        lemma = rest if rest and head in self.stop_words else word
        is_letter = len(word) == 1 and (form.islower() or script_of(word) == "HIRAGANA")
        stop = is_letter or lemma in self.stop_words
        return lemma, Tag.OTHER if stop else Tag.NOUN, stop

    def headword(self, form: str, lemma: str, role: int) -> str:
        """Return the lemma to show, where the one that makes the term would mislead a reader."""
        return lemma

    @cached_property
    def stop_words(self) -> frozenset[str]:
        path = STOP_LISTS / f"{self.code}.txt"
        return word_set(path.read_text("utf-8") if path.is_file() else "")

    @cached_property
    def stem(self) -> Callable[[str], str]:
        return stemmer(self.code)

    def read(self, terms: str, form: str) -> Word:
        """Return what a written form is, with a term of a kind from `TextSettings.terms_in`."""
        word = fold(form)
        if not word.isalpha() and _NUMBER.fullmatch(word):
            return word, word, _NUMERAL, True
        if len(word) > _LONGEST_WORD:  # encoded data if in ASCII, or else a script with no spaces
            return word, word, Tag.NOUN.value, word.isascii()
        lemma, role, stop = self.parse(form, word)
        if terms == "auto":
            terms = self.default_terms
        if terms in ("lemma", "form"):
            term = lemma if terms == "lemma" else word
        else:
            term = (self.stem if terms == "stem" else stemmer(terms))(lemma)
        # The garbage collector skips a tuple of plain values, but not one that holds an enum.
        return self.headword(form, lemma, role), term or word, int(role), stop
