"""An SVM in a latent semantic space (Shen and Zhou 2005).

With X ≈ U S Vᵀ, a text x folds in as xᵀU, or as xᵀU S⁻¹ by the paper's formula. Either is linear,
so the profile w is stored as weights on terms and U is never needed again.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, diags_array
from threadpoolctl import threadpool_limits

from gistmill.arrays import Bools, Floats
from gistmill.methods.classify.method import Evidence, Scorer, TrainingSet, strongest
from gistmill.methods.classify.svm import fit_svm, label_costs
from gistmill.spaces.products import divergence, label_sums
from gistmill.spaces.tfidf import LSA_TERMS, semantic_axes
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import IGNORED, Corpus

_FOCUS = 0.25


@dataclass(frozen=True)
class TermScorer(Scorer, name="TermScorer"):
    vocabulary: Vocabulary  # which may hold stop words
    weights: Floats  # (terms, labels) float32
    bias: Floats  # (labels,) float32

    def scores(self, corpus: Corpus) -> Floats:
        vectors = self.vocabulary.tfidf(with_stop_words(corpus))
        known = np.diff(vectors.indptr) > 0
        return np.where(known[:, None], vectors @ self.weights + self.bias, np.nan)

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        vector = self.vocabulary.tfidf(document)
        words = [self.vocabulary.words[term] for term in vector.indices]
        return strongest("term", words, vector.data * self.weights[vector.indices, label])


def fit(training: TrainingSet) -> TermScorer:
    costs = label_costs(training.targets, training.known, training.settings.cost)
    corpus = with_stop_words(training.corpus)  # style and dates tell labels apart too
    return fit_in_semantic_space(
        corpus, training.targets, costs, training.settings.dimensions, training.seed, focus=_FOCUS
    )


def fit_in_semantic_space(
    corpus: Corpus,
    targets: Bools,
    costs: Floats,
    dimensions: int,
    seed: int,
    whiten: bool = False,
    focus: float = 0.0,
) -> TermScorer:
    """Return a profile for each label. With `whiten` the SVM sees rows of V, as in the paper.

    With a `focus` above 0, the few axes are spent on the terms that tell the labels apart, and each
    label adds an axis for what they miss of its centroid.
    """
    vocabulary = Vocabulary.of(corpus)
    rank = np.argsort(np.argsort(-vocabulary.document_frequency, kind="stable"))
    vocabulary = vocabulary.keep(rank < LSA_TERMS)
    vectors = vocabulary.tfidf(with_stop_words(corpus))
    if not len(vocabulary):
        return TermScorer(vocabulary, *fit_svm(vectors, targets, costs, seed))
    emphasis = divergence(label_sums(vectors, targets, count=True)).astype(np.float32) ** focus
    focused = vectors @ diags_array(emphasis)
    axes, singular_values = semantic_axes(focused, dimensions, seed)
    if whiten:
        axes /= singular_values
    if focus:
        with threadpool_limits(1):
            axes = np.linalg.qr(np.hstack([axes, label_sums(focused, targets).T])).Q
    axes *= emphasis[:, None]
    points = vectors @ axes
    # One scale for all, so that a cost means the same as on vectors of unit length.
    scale = np.float32(1 / np.sqrt(np.square(points).sum(axis=1).mean()))
    profiles, bias = fit_svm(csr_array(points * scale), targets, costs, seed, tolerance=0.03)
    # einsum, unlike BLAS, sums in one order whatever the number of threads.
    return TermScorer(vocabulary, np.einsum("td,dl->tl", axes, profiles * scale), bias)


def with_stop_words(corpus: Corpus) -> Corpus:
    """Return a corpus in which numbers and all stop words but the user's own count as terms."""
    lexicon, stop = corpus.lexicon, np.zeros_like(corpus.lexicon.stop)
    if lexicon.substitutes:
        stop = np.array([own == IGNORED for own in lexicon.substitutes])
    return replace(corpus, lexicon=replace(lexicon, stop=stop))
