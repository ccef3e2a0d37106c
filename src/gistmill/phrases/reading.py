"""What phrase extraction works out about a corpus's tokens, each thing once and on demand."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.phrases.keys import digests, span_keys
from gistmill.phrases.mentions import Mentions, owners
from gistmill.text.corpus import Boundary, Corpus, Tag

LONGEST_HEADING = 30  # tokens


class Shape(Enum):
    """Kinds of written form, as regular expressions."""

    CAPITALISED = r"^\p{Lu}"
    ACRONYM = r"^\p{Lu}\p{Ll}?[\p{Lu}\d&.-]{0,8}\p{Lu}[\d.]*s?$"
    HYPHENATED = r"-"
    CODED = r"[\d_]|\p{Ll}\.\p{Ll}"
    CHINESE = r"\p{Han}"
    CYRILLIC = r"\p{Cyrillic}"
    LINK = r"^of$"


@dataclass(frozen=True)
class Reading:
    """A corpus, with arrays that have one item a token unless they say otherwise."""

    corpus: Corpus

    def keys(self, first: Ints, stop: Ints) -> Ints:
        """Return the key of each span of tokens."""
        return span_keys(self._digests, self.corpus.form, first, stop)

    def group(self, first: Ints, stop: Ints) -> Mentions:
        return Mentions.group(first, stop, self.keys(first, stop), self.corpus.document_starts)

    def tagged(self, *tags: Tag) -> Bools:
        return np.isin(np.arange(len(Tag)), tags)[self.corpus.tag]

    def shaped(self, shape: Shape) -> Bools:
        if shape not in self._shapes:
            forms = pc.match_substring_regex(self.forms, shape.value)
            self._shapes[shape] = forms.to_numpy(zero_copy_only=False)[self.corpus.form]
        return self._shapes[shape]

    def units(self, boundary: Boundary) -> Ints:
        """Return the (units + 1,) token offsets of the clauses, sentences or paragraphs."""
        opens = np.flatnonzero(self.corpus.boundary >= boundary.value)
        return np.append(opens, len(self.corpus.form))

    def in_title(self, tokens: Ints) -> Bools:
        """Return whether these tokens' offsets point into a title, not into a text."""
        return self.position[tokens] < self.corpus.title_lengths[self.document[tokens]]

    @cached_property
    def forms(self) -> pa.Array:
        """(forms,) strings."""
        return pa.array(self.corpus.lexicon.forms, pa.large_string())

    @cached_property
    def lengths(self) -> Ints:
        """(documents,) tokens."""
        return np.diff(self.corpus.document_starts)

    @cached_property
    def document(self) -> Ints:
        return owners(self.corpus.document_starts)

    @cached_property
    def position(self) -> Ints:
        """How many of its document's tokens come before a token."""
        firsts = np.repeat(self.corpus.document_starts[:-1], self.lengths)
        return np.arange(len(firsts)) - firsts

    @cached_property
    def content(self) -> Bools:
        """Whether a token is neither a stop word nor a number."""
        return ~self.corpus.lexicon.stop[self.corpus.form]

    @cached_property
    def heading_lengths(self) -> Ints:
        """(documents,) tokens of the title, or else of a short first paragraph that others follow."""
        paragraphs, firsts = self.units(Boundary.PARAGRAPH), self.corpus.document_starts[:-1]
        opening = paragraphs.take(np.searchsorted(paragraphs, firsts) + 1, mode="clip") - firsts
        is_heading = (opening <= LONGEST_HEADING) & (opening < self.lengths)
        titles = self.corpus.title_lengths
        return np.where(titles > 0, titles, opening * is_heading)

    @cached_property
    def in_heading(self) -> Bools:
        return self.position < np.repeat(self.heading_lengths, self.lengths)

    @cached_property
    def words(self) -> Mentions:
        """Each document's distinct terms, without stop words."""
        tokens = np.flatnonzero(self.content)
        return self.group(tokens, tokens + 1)

    @cached_property
    def word(self) -> Ints:
        """A token's entry in `words`, or -1 for a stop word."""
        word = np.full(len(self.content), -1)
        word[self.words.first] = self.words.entry
        return word

    @cached_property
    def word_forms(self) -> Ints:
        """(words,) the form in which each entry of `words` first appears."""
        return self.corpus.form[self.words.first[self.words.lead]]

    @cached_property
    def fingerprints(self) -> Ints:
        """(documents,) keys of whole documents."""
        return self.keys(self.corpus.document_starts[:-1], self.corpus.document_starts[1:])

    @cached_property
    def _digests(self) -> Ints:
        return digests(self.corpus.lexicon.terms)[self.corpus.lexicon.term]

    @cached_property
    def _shapes(self) -> dict[Shape, Bools]:
        return {}


def sample_rows(corpus: Corpus, tokens: int) -> Ints:
    """Return the rows of documents with about this many tokens, chosen and ordered by content."""
    reading = Reading(corpus)
    rows = np.argsort(reading.fingerprints, kind="stable")
    lengths = reading.lengths[rows]
    return rows[lengths.cumsum() - lengths < tokens]
