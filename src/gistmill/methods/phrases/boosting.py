"""Fit oblivious trees to labelled candidates by gradient boosting on the logistic loss."""

from collections.abc import Mapping

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.phrases.degree import TopicDegree

DEPTH = 6
BINS = 32
ROWS = 30_000  # candidates that choose one tree's questions
SIGNAL_SHARE = 0.3  # of the signals that one tree may ask about
SMOOTHING = 20.0  # added to a leaf's curvature, which shrinks leaves with few candidates


def boost(
    signals: Mapping[str, Floats],
    gold: Bools,
    weight: Floats,
    log_odds: Floats,
    trees: int,
    rate: float,
    seed: int = 0,
) -> TopicDegree:
    """Return trees that correct the given `log_odds` of the weighted candidates."""
    random = np.random.default_rng(seed)
    edges = np.stack([_edges(values, gold) for values in signals.values()])
    bins = np.stack(
        [
            np.searchsorted(e, v).astype(np.uint8)
            for e, v in zip(edges, signals.values(), strict=True)
        ]
    )
    log_odds, weight = log_odds.astype(np.float32), weight.astype(np.float32)
    signal, cut = np.zeros((2, trees, DEPTH), np.int32)
    value, cover = np.zeros((2, trees, 1 << DEPTH), np.float32)
    for tree in range(trees):
        probability = 1 / (1 + np.exp(-log_odds))
        slope = weight * (gold - probability)
        curvature = weight * probability * (1 - probability)
        # Candidates are drawn by the size of their error, and weighted to undo that.
        error = np.abs(slope) + curvature
        chance = np.minimum(error * (ROWS / error.sum()), 1)
        rows = np.flatnonzero(random.random(len(gold), np.float32) < chance)
        offered = np.flatnonzero(random.permutation(len(bins)) < SIGNAL_SHARE * len(bins))
        drawn = np.stack([bins[index].take(rows) for index in offered], axis=1)
        scale = 1 / chance[rows]
        chosen, cut[tree] = _grow(drawn, slope[rows] * scale, curvature[rows] * scale)
        signal[tree] = offered[chosen]

        leaf = np.zeros(len(gold), np.uint8)
        for index, limit in zip(signal[tree], cut[tree].tolist(), strict=True):
            leaf += leaf + (bins[index] > limit)
        leaf = leaf.astype(np.intp)
        slopes, curvatures, cover[tree] = (
            np.bincount(leaf, values, 1 << DEPTH) for values in (slope, curvature, weight)
        )
        value[tree] = rate * slopes / (curvatures + SMOOTHING)
        log_odds += value[tree][leaf]
    return TopicDegree(list(signals), signal, edges[signal, cut], value, cover)


def _edges(values: Floats, gold: Bools) -> Floats:
    """Return BINS - 1 thresholds: quantiles of as many gold as other values, then infinity."""
    positives = values[gold]
    balanced = np.concatenate([positives, values[:: len(values) // len(positives)]])
    edges = np.unique(balanced)
    if len(edges) >= BINS:
        edges = np.unique(np.quantile(balanced, np.arange(1, BINS) / BINS, method="lower"))
    return np.pad(edges, (0, BINS - 1 - len(edges)), constant_values=np.inf)


def _grow(bins: Ints, slope: Floats, curvature: Floats) -> tuple[list[int], list[int]]:
    """Return a tree's questions: columns of the (rows, columns) bins, and where each is cut."""
    leaf, columns, cuts = np.zeros(len(bins), np.int64), [], []
    for level in range(DEPTH):
        sums = _cumulative_histograms(bins, leaf, 1 << level, slope, curvature)
        sides = sums[:, :, :-1], sums[:, :, -1:] - sums[:, :, :-1]
        left, right = (side[..., 0] ** 2 / (side[..., 1] + SMOOTHING) for side in sides)
        column, cut = divmod(int((left + right).sum(axis=0).argmax()), BINS - 1)
        leaf = 2 * leaf + (bins[:, column] > cut)
        columns.append(column)
        cuts.append(cut)
    return columns, cuts


@kernel
def _cumulative_histograms(
    bins: Ints, leaf: Ints, leaves: int, slope: Floats, curvature: Floats
) -> Floats:
    """Return (leaves, columns, BINS, 2) sums of slope and curvature, up to each bin."""
    sums = np.zeros((leaves, bins.shape[1], BINS, 2), np.float32)
    for row in range(len(bins)):
        cells, rise, bend = sums[leaf[row]], slope[row], curvature[row]
        for column in range(bins.shape[1]):
            cells[column, bins[row, column], 0] += rise
            cells[column, bins[row, column], 1] += bend
    for node in range(leaves):
        for column in range(bins.shape[1]):
            for upper in range(1, BINS):
                sums[node, column, upper, 0] += sums[node, column, upper - 1, 0]
                sums[node, column, upper, 1] += sums[node, column, upper - 1, 1]
    return sums
