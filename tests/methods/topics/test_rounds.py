import logging
import pickle

import numpy as np
import pytest
from scipy.special import gammaln

from gistmill.methods.topics import rounds, shards
from gistmill.methods.topics.pool import ThreadPool
from gistmill.methods.topics.rounds import Checkpoint, run_chain
from gistmill.methods.topics.settings import TopicSettings
from gistmill.records import from_parquet, to_parquet

SHORT = TopicSettings(iterations=60, tolerance=0)


def copied(value):
    return pickle.loads(pickle.dumps(value))


class DistantPool:
    """Shares no memory with its caller, works backwards, and can fail at a given call."""

    def __init__(self, calls=1000):
        self.calls = calls

    def start(self, parts):
        self.shards = copied(parts)

    def call(self, function, *arguments):
        self.calls -= 1
        if self.calls < 0:
            raise ConnectionError
        function, arguments = copied((function, arguments))
        return [copied(function(shard, *arguments)) for shard in self.shards[::-1]][::-1]


class StoredCheckpoints:
    content = None

    def load(self):
        return self.content and from_parquet(self.content, Checkpoint)

    def save(self, checkpoint):
        self.content = to_parquet(checkpoint).to_pybytes()


def assert_same(fit, other):
    assert fit.chain.likelihoods == other.chain.likelihoods
    np.testing.assert_array_equal(fit.chain.topic_word(), other.chain.topic_word())
    np.testing.assert_array_equal(fit.chain.priors.alpha, other.chain.priors.alpha)


def test_result_is_the_same_on_any_pool(planted):
    counts, _ = planted(200, 40)
    first, *others = (
        run_chain(counts, 5, SHORT, 0, parts=4, pool=pool)
        for pool in (None, ThreadPool(4), DistantPool())
    )
    for other in others:
        assert_same(first, other)


def test_result_is_the_same_for_any_number_of_threads(planted, monkeypatch):
    monkeypatch.setattr(shards, "BLOCK_TOKENS", 1000)
    counts, _ = planted(400, 50)

    one, three = (run_chain(counts, 5, SHORT, 0, threads=threads) for threads in (1, 3))

    assert_same(one, three)
    np.testing.assert_array_equal(three.word_topic.sum(axis=1), counts.sum(axis=0))
    np.testing.assert_array_equal(three.word_topic.sum(axis=0), three.document_topic.sum(axis=0))


def test_one_shard_never_touches_the_pool(planted):
    assert run_chain(planted(20, 10)[0], 2, SHORT, 0, pool=DistantPool(calls=0)).chain.draws


@pytest.mark.parametrize("calls", [6, 15, 30])
def test_a_broken_run_resumes_to_the_unbroken_result(planted, monkeypatch, calls):
    monkeypatch.setattr(rounds, "CHECKPOINT_WORK", 200 * 40 * 16 * 4)
    monkeypatch.setattr(shards, "BLOCK_TOKENS", 1000)
    counts, _ = planted(200, 40)
    stored = StoredCheckpoints()
    with pytest.raises(ConnectionError):
        run_chain(counts, 5, SHORT, 0, parts=2, pool=DistantPool(calls), checkpoint=stored)
    saved, pool = stored.load(), DistantPool()

    resumed = run_chain(counts, 5, SHORT, 0, parts=2, pool=pool, checkpoint=stored)

    assert_same(resumed, run_chain(counts, 5, SHORT, 0, parts=2))
    fresh = DistantPool()
    run_chain(counts, 5, SHORT, 0, parts=2, pool=fresh, checkpoint=StoredCheckpoints())
    assert pool.calls - fresh.calls >= len(saved.chain.likelihoods) > 0


def test_eight_shards_come_within_one_percent_of_one_shards_likelihood(planted):
    counts, _ = planted(1500, 60)
    one, eight = (
        run_chain(counts, 5, TopicSettings(), 0, parts=parts).chain.likelihoods[-1]
        for parts in (1, 8)
    )
    assert eight == pytest.approx(one, rel=0.01)


def test_likelihood_is_the_textbook_formula(planted):
    counts, _ = planted(50, 20)
    fit = run_chain(counts, 3, SHORT, 0, parts=2)

    def log_dirichlet_multinomial(table, prior):
        cells = (gammaln(table + prior) - gammaln(prior)).sum()
        return cells + (gammaln(prior.sum()) - gammaln(table.sum(axis=1) + prior.sum())).sum()

    priors = fit.chain.priors
    expected = log_dirichlet_multinomial(fit.document_topic.toarray(), priors.alpha)
    expected += log_dirichlet_multinomial(fit.word_topic.toarray().T, np.full(300, priors.beta))
    assert fit.chain.likelihoods[-1] == pytest.approx(expected / counts.sum(), abs=1e-5)


def test_planted_topics_and_priors_are_recovered(planted):
    counts, words = planted(1000, 80)

    chain = run_chain(counts, 5, TopicSettings(), 0).chain

    found = chain.topic_word() / chain.topic_word().sum(axis=1, keepdims=True)
    assert (np.sqrt(words) @ np.sqrt(found).T).max(axis=1).min() > 0.98
    assert chain.priors.alpha == pytest.approx(0.2, rel=0.25)
    assert chain.priors.beta == pytest.approx(0.05, rel=0.3)


def test_given_priors_stay_as_given(planted):
    settings = TopicSettings(alpha=2.0, beta=0.01, iterations=40)
    priors = run_chain(planted(30, 20)[0], 2, settings, 0).chain.priors
    assert (priors.alpha.tolist(), priors.beta) == ([2.0, 2.0], 0.01)


def test_sampling_stops_on_convergence_unless_the_tolerance_is_zero(planted):
    counts, _ = planted(100, 30)
    assert 100 < run_chain(counts, 5, TopicSettings(), 0).chain.sweeps[-1] < 300
    assert run_chain(counts, 5, TopicSettings(tolerance=0), 0).chain.sweeps[-1] == 500


def test_progress_rises_to_one_in_a_few_lines(planted, caplog):
    with caplog.at_level(logging.INFO, "gistmill"):
        run_chain(planted(20, 10)[0], 2, TopicSettings(iterations=1000, tolerance=0), 0)
    progress = [record.progress for record in caplog.records]
    assert progress == sorted(progress)
    assert progress[-1] == 1
    assert 10 < len(progress) < 30
