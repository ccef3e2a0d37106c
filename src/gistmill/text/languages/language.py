"""What a language provides, with the plain treatment that serves any language."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import ClassVar, NamedTuple

import Stemmer

from gistmill.text.characters import fold
from gistmill.text.corpus import Tag

_REMEMBERED = 1 << 17  # words a language, about 40 MB
_LONGEST_WORD = 48
_NUMBER = re.compile(r"[\W\d_]*|\d[\d.,]*(?:'?s|st|nd|rd|th|-[а-я]{1,3})")


class Word(NamedTuple):
    """What a written form is, out of context."""

    lemma: str
    term: str
    tag: int  # a Tag, or a finer Role for context to settle
    stop: bool


class Language:
    """A language with no tagger: a word is a noun unless it is a stop word or a number."""

    script = ""
    default_terms = "stem"
    unknown_share = 0.0  # a text with a greater share of unknown words may be another language's
    titles: ClassVar[frozenset[str]] = frozenset()  # abbreviations that lead into a name
    abbreviations: ClassVar[frozenset[str]] = frozenset()  # others, in lower case
    openers: ClassVar[frozenset[str]] = frozenset()  # words capitalised only to start a sentence

    def __init__(self, code: str) -> None:
        self.code = code
        self.read: Callable[[str, str], Word] = lru_cache(_REMEMBERED)(self._read)

    def knows(self, word: str) -> bool:
        """Whether the language's dictionary holds this lower-case word."""
        return False

    def parse(self, form: str, word: str) -> tuple[str, int]:
        """Return the lemma and tag of a written form, given also in folded spelling as `word`."""
        return word, Tag.OTHER if word in self.stop_words else Tag.NOUN

    def is_stop(self, form: str, word: str, lemma: str, tag: int) -> bool:
        return word in self.stop_words or (len(word) == 1 and form.islower())

    @cached_property
    def stop_words(self) -> frozenset[str]:
        path = files(__package__) / "stop_words" / f"{self.code}.txt"
        return frozenset(path.read_text("utf-8").split() if path.is_file() else ())

    @cached_property
    def stem(self) -> Callable[[str], str]:
        """Snowball's stemmer for the language, or no change if it has none."""
        try:
            stem: Callable[[str], str] = Stemmer.Stemmer(self.code, 0).stemWord
        except KeyError:
            return str
        return stem

    def _read(self, form: str, terms: str) -> Word:
        """Return what a written form is, with a term of the kind that `terms` names."""
        word = fold(form)
        if not word.isalpha() and _NUMBER.fullmatch(word):
            return Word(word, word, Tag.NUMBER, True)
        if len(word) > _LONGEST_WORD and word.isascii():  # encoded data, or a checksum
            return Word(word, word, Tag.OTHER, True)
        lemma, tag = self.parse(form, word)
        if terms == "auto":
            terms = self.default_terms
        term = self.stem(word) if terms == "stem" else lemma if terms == "lemma" else word
        return Word(lemma, term, tag, self.is_stop(form, word, lemma, tag))
