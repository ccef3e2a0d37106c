"""Linear SVMs for many labels at once, by dual coordinate descent (Hsieh et al. 2008).

Each label minimises ½‖w‖² + b² / (2·BIAS_VARIANCE) + Σ cost·max(0, 1 − y(w·x + b))².
"""

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.kernels.lanes import LANES, aligned_zeros, load, splat, store
from gistmill.spaces.products import Rows, block_of, multiply_row, rows_of

_MAX_EPOCHS = 100
BIAS_VARIANCE = 0.3  # b is a weight on a constant feature; a larger one slows the descent


def label_costs(targets: Bools, known: Bools | None, cost: float, balance: float = 0.0) -> Floats:
    """Return (documents, labels) costs. At a `balance` of 1 all labels' positives weigh alike."""
    positives = np.maximum(targets.sum(axis=0), 1)
    boost = (cost * (positives.max() / positives) ** balance).astype(np.float32)
    costs = np.where(targets, boost, np.float32(cost))
    return costs if known is None else np.multiply(costs, known, out=costs)


def fit_svm(
    vectors: csr_array, targets: Bools, costs: Floats, seed: int, tolerance: float = 0.1
) -> tuple[Floats, Floats]:
    """Return (features, labels) weights and (labels,) biases.

    `targets` and `costs` are (documents, labels); a cost of 0 hides a document from a label. The
    descent stops when each label's projected gradient has shrunk to `tolerance` of its first norm.
    """
    rows, labels = rows_of(vectors), targets.shape[1]
    weights, bias = np.empty((vectors.shape[1], labels), np.float32), np.empty(labels, np.float32)
    for first in range(0, labels, LANES):
        signed_costs = np.copysign(block_of(costs, first), block_of(targets, first) - 0.5)
        block, offsets = _solve(rows, vectors.shape[1], signed_costs, seed, tolerance)
        weights[:, first : first + LANES] = block[:, : labels - first]
        bias[first : first + LANES] = offsets[: labels - first]
    return weights, bias


def _solve(
    rows: Rows, features: int, signed_costs: Floats, seed: int, tolerance: float
) -> tuple[Floats, Floats]:
    weights, bias = aligned_zeros((features, LANES), np.float32), np.zeros(LANES, np.float32)
    duals = np.zeros_like(signed_costs)
    random = np.random.default_rng(seed)

    def epoch() -> Floats:
        violations = np.zeros(LANES)
        order = random.permutation(len(duals))
        _descend(rows, order, signed_costs, duals, weights, bias, violations)
        return violations

    enough = epoch() * tolerance**2
    for _ in range(_MAX_EPOCHS):
        if (epoch() <= enough).all():
            break
    return weights, bias


@kernel
def _descend(
    rows: Rows,
    order: Ints,
    signed_costs: Floats,
    duals: Floats,
    weights: Floats,
    bias: Floats,
    violations: Floats,
) -> None:
    """Optimise each document's duals in turn, and sum each label's squared projected gradients."""
    starts, columns, values = rows
    scores, steps = np.empty(LANES, np.float32), np.empty(LANES, np.float32)
    for row in order:
        multiply_row(rows, row, weights, scores)
        norm, moved = BIAS_VARIANCE, False
        for entry in range(starts[row], starts[row + 1]):
            norm += values[entry] * values[entry]
        for label in range(LANES):
            steps[label] = 0
            if signed_costs[row, label] != 0:
                sign = 1.0 if signed_costs[row, label] > 0 else -1.0
                ridge = 0.5 / abs(signed_costs[row, label])
                gradient = sign * (scores[label] + bias[label]) - 1 + ridge * duals[row, label]
                change = max(-gradient / (norm + ridge), -duals[row, label])
                duals[row, label] += change
                steps[label] = sign * change
                bias[label] += sign * change * BIAS_VARIANCE
                violations[label] += (change * (norm + ridge)) ** 2
                moved |= change != 0
        if moved:
            step = load(steps, 0)
            for entry in range(starts[row], starts[row + 1]):
                at = columns[entry] * LANES
                store(weights, at, load(weights, at) + splat(values[entry]) * step)
