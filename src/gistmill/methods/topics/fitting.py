"""From a sample of documents to a topic model."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints
from gistmill.methods.topics.model import TopicModel, leading_terms
from gistmill.methods.topics.pool import Pool
from gistmill.methods.topics.priors import Histogram, Priors
from gistmill.methods.topics.rounds import FIRST_BETA, Checkpoints, FinishedChain, run_chain
from gistmill.methods.topics.settings import TopicSettings
from gistmill.methods.topics.shards import part_count
from gistmill.methods.topics.terms import choose_terms
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus
from gistmill.text.sampling import count_hashes

MOST_AUTO_TOPICS = 25  # `auto` fits too many, then joins those that the text does not tell apart
SHARD_UNIT = 300_000  # tokens; for less, a round between processes costs more than it saves
COHERENCE_WORDS = 10
# A token's topic is mostly a guess, and any merger saves that guess. At its full weight this saving
# joins all the topics of a small collection; at none, pieces of one theme stay apart.
DOCUMENT_WEIGHT = 1 / 3

Group = tuple[int, ...]


def fit_topics(
    sample: Corpus,
    vocabulary: Vocabulary,
    settings: TopicSettings,
    seed: int,
    *,
    pool: Pool | None = None,
    checkpoint: Checkpoints | None = None,
    threads: int = 1,
) -> TopicModel:
    """Return the topics of a sample, the same for any pool and any order of its documents.

    A sample of one shard is fitted in this process. `threads` is how many each shard may use.
    """
    counts = vocabulary.counts(sample)
    chosen = choose_terms(sample, vocabulary, counts, settings)
    seen = np.bincount(counts.indices, minlength=len(vocabulary)) > 0
    counts = _in_content_order(counts[:, np.flatnonzero(chosen)])
    topic_word: Floats = np.zeros((0, 0), np.float32)
    priors = Priors(np.zeros(0), FIRST_BETA)
    if counts.nnz:
        tokens = damped(counts) if settings.damp_repeats else counts
        by_size = part_count(tokens.sum(), SHARD_UNIT)
        fit = run_chain(
            tokens,
            _sampled_count(counts.shape[0], settings),
            settings,
            seed,
            parts=by_size if settings.shards == "auto" else settings.shards,
            threads=threads,
            pool=pool,
            checkpoint=checkpoint,
        )
        topic_word, priors = _final_topics(fit, settings)
    modelled = vocabulary.keep(chosen)
    return TopicModel(
        terms=modelled.terms,
        words=modelled.words,
        ignored=pa.array(vocabulary.terms, pa.large_string()).filter(seen & ~chosen),
        counts=topic_word,
        alpha=priors.alpha,
        beta=priors.beta,
        coherence=npmi(counts, leading_terms(topic_word, COHERENCE_WORDS)),
    )


def _in_content_order(counts: csr_array) -> csr_array:
    """Return the rows that are not empty, sorted by a hash of their counts."""
    counts = counts[np.flatnonzero(np.diff(counts.indptr))]
    return counts[np.argsort(count_hashes(counts, np.arange(counts.shape[1])))]


def damped(counts: csr_array) -> csr_array:
    """A word tends to recur once it is used, so its repeats say less than its presence."""
    return counts.sqrt().rint().astype(np.int32)


def _sampled_count(documents: int, settings: TopicSettings) -> int:
    if settings.count == "auto":
        return min(math.ceil(math.sqrt(documents)), MOST_AUTO_TOPICS)
    return min(settings.count, documents)


def _final_topics(fit: FinishedChain, settings: TopicSettings) -> tuple[Floats, Priors]:
    """Return float32 (topics, terms) counts and their priors, from the largest topic down."""
    topic_word, alpha = fit.chain.topic_word(), fit.chain.priors.alpha
    if settings.count == "auto":
        groups = [list(group) for group in merge_topics(fit)]
        topic_word = np.array([topic_word[group].sum(axis=0) for group in groups])
        alpha = np.array([alpha[group].sum() for group in groups])
    sizes = topic_word.sum(axis=1).round(3)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return topic_word[order].astype(np.float32), Priors(alpha[order], fit.chain.priors.beta)


def merge_topics(fit: FinishedChain) -> list[Group]:
    """Return the topics in groups, joining the best pair while that raises their score.

    The score is log p(words | topics) + DOCUMENT_WEIGHT × log p(topics). A group has the sum of its
    topics' counts and alphas, so it adds one term to that, whatever the other groups are.
    """
    priors = fit.chain.priors
    words, documents = (
        table.T.toarray(order="C") for table in (fit.word_topic, fit.document_topic)
    )

    @cache
    def score(group: Group) -> float:
        rows = list(group)
        in_words, in_documents = words[rows].sum(axis=0), documents[rows].sum(axis=0)
        return (
            DOCUMENT_WEIGHT
            * Histogram.of(in_documents[in_documents > 0]).log_rising(priors.alpha[rows].sum())
            + Histogram.of(in_words[in_words > 0]).log_rising(priors.beta)
            - Histogram.of(in_words.sum(keepdims=True)).log_rising(len(in_words) * priors.beta)
        )

    def gain(pair: tuple[Group, Group]) -> float:
        return round(score(pair[0] + pair[1]) - score(pair[0]) - score(pair[1]), 3)

    groups: list[Group] = [(topic,) for topic in range(len(words))]
    while len(groups) > 1 and gain(best := max(combinations(groups, 2), key=gain)) >= 0:
        groups = [*(group for group in groups if group not in best), best[0] + best[1]]
    return groups


def npmi(counts: csr_array, topics: Sequence[Ints]) -> Floats:
    """Return each topic's mean NPMI over pairs of its terms, by (documents, terms) counts.

    NPMI = log(p(a, b) / (p(a) p(b))) / -log p(a, b): -1 for words that never meet, and 0 for
    independent words, which those found in every document are.
    """
    present = (counts > 0).astype(np.int32).tocsc()
    scores = np.zeros(len(topics))
    for topic, terms in enumerate(topics):
        if len(terms) < 2:
            continue
        shares = (present[:, terms].T @ present[:, terms]).toarray() / counts.shape[0]
        first, second = np.triu_indices(len(terms), 1)
        joint, chance = shares[first, second], shares[first, first] * shares[second, second]
        mixed = (joint > 0) & (joint < 1)
        pairs = np.log(joint[mixed] / chance[mixed]) / -np.log(joint[mixed])
        scores[topic] = (pairs.sum() - (joint == 0).sum()) / len(joint)
    return scores.round(6)
