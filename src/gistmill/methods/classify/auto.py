"""The default: an SVM and naive Bayes on words, word pairs and character 4-grams.

The SVM does better with many clean examples and Bayes with few or noisy ones. Each gives an
opinion, and validation sets their shares. Both are linear, so the blend is as fast as one.
"""

import numpy as np

from gistmill.arrays import Floats
from gistmill.methods.classify.gram_scorer import GramScorer
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.svm import fit_svm, label_costs
from gistmill.spaces.gram_space import fit_gram_space, whole_texts
from gistmill.spaces.grams import GramKinds
from gistmill.spaces.products import label_sums

KINDS = GramKinds(shortest=4, longest=4, words=True, lead=2.0)
_BALANCE = 0.5
_SMOOTHING = 0.3


def fit(training: TrainingSet) -> GramScorer:
    targets, labels = training.targets, training.targets.shape[1]
    classes = np.column_stack([targets, ~targets.any(axis=1)])
    space, vectors = fit_gram_space(whole_texts(training.corpus), KINDS, labels, classes)
    costs = label_costs(targets, training.known, training.settings.cost, _BALANCE)
    margins, bias = fit_svm(vectors, targets, costs, training.seed)
    ratios = log_ratios(label_sums(vectors, classes))[:labels]
    if not training.multilabel:
        ratios -= ratios.mean(axis=0)
    weights = np.stack([margins, ratios.T], axis=1)
    return GramScorer(space, weights, np.stack([bias, np.zeros_like(bias)]))


def log_ratios(sums: Floats) -> Floats:
    """Turn (classes, features) sums into log P(gram | class) / P(gram), in place.

    Each class is mixed half and half with the whole, so no single absent gram can rule it out.
    """
    totals, sizes = sums.sum(axis=0), sums.sum(axis=1, keepdims=True) + 1
    sums /= sizes / sizes.sum()
    sums += totals + _SMOOTHING
    sums /= 2 * totals + _SMOOTHING
    return np.log(sums, out=sums)
