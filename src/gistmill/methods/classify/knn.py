"""The k nearest examples by cosine, found exactly through an inverted index."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.classify.method import Evidence, Scorer, TrainingSet, strongest
from gistmill.spaces.products import Rows, rows_of
from gistmill.spaces.tfidf import idf, unit_vectors
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus


@dataclass(frozen=True)
class KnnScorer(Scorer, name="KnnScorer"):
    vocabulary: Vocabulary
    counts: csr_array  # (examples, terms)
    names: list[str]  # (examples,)
    targets: Bools  # (examples, labels)
    neighbours: int
    weighting: str

    def scores(self, corpus: Corpus) -> Floats:
        """Return the sum of the similarities of each label's neighbours, as a share of all."""
        similarities = self.nearest(self.vectors(corpus))
        votes = (similarities @ csr_array(self.targets, dtype=np.float32)).toarray()
        totals = similarities.sum(axis=1)[:, None]
        return np.asarray(votes / np.where(totals > 0, totals, np.nan))

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        found = self.nearest(self.vectors(document))
        names = [self.names[example] for example in found.indices]
        return strongest("neighbour", names, found.data * self.targets[found.indices, label])

    def vectors(self, corpus: Corpus) -> csr_array:
        return self._weigh(self.vocabulary.counts(corpus))

    def nearest(self, vectors: csr_array) -> csr_array:
        """Return (documents, examples) cosines of the nearest examples that share a term."""
        shape = vectors.shape[0], min(self.neighbours, len(self.names))
        examples, similarities = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        _nearest(rows_of(vectors), self._postings, len(self.names), examples, similarities)
        starts = np.arange(shape[0] + 1) * shape[1]
        found = csr_array(
            (similarities.ravel(), examples.ravel(), starts), (shape[0], len(self.names))
        )
        found.eliminate_zeros()
        return found

    def extended(self, corpus: Corpus, names: list[str], targets: Bools) -> KnnScorer:
        """Return this scorer with more examples. Columns of `targets` past ours are new labels."""
        vocabulary = Vocabulary.merge([self.vocabulary, Vocabulary.of(corpus)])
        columns = vocabulary.lookup(self.vocabulary.terms)[self.counts.indices]
        old = csr_array(
            (self.counts.data, columns, self.counts.indptr), (len(self.names), len(vocabulary))
        )
        widened = np.pad(self.targets, ((0, 0), (0, targets.shape[1] - self.targets.shape[1])))
        return replace(
            self,
            vocabulary=vocabulary,
            counts=vstack([old, vocabulary.counts(corpus)], format="csr"),
            names=self.names + names,
            targets=np.vstack([widened, targets]),
        )

    def _weigh(self, counts: csr_array) -> csr_array:
        return unit_vectors(counts, self._importance, damped=self.weighting == "log-tfidf")

    @cached_property
    def _importance(self) -> Floats:
        vocabulary = self.vocabulary
        if self.weighting == "tf":
            return np.ones(len(vocabulary))
        smooth = self.weighting == "log-tfidf"
        return idf(vocabulary.documents, vocabulary.document_frequency, smooth)

    @cached_property
    def _postings(self) -> Rows:
        return rows_of(self._weigh(self.counts).T.tocsr())


def fit(training: TrainingSet) -> KnnScorer:
    vocabulary = Vocabulary.of(training.corpus)
    counts, settings = vocabulary.counts(training.corpus), training.settings
    return KnnScorer(
        vocabulary,
        counts,
        training.names,
        training.targets,
        settings.neighbours,
        settings.weighting,
    )


@kernel
def _nearest(
    queries: Rows,
    postings: Rows,
    size: int,
    examples: Ints,
    similarities: Floats,
) -> None:
    """Fill each query's row with its best examples, in falling order; ties go to the earlier."""
    query_starts, terms, query_values = queries
    starts, posted, values = postings
    cosines = np.zeros(size, np.float32)
    last = examples.shape[1] - 1
    for query in range(len(examples)):
        for entry in range(query_starts[query], query_starts[query + 1]):
            term, weight = terms[entry], query_values[entry]
            for posting in range(starts[term], starts[term + 1]):
                cosines[posted[posting]] += weight * values[posting]
        best, best_cosines = examples[query], similarities[query]
        for example in range(size):
            cosine, cosines[example] = cosines[example], 0
            if cosine > best_cosines[last]:
                place = last
                while place > 0 and best_cosines[place - 1] < cosine:
                    best[place], best_cosines[place] = best[place - 1], best_cosines[place - 1]
                    place -= 1
                best[place], best_cosines[place] = example, cosine
