"""What phrase extraction works out about a corpus's tokens, each thing once and on demand."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.keys import digests, span_keys
from gistmill.methods.phrases.mentions import Mentions, owners
from gistmill.spaces.vocabulary import positions
from gistmill.text.characters import fold
from gistmill.text.corpus import Boundary, Corpus, Tag, number
from gistmill.text.detection import USUAL_CODES
from gistmill.text.languages.registry import language_named
from gistmill.text.languages.russian_names import is_like_surname, name_stem
from gistmill.text.words import plain_reader

LONGEST_HEADING = 30  # tokens
_QUOTES = frozenset('"«„“')
_JOINER = re.compile("[-._]")
_PREFIXED = re.compile("(?:anti|co|inter|multi|non|pre|re|semi|sub)-")  # also written as one word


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
class CorpusView:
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

    def matching(self, pattern: str) -> Bools:
        """Return whether a regular expression matches a token's form."""
        forms = pc.match_substring_regex(self.forms, pattern).to_numpy(zero_copy_only=False)
        found: Bools = forms.take(self.corpus.form)
        return found

    def shaped(self, shape: Shape) -> Bools:
        if shape not in self._shapes:
            self._shapes[shape] = self.matching(shape.value)
        return self._shapes[shape]

    def among(self, terms: list[str]) -> Bools:
        return (positions(self._terms, terms) >= 0)[self.term]

    def of_forms(self, measure: Callable[[str], int], tokens: Ints) -> Ints:
        """Return a measure of these tokens' written forms, taken once for each form."""
        forms, index = np.unique(self.corpus.form[tokens], return_inverse=True)
        written = self.corpus.lexicon.forms
        return np.array([measure(written[form]) for form in forms.tolist()], np.int64)[index]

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
    def _terms(self) -> pa.Array:
        return pa.array(self.corpus.lexicon.terms, pa.large_string())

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
    def russian(self) -> Bools:
        """Whether a token is in Cyrillic, and not in a language such as Ukrainian."""
        usual = np.array([code in USUAL_CODES for code in self.corpus.languages], bool)
        russian: Bools = self.shaped(Shape.CYRILLIC) & usual[self.document]
        return russian

    @cached_property
    def russian_names(self) -> Bools:
        """Whether a token is tagged as a name, or is a form of one that its document has.

        "Маска" is a common noun, except where "Маск" is written too.
        """
        capitals = self.russian & self.shaped(Shape.CAPITALISED)
        names = self.russian & self.tagged(Tag.PROPER)
        tokens = np.flatnonzero(capitals & self.tagged(Tag.NOUN, Tag.PROPER))
        forms, index = np.unique(self.corpus.form[tokens], return_inverse=True)
        stem, _ = number(name_stem(fold(self.corpus.lexicon.forms[f])) for f in forms.tolist())
        pairs = self.document[tokens] << 32 | stem[index]
        names[tokens] = np.isin(pairs, pairs[names[tokens]])
        return names

    @cached_property
    def quoted(self) -> Bools:
        """Whether a token has a capital, and an opening quotation mark before it."""
        corpus, quoted = self.corpus, np.zeros(len(self.corpus.form), bool)
        tokens = np.flatnonzero(self.shaped(Shape.CAPITALISED) & (corpus.boundary > 0))
        fields = corpus.texts + corpus.titles
        places = zip(self.field(tokens).tolist(), corpus.start[tokens].tolist(), strict=True)
        quoted[tokens] = [fields[field][start - 1 : start] in _QUOTES for field, start in places]
        return quoted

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
    def _digests(self) -> tuple[Ints, Ints]:
        """Digests of terms, and each token's row among them. Two kinds of term are respelt.

        An English compound is stemmed part by part, so that `command-line` meets `command line`.
        A Russian name loses its ending, since the lemmas guessed for a rare one often disagree.
        """
        lexicon, form = self.corpus.lexicon, self.corpus.form
        terms, row, stem = list(lexicon.terms), self.term.copy(), language_named("en").stem

        def by_parts(_: str, lemma: str, term: str) -> str:
            is_own = lemma[:2] == term[:2] and not _PREFIXED.match(lemma)  # not a synonym's term
            return "".join(map(stem, _JOINER.split(lemma))) if is_own else term

        def without_ending(written: str, lemma: str, term: str) -> str:
            if term != plain_reader("ru", "auto")(written)[1]:  # the term is the user's choice
                return name_stem(term)
            return name_stem(fold(written) if is_like_surname(fold(written)) else lemma)

        for tokens, respell in [
            (self.shaped(Shape.COMPOUND), by_parts),
            (self.russian_names, without_ending),
        ]:
            forms, index = np.unique(form[tokens], return_inverse=True)
            row[tokens] = len(terms) + index
            pairs = zip(forms.tolist(), lexicon.term[forms].tolist(), strict=True)
            terms += [
                respell(lexicon.forms[one], lexicon.lemmas[one], lexicon.terms[term])
                for one, term in pairs
            ]
        return digests(terms), row

    @cached_property
    def _shapes(self) -> dict[Shape, Bools]:
        return {}
