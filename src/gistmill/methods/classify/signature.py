"""The nearest folder by semantic signature.

The paper takes the cosine to each folder's mean signature. Clusters overlap, though, so that a
theme with ten clusters counts ten times. The default therefore measures nearness through the
inverse of the signatures' covariance, which is ridge regression on the labels.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from gistmill.arrays import Floats
from gistmill.methods.classify.method import Evidence, Scorer, TrainingSet, strongest
from gistmill.spaces.signatures import SignatureSpace, Standardiser
from gistmill.spaces.tfidf import unit_rows
from gistmill.text.corpus import Corpus

_RIDGE = 1.0
_WORDS = 6  # shown for a cluster


@dataclass(frozen=True)
class SignatureScorer(Scorer, name="SignatureScorer"):
    space: SignatureSpace
    standardiser: Standardiser
    folders: Floats  # (labels, clusters) the mean signature of each label's examples
    weights: Floats  # (labels, clusters) on signatures of unit length
    bias: Floats  # (labels,)

    def scores(self, corpus: Corpus) -> Floats:
        values = self.space.embed(corpus)
        # einsum, unlike BLAS, sums a row in one order whatever the other rows are.
        scores = np.einsum("dc,lc->dl", unit_rows(self.standardiser.apply(values)), self.weights)
        return np.where(values.any(axis=1, keepdims=True), scores + self.bias, np.nan)

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        """Return the themes that the text raises more than usual, by their part in the score."""
        (signature,) = unit_rows(self.standardiser.apply(self.space.embed(document)))
        themes = [", ".join(words) for words in self.space.cluster_words(_WORDS)]
        return strongest("cluster", themes, np.maximum(signature, 0) * self.weights[label])

    def table(self, labels: list[str]) -> pa.Table:
        """Return a row for each label and cluster, each label's strongest themes first."""
        label = np.repeat(np.arange(len(labels)), self.folders.shape[1])
        cluster = np.argsort(-self.folders, axis=1, kind="stable").ravel()
        words = pa.array(self.space.cluster_words(_WORDS), pa.list_(pa.string()))
        return pa.table(
            {
                "label": pa.array(labels, pa.string()).take(label),
                "cluster": cluster,
                "words": words.take(cluster),
                "signature": self.folders[label, cluster],
                "relative": self.standardiser.relative(self.folders)[label, cluster],
            }
        )


def fit(training: TrainingSet) -> SignatureScorer:
    space, targets = training.space, training.targets.astype(float)
    assert space is not None
    values = space.embed(training.corpus)
    standardiser = Standardiser.fit(values)
    signatures = standardiser.apply(values)
    with threadpool_limits(1):
        folders = targets.T @ signatures / np.maximum(targets.sum(axis=0), 1)[:, None]
        cosine = unit_rows(folders), np.zeros(len(folders))
        weights, bias = cosine if space.literal else _ridge(unit_rows(signatures), targets)
    return SignatureScorer(space, standardiser, folders, weights, bias)


def _ridge(points: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Return (labels, clusters) weights and (labels,) biases of regularised least squares."""
    centre = points.mean(axis=0)
    centred = points - centre
    scatter = centred.T @ centred + _RIDGE * np.eye(len(centre))
    weights = np.linalg.solve(scatter, centred.T @ targets).T.copy()
    return weights, targets.mean(axis=0) - weights @ centre
