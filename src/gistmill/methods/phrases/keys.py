"""64-bit keys that identify a run of terms in any batch, and tables of counts by key.

A key is a polynomial in the terms' bytes, without spaces and hyphens. So `data set`, `data-set` and
`dataset` share a key, and so do two segmentations of the same Chinese characters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.kernels import kernel
from gistmill.records import Record

BASE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class KeyCounts(Record, name="Tally"):
    """Named counts for each of many keys."""

    keys: Ints  # (keys,) uint64, sorted
    columns: dict[str, Ints]  # each (keys + 1,) int32; the last item is 0, for an unknown key

    @staticmethod
    def of(keys: Ints, documents: Ints, least: int, **counts: Ints) -> KeyCounts:
        """Sum the counts of equal keys, and keep the keys found in `least` documents or more."""
        distinct, row = np.unique(keys, return_inverse=True)
        sums = {
            name: np.bincount(row, values, len(distinct)).astype(np.int32)
            for name, values in {"documents": documents, **counts}.items()
        }
        kept = sums["documents"] >= least
        columns: dict[str, Ints] = {
            name: np.pad(values[kept], (0, 1)) for name, values in sums.items()
        }
        return KeyCounts(distinct[kept], columns)

    def lookup(self, keys: Ints) -> dict[str, Ints]:
        """Return each column's value for each key."""
        rows = np.searchsorted(self.keys, keys)
        known = self.keys.take(rows, mode="clip") == keys if len(self.keys) else False
        rows = np.where(known, rows, -1)
        return {name: values[rows] for name, values in self.columns.items()}


def digests(terms: Sequence[str]) -> Ints:
    """Return (terms, 2) uint64: each term's key, and BASE to the power of its length."""
    _, offsets, content = pa.array(terms, pa.large_string()).buffers()
    ends = np.frombuffer(offsets, np.int64, len(terms) + 1)
    return _digest(np.frombuffer(content, np.uint8), ends)


@kernel
def _digest(content: Ints, offsets: Ints) -> Ints:
    result = np.empty((len(offsets) - 1, 2), np.uint64)
    for term in range(len(result)):
        key, scale = np.uint64(0), np.uint64(1)
        for at in range(offsets[term], offsets[term + 1]):
            if content[at] != ord(" ") and content[at] != ord("-"):
                key, scale = key * BASE + np.uint64(content[at]), scale * BASE
        result[term, 0], result[term, 1] = key, scale
    return result


@kernel
def span_keys(digest: Ints, form: Ints, first: Ints, stop: Ints) -> Ints:
    """Return the key of each span of tokens, given the (forms, 2) digests of their forms."""
    keys = np.empty(len(first), np.uint64)
    for span in range(len(first)):
        key = np.uint64(0)
        for token in range(first[span], stop[span]):
            key = key * digest[form[token], 1] + digest[form[token], 0]
        keys[span] = key
    return keys
