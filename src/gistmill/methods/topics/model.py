"""A fitted topic model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat

import numpy as np
import pyarrow as pa

from gistmill.arrays import Floats, Ints
from gistmill.records import Record

NEW = -2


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
        return np.asarray(self.topic_sizes / self.topic_sizes.sum())

    def word_probabilities(self, terms: Ints | slice = slice(None)) -> Floats:
        """Return (topics, terms) p(term | topic)."""
        totals = self.topic_sizes[:, None] + self.beta * len(self.terms)
        return np.asarray((self.counts[:, terms].astype(np.float64) + self.beta) / totals)

    def lookup(self, terms: Iterable[str]) -> Ints:
        """Return each term's index, or -1 if it is `ignored`, or NEW if the fit never saw it."""
        return np.fromiter(map(self._index.get, terms, repeat(NEW)), np.int32)

    def top_terms(self, n: int = 10) -> list[Ints]:
        """Return for each topic the indices of up to `n` terms, the most relevant first."""
        return [terms[:n] for terms in self._ranked]

    def top_words(self, n: int = 10) -> list[list[str]]:
        """Return for each topic up to `n` words, the most relevant first."""
        return [[self.words[term] for term in terms] for terms in self.top_terms(n)]

    @cached_property
    def topic_sizes(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1, dtype=np.float64))

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict.fromkeys(self.ignored.to_pylist(), -1) | dict(zip(self.terms, count()))

    @cached_property
    def _ranked(self) -> list[Ints]:
        return leading_terms(self.counts, len(self.terms))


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
