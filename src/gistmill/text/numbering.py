"""Give equal words equal numbers, without making a string of every token."""

import numpy as np

from gistmill.arrays import Ints
from gistmill.kernels import kernel


def number_words(codes: Ints, start: Ints, end: Ints) -> tuple[Ints, list[str]]:
    """Return each token's int32 index among the distinct words, and those words."""
    form = np.empty(len(start), np.int32)
    # Pages that stay unwritten take no memory, so the spellings have room for the worst case.
    spellings = np.empty(len(codes) + len(start), np.uint32)
    # A small table stays in the processor's cache. Most batches of real text fit the first one.
    bits = min(len(start), len(start) // 8 + 4096).bit_length() + 1
    while (used := _fill(codes, start, end, _table(bits), form, spellings)) < 0:
        bits += 2
    return form, str(spellings[:used].data, "utf-32-le").split("\0")[:-1]


def _table(bits: int) -> Ints:
    return np.zeros((1 << bits, 2), np.uint32)


@kernel
def _fill(codes: Ints, start: Ints, end: Ints, table: Ints, form: Ints, spellings: Ints) -> int:
    """Fill `form`, and `spellings` with the distinct words, each followed by a 0.

    A row of the hash table holds a word's number plus one, and its place in `spellings`. Return
    the length of the spellings, or -1 if the table is too small.
    """
    distinct, used, mask = 0, 0, len(table) - 1
    for token in range(len(start)):
        # Unsigned indices spare each access the test for a negative one.
        first, length = np.uint64(start[token]), np.uint64(end[token] - start[token])
        digest = np.uint64(0)
        for offset in range(length):
            digest = (digest + codes[first + offset]) * np.uint64(0x9E3779B97F4A7C15)
        row = np.int64(digest >> np.uint64(32)) & mask
        while table[row, 0]:
            place, same = np.uint64(table[row, 1]), np.uint64(0)
            while same < length and spellings[place + same] == codes[first + same]:
                same += np.uint64(1)
            if same == length and spellings[place + same] == 0:
                break
            row = (row + 1) & mask
        if not table[row, 0]:
            distinct += 1
            if 4 * distinct > 3 * len(table):
                return -1
            table[row, 0], table[row, 1] = distinct, used
            for at in range(start[token], end[token]):
                spellings[used] = codes[at]
                used += 1
            spellings[used] = 0
            used += 1
        form[token] = table[row, 0] - 1
    return used
