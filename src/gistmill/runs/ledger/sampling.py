"""Bounded samples of a collection. They go by content, so not by paths or partitions."""

from collections import Counter

import numpy as np
import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.runs.ledger.keys import column
from gistmill.runs.ledger.layout import ROW_COST
from gistmill.text.sampling import sample_rows, within_budget

_ALWAYS_KEPT = 200  # examples of each label


def sample_texts(members: pa.Table, characters: int) -> Ints:
    """Return the rows of distinct texts in the order of their hashes, until there is enough."""
    rows = np.flatnonzero(column(members, "size") > 0)
    return rows[sample_rows(column(members, "content")[rows], _costs(members)[rows], characters)]


def sample_examples(members: pa.Table, labels: list[list[str]], characters: int) -> Ints:
    """Return the rows of examples in the order of their hashes.

    If there is too much text, the first examples of each label go first, so rare labels stay whole.
    """
    order = np.lexsort([column(members, "key"), column(members, "content")])
    counts: Counter[str] = Counter()
    early = np.zeros(len(order), bool)
    for position, row in enumerate(order.tolist()):
        early[position] = min((counts[label] for label in labels[row]), default=0) < _ALWAYS_KEPT
        counts.update(labels[row])
    chosen = within_budget(
        np.concatenate([order[early], order[~early]]), _costs(members), characters
    )
    return order[np.isin(order, chosen)]


def _costs(members: pa.Table) -> Ints:
    return column(members, "size") + ROW_COST
