"""How related two words are by where they occur: Dunning's log-likelihood ratio."""

import numpy as np

from gistmill.arrays import Ints
from gistmill.kernels import kernel

SIGNIFICANT = 10.83  # G² at p = 0.001


@kernel
def log_likelihood_ratio(both: int, one: int, other: int, units: int) -> float:
    """Return G² for words in `one` and `other` of the units, or 0 if they avoid each other.

    G² = 2·(H(rows) + H(columns) − H(matrix)) on the 2×2 table, with H(k) = N·log N − Σ k·log k.
    """
    if both * units <= one * other:
        return 0.0
    margins = _xlogx(one) + _xlogx(units - one) + _xlogx(other) + _xlogx(units - other)
    cells = _xlogx(both) + _xlogx(one - both) + _xlogx(other - both)
    return 2 * (_xlogx(units) - margins + cells + _xlogx(units - one - other + both))


@kernel
def _xlogx(count: int) -> float:
    return float(count * np.log(count)) if count > 1 else 0.0


@kernel
def cooccurrences(member: Ints, bounds: Ints, size: int) -> Ints:
    """Return (size, size) how many units hold both of two words, in the lower triangle.

    `member` is each token's word, from 0 to `size`, or -1. Units lie between the `bounds`.
    """
    together = np.zeros((size, size), np.int64)
    last_unit, present = np.full(size, -1), np.empty(size, np.int64)
    for unit in range(len(bounds) - 1):
        found = 0
        for token in range(bounds[unit], bounds[unit + 1]):
            word = member[token]
            if word >= 0 and last_unit[word] != unit:
                last_unit[word], present[found] = unit, word
                found += 1
                for index in range(found):
                    together[max(word, present[index]), min(word, present[index])] += 1
    return together
