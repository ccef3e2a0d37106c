"""Products of sparse vectors with the weights of many labels.

Labels go in blocks of 16. A feature's weights for one block fill one cache line and one vector
register, so 16 labels cost no more than one.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.kernels.lanes import LANES, aligned_zeros, load, splat, store

Rows = tuple[Ints, Ints, Floats]


def rows_of(matrix: csr_array) -> Rows:
    """Return starts, columns and values. Unsigned, they spare a kernel its checks for negatives."""
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.uint64), columns, matrix.data.astype(np.float32, copy=False)


def block_of(values: Floats | Bools, first: int) -> Floats:
    """Return 16 columns from `first` on, padded with zeros."""
    block = aligned_zeros((len(values), LANES), np.float32)
    own = values[:, first : first + LANES]
    block[:, : own.shape[1]] = own
    return block


def multiply(vectors: csr_array, blocks: Sequence[Floats]) -> Floats:
    """Return (documents, 16 × blocks) products."""
    rows, products = rows_of(vectors), np.empty((len(blocks), vectors.shape[0], LANES), np.float32)
    for block, own in zip(blocks, products, strict=True):
        _multiply(rows, block, own)
    return np.hstack(list(products))


def label_sums(vectors: csr_array, targets: Bools, count: bool = False) -> Floats:
    """Return (labels, features) sums of each label's vectors, or counts of their entries."""
    sums = np.zeros((targets.shape[1], vectors.shape[1]), np.float32)
    _add_to_labels(rows_of(vectors), np.argwhere(targets).copy(), count, sums)
    return sums


def divergence(counts: Floats) -> Floats:
    """Return each feature's smoothed KL(P(class | feature) ‖ P(class)), from `label_sums`."""
    sizes = counts.sum(axis=1, dtype=float) + 1
    seen = counts.sum(axis=0) + 1
    total = np.zeros(counts.shape[1])
    for own, prior in zip(counts, (sizes / sizes.sum()).tolist(), strict=True):
        posterior = (own + prior) / seen
        total += posterior * np.log(posterior / prior)
    return np.maximum(total, 1e-4)


@kernel
def multiply_row(rows: Rows, row: int, block: Floats, products: Floats) -> None:
    starts, columns, values = rows
    total = splat(np.float32(0))
    for entry in range(starts[row], starts[row + 1]):
        total = total + splat(values[entry]) * load(block, columns[entry] * LANES)
    store(products, 0, total)


@kernel
def _multiply(rows: Rows, block: Floats, products: Floats) -> None:
    for row in range(len(products)):
        multiply_row(rows, row, block, products[row])


@kernel
def _add_to_labels(rows: Rows, pairs: Ints, count: bool, sums: Floats) -> None:
    starts, columns, values = rows
    for pair in range(len(pairs)):
        row, label = pairs[pair, 0], pairs[pair, 1]
        for entry in range(starts[row], starts[row + 1]):
            sums[label, columns[entry]] += np.float32(1) if count else values[entry]
