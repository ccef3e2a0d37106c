"""Bounded samples of a collection. They go by content, so not by paths or partitions."""

from collections import Counter

import numpy as np
import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.runs.ledger.keys import column, is_first
from gistmill.runs.ledger.layout import ROW_COST

_ALWAYS_KEPT = 200  # examples of each label


def sample_texts(entries: pa.Table, characters: int) -> Ints:
    """Return the rows of distinct texts in the order of their hashes, until there is enough."""
    content = column(entries, "content")
    rows = np.flatnonzero(is_first(content) & (column(entries, "size") > 0))
    rows = rows[np.argsort(content[rows])]
    return _within(rows, entries, characters)


def sample_examples(entries: pa.Table, labels: list[list[str]], characters: int) -> Ints:
    """Return the rows of examples in the order of their hashes.

    If there is too much text, the first examples of each label go first, so rare labels stay whole.
    """
    order = np.lexsort([column(entries, "key"), column(entries, "content")])
    counts: Counter[str] = Counter()
    early = np.zeros(len(order), bool)
    for position, row in enumerate(order.tolist()):
        early[position] = min((counts[label] for label in labels[row]), default=0) < _ALWAYS_KEPT
        counts.update(labels[row])
    chosen = _within(np.concatenate([order[early], order[~early]]), entries, characters)
    return order[np.isin(order, chosen)]


def _within(rows: Ints, entries: pa.Table, characters: int) -> Ints:
    costs = column(entries, "size")[rows] + ROW_COST
    return rows[np.cumsum(costs) - costs < characters]
