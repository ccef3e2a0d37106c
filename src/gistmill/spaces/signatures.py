"""Semantic signatures: a text as the weight of each cluster of words in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from gistmill.arrays import Floats
from gistmill.records import Record
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.tfidf import unit_rows
from gistmill.spaces.vectors import WordVectors
from gistmill.spaces.vocabulary import positions
from gistmill.text.corpus import Corpus

_CLUSTERED_TERMS = 8000  # rarer words have noisy vectors, and only join the finished clusters
_TERMS_PER_CLUSTER = 10
_RARITY_PENALTY = 0.04  # what a cosine loses, in describing a cluster, for a word e times as rare


@dataclass(frozen=True)
class SignatureSpace(Record, name="SignatureSpace"):
    vectors: WordVectors
    centroids: Floats  # (clusters, dimensions) float32, of unit length
    literal: bool  # the paper's plain cosines and counts

    @cached_property
    def semantic(self) -> Floats:
        """(terms, clusters): each word's cosine to each centroid, with negatives set to 0.

        The default squares them, so that a cluster's own words outweigh faintly similar ones.
        """
        with threadpool_limits(1):
            cosines = np.maximum(self.vectors.values @ self.centroids.T, 0)
        return cosines if self.literal else np.square(cosines, out=cosines)

    def embed(self, corpus: Corpus) -> Floats:
        """Return (documents, clusters) means of the semantic vectors of the known words.

        A document with no known word gets zeros.
        """
        terms = self.vectors.terms
        return self.embed_counts(
            corpus.counts_in(positions(corpus.lexicon.terms, terms), len(terms))
        )

    def embed_counts(self, counts: csr_array) -> Floats:
        """The same for (documents, terms) counts of the terms that have vectors."""
        weights = counts.astype(np.float32)
        if not self.literal:
            weights.data = 1 + np.log(weights.data)
        return np.asarray(weights @ self.semantic / np.maximum(weights.sum(axis=1), 1)[:, None])

    def cluster_words(self, count: int) -> list[list[str]]:
        """Return each cluster's typical words: near its centroid, and frequent."""
        with threadpool_limits(1):
            cosines = self.centroids @ self.vectors.values[:_CLUSTERED_TERMS].T
        typical = cosines - _RARITY_PENALTY * np.log(np.arange(cosines.shape[1]) + 50)
        best = np.argsort(-typical, axis=1, kind="stable")[:, :count]
        return [[self.vectors.words[term] for term in terms] for terms in best]


@dataclass(frozen=True)
class Standardiser(Record, name="Standardiser"):
    """The mean and standard deviation of each element over the training texts."""

    mean: Floats  # (clusters,)
    deviation: Floats  # (clusters,) 1 for an element that never varies

    @staticmethod
    def fit(values: Floats) -> Standardiser:
        """Learn from the rows that are not all zeros, as those are texts with no known word."""
        values = values[values.any(axis=1)].astype(np.float64)
        if not len(values):
            return Standardiser(np.zeros(values.shape[1]), np.ones(values.shape[1]))
        deviation = values.std(axis=0)
        return Standardiser(values.mean(axis=0), np.where(deviation > 1e-6, deviation, 1))

    def apply(self, values: Floats) -> Floats:
        """Return signatures: above 0 where a theme is raised more than usual.

        A text with no known word gets zeros, since nothing shows it to be unusual.
        """
        return np.where(values.any(axis=1, keepdims=True), (values - self.mean) / self.deviation, 0)

    def relative(self, signatures: Floats) -> Floats:
        """Return signatures as `value / mean - 1`, where -1 means that the theme is absent."""
        return np.maximum(signatures * self.deviation / np.where(self.mean > 0, self.mean, 1), -1)


def fit_space(vectors: WordVectors, settings: FeatureSettings, seed: int) -> SignatureSpace:
    """Cluster the word vectors with k-means++."""
    import sklearn  # reaches `cluster` on first use, which is safe when threads import it at once

    centres = np.unique(vectors.values[:_CLUSTERED_TERMS], axis=0)
    # With a handful of words, each is a cluster of its own.
    clusters = min(settings.signature.clusters, max(32, len(centres) // _TERMS_PER_CLUSTER))
    if len(centres) > clusters:
        model = sklearn.cluster.KMeans(
            clusters, init="k-means++", n_init=1, max_iter=30, random_state=seed % 2**32
        )
        with threadpool_limits(1):  # threads would add up a centroid in varying order
            centres = model.fit(centres).cluster_centers_
    return SignatureSpace(vectors, unit_rows(centres), literal=settings.preset == "paper")
