"""Divides documents among partitions by their amount of text."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gistmill.arrays import Ints

ROW_COST = 200  # in characters: a document costs work even when it is empty
_ENOUGH_PARTS = 8
_SMALL_PARTITIONS = 8  # some are merged once there are this many


def worth_merging(sizes: Sequence[int]) -> int:
    """Return how many of the first parts to join: each is at most twice those before it.

    So a row is written again only when what it lies in grows by half, which happens seldom.
    """
    count = 1
    while count < len(sizes) and sizes[count] <= 2 * sum(sizes[:count]):
        count += 1
    return count


def crowded_partitions(costs: Mapping[int, int], capacity: int) -> list[int]:
    """Return the numbers of the small partitions to merge, once there are many."""
    small = sorted((cost, number) for number, cost in costs.items() if cost < capacity / 8)
    if len(small) < _SMALL_PARTITIONS:
        return []
    least, second, *others = (cost for cost, _ in small)
    return [number for _, number in small[: 1 + worth_merging([least + second, *others])]]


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
