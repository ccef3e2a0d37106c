"""A shard of the documents, and what it does in a round. Shards exchange count changes only."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Ints
from gistmill.lanes import aligned_zeros, padded
from gistmill.topics.gibbs import Tokens, sweep
from gistmill.topics.priors import Priors, Tally
from gistmill.topics.settings import MAX_SHARDS


@dataclass(eq=False)
class Shard:
    """Documents and their sampler. It travels as counts; `begin` builds the rest where it stays."""

    number: int
    seed: int
    counts: csr_array  # (documents, terms)
    saved: Ints | None  # the tokens' topics at a checkpoint
    tokens: Tokens = field(init=False, repr=False)
    topics: Ints = field(init=False, repr=False)  # (tokens,) uint16
    document_topic: Ints = field(init=False, repr=False)  # (documents, padded topics)
    word_topic: Ints = field(init=False, repr=False)  # (terms, padded topics), of all shards
    agreed: csr_array = field(init=False, repr=False)  # `word_topic` as the round began


def shard_count(tokens: int, unit: int) -> int:
    """Return the largest power of two, n, with n² units of tokens: a round's cost grows with n."""
    return max(n for n in (1, 2, 4, MAX_SHARDS) if n == 1 or tokens >= n * n * unit)


def split(counts: csr_array, parts: int, seed: int, saved: list[Ints] | None) -> list[Shard]:
    """Deal documents into shards that are alike in size and, in sorted input too, in subjects."""
    by_length = np.argsort(-counts.sum(axis=1), kind="stable")
    return [
        Shard(part, seed, counts[np.sort(by_length[part::parts])], saved[part] if saved else None)
        for part in range(min(parts, len(by_length)))
    ]


def begin(shard: Shard, count: int) -> csr_array:
    """Give each token its saved topic or a random one, and return the word-topic counts."""
    (documents, terms), width = shard.counts.shape, padded(count)
    tokens = shard.tokens = Tokens.of(shard.counts, width)
    if shard.saved is None:
        random = np.random.default_rng([shard.seed, shard.number])
        shard.topics = random.integers(count, size=len(tokens.words), dtype=np.uint16)
    else:
        shard.topics = shard.saved.copy()
    shard.document_topic = _table(tokens.documents, shard.topics, (documents, width))
    shard.word_topic = _table(tokens.words, shard.topics, (terms, width))
    shard.agreed = csr_array((terms, width), dtype=np.int32)
    return _sparse(shard.word_topic)


def advance(
    shard: Shard, changes: csr_array, priors: Priors, sweeps: range
) -> tuple[csr_array, Tally]:
    """Take in all shards' changes and sample. Return this one's changes and documents' counts."""
    shard.agreed = shard.agreed + changes
    shard.agreed.toarray(out=shard.word_topic)
    entropy = np.random.SeedSequence([shard.seed, shard.number, sweeps.stop])
    seeds = entropy.generate_state(len(sweeps), np.uint64)
    sweep(shard.tokens, shard.topics, shard.word_topic, shard.document_topic, priors, seeds)
    documents = document_counts(shard)
    return _sparse(shard.word_topic) - shard.agreed, Tally.of(documents.data, documents.indices)


def assignments(shard: Shard) -> Ints:
    return shard.topics.copy()


def document_counts(shard: Shard) -> csr_array:
    return _sparse(shard.document_topic)


def _table(rows: Ints, topics: Ints, shape: tuple[int, int]) -> Ints:
    table = aligned_zeros(shape, np.int32)
    np.add.at(table.ravel(), rows.astype(np.int64) * shape[1] + topics, np.int32(1))
    return table


def _sparse(table: Ints) -> csr_array:
    """Return `csr_array(table)`, several times sooner."""
    rows, width = table.shape
    cells = np.flatnonzero(table != 0)
    starts = np.searchsorted(cells, np.arange(rows + 1) * width).astype(np.int32)
    columns = (cells - cells // width * width).astype(np.int32)
    return csr_array((table.ravel()[cells], columns, starts), table.shape)
