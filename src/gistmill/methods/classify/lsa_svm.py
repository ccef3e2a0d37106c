"""An SVM in a latent semantic space (Shen and Zhou 2005).

With X ≈ U S Vᵀ, a text x folds in as xᵀU, or as xᵀU S⁻¹ by the paper's formula. Either is linear,
so the profile w is stored as weights on terms and U is never needed again.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array
from threadpoolctl import threadpool_limits

from gistmill.arrays import Bools, Floats
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.svm import fit_svm, label_costs
from gistmill.methods.classify.term_space import TermScorer, tfidf, with_stop_words
from gistmill.spaces.products import divergence, label_sums
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus

_MAX_TERMS = 30_000
_FOCUS = 0.25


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
    vocabulary = vocabulary.keep(rank < _MAX_TERMS)
    vectors = tfidf(vocabulary, with_stop_words(corpus))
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


def semantic_axes(vectors: csr_array, dimensions: int, seed: int) -> tuple[Floats, Floats]:
    """Return U as (terms, axes) and S as (axes,), with fewer axes if the rank is lower."""
    import sklearn  # first and whole: two threads that each start with a submodule can clash
    import sklearn.utils.extmath

    with threadpool_limits(1):
        _, singular_values, axes = sklearn.utils.extmath.randomized_svd(
            vectors, min(dimensions, *vectors.shape), n_iter=3, random_state=seed
        )
    real = singular_values > 1e-4 * singular_values[0]
    return np.ascontiguousarray(axes[real].T), singular_values[real]
