"""The document-frequency table of a collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Ints, arrow_of, numpy_of
from gistmill.records import Record
from gistmill.spaces.tfidf import idf, unit_vectors
from gistmill.text.characters import fold
from gistmill.text.corpus import Corpus


@dataclass(frozen=True)
class Spellings(Record, name="Spellings"):
    """How often each term was written each way, by term and then the commonest first."""

    term: Ints  # (spellings,) int32 index into a vocabulary
    word: pa.Array  # (spellings,) large strings
    count: Ints  # (spellings,) int64


@dataclass(frozen=True)
class Vocabulary(Record, name="Vocabulary"):
    """The terms of a collection, without stop words. It is the same however that was split up."""

    terms: list[str]  # (terms,) sorted
    words: list[str]  # (terms,) to show: "studies" for the stem "studi", if that is commonest
    document_frequency: Ints  # (terms,) int64
    frequency: Ints  # (terms,) int64
    documents: int
    spellings: Spellings

    def __len__(self) -> int:
        return len(self.terms)

    @staticmethod
    def of(corpus: Corpus) -> Vocabulary:
        lexicon = corpus.lexicon
        count = np.bincount(corpus.form, minlength=len(lexicon.forms))
        counted = (count > 0) & ~lexicon.stop
        words = [
            _readable(form, lemma, term)
            for form, lemma, term, _ in compress(lexicon.entries(), counted.tolist())
        ]
        spellings = Spellings(lexicon.term[counted], _strings(words), count[counted])
        in_documents = np.bincount(corpus.counts().indices, minlength=len(lexicon.terms))
        return _summed(_strings(lexicon.terms), in_documents, spellings, len(corpus))

    @staticmethod
    def merge(parts: Sequence[Vocabulary]) -> Vocabulary:
        """Return the vocabulary of all the parts' documents."""
        none = np.empty(0, np.int64)
        firsts = np.cumsum([0, *map(len, parts)])[:-1]
        terms = (part.spellings.term + first for part, first in zip(parts, firsts, strict=True))
        spellings = Spellings(
            np.concatenate([none, *terms]),
            pa.concat_arrays([_strings([]), *(part.spellings.word for part in parts)]),
            np.concatenate([none, *(part.spellings.count for part in parts)]),
        )
        return _summed(
            pa.concat_arrays([_strings([]), *(_strings(part.terms) for part in parts)]),
            np.concatenate([none, *(part.document_frequency for part in parts)]),
            spellings,
            sum(part.documents for part in parts),
        )

    def lookup(self, terms: Sequence[str]) -> Ints:
        """Return each term's int32 index, or -1 if it is unknown."""
        index = self._index
        return np.array([index.get(term, -1) for term in terms], np.int32)

    def keep(self, mask: Bools) -> Vocabulary:
        """Return the vocabulary of the terms where `mask` is true."""
        mask = np.asarray(mask, bool)
        spelt = mask[self.spellings.term]
        return Vocabulary(
            terms=list(compress(self.terms, mask.tolist())),
            words=list(compress(self.words, mask.tolist())),
            document_frequency=self.document_frequency[mask],
            frequency=self.frequency[mask],
            documents=self.documents,
            spellings=Spellings(
                (mask.cumsum(dtype=np.int32) - 1)[self.spellings.term[spelt]],
                self.spellings.word.filter(spelt),
                self.spellings.count[spelt],
            ),
        )

    def counts(self, corpus: Corpus) -> csr_array:
        """Return (documents, terms) int32 counts of these terms, with sorted indices."""
        return corpus.counts_in(self.lookup(corpus.lexicon.terms), len(self))

    def tfidf(self, corpus: Corpus) -> csr_array:
        """Return (documents, terms) vectors of unit length."""
        return unit_vectors(self.counts(corpus), idf(self.documents, self.document_frequency))

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self)), strict=True))


def positions(terms: Sequence[str] | pa.Array, known: Sequence[str] | pa.Array) -> Ints:
    """Return each term's int32 index in `known`, or -1 if it is not there."""
    (absent,) = arrow_of(np.array([-1], np.int32))
    return numpy_of(pc.index_in(_strings(terms), _strings(known)).fill_null(absent)).copy()


def term_sequences(corpus: Corpus, terms: Sequence[str]) -> list[Ints]:
    """Return each document's words as indices into `terms`, without stop words and other terms."""
    lexicon = corpus.lexicon
    tokens = np.where(lexicon.stop, -1, positions(lexicon.terms, terms)[lexicon.term])[corpus.form]
    kept = np.flatnonzero(tokens >= 0)
    return np.split(tokens[kept], np.searchsorted(kept, corpus.document_starts[1:]))[:-1]


def _strings(values: Sequence[str] | pa.Array) -> pa.Array:
    if isinstance(values, pa.Array):
        return values.cast(pa.large_string())
    return pa.array(values, pa.large_string())


def _readable(form: str, lemma: str, term: str) -> str:
    """An English word reads best as written ("learning"), and a Russian one as its lemma."""
    written = " ".join(fold(form).split())
    return written if written.isascii() or written == term else lemma


def _summed(
    terms: pa.Array, in_documents: Ints, spellings: Spellings, documents: int
) -> Vocabulary:
    """Sum the rows of equal terms, drop the terms that no document holds, and sort the rest."""
    occurs = in_documents > 0
    distinct = pc.unique(terms.filter(occurs))
    distinct = distinct.take(pc.sort_indices(distinct))
    rank = positions(terms, distinct)
    spellings = _sum_spellings(rank[spellings.term], spellings.word, spellings.count)
    commonest = np.flatnonzero(np.diff(spellings.term, prepend=-1))
    return Vocabulary(
        terms=distinct.to_pylist(),
        words=spellings.word.take(commonest).to_pylist(),
        document_frequency=np.bincount(rank[occurs], in_documents[occurs]).astype(np.int64),
        frequency=np.bincount(spellings.term, spellings.count).astype(np.int64),
        documents=documents,
        spellings=spellings,
    )


def _sum_spellings(term: Ints, word: pa.Array, count: Ints) -> Spellings:
    encoded = word.dictionary_encode()
    size = len(encoded.dictionary)
    keys = term.astype(np.int64) * size + encoded.indices.to_numpy()
    pairs, pair = np.unique(keys, return_inverse=True)
    term = (pairs // size).astype(np.int32)
    word = encoded.dictionary.take(pairs % size)
    count = np.bincount(pair, count).astype(np.int64)
    table = pa.table({"term": term, "rarity": -count, "word": word})
    order = pc.sort_indices(table, [(name, "ascending") for name in table.column_names]).to_numpy()
    return Spellings(term[order], word.take(order), count[order])
