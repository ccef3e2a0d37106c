"""Linear SVMs for many labels at once, by dual coordinate descent (Hsieh et al. 2008).

Each label minimises ½‖w‖² + Σ cost·max(0, 1 − y(w·x + b))². The weights are laid out (feature,
label), so one pass over a document serves every label and the inner loops are vector loops.
"""

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.compiled import kernel

_MAX_EPOCHS = 100
BIAS_VARIANCE = 0.3  # b is a weight on a constant feature; a larger one slows the descent


def label_costs(targets: Bools, known: Bools | None, cost: float, balance: float = 0.0) -> Floats:
    """Return (documents, labels) costs. At a `balance` of 1 all labels' positives weigh alike."""
    positives = np.maximum(targets.sum(axis=0), 1)
    boost = ((positives.max() / positives) ** balance).astype(np.float32)
    costs = np.float32(cost) * np.where(targets, boost, np.float32(1))
    return costs if known is None else costs * known


def fit_svm(
    vectors: csr_array, targets: Bools, costs: Floats, seed: int, tolerance: float = 0.1
) -> tuple[Floats, Floats]:
    """Return (features, labels) weights and (labels,) biases.

    `targets` and `costs` are (documents, labels); a cost of 0 hides a document from a label.
    The descent stops when the documents' largest projected gradients, in units of the margin,
    have a root mean square below `tolerance`.
    """
    weights = np.zeros((vectors.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    duals = np.zeros(targets.shape, np.float32)
    signed_costs = np.ascontiguousarray(np.where(targets, costs, -costs), np.float32)
    rows = (
        vectors.indptr.astype(np.int64),
        vectors.indices.astype(np.int32, copy=False).view(np.uint32),
        vectors.data.astype(np.float32, copy=False),
    )
    random = np.random.default_rng(seed)
    for _ in range(_MAX_EPOCHS):
        order = random.permutation(len(targets))
        if _descend(*rows, order, signed_costs, duals, weights, bias) <= len(order) * tolerance**2:
            break
    return weights, bias


@kernel
def _descend(
    starts: Ints,
    columns: Ints,
    values: Floats,
    order: Ints,
    signed_costs: Floats,
    duals: Floats,
    weights: Floats,
    bias: Floats,
) -> float:
    """Optimise each document's duals in turn; return the sum of its squared largest gradients."""
    labels = len(bias)
    scores, steps = np.empty(labels, np.float32), np.empty(labels, np.float32)
    violation = 0.0
    for row in order:
        norm = BIAS_VARIANCE
        for label in range(labels):
            scores[label] = bias[label]
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            norm += value * value
            for label in range(labels):
                scores[label] += value * weights[column, label]
        largest = 0.0
        for label in range(labels):
            steps[label] = 0
            if signed_costs[row, label] != 0:
                sign = 1.0 if signed_costs[row, label] > 0 else -1.0
                ridge = 0.5 / abs(signed_costs[row, label])
                gradient = sign * scores[label] - 1 + ridge * duals[row, label]
                change = max(-gradient / (norm + ridge), -duals[row, label])
                duals[row, label] += change
                steps[label] = sign * change
                bias[label] += sign * change * BIAS_VARIANCE
                largest = max(largest, abs(change) * (norm + ridge))
        violation += largest * largest
        if largest > 0:
            for entry in range(starts[row], starts[row + 1]):
                column, value = columns[entry], values[entry]
                for label in range(labels):
                    weights[column, label] += value * steps[label]
    return violation
