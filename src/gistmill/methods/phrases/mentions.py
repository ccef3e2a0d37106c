"""Spans of tokens, grouped by what they say. Words and phrases are both counted this way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.phrases.keys import BASE


@dataclass(frozen=True)
class Mentions:
    """Spans, and their entries: one for each distinct key of a document, by first appearance."""

    first: Ints  # (spans,) int64 first token, ascending
    stop: Ints  # (spans,) int64 token after the last
    entry: Ints  # (spans,) int64
    key: Ints  # (entries,) uint64
    lead: Ints  # (entries,) int64 first span
    starts: Ints  # (documents + 1,) int64 offsets into the entries

    @staticmethod
    def group(first: Ints, stop: Ints, keys: Ints, document_starts: Ints) -> Mentions:
        entry, lead, starts = number_within(keys, np.searchsorted(first, document_starts))
        return Mentions(first, stop, entry, keys[lead], lead, starts)

    def __len__(self) -> int:
        return len(self.key)

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.entry, minlength=len(self))

    @cached_property
    def document(self) -> Ints:
        return owners(self.starts)

    def total(self, spans: Bools) -> Ints:
        """Return how many of each entry's spans are among these."""
        return np.bincount(self.entry[spans], minlength=len(self))

    def share(self, spans: Bools) -> Floats:
        return self.total(spans) / self.count

    def lowest(self, values: Ints) -> Ints:
        result = values[self.lead]
        np.minimum.at(result, self.entry, values)
        return result

    def highest[Numbers: (Ints, Floats)](self, values: Numbers) -> Numbers:
        """Return the highest of each entry's spans' values."""
        result = values[self.lead]
        np.maximum.at(result, self.entry, values)
        return result

    def against_best(self, values: Floats | Ints) -> Floats:
        """Return each entry's value over the highest in its document. None may be negative."""
        sizes = np.diff(self.starts)
        best = np.maximum.reduceat(values, self.starts[:-1][sizes > 0]).astype(np.float32)
        relative: Floats = values / np.repeat(best + np.float32(1e-12), sizes[sizes > 0])
        return relative

    def keep(self, entries: Bools) -> Mentions:
        spans = entries[self.entry]
        before = np.cumulative_sum(entries, dtype=np.int64, include_initial=True)
        return Mentions(
            first=self.first[spans],
            stop=self.stop[spans],
            entry=before[self.entry[spans]],
            key=self.key[entries],
            lead=spans.cumsum()[self.lead[entries]] - 1,
            starts=before[self.starts],
        )


def owners(starts: Ints) -> Ints:
    """Return the group of each item, given the (groups + 1,) offsets of the groups."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def ranks(group: Ints, values: Floats | Ints) -> Ints:
    """Return each item's place in its group, from 0 for the highest value. Groups are ascending."""
    place = np.empty(len(group), np.int64)
    place[np.lexsort((-values, group))] = np.arange(len(group)) - np.searchsorted(group, group)
    return place


def tokens_of(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return the tokens of all the spans, end to end, and the (spans + 1,) offsets into them."""
    starts = np.cumulative_sum(stop - first, include_initial=True)
    return np.arange(starts[-1]) + np.repeat(first - starts[:-1], stop - first), starts


@kernel
def number_within(keys: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the distinct keys between each two bounds.

    Return each key's number, where each number first appears, and the first number at each bound.
    """
    number, lead = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    starts = np.zeros(len(bounds), np.int64)
    distinct = 0
    for part in range(len(bounds) - 1):
        bits = 1
        while 1 << bits < 2 * (bounds[part + 1] - bounds[part]):
            bits += 1
        slots = np.zeros(1 << bits, np.int64)  # a number plus one
        for item in range(bounds[part], bounds[part + 1]):
            slot = np.int64((keys[item] * BASE) >> np.uint64(64 - bits))
            while slots[slot] and keys[lead[slots[slot] - 1]] != keys[item]:
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                lead[distinct] = item
                distinct += 1
                slots[slot] = distinct
            number[item] = slots[slot] - 1
        starts[part + 1] = distinct
    return number, lead[:distinct], starts
