"""Bounded samples of a collection. They go by content, so not by paths or partitions."""

from collections import Counter

import numpy as np
import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.runs.ledger.keys import column
from gistmill.runs.ledger.layout import ROW_COST
from gistmill.text.sampling import sample_rows, within_budget

_ALWAYS_KEPT = 200  # examples of each label


def sample_texts(entries: pa.Table, characters: int) -> Ints:
    """Return the rows of distinct texts in the order of their hashes, until there is enough."""
    rows = np.flatnonzero(column(entries, "size") > 0)
    return rows[sample_rows(column(entries, "content")[rows], _costs(entries)[rows], characters)]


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
    chosen = within_budget(
        np.concatenate([order[early], order[~early]]), _costs(entries), characters
    )
    return order[np.isin(order, chosen)]


def _costs(entries: pa.Table) -> Ints:
    return column(entries, "size") + ROW_COST
