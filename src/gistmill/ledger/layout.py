"""Divides documents among partitions by their amount of text."""

import math
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.ledger.entries import UNPLACED
from gistmill.ledger.keys import column

ROW_COST = 200  # in characters: a document costs work even when it is empty
_ENOUGH_PARTS = 8
_SMALL_PARTITIONS = 8  # are merged once there are this many


def worn_partitions(
    entries: pa.Table, rows: Mapping[int, int], capacity: int, purge: bool
) -> list[int]:
    """Return the partitions to pack again, given how many rows each was written with.

    Those have lost most of their rows, or with `purge` any; or are small, once many are.
    """
    placed = column(entries, "partition") != UNPLACED
    numbers, partition = np.unique(column(entries, "partition")[placed], return_inverse=True)
    left = np.bincount(partition)
    sizes = np.bincount(partition, column(entries, "size")[placed] + ROW_COST)
    hollow = (1 if purge else 2) * left < np.array([rows[number] for number in numbers.tolist()])
    small = sizes < capacity / 8
    worn: list[int] = numbers[hollow | (small & (small.sum() >= _SMALL_PARTITIONS))].tolist()
    return worn


def divide(sizes: Ints, capacity: int) -> list[Ints]:
    """Return consecutive runs of the documents' positions, with about equal amounts of text."""
    if not len(sizes):
        return []
    costs = sizes + ROW_COST
    total = int(costs.sum())
    middles = np.cumsum(costs) - costs / 2
    # Each part costs tasks, but a few full ones would leave workers idle.
    parts = max(math.ceil(total / capacity), min(_ENOUGH_PARTS, 2 * total // capacity))
    part = (middles / total * parts).astype(np.int64)
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(part)) + 1)
