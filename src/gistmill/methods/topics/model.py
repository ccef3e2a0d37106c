"""A fitted topic model."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Floats, Ints
from gistmill.records import Record


@dataclass(frozen=True)
class TopicModel(Record, name="TopicModel"):
    """Topics from the largest to the smallest. Text with no usable word gives no topic."""

    terms: list[str]  # (terms,) sorted
    words: list[str]  # (terms,) each term as it is shown
    ignored: pa.Array  # strings: the other terms of the sample, which the model leaves out
    counts: Floats  # (topics, terms) float32 tokens, averaged over the sampler's draws
    alpha: Floats  # (topics,)
    beta: float
    coherence: Floats  # (topics,) mean NPMI of the ten top words, from -1 to 1

    def __len__(self) -> int:
        return len(self.counts)

    def shares(self) -> Floats:
        """Return (topics,) each topic's share of the sample's tokens."""
        sizes: Floats = self.counts.sum(axis=1, dtype=np.float64)
        sizes /= sizes.sum()
        return sizes

    def word_probabilities(self) -> Floats:
        """Return (topics, terms) p(term | topic)."""
        smoothed = self.counts.astype(np.float64) + self.beta
        probabilities: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
        return probabilities

    def top_terms(self, n: int = 10) -> list[Ints]:
        """Return for each topic the indices of up to `n` terms, the most relevant first."""
        return leading_terms(self.counts, n)

    def top_words(self, n: int = 10) -> list[list[str]]:
        """Return for each topic up to `n` words, the most relevant first."""
        return [[self.words[term] for term in terms] for terms in self.top_terms(n)]


def leading_terms(counts: Floats, n: int) -> list[Ints]:
    """Rank each topic's terms by p(w|k) log²(p(w|k) / p(w)), which sinks words that all share."""
    overall = counts.sum(axis=0, dtype=np.float64) / counts.sum(dtype=np.float64)
    ranked: list[Ints] = []
    for row in counts:
        used = np.flatnonzero(row >= min(row.max(), 0.5))
        lift = row[used] / row.sum(dtype=np.float64) / overall[used]
        relevance = (row[used] * np.log(lift).clip(0) ** 2).round(4)
        ranked.append(used[np.lexsort((-row[used], -relevance))[:n]])
    return ranked
