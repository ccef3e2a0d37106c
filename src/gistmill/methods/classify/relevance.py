"""The probability that a document is relevant, and where to cut it.

A filter learns from relevant examples, irrelevant ones, and a background that mixes both kinds in
unknown shares. If p is the probability that a background document with some score is relevant,
a document with that score comes from the three groups in the proportions u·p : v·(1 − p) : 1
(Lancaster and Imbens 1996). Fitting u and v along with p finds the background's relevant share.
"""

from enum import IntEnum

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.classify.settings import FilterSettings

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
