"""The search index of a partition."""

from dataclasses import dataclass

import pyarrow as pa
from scipy.sparse import csr_array

from gistmill.records import Record


@dataclass(frozen=True)
class Index(Record):
    """Raw counts, so that a search can apply the IDF of the collection as it is now."""

    terms: pa.Array  # (terms,) large strings
    counts: csr_array  # (documents, terms) int32, in the order of the `documents` table
