"""The Dirichlet priors: the likelihood of counts under them, and how they are learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints
from gistmill.records import Record

SMALLEST = 1e-3
LARGEST_ALPHA, LARGEST_BETA = 0.5, 0.5
STEPS = 10
DIGITS = 6  # beyond these, the mathematics libraries of two machines can differ


@dataclass(frozen=True)
class Priors(Record, name="Priors"):
    alpha: Floats  # (topics,) the weight of each topic in a document
    beta: float  # the weight of each word in a topic


@dataclass(frozen=True)
class Histogram:
    """How often each count stands in each column of a table: far smaller than the table."""

    column: Ints  # (entries,)
    count: Ints  # (entries,)
    times: Ints  # (entries,)

    @staticmethod
    def of(counts: Ints, columns: Ints | int = 0) -> Histogram:
        keys, times = np.unique(counts.astype(np.int64) << 16 | columns, return_counts=True)
        return Histogram(keys & 0xFFFF, keys >> 16, times)

    @staticmethod
    def concat(parts: Sequence[Histogram]) -> Histogram:
        fields = zip(*((part.column, part.count, part.times) for part in parts), strict=True)
        return Histogram(*map(np.concatenate, fields))

    def total(self) -> int:
        return int(self.count @ self.times)

    def log_rising(self, prior: Floats | np.floating | float) -> float:
        """Return Σ log Γ(count + prior) - log Γ(prior)."""
        from scipy.special import gammaln  # slow to import, and only a fit needs it

        return float((self.times * (gammaln(self.count + prior) - gammaln(prior))).sum())

    def slopes(self, prior: Floats | np.floating | float) -> Floats:
        """Return the derivative of each entry's part in `log_rising`."""
        from scipy.special import digamma

        slopes: Floats = self.times * (digamma(self.count + prior) - digamma(prior))
        return slopes


@dataclass(frozen=True)
class SufficientStatistics:
    """All that the likelihood needs to know of the sampler's state."""

    document_topic: Histogram
    document_lengths: Histogram  # of one column, like the next two
    word_topic: Histogram
    topic_sizes: Histogram
    terms: int

    @staticmethod
    def of(
        word_topic: csr_array, document_topic: Histogram, lengths: Histogram
    ) -> SufficientStatistics:
        words, sizes = Histogram.of(word_topic.data), Histogram.of(word_topic.sum(axis=0))
        return SufficientStatistics(document_topic, lengths, words, sizes, word_topic.shape[0])

    def log_likelihood(self, priors: Priors) -> float:
        """Return log p(words, topics) per token."""
        whole = (
            self.document_topic.log_rising(priors.alpha[self.document_topic.column])
            - self.document_lengths.log_rising(priors.alpha.sum())
            + self.word_topic.log_rising(priors.beta)
            - self.topic_sizes.log_rising(self.terms * priors.beta)
        )
        return round(whole / self.topic_sizes.total(), DIGITS)

    def better_alpha(self, alpha: Floats) -> Floats:
        """Take steps of Minka's fixed-point iteration towards the most likely alpha."""
        topics = self.document_topic.column
        for _ in range(STEPS):
            gains = np.bincount(topics, self.document_topic.slopes(alpha[topics]), len(alpha))
            losses = self.document_lengths.slopes(alpha.sum()).sum()
            alpha = np.clip(alpha * gains / losses, SMALLEST, LARGEST_ALPHA)
        return alpha.round(DIGITS)

    def better_beta(self, beta: float) -> float:
        """The same for beta, which all words share."""
        for _ in range(STEPS):
            gains = self.word_topic.slopes(beta).sum()
            losses = self.terms * self.topic_sizes.slopes(self.terms * beta).sum()
            beta = min(max(float(beta * gains / losses), SMALLEST), LARGEST_BETA)
        return round(float(beta), DIGITS)
