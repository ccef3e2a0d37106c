"""Each label's tables of term frequency (TF) and document frequency (DF)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.records import Record
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus


@dataclass(frozen=True)
class Rates:
    """A table's counts as shares of each label's total, so that large labels do not dominate."""

    totals: Ints  # (labels,)
    mean: Floats  # (terms,) over the labels
    deviation: Floats  # (terms,) mean over the labels of |rate - mean|

    @staticmethod
    def of(table: csr_array, totals: Ints) -> Rates:
        labels, terms = max(int(np.count_nonzero(totals)), 1), table.shape[1]
        rates = table.data / np.repeat(totals, np.diff(table.indptr))
        mean = np.bincount(table.indices, rates, terms) / labels
        # Deviations above and below a mean are equal in sum, so the zeros need no visit.
        above = np.maximum(rates - mean[table.indices], 0)
        return Rates(totals, mean, 2 * np.bincount(table.indices, above, terms) / labels)

    def lift(self, label: Ints, term: Ints, count: Ints) -> Floats:
        """Return how many times its mean rate each of these entries of the table is."""
        return np.asarray(count / self.totals[label] / self.mean[term])


@dataclass(frozen=True)
class ClassCounts(Record, name="ClassCounts"):
    labels: list[str]  # (labels,)
    terms: list[str]  # (terms,) sorted
    words: list[str]  # (terms,) a readable word for each
    tf: csr_array  # (labels, terms) int64 occurrences in the label's examples
    df: csr_array  # (labels, terms) int64 examples of the label that hold the term; same entries
    sizes: Ints  # (labels,) examples of each label
    total_df: Ints  # (terms,) examples of any label that hold the term

    def entries(self, label: int) -> slice:
        """Return where a label's terms lie in the `indices` and `data` of both tables."""
        return slice(self.tf.indptr[label], self.tf.indptr[label + 1])

    def tf_rates(self) -> Rates:
        return Rates.of(self.tf, self.tf.sum(axis=1))

    def df_rates(self) -> Rates:
        return Rates.of(self.df, self.sizes)


def count_classes(corpus: Corpus, targets: Bools, label_names: list[str]) -> ClassCounts:
    """Count terms by label. `targets` is (documents, labels)."""
    vocabulary = Vocabulary.of(corpus)
    counts = vocabulary.counts(corpus)
    members = csr_array(targets.T, dtype="int64")
    tf, df = (csr_array(members @ table).sorted_indices() for table in (counts, counts.sign()))
    return ClassCounts(
        labels=list(label_names),
        terms=vocabulary.terms,
        words=vocabulary.words,
        tf=tf,
        df=df,
        sizes=targets.sum(axis=0),
        total_df=vocabulary.document_frequency,
    )
