"""The sampler's run: rounds on the shards, learning the priors, checkpoints and stopping."""

import logging
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints
from gistmill.records import Record
from gistmill.topics import shards
from gistmill.topics.pool import Pool, ThreadPool
from gistmill.topics.priors import Evidence, Priors, Tally
from gistmill.topics.settings import TopicSettings

logger = logging.getLogger(__name__)
STAGE = 10


@dataclass(frozen=True)
class Chain(Record):
    sweeps: int
    priors: Priors
    likelihoods: list[float]
    topic_word: Floats


@dataclass(frozen=True)
class Checkpoint(Record):
    chain: Chain
    topics: list[Ints]


class Checkpoints(Protocol):
    def load(self) -> Checkpoint | None: ...

    def save(self, checkpoint: Checkpoint) -> None: ...


def run_chain(
    counts: csr_array,
    topics: int,
    settings: TopicSettings,
    seed: int,
    *,
    pool: Pool | None = None,
    checkpoint: Checkpoints | None = None,
    parts: int | None = None,
) -> Chain:
    pool = pool or ThreadPool()
    tokens = int(counts.sum())
    pieces = shards.split(counts, topics, parts or shards.shard_count(tokens), seed)
    table = np.zeros(pieces[0].shape, np.int32)
    sent = table.copy()
    for piece in pieces:
        shards.count_into(table, piece.words, piece.topics)
    pool.start(pieces)
    priors = Priors(
        np.full(topics, 0.1 if settings.alpha == "auto" else settings.alpha),
        0.01 if settings.beta == "auto" else settings.beta,
    )
    for first in range(0, min(settings.iterations, 200)):
        changes = shards.Changes.between(sent, table)
        changes.apply(sent)
        for own in pool.call(
            shards.advance, changes, table.sum(axis=0), priors, range(first, first + 1)
        ):
            own.apply(table)
    return Chain(first + 1, priors, [], table[:, :topics].T.astype(np.float32))
