from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln, softmax
from scipy.stats import chisquare

from gistmill.kernels.lanes import padded
from gistmill.methods.topics.gibbs import TokenBlock, sweep
from gistmill.methods.topics.priors import Priors


def tables(tokens, topics, terms, width):
    word_topic = np.zeros((terms, width), np.int32)
    document_topic = np.zeros((tokens.documents.max() + 1, width), np.int32)
    np.add.at(word_topic, (tokens.words, topics), 1)
    np.add.at(document_topic, (tokens.documents, topics), 1)
    return word_topic, document_topic


def log_joint(tokens, topics, terms, priors):
    word_topic, document_topic = tables(tokens, list(topics), terms, len(priors.alpha))
    return (
        gammaln(document_topic + priors.alpha).sum()
        + gammaln(word_topic + priors.beta).sum()
        - gammaln(word_topic.sum(axis=0) + terms * priors.beta).sum()
    )


def arranged(words, documents, count):
    return TokenBlock.of(np.array(words, np.uint32), np.array(documents, np.uint32), padded(count))


def states(tokens, terms, priors, draws):
    word_topic, document_topic = tables(tokens, tokens.topics, terms, padded(len(priors.alpha)))
    totals = word_topic.sum(axis=0, dtype=np.int32)
    for seed in np.random.PCG64(0).random_raw(draws):
        totals += sweep(tokens, word_topic, document_topic, totals, priors, seed)
        yield tokens.topics.copy()


@pytest.mark.parametrize(
    ("words", "documents", "alpha"),
    [
        pytest.param([0, 0, 1, 1, 2], [0, 0, 0, 1, 1], [0.6, 1.5], id="shared words"),
        pytest.param([0, 1, 2, 0], [0, 1, 2, 2], [0.5, 1.0, 2.0], id="batches with rejections"),
        pytest.param([0, 1], [0, 1], np.linspace(0.5, 2, 18), id="two vectors of topics"),
    ],
)
def test_draws_follow_the_exact_posterior(words, documents, alpha):
    priors, terms = Priors(np.array(alpha), 0.4), max(words) + 1
    tokens = arranged(words, documents, len(alpha))
    every = list(product(range(len(alpha)), repeat=len(words)))
    posterior = softmax([log_joint(tokens, topics, terms, priors) for topics in every])

    # Every fourth draw is as good as independent, which the chi-squared test assumes.
    draws = np.array(list(states(tokens, terms, priors, 60_000)))[3::4]
    numbers = np.ravel_multi_index(draws.T, [len(alpha)] * len(words))
    seen = np.bincount(numbers, minlength=len(every))

    assert chisquare(seen, posterior * len(draws)).pvalue > 0.001


@pytest.mark.parametrize("count", [1, 16, 17, 100, 1500])
@pytest.mark.parametrize("prior", [1e-6, 1e3])
def test_tables_agree_with_the_topics_after_sampling(count, prior):
    random = np.random.default_rng(0)
    tokens = arranged(
        random.integers(50, size=3000), np.sort(random.integers(40, size=3000)), count
    )
    tokens.topics[:] = random.integers(count, size=3000)
    word_topic, document_topic = tables(tokens, tokens.topics, 50, padded(count))
    totals = word_topic.sum(axis=0, dtype=np.int32)
    priors = Priors(np.full(count, prior), prior)

    for seed in range(5):
        totals += sweep(tokens, word_topic, document_topic, totals, priors, seed)

    expected = tables(tokens, tokens.topics, 50, padded(count))
    assert tokens.topics.max() < count
    np.testing.assert_array_equal(word_topic, expected[0])
    np.testing.assert_array_equal(document_topic, expected[1])
    np.testing.assert_array_equal(totals, word_topic.sum(axis=0))


def test_a_batch_repeats_no_word_and_no_document():
    random = np.random.default_rng(0)
    tokens = arranged(random.integers(200, size=999), np.sort(random.integers(30, size=999)), 20)

    assert tokens.sizes.max() == 16
    for first, size in enumerate(tokens.sizes.tolist()):
        assert len(set(tokens.words[first : first + size])) == size
        assert len(set(tokens.documents[first : first + size])) == size
