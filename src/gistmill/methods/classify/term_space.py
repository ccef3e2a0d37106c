"""The vector space of terms, and linear models in it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Floats
from gistmill.methods.classify.method import Evidence, Scorer, strongest
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus


def unit_vectors(counts: csr_array, importance: Floats, damped: bool = True) -> csr_array:
    """Return unit float32 rows from importance × count, or 1 + log count if `damped`."""
    values = (1 + np.log(counts.data) if damped else counts.data) * importance[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    values /= np.sqrt(np.bincount(rows, values**2) + 1e-30)[rows]
    return csr_array((values.astype(np.float32), counts.indices, counts.indptr), counts.shape)


def tfidf(vocabulary: Vocabulary, corpus: Corpus) -> csr_array:
    return unit_vectors(vocabulary.counts(corpus), vocabulary.idf())


def with_stop_words(corpus: Corpus) -> Corpus:
    """Return a corpus in which stop words and numbers count as terms."""
    return replace(corpus, lexicon=replace(corpus.lexicon, stop=np.zeros_like(corpus.lexicon.stop)))


@dataclass(frozen=True)
class TermScorer(Scorer, name="TermScorer"):
    vocabulary: Vocabulary  # which may hold stop words
    weights: Floats  # (terms, labels) float32
    bias: Floats  # (labels,) float32

    def scores(self, corpus: Corpus) -> Floats:
        vectors = tfidf(self.vocabulary, with_stop_words(corpus))
        known = np.diff(vectors.indptr) > 0
        return np.where(known[:, None], vectors @ self.weights + self.bias, np.nan)

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        vector = tfidf(self.vocabulary, document)
        words = [self.vocabulary.words[term] for term in vector.indices]
        return strongest("term", words, vector.data * self.weights[vector.indices, label])
