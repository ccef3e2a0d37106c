"""Learning one profile from a few relevant examples and a background that hides more of them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels.lanes import LANES
from gistmill.methods.classify.auto import log_ratios
from gistmill.methods.classify.calibration import blend_shares
from gistmill.methods.classify.relevance import Group, choose_cut, fit_relevance, sigmoid
from gistmill.methods.classify.settings import FilterSettings
from gistmill.methods.classify.svm import fit_svm
from gistmill.spaces.products import block_of, label_sums, multiply
from gistmill.text.sampling import assign_folds

_FOLDS = LANES - 1  # the folds' models and the final one are trained side by side
_ROUNDS = 3
_BACKGROUND_COST, _MOST_COST = 0.2, 10.0
_USUAL_SHARES = 1.0, 0.5  # of the SVM and of naive Bayes
_SURE, _SUSPECT = 0.7, 0.2  # the relevance at which a background document joins, or leaves, a side


@dataclass(frozen=True)
class Profile:
    weights: Floats  # (features,) with `bias`, they give the logit of relevance
    bias: float
    cut: float  # the least probability that is selected


def fit_profile(vectors: csr_array, groups: Ints, settings: FilterSettings, seed: int) -> Profile:
    """Return a profile, given each document's Group.

    The background starts as irrelevant, at a low cost. Then the documents that look relevant out
    of fold are set aside, so that the profile does not learn to reject what it is meant to find.
    In the last round the surest of them join the examples.
    """
    background = groups == Group.BACKGROUND
    relevance: Floats = np.zeros(len(groups))
    cut = 1.0
    for turn in range(_ROUNDS if background.any() else 1):
        joined = background & (relevance >= _SURE) & (turn == _ROUNDS - 1)
        doubtful = background & ~joined & (relevance >= min(_SUSPECT, cut))
        costs = np.where(background, _BACKGROUND_COST, 1.0) * ~doubtful
        relevant = groups == Group.RELEVANT
        costs[relevant] = np.clip(costs[~relevant].sum() / relevant.sum(), 1, _MOST_COST)
        weights, bias, scores = _fit_in_folds(vectors, groups, relevant | joined, costs, seed)
        slope, intercept = fit_relevance(scores, groups)
        relevance = sigmoid(slope * scores + intercept)
        cut = choose_cut(relevance, groups, settings)
    return Profile(slope * weights, slope * bias + intercept, cut)


def _fit_in_folds(
    vectors: csr_array, groups: Ints, targets: Bools, costs: Floats, seed: int
) -> tuple[Floats, float, Floats]:
    """Blend an SVM with naive Bayes; return its weights and bias, and out-of-fold scores."""
    fold = assign_folds(groups, _FOLDS)
    left_out = fold[:, None] == np.arange(LANES)
    sides = np.broadcast_to(targets[:, None], left_out.shape)
    margins, bias = fit_svm(vectors, sides, costs[:, None] * ~left_out, seed)

    used = left_out & (costs > 0)[:, None]
    sums = np.stack([label_sums(vectors, used & side) for side in (sides, ~sides)], axis=1)
    totals = sums.sum(axis=0)
    ratios = np.column_stack([log_ratios(totals - own)[0] for own in sums])

    by_svm = multiply(vectors, [block_of(margins, 0)])[left_out] + bias[fold]
    by_bayes = multiply(vectors, [block_of(ratios, 0)])[left_out]
    svm, bayes = _shares(np.array([by_svm, by_bayes], float), groups)
    weights = svm * margins[:, -1] + bayes * ratios[:, -1]
    return weights, float(svm * bias[-1]), svm * by_svm + bayes * by_bayes


def _shares(opinions: Floats, groups: Ints) -> Floats:
    """Only examples of both kinds can show which of the (2, documents) opinions is the better."""
    if not (groups == Group.IRRELEVANT).any():
        return np.asarray(_USUAL_SHARES / (opinions.std(axis=1) + 1e-9))
    labelled = groups != Group.BACKGROUND
    targets = groups[labelled, None] == Group.RELEVANT
    return blend_shares(opinions[:, labelled, None], targets, np.ones(1), multilabel=True)
