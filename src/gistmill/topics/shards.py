"""A shard of the documents, and what it does in a round. Shards exchange count changes only."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Ints
from gistmill.compiled import kernel
from gistmill.lanes import aligned_zeros, padded
from gistmill.topics.gibbs import SCRATCH_ROWS, sweep
from gistmill.topics.priors import Priors, Tally

SHARD_TOKENS = 400_000
MAX_SHARDS = 8
STREAMS = 8


@dataclass(frozen=True)
class Changes:
    """What to add to a word-topic table."""

    cells: Ints  # (changes,) uint32 flat positions
    amounts: Ints  # (changes,) int32

    @staticmethod
    def between(old: Ints, new: Ints) -> "Changes":
        return Changes(*_difference(new.ravel(), old.ravel()))

    def apply(self, table: Ints) -> None:
        _add(table.ravel(), self.cells, self.amounts)


@dataclass
class Shard:
    """Tokens in the order of sampling. The tables are built where the shard is first used."""

    seed: tuple[int, int]
    shape: tuple[int, int]  # of the word-topic table: (terms, padded topics)
    words: Ints  # (tokens,) uint32
    documents: Ints  # (tokens,) uint32, from 0 in each shard
    topics: Ints  # (tokens,) uint16

    @cached_property
    def agreed(self) -> Ints:
        """The word-topic counts of all shards at the start of the round."""
        return np.zeros(self.shape, np.int32)

    @cached_property
    def word_topic(self) -> Ints:
        return aligned_zeros(self.shape, np.int32)

    @cached_property
    def document_topic(self) -> Ints:
        table = aligned_zeros((int(self.documents.max()) + 1, self.shape[1]), np.int32)
        count_into(table, self.documents, self.topics)
        return table


def count_into(table: Ints, rows: Ints, topics: Ints) -> None:
    cells = rows * np.uint32(table.shape[1]) + topics
    Changes(cells, np.ones(len(cells), np.int32)).apply(table)


def shard_count(tokens: int) -> int:
    """Return a power of two, which keeps 2, 4 or 8 workers equally busy."""
    return min(1 << max(tokens // SHARD_TOKENS, 1).bit_length() - 1, MAX_SHARDS)


def split(counts: csr_array, topics: int, parts: int, seed: int) -> list[Shard]:
    """Deal (documents, terms) counts into shards of equal size, with a random topic a token."""
    # Dealing in turn gives each shard the same subjects even if the documents are sorted by one.
    by_length = np.argsort(counts.sum(axis=1), kind="stable")[::-1]
    shards = []
    for number in range(parts):
        part = counts[np.sort(by_length[number::parts])]
        words = np.repeat(part.indices.astype(np.uint32), part.data)
        documents = np.repeat(np.arange(part.shape[0], dtype=np.uint32), part.sum(axis=1))
        if len(words):
            order = _interleaved(len(words))
            start = np.random.default_rng([seed, number]).integers(
                topics, size=len(words), dtype=np.uint16
            )
            shape = counts.shape[1], padded(topics)
            shards.append(Shard((seed, number), shape, words[order], documents[order], start))
    return shards


def _interleaved(tokens: int) -> Ints:
    """Return an order that visits distant places in turn, so that neighbours share no counts."""
    order = np.arange(-(-tokens // STREAMS) * STREAMS).reshape(STREAMS, -1).T.ravel()
    return order[order < tokens]


def advance(shard: Shard, changes: Changes, totals: Ints, priors: Priors, sweeps: range) -> Changes:
    """Take in the last round's changes, sample, and return this shard's own changes."""
    changes.apply(shard.agreed)
    shard.word_topic[:] = shard.agreed
    totals = totals.copy()
    # A floor lies `batch` under its total, so about one proposal in 64 or fewer is rejected.
    batch = int(np.clip(totals.sum() // (64 * len(priors.alpha)), 1, 256))
    scratch = aligned_zeros((SCRATCH_ROWS, shard.shape[1]), np.float32)
    for number in sweeps:
        (counter,) = np.random.SeedSequence([*shard.seed, number + 1]).generate_state(1, np.uint64)
        sweep(
            shard.words,
            shard.documents,
            shard.topics,
            shard.word_topic,
            shard.document_topic,
            totals,
            priors.alpha,
            priors.beta,
            batch,
            counter,
            scratch,
        )
    return Changes.between(shard.agreed, shard.word_topic)


def tally_documents(shard: Shard) -> Tally:
    return Tally.of(shard.document_topic)


def assignments(shard: Shard) -> Ints:
    return shard.topics.copy()


@kernel
def _add(table: Ints, cells: Ints, amounts: Ints) -> None:
    for change in range(len(cells)):
        table[cells[change]] += amounts[change]


@kernel
def _difference(new: Ints, old: Ints) -> tuple[Ints, Ints]:
    size = 0
    for cell in range(len(new)):
        size += new[cell] != old[cell]
    cells, amounts = np.empty(size + 1, np.uint32), np.empty(size + 1, np.int32)
    found = 0
    for cell in range(len(new)):
        cells[found], amounts[found] = cell, new[cell] - old[cell]
        found += new[cell] != old[cell]
    return cells[:size], amounts[:size]
