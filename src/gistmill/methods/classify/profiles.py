"""A filter's profile: the probability that a document is relevant, and where to cut it.

A filter learns from relevant examples, irrelevant ones, and a background that mixes both kinds in
unknown shares. If p is the probability that a background document with some score is relevant,
a document with that score comes from the three groups in the proportions u·p : v·(1 − p) : 1
(Lancaster and Imbens 1996). Fitting u and v along with p finds the background's relevant share.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels.lanes import LANES
from gistmill.methods.classify.auto import log_ratios
from gistmill.methods.classify.calibration import blend_shares
from gistmill.methods.classify.settings import FilterSettings
from gistmill.methods.classify.svm import fit_svm
from gistmill.spaces.products import block_of, label_sums, multiply
from gistmill.text.sampling import assign_folds

_FOLDS = LANES - 1  # the folds' models and the final one are trained side by side
_ROUNDS = 3
_BACKGROUND_COST, _MOST_COST = 0.2, 10.0
_USUAL_SHARES = 1.0, 0.5  # of the SVM and of naive Bayes
_SURE, _SUSPECT = 0.7, 0.2  # the relevance at which a background document joins, or leaves, a side

# Normal priors, as (mean, deviation), on a scale where irrelevant scores are near 0 and the
# examples' mean is 1. They matter only where there are few examples or no overlap.
_LOG_SLOPE = np.log(12), 0.5
_MIDPOINT = 0.5, 0.25
_LOG_SHARE = np.log(0.02), 1.2
_GAP_WIDTH, _GAP_WEIGHT, _FEW = 0.1, 5.0, 3
_HIGHEST_MIDPOINT = 0.8  # a typical example is relevant: without that, u has no single best value
_LOWEST_CUT, _HIGHEST_CUT = 0.05, 0.95


class Group(IntEnum):
    RELEVANT = 0
    IRRELEVANT = 1
    BACKGROUND = 2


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


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def fit_relevance(scores: Floats, groups: Ints) -> tuple[float, float]:
    """Return the slope and the intercept that turn out-of-fold scores into logits of relevance."""
    from scipy.optimize import minimize

    low, base = np.quantile(scores[groups != Group.RELEVANT], [0.05, 0.25])
    unit = max(scores[groups == Group.RELEVANT].mean() - base, 6 * (base - low), 1e-6)
    standard = (scores - base) / unit
    sizes = np.bincount(groups, minlength=len(Group))

    def loss(parameters: Floats) -> float:
        log_slope, midpoint, log_share, log_rest = parameters
        logits = np.exp(log_slope) * (standard - midpoint)
        odds = np.array([sigmoid(logits), sigmoid(-logits), np.ones(len(logits))]) + 1e-9
        if sizes[Group.BACKGROUND]:
            odds *= (sizes / np.exp([log_share, log_rest, 0]))[:, None]
        else:
            odds[Group.BACKGROUND] = 0
        likelihood = np.log(odds[groups, np.arange(len(groups))] / odds.sum(axis=0)).sum()
        surprise = (((parameters - means) / deviations) ** 2).sum() / 2
        # Examples tend to be a little more typical than other relevant documents. That must not
        # draw the boundary into their midst when a gap offers itself.
        crowd = np.exp(-(((standard - midpoint) / _GAP_WIDTH) ** 2) / 2).sum()
        return float(surprise + _GAP_WEIGHT * crowd / (crowd + _FEW) - likelihood)

    means, deviations = np.array([_LOG_SLOPE, _MIDPOINT, _LOG_SHARE, (0, 1.5)]).T
    bounds = [(0, 6), (-2, _HIGHEST_MIDPOINT), (-12, 0), (-12, 0)]
    log_slope, midpoint, *_ = minimize(loss, means, method="L-BFGS-B", bounds=bounds).x
    slope = np.exp(log_slope) / unit
    return float(slope), float(-slope * (base + midpoint * unit))


def choose_cut(relevance: Floats, groups: Ints, settings: FilterSettings) -> float:
    """Return the least probability to select, for the target precision, recall or else F1."""
    if settings.recall is not None:
        # A new relevant document falls below the k-th lowest of n examples with chance k / (n + 1).
        examples = relevance[groups == Group.RELEVANT]
        cut = np.quantile(examples, 1 - settings.recall, method="weibull")
        return float(np.clip(cut, 1e-12, _HIGHEST_CUT))
    if settings.precision is not None:
        background = groups == Group.BACKGROUND
        ranked = -np.sort(-(relevance[background] if background.any() else relevance))
        # The probabilities are estimates, so only half of the allowed errors are planned for.
        precise = ranked.cumsum() >= (1 + settings.precision) / 2 * np.arange(1, len(ranked) + 1)
        cut = max(ranked[precise].min(initial=1), _LOWEST_CUT)
        return float(min(cut, settings.precision))
    ranked = -np.sort(-relevance)
    f1 = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return max(float(f1.max()) / 2, _LOWEST_CUT)  # Lipton et al. 2014
