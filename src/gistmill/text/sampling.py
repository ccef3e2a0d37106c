"""The hash of a text, and the samples and folds that go by it.

What goes by content is the same however the documents are named, ordered or partitioned.
"""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh3_64_intdigest

from gistmill.arrays import Bools, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def content_hash(*parts: str | bytes, seed: int = 0) -> int:
    """Return an unsigned 64-bit hash. Stores keep that of each document's title and text."""
    encoded = [own.encode(errors="surrogatepass") if isinstance(own, str) else own for own in parts]
    return xxh3_64_intdigest(b"\0".join(encoded), seed)


def content_hashes(*columns: Iterable[str | bytes], seed: int = 0) -> Ints:
    """Return the uint64 hash of each row of these columns, such as titles and texts."""
    rows = zip(*columns, strict=True)
    return np.array([content_hash(*row, seed=seed) for row in rows], np.uint64)


def count_hashes(counts: csr_array, term_numbers: Ints) -> Ints:
    """Return a uint64 hash for each row of (documents, terms) counts, where no text is at hand.

    `term_numbers` numbers the columns in some order that depends on content alone.
    """
    keys = np.random.PCG64(0).random_raw(counts.shape[1])[term_numbers]
    return np.asarray(counts.astype(np.uint64) @ keys)


def hash_order(hashes: Ints, labels: Bools | None = None) -> Ints:
    """Return all rows by rising hash, and equal ones by their (rows, labels) `labels`."""
    return np.lexsort([*([] if labels is None else np.packbits(labels, axis=1).T), hashes])


def sample_rows(hashes: Ints, sizes: Ints | int = 1, budget: float = math.inf) -> Ints:
    """Return the first row with each hash, by rising hash, until their sizes reach the budget."""
    _, rows = np.unique(hashes, return_index=True)
    return within_budget(rows, np.broadcast_to(sizes, hashes.shape), budget)


def within_budget(rows: Ints, sizes: Ints, budget: float) -> Ints:
    """Return the first of these rows, up to the one with which their sizes reach the budget."""
    return rows[np.cumsum(sizes[rows]) - sizes[rows] < budget]


def length_limit(lengths: Ints, budget: float) -> int:
    """Return a length to cut texts to, as high as lets all of them together fit the budget."""
    rising = np.sort(lengths)
    limits = (budget - (np.cumsum(rising) - rising)) // np.arange(len(rising), 0, -1)
    return int(limits.max(initial=0))


def assign_folds(classes: Ints, folds: int) -> Ints:
    """Return a fold for each of some rows in hash order, with each class spread evenly."""
    return np.argsort(np.argsort(classes, kind="stable")) % folds
