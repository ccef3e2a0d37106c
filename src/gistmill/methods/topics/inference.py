"""The topics of documents under a fitted model."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints
from gistmill.kernels import kernel
from gistmill.kernels.lanes import (
    LANES,
    aligned_zeros,
    last,
    load,
    padded,
    prefix_sum,
    splat,
    store,
)
from gistmill.methods.topics.model import NEW, TopicModel
from gistmill.records import Record
from gistmill.text.corpus import Corpus

ITERATIONS = 100
TOLERANCE = 1e-3
_LEAST_WEIGHT = 0.01


@dataclass(frozen=True)
class Mixtures(Record, name="Mixtures"):
    """The topics of a batch. Stop words and words that the model left out are in neither count."""

    weights: Floats  # (documents, topics) float32; a row sums to 1, or to 0 with no known word
    known: Ints  # (documents,) int32 tokens of the model's terms
    unknown: Ints  # (documents,) int32 tokens of terms that the fit never saw


def fold_in(model: TopicModel, corpus: Corpus) -> Mixtures:
    """Return each document's topic weights, which depend on no other document."""
    counts = corpus.counts()
    columns = model.lookup(corpus.lexicon.terms)
    # Sums run in the model's order of terms, so that rounding does not depend on the batch.
    shared = np.flatnonzero(columns >= 0)
    shared = shared[np.argsort(columns[shared])]
    known = counts[:, shared]
    weights = mix(known, model.word_probabilities(columns[shared]), model.alpha)
    lengths = known.sum(axis=1).astype(np.int32)
    weights[lengths == 0] = 0
    return Mixtures(weights, lengths, counts @ (columns == NEW).astype(np.int32))


def main_topics(mixtures: Mixtures) -> Floats:
    """Return (documents, topics) weights, in which the slight ones have gone to the others."""
    weights = mixtures.weights.astype(np.float64)
    weights *= weights >= np.minimum(_LEAST_WEIGHT, weights.max(axis=1, initial=0, keepdims=True))
    return np.asarray(weights / (weights.sum(axis=1, keepdims=True) + 1e-300))


def mix(counts: csr_array, probabilities: Floats, alpha: Floats) -> Floats:
    """Return (documents, topics) weights, given (topics, terms) word probabilities."""
    topics, terms = probabilities.shape
    counts = counts.sorted_indices()
    by_term = aligned_zeros((terms, padded(topics)), np.float32)
    by_term[:, :topics] = probabilities.T
    weights = np.empty((counts.shape[0], topics), np.float32)
    _maximise(
        counts.indptr.astype(np.int64),
        counts.indices.astype(np.uint32),
        counts.data.astype(np.float32),
        by_term,
        alpha,
        aligned_zeros((2, padded(topics)), np.float32),
        weights,
    )
    return weights


@kernel
def _maximise(
    starts: Ints,
    terms: Ints,
    counts: Floats,
    by_term: Floats,
    alpha: Floats,
    scratch: Floats,
    weights: Floats,
) -> None:
    """Repeat θ_k ∝ α_k + θ_k Σ_w n_w φ_kw / (θ·φ_w) for each document until θ settles."""
    width = by_term.shape[1]
    mixture, support = scratch[0], scratch[1]
    for document in range(len(weights)):
        for topic in range(len(alpha)):
            mixture[topic] = 1 / len(alpha)
        for _ in range(ITERATIONS):
            for column in range(0, width, LANES):
                store(support, column, splat(0))
            for entry in range(starts[document], starts[document + 1]):
                row = terms[entry] * width
                products = splat(0)
                for column in range(0, width, LANES):
                    products = products + load(by_term, row + column) * load(mixture, column)
                scale = splat(counts[entry] / last(prefix_sum(products)))
                for column in range(0, width, LANES):
                    gain = scale * load(by_term, row + column)
                    store(support, column, load(support, column) + gain)
            total = movement = 0.0
            for topic in range(len(alpha)):
                support[topic] = alpha[topic] + mixture[topic] * support[topic]
                total += support[topic]
            for topic in range(len(alpha)):
                movement += abs(support[topic] / total - mixture[topic])
                mixture[topic] = support[topic] / total
            if movement < TOLERANCE:
                break
        for topic in range(len(alpha)):
            weights[document, topic] = mixture[topic]
