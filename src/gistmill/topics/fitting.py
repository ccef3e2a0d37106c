"""From a sample of documents to a topic model."""

import numpy as np
import pyarrow as pa

from gistmill.text.corpus import Corpus
from gistmill.text.vocabulary import Vocabulary
from gistmill.topics.coherence import npmi
from gistmill.topics.model import TopicModel, leading_terms
from gistmill.topics.pool import Pool
from gistmill.topics.rounds import Checkpoints, run_chain
from gistmill.topics.settings import TopicSettings

SAMPLE_WORDS = 8_000_000


def fit_topics(
    sample: Corpus,
    vocabulary: Vocabulary,
    settings: TopicSettings,
    seed: int,
    *,
    pool: Pool | None = None,
    checkpoint: Checkpoints | None = None,
) -> TopicModel:
    """Return the topics of a sample."""
    counts = vocabulary.counts(sample)
    df = np.bincount(counts.indices, minlength=len(vocabulary))
    keep = df > 0
    if len(sample) >= 50:
        keep = (df >= 3) & (df <= settings.max_share * len(sample))
    kept = vocabulary.keep(keep)
    ignored = pa.array(vocabulary.terms, pa.large_string()).filter((df > 0) & ~keep)
    if not keep.any():
        return TopicModel(
            [], [], ignored, np.zeros((0, 0), np.float32), np.zeros(0), 1, np.zeros(0)
        )
    counts = counts[:, np.flatnonzero(keep)]
    count = min(20 if settings.count == "auto" else settings.count, len(sample))
    chain = run_chain(counts, count, settings, seed, parts=1)
    sizes = chain.topic_word.sum(axis=1)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    table = chain.topic_word[order]
    coherence = npmi(counts, leading_terms(table, 10))
    alpha, beta = chain.priors.alpha[order], chain.priors.beta
    return TopicModel(kept.terms, kept.words, ignored, table, alpha, beta, coherence)
