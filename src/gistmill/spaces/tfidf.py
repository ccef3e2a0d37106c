"""TF-IDF vectors, and their main axes: latent semantic analysis (LSA)."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from gistmill.arrays import Floats, Ints

LSA_TERMS = 30_000  # the most widespread terms, to which the axes are fitted


def idf(documents: Ints | Floats | int, frequency: Ints, smooth: bool = True) -> Floats:
    """Return 1 + ln((1 + N) / (1 + df)), which is always positive, or else the plain ln(N / df)."""
    if smooth:
        return np.asarray(1 + np.log((1 + documents) / (1 + frequency)))
    return np.asarray(np.log(documents / frequency))


def unit_vectors(counts: csr_array, importance: Floats, damped: bool = True) -> csr_array:
    """Return unit float32 rows from importance × count, or 1 + log count if `damped`."""
    values = (1 + np.log(counts.data) if damped else counts.data) * importance[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    values /= np.sqrt(np.bincount(rows, values**2) + 1e-30)[rows]
    return csr_array((values.astype(np.float32), counts.indices, counts.indptr), counts.shape)


def unit_rows(values: Floats) -> Floats:
    """Scale each row of a dense array to length 1; a row of zeros stays."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return np.asarray(values / np.where(lengths > 0, lengths, 1))


def semantic_axes(vectors: csr_array, dimensions: int, seed: int) -> tuple[Floats, Floats]:
    """Return (terms, axes) U and (axes,) S of X ≈ U S Vᵀ, with fewer axes if the rank is lower."""
    import sklearn  # first and whole: two threads that each start with a submodule can clash
    import sklearn.utils.extmath

    with threadpool_limits(1):
        _, singular_values, axes = sklearn.utils.extmath.randomized_svd(
            vectors, min(dimensions, *vectors.shape), n_iter=3, random_state=seed
        )
    real = singular_values > 1e-4 * singular_values[0]
    return np.ascontiguousarray(axes[real].T), singular_values[real]
