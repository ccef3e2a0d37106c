"""What phrase extraction works out about a corpus's tokens, each thing once and on demand."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from gistmill.arrays import Bools, Ints
from gistmill.phrases.keys import digests, span_keys
from gistmill.phrases.mentions import Mentions, owners
from gistmill.text.corpus import Boundary, Corpus, Tag
from gistmill.text.languages.registry import language_named
from gistmill.text.vocabulary import positions

LONGEST_HEADING = 30  # tokens
_JOINER = re.compile("[-._]")
_PREFIXED = re.compile("(?:anti|co|inter|multi|non|pre|re|semi|sub)-")  # also written as one word
_NAME_ENDING = re.compile(r"(?<=\w{3})(?:[ое]м|[аеиоуыьюя])(?=$|-\d)")


class Shape(Enum):
    """Kinds of written form, as regular expressions."""

    CAPITALISED = r"^\p{Lu}"
    ACRONYM = r"^[A-ZА-ЯЁ][a-zа-я]?[A-ZА-ЯЁ\d&.-]{0,8}[A-ZА-ЯЁ][\d.]*s?$"
    HYPHENATED = r"-"
    COMPOUND = r"^[A-Za-z]+([-._][A-Za-z][a-z]+)+$"
    CODED = r"[\d_]|[a-z]\.[a-z]"
    CHINESE = r"\p{Han}"
    CYRILLIC = r"\p{Cyrillic}"
    LINK = r"^of$"
    PREFIX = r"^[可半无前后多非不去超再双单]$"  # stop words by themselves
    ASPECT = r"^[了着]$"  # follows a Chinese verb that is a predicate
    SUFFIX = r"^[点比元者]$"


@dataclass(frozen=True)
class Reading:
    """A corpus, with arrays that have one item a token unless they say otherwise."""

    corpus: Corpus

    def keys(self, first: Ints, stop: Ints) -> Ints:
        """Return the key of each span of tokens."""
        return span_keys(*self._digests, first, stop)

    def group(self, first: Ints, stop: Ints) -> Mentions:
        return Mentions.group(first, stop, self.keys(first, stop), self.corpus.document_starts)

    def tagged(self, *tags: Tag) -> Bools:
        found: Bools = reduce(or_, (self.corpus.tag == tag.value for tag in tags))
        return found

    def shaped(self, shape: Shape) -> Bools:
        if shape not in self._shapes:
            forms = pc.match_substring_regex(self.forms, shape.value)
            self._shapes[shape] = forms.to_numpy(zero_copy_only=False).take(self.corpus.form)
        return self._shapes[shape]

    def among(self, terms: list[str]) -> Bools:
        return (positions(self.corpus.lexicon.terms, terms) >= 0)[self.term]

    def units(self, boundary: Boundary) -> Ints:
        """Return the (units + 1,) token offsets of the clauses, sentences or paragraphs."""
        opens = np.flatnonzero(self.corpus.boundary >= boundary.value)
        return np.append(opens, len(self.corpus.form))

    def in_title(self, tokens: Ints) -> Bools:
        """Return whether these tokens' offsets point into a title, not into a text."""
        return self.position[tokens] < self.corpus.title_lengths[self.document[tokens]]

    def field(self, tokens: Ints) -> Ints:
        """Return where these tokens' offsets point, as an index into `texts + titles`."""
        return self.document[tokens] + len(self.corpus) * self.in_title(tokens)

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
    def term(self) -> Ints:
        return self.corpus.lexicon.term[self.corpus.form]

    @cached_property
    def russian_names(self) -> Bools:
        return self.tagged(Tag.PROPER) & self.shaped(Shape.CYRILLIC)

    @cached_property
    def heading_lengths(self) -> Ints:
        """(documents,) tokens of the title, or else of a short first paragraph of several."""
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
    def word_tokens(self) -> Ints:
        """(words,) where each entry of `words` first appears."""
        return self.words.first[self.words.lead]

    @cached_property
    def word_forms(self) -> Ints:
        return self.corpus.form[self.word_tokens]

    @cached_property
    def fingerprints(self) -> Ints:
        """(documents,) hashes of title and text."""
        documents = zip(self.corpus.titles, self.corpus.texts, strict=True)
        contents = (f"{title}\0{text}".encode(errors="surrogatepass") for title, text in documents)
        return np.fromiter(map(xxh3_64_intdigest, contents), np.uint64, len(self.corpus))

    @cached_property
    def _digests(self) -> tuple[Ints, Ints]:
        """Digests of terms, and each token's row among them. Two kinds of term are respelt.

        An English compound is stemmed part by part, so that `command-line` meets `command line`.
        A Russian name loses its ending, since the lemmas guessed for a rare one often disagree.
        """
        lexicon, form = self.corpus.lexicon, self.corpus.form
        terms, row, stem = list(lexicon.terms), self.term.copy(), language_named("en").stem

        def by_parts(lemma: str, term: str) -> str:
            is_own = lemma[:2] == term[:2] and not _PREFIXED.match(lemma)  # not a synonym's term
            return "".join(map(stem, _JOINER.split(lemma))) if is_own else term

        for tokens, respell in [
            (self.shaped(Shape.COMPOUND), by_parts),
            (self.russian_names, lambda _, term: _NAME_ENDING.sub("", term)),
        ]:
            forms, index = np.unique(form[tokens], return_inverse=True)
            row[tokens] = len(terms) + index
            pairs = zip(forms.tolist(), lexicon.term[forms].tolist(), strict=True)
            terms += [respell(lexicon.lemmas[one], lexicon.terms[term]) for one, term in pairs]
        return digests(terms), row

    @cached_property
    def _shapes(self) -> dict[Shape, Bools]:
        return {}


def sample_rows(corpus: Corpus, tokens: int) -> Ints:
    """Return the rows of distinct documents with about this many tokens, by their fingerprints."""
    reading = Reading(corpus)
    _, rows = np.unique(reading.fingerprints, return_index=True)
    lengths = reading.lengths[rows]
    return rows[: np.searchsorted(lengths.cumsum(), tokens) + 1]
