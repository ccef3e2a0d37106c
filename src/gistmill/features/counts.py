"""Each label's tables of term frequency (TF) and document frequency (DF)."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from gistmill.arrays import Bools, Ints
from gistmill.records import Record
from gistmill.text.corpus import Corpus
from gistmill.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class ClassCounts(Record):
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
