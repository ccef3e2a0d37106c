"""The spaces in which texts are compared by cosine: TF-IDF, LSA and semantic signatures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints
from gistmill.search.index import Index
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import SignatureSpace, Standardiser, fit_space
from gistmill.spaces.tfidf import LSA_TERMS, idf, semantic_axes, unit_rows, unit_vectors
from gistmill.spaces.vectors import WordVectors
from gistmill.spaces.vocabulary import positions
from gistmill.text.sampling import count_hashes, sample_rows

_FITTED_DOCUMENTS = 20_000
_DIMENSIONS = 200
_BLOCK = 8192  # documents embedded at a time, which bounds the arrays in between


@dataclass(frozen=True)
class Space:
    """A collection as vectors of unit length. A text with no known word has a vector of zeros."""

    vectors: csr_array | Floats  # (documents, dimensions)
    embed: Callable[[csr_array], csr_array | Floats]  # from (texts, terms) counts

    def cosines(self, counts: csr_array) -> Floats:
        """Return each document's cosine to the text with these (1, terms) counts."""
        query = self.embed(counts)
        dense = query.toarray() if isinstance(query, csr_array) else query
        return np.asarray(self.vectors @ dense[0])


def importance_of(index: Index) -> Floats:
    """Return each term's IDF, or 0 for one that only occurs as a stop word."""
    frequency = index.document_frequency()
    return np.where(frequency > 0, idf(len(index), frequency), 0)


def tfidf_space(index: Index, importance: Floats) -> Space:
    """A term weighs (1 + ln count) × importance."""

    def embed(counts: csr_array) -> csr_array:
        # In double precision, the order of a sum cannot change the order of the documents.
        vectors = unit_vectors(counts, importance)
        vectors.data = vectors.data.astype(np.float64)
        return vectors

    return Space(embed(index.counts), embed)


def lsa_space(index: Index, seed: int) -> Space:
    """Project TF-IDF vectors on their main axes."""
    importance, (terms, axes) = importance_of(index), _term_axes(index, seed)
    return _dense_space(index, lambda counts: unit_vectors(counts, importance)[:, terms] @ axes)


def signature_space(index: Index, clusters: SignatureSpace) -> Space:
    """Compare how much more than usual each cluster of words is raised."""
    columns = positions(clusters.vectors.terms, index.terms)
    known = np.flatnonzero(columns >= 0)
    entries = np.ones(len(known), np.int32), (columns[known], known.astype(np.int32))
    to_own_terms = csr_array(entries, shape=(len(index.terms), len(columns)))

    def embed(counts: csr_array) -> Floats:
        return clusters.embed_counts(counts @ to_own_terms)

    standardiser = Standardiser.fit(embed(index.counts))
    return _dense_space(index, lambda counts: standardiser.apply(embed(counts)))


def fit_clusters(index: Index, settings: FeatureSettings, seed: int) -> SignatureSpace:
    """Cluster the terms, with their places on the LSA axes for word vectors."""
    terms, axes = _term_axes(index, seed)
    names = index.terms.take(terms).to_pylist()
    # Terms that always occur together differ only by noise, and must count as one point.
    return fit_space(WordVectors(names, names, unit_rows(axes).round(3)), settings, seed)


def _term_axes(index: Index, seed: int) -> tuple[Ints, Floats]:
    """Return the most widespread terms, the commonest first, and their (terms, axes) places."""
    frequency, alphabetical = index.document_frequency(), pc.sort_indices(index.terms).to_numpy()
    terms = alphabetical[np.argsort(-frequency[alphabetical], kind="stable")].astype(np.int64)
    hashes = count_hashes(index.counts, np.argsort(terms))
    sample = index.counts[sample_rows(hashes, budget=_FITTED_DOCUMENTS)]
    terms = terms[frequency[terms] > 0][:LSA_TERMS]
    vectors = unit_vectors(sample, importance_of(index))[:, terms].sorted_indices()
    # With as many axes as documents, no two words would be drawn together.
    dimensions = min(_DIMENSIONS, math.ceil(math.sqrt(len(index))))
    return terms, semantic_axes(vectors, dimensions, seed)[0]


def _dense_space(index: Index, project: Callable[[csr_array], Floats]) -> Space:
    def embed(counts: csr_array) -> Floats:
        return unit_rows(project(counts)).astype(np.float32)

    blocks = (index.counts[start : start + _BLOCK] for start in range(0, len(index), _BLOCK))
    return Space(np.concatenate([embed(block) for block in blocks]), embed)
