"""A shard of the documents, and what it does in a round. Shards exchange count changes only."""

from dataclasses import dataclass, field
from itertools import chain, product

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Ints
from gistmill.kernels.lanes import aligned_zeros, padded
from gistmill.methods.topics.gibbs import TokenBlock, sweep
from gistmill.methods.topics.pool import ThreadPool
from gistmill.methods.topics.priors import Histogram, Priors
from gistmill.methods.topics.settings import MAX_SHARDS

BLOCK_TOKENS = 50_000


@dataclass(eq=False)
class ShardSampler:
    """A shard's documents and state. It travels as counts; `begin` builds the rest at a worker."""

    number: int
    seed: int
    counts: csr_array  # (documents, terms)
    saved: Ints | None  # the tokens' topics at a checkpoint
    phases: list[list[TokenBlock]] = field(init=False, repr=False)
    document_topic: Ints = field(init=False, repr=False)  # (documents, padded topics)
    word_topic: Ints = field(init=False, repr=False)  # (terms, padded topics), of all shards
    agreed: csr_array = field(init=False, repr=False)  # `word_topic` as the round began


def part_count(tokens: int, unit: int) -> int:
    """Return the largest power of two, n, with n² units of tokens: overheads grow with n."""
    return max(n for n in (1, 2, 4, MAX_SHARDS) if n == 1 or tokens >= n * n * unit)


def split(counts: csr_array, parts: int, seed: int, saved: list[Ints] | None) -> list[ShardSampler]:
    """Deal documents into shards that are alike in size and, in sorted input too, in subjects."""
    by_length = np.argsort(-counts.sum(axis=1), kind="stable")
    return [
        ShardSampler(
            part, seed, counts[np.sort(by_length[part::parts])], saved[part] if saved else None
        )
        for part in range(min(parts, len(by_length)))
    ]


def begin(shard: ShardSampler, count: int) -> csr_array:
    """Give each token its saved topic or a random one, and return the word-topic counts."""
    (documents, terms), width = shard.counts.shape, padded(count)
    shard.phases = _phases(shard.counts, width)
    shard.document_topic = aligned_zeros((documents, width), np.int32)
    shard.word_topic = aligned_zeros((terms, width), np.int32)
    shard.agreed = csr_array((terms, width), dtype=np.int32)
    topics = shard.saved
    if topics is None:
        random = np.random.default_rng([shard.seed, shard.number])
        topics = random.integers(count, size=shard.counts.sum(), dtype=np.uint16)
    for block in chain(*shard.phases):
        block.topics[:], topics = np.split(topics, [len(block.topics)])
        _count(shard.document_topic, block.documents, block.topics)
        _count(shard.word_topic, block.words, block.topics)
    return _sparse(shard.word_topic)


def advance(
    shard: ShardSampler, changes: csr_array, priors: Priors, sweeps: range, threads: int
) -> tuple[csr_array, Histogram]:
    """Take in all shards' changes and sample. Return this one's changes and documents' counts."""
    shard.agreed = shard.agreed + changes
    shard.agreed.toarray(out=shard.word_topic)
    totals = shard.agreed.sum(axis=0, dtype=np.int32)
    random = np.random.default_rng([shard.seed, shard.number, sweeps.stop])
    pool = ThreadPool(threads)

    def sample(job: tuple[TokenBlock, int]) -> Ints:
        return sweep(job[0], shard.word_topic, shard.document_topic, totals, priors, job[1])

    for _, (shift, blocks) in product(sweeps, enumerate(shard.phases)):
        jobs = list(zip(blocks, random.bit_generator.random_raw(len(blocks)), strict=True))
        # In the order of their words, so that a thread finds its words' rows in its core's cache.
        pool.start(jobs[-shift:] + jobs[:-shift])
        totals += sum(pool.call(sample))
    documents = document_counts(shard)
    return _sparse(shard.word_topic) - shard.agreed, Histogram.of(documents.data, documents.indices)


def assignments(shard: ShardSampler) -> Ints:
    return np.concatenate([block.topics for block in chain(*shard.phases)])


def document_counts(shard: ShardSampler) -> csr_array:
    return _sparse(shard.document_topic)


def _phases(counts: csr_array, width: int) -> list[list[TokenBlock]]:
    """Cut the matrix into n × n blocks, and return its n diagonals.

    The blocks of a diagonal share no document and no word, so threads can sample them at once in
    the same tables. Each has its own copy of the totals, so timing cannot change the result.
    """
    side = part_count(counts.sum(), BLOCK_TOKENS)
    lengths = counts.sum(axis=1)
    words = np.repeat(counts.indices.astype(np.uint32), counts.data)
    documents = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
    row, column = _bands(lengths, side)[documents], _bands(counts.sum(axis=0), side)[words]

    def block(across: int, down: int) -> TokenBlock:
        inside = np.flatnonzero((row == across) & (column == down))
        return TokenBlock.of(words[inside], documents[inside], width)

    return [[block(band, (band + shift) % side) for band in range(side)] for shift in range(side)]


def _bands(sizes: Ints, side: int) -> Ints:
    """Number runs of neighbours that have equal shares of the whole."""
    return np.asarray(sizes.cumsum() * side // (sizes.sum() + 1), np.uint8)


def _count(table: Ints, rows: Ints, topics: Ints) -> None:
    np.add.at(table.ravel(), rows.astype(np.int64) * table.shape[1] + topics, np.int32(1))


def _sparse(table: Ints) -> csr_array:
    """Return `csr_array(table)`, several times sooner."""
    rows, width = table.shape
    cells = np.flatnonzero(table != 0)
    starts = np.searchsorted(cells, np.arange(rows + 1) * width).astype(np.int32)
    columns = (cells - cells // width * width).astype(np.int32)
    return csr_array((table.ravel()[cells], columns, starts), table.shape)
