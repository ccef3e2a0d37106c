"""The Dirichlet priors: the likelihood of counts under them, and how they are learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from gistmill.arrays import Floats, Ints
from gistmill.records import Record

SMALLEST, LARGEST = 1e-3, 10.0
STEPS = 10


@dataclass(frozen=True)
class Priors(Record):
    alpha: Floats  # (topics,) the weight of each topic in a document
    beta: float  # the weight of each word in a topic


@dataclass(frozen=True)
class Tally:
    """How often each positive count stands in each column of a table."""

    column: Ints  # (entries,)
    count: Ints  # (entries,)
    times: Ints  # (entries,)

    @staticmethod
    def of(table: Ints) -> "Tally":
        cells = np.flatnonzero(table > 0)
        width = table.shape[1]
        keys = table.ravel()[cells].astype(np.int64) * width + cells % width
        keys, times = np.unique(keys, return_counts=True)
        return Tally(keys % width, keys // width, times)

    @staticmethod
    def concat(parts: Sequence["Tally"]) -> "Tally":
        fields = zip(*((part.column, part.count, part.times) for part in parts), strict=True)
        return Tally(*map(np.concatenate, fields))


@dataclass(frozen=True)
class Evidence:
    """All that the likelihood needs to know of the sampler's state."""

    document_topic: Tally
    document_lengths: Tally  # of one column
    word_topic: Tally
    topic_sizes: Tally  # of one column
    terms: int

    def log_likelihood(self, priors: Priors) -> float:
        """Return log p(words, topics)."""
        return (
            _log_rising(self.document_topic, priors.alpha[self.document_topic.column])
            - _log_rising(self.document_lengths, priors.alpha.sum())
            + _log_rising(self.word_topic, priors.beta)
            - _log_rising(self.topic_sizes, self.terms * priors.beta)
        )

    def better_alpha(self, alpha: Floats) -> Floats:
        """Take steps of Minka's fixed-point iteration towards the most likely alpha."""
        topics = self.document_topic.column
        for _ in range(STEPS):
            gains = np.bincount(topics, _slopes(self.document_topic, alpha[topics]), len(alpha))
            losses = _slopes(self.document_lengths, alpha.sum()).sum()
            alpha = np.clip(alpha * gains / losses, SMALLEST, LARGEST)
        return _rounded(alpha)

    def better_beta(self, beta: float) -> float:
        """The same for beta, which all words share."""
        for _ in range(STEPS):
            gains = _slopes(self.word_topic, beta).sum()
            losses = self.terms * _slopes(self.topic_sizes, self.terms * beta).sum()
            beta = min(max(beta * gains / losses, SMALLEST), LARGEST)
        return float(_rounded(np.array(beta)))


def _log_rising(tally: Tally, prior: Floats | float) -> float:
    return float((tally.times * (gammaln(tally.count + prior) - gammaln(prior))).sum())


def _slopes(tally: Tally, prior: Floats | float) -> Floats:
    slopes: Floats = tally.times * (digamma(tally.count + prior) - digamma(prior))
    return slopes


def _rounded(values: Floats) -> Floats:
    """Drop the last digits, in which the mathematics libraries of two machines can differ."""
    return np.round(values, 6)
