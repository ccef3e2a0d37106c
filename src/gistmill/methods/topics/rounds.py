"""The sampler's run: rounds on the shards, learning the priors, checkpoints and stopping."""

import logging
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, vstack

from gistmill.arrays import Floats, Ints
from gistmill.methods.topics import shards
from gistmill.methods.topics.pool import Pool, ThreadPool
from gistmill.methods.topics.priors import Histogram, Priors, SufficientStatistics
from gistmill.methods.topics.settings import TopicSettings
from gistmill.records import Record

logger = logging.getLogger(__name__)

FIRST_ALPHA, FIRST_BETA = 0.1, 0.05
LEARN_FROM = 20  # sweeps; counts that are still random would teach huge priors
WARM_BETA, COOL_BETA = 0.2, 0.01
SHARED_ROUND, LONE_ROUND = 6, 10  # the most sweeps of a round, with several shards and with one
ROUND_TOPICS = 300  # the most sweeps × topics of a round with several shards
TREND_SWEEPS = 30
CHECKPOINT_WORK = 5 * 10**9  # tokens × topics × sweeps: a few seconds of sampling
REPORTS = 20


@dataclass(frozen=True)
class MarkovChain(Record, name="Chain"):
    """What a run has found so far."""

    priors: Priors
    sweeps: list[int]  # done by the end of each round, after a first 0
    likelihoods: list[float]  # log p(words, topics) per token at the end of each round
    draws: int  # rounds since the burn-in
    summed: csr_array  # (terms, padded topics) int64 counts of all those draws

    def topic_word(self) -> Floats:
        """Return (topics, terms) counts, averaged over the draws."""
        mean: Floats = self.summed[:, : len(self.priors.alpha)].T.toarray(order="C") / self.draws
        return mean


@dataclass(frozen=True)
class Checkpoint(Record, name="Checkpoint"):
    chain: MarkovChain
    topics: list[Ints]  # of each shard's tokens


class Checkpoints(Protocol):
    """Keeps the latest checkpoint of one fit."""

    def load(self) -> Checkpoint | None: ...

    def save(self, checkpoint: Checkpoint) -> None: ...


@dataclass(frozen=True)
class FinishedChain:
    """A finished chain and its last draw."""

    chain: MarkovChain
    word_topic: csr_array  # (terms, topics)
    document_topic: csr_array  # (documents, topics), in the order of the shards


def run_chain(
    counts: csr_array,
    count: int,
    settings: TopicSettings,
    seed: int,
    *,
    parts: int = 1,
    threads: int = 1,
    pool: Pool | None = None,
    checkpoint: Checkpoints | None = None,
) -> FinishedChain:
    """Sample `count` topics from (documents, terms) whole counts, split into `parts` shards."""
    saved = checkpoint.load() if checkpoint else None
    pool = pool if pool and parts > 1 else ThreadPool()
    pool.start(shards.split(counts, parts, seed, saved.topics if saved else None))
    table = changes = reduce(add, pool.call(shards.begin, count))
    chain = saved.chain if saved else _first_chain(count, table.shape, settings)
    lengths = Histogram.of(counts.sum(axis=1))
    between_saves = -(-CHECKPOINT_WORK // (lengths.total() * table.shape[1]))
    while not _finished(chain, settings):
        sweeps = _next_round(chain.sweeps[-1], count, parts, settings)
        priors = _annealed(chain.priors, sweeps.start, settings)
        results = pool.call(shards.advance, changes, priors, sweeps, threads)
        own, histograms = zip(*results, strict=True)
        changes = reduce(add, own)
        table = table + changes
        statistics = SufficientStatistics.of(table, Histogram.concat(histograms), lengths)
        chain = _extended(chain, sweeps, table, statistics, settings)
        if checkpoint and _passes(sweeps, between_saves):
            checkpoint.save(Checkpoint(chain, pool.call(shards.assignments)))
        if _passes(sweeps, max(settings.iterations // REPORTS, 1)):
            _report("Topics: sweep", chain, sweeps.stop / settings.iterations)
    _report("Topics: finished at sweep", chain, 1.0)
    return FinishedChain(
        chain, table[:, :count], vstack(pool.call(shards.document_counts))[:, :count]
    )


def _first_chain(count: int, shape: tuple[int, int], settings: TopicSettings) -> MarkovChain:
    alpha = FIRST_ALPHA if settings.alpha == "auto" else settings.alpha
    beta = FIRST_BETA if settings.beta == "auto" else settings.beta
    return MarkovChain(
        Priors(np.full(count, alpha), beta), [0], [], 0, csr_array(shape, dtype=np.int64)
    )


def _burn_in(settings: TopicSettings) -> int:
    return min(settings.burn_in, settings.iterations // 2)


def _next_round(done: int, count: int, parts: int, settings: TopicSettings) -> range:
    """Return the sweeps of the next round.

    Shards sample against each other's old counts. So they meet often at first, while those change
    fast, and with many topics, whose counts are small.
    """
    if parts == 1:
        length = min(LONE_ROUND, settings.iterations // 6)
    else:
        length = min(SHARED_ROUND, 1 + done // SHARED_ROUND, ROUND_TOPICS // count)
    return range(done, min(done + max(length, 1), settings.iterations))


def _annealed(priors: Priors, done: int, settings: TopicSettings) -> Priors:
    """Raise beta during the burn-in: under a small one, rare words stick to their first topics."""
    if done >= _burn_in(settings):
        return priors
    warm = WARM_BETA * (COOL_BETA / WARM_BETA) ** (done / _burn_in(settings))
    return Priors(priors.alpha, max(priors.beta, round(warm, 6)))


def _extended(
    chain: MarkovChain,
    sweeps: range,
    table: csr_array,
    statistics: SufficientStatistics,
    settings: TopicSettings,
) -> MarkovChain:
    """Return the chain after one more round."""
    alpha, beta = chain.priors.alpha, chain.priors.beta
    if settings.alpha == "auto" and sweeps.stop >= LEARN_FROM:
        alpha = statistics.better_alpha(alpha)
    if settings.beta == "auto" and sweeps.stop >= LEARN_FROM:
        beta = statistics.better_beta(beta)
    priors = Priors(alpha, beta)
    counted = sweeps.stop > _burn_in(settings)
    return MarkovChain(
        priors,
        [*chain.sweeps, sweeps.stop],
        [*chain.likelihoods, statistics.log_likelihood(priors)],
        chain.draws + counted,
        chain.summed + table if counted else chain.summed,
    )


def _finished(chain: MarkovChain, settings: TopicSettings) -> bool:
    done = chain.sweeps[-1]
    if done >= settings.iterations:
        return True
    if not settings.tolerance or done <= _burn_in(settings) + TREND_SWEEPS:
        return False
    before = np.interp(done - TREND_SWEEPS, chain.sweeps[1:], chain.likelihoods)
    gain = (chain.likelihoods[-1] - before) * 10 / TREND_SWEEPS
    return bool(gain <= settings.tolerance * abs(before))


def _passes(sweeps: range, period: int) -> bool:
    return sweeps.stop // period > sweeps.start // period


def _report(text: str, chain: MarkovChain, progress: float) -> None:
    message = f"{text} {chain.sweeps[-1]}, log-likelihood {chain.likelihoods[-1]:.3f} a word"
    logger.info(message, extra={"progress": progress})
