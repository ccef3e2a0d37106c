import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from gistmill.methods.topics.inference import fold_in, mix


def test_weights_maximise_the_posterior(planted):
    counts, words = planted(5, 60, topics=18)
    words, alpha = words + 1e-4, np.linspace(0.2, 1, 18)

    for row, found in zip(counts.toarray(), mix(counts, words, alpha), strict=True):

        def loss(logits, row=row):
            return -row @ np.log(softmax(logits) @ words) - alpha @ np.log(softmax(logits))

        assert found == pytest.approx(softmax(minimize(loss, np.zeros(18)).x), abs=0.005)


def test_a_document_on_two_themes_has_both_in_proportion(fit, write, corpus_of):
    model = fit(write(["sport"], 40) + write(["law"], 20))
    text = " ".join(write(["sport"], 1, length=30) + write(["law"], 1, length=10))
    assert fold_in(model, corpus_of([text])).weights[0] == pytest.approx([0.75, 0.25], abs=0.01)


def test_a_document_gets_the_same_bits_in_any_batch(fit, write, themes, corpus_of):
    model = fit(write(themes, 20), count=7)
    texts = [" ".join(write(themes, 1, length=4, seed=seed)) for seed in range(10)]

    together = fold_in(model, corpus_of(texts)).weights

    for text, weights in zip(texts, together, strict=True):
        np.testing.assert_array_equal(fold_in(model, corpus_of([text])).weights[0], weights)


def test_new_words_are_counted_as_unknown_until_a_refit(fit, write, corpus_of):
    texts = [f"Copyright {text}" for text in write(["sport", "law"], 20)]
    later = corpus_of(["Copyright: the referee saw a comet, a comet.", "comet", ""])

    before = fold_in(fit(texts), later)
    after = fold_in(fit(texts + write(["astronomy"], 9)), later)

    assert before.known.tolist() == [1, 0, 0]
    assert before.unknown[1:].tolist() == [1, 0]
    assert before.weights.sum(axis=1) == pytest.approx([1, 0, 0])
    assert (before.unknown - after.unknown).tolist() == [2, 1, 0]
    assert after.known.tolist() == [3, 1, 0]


def test_words_that_the_model_left_out_are_not_unknown(fit, write, corpus_of):
    model = fit([f"Copyright {text}" for text in write(["sport", "law"], 20)])
    mixtures = fold_in(model, corpus_of(["the copyright"]))
    assert (mixtures.known.tolist(), mixtures.unknown.tolist()) == ([0], [0])


def test_no_topics_or_no_documents_give_empty_weights(fit, corpus_of):
    assert fold_in(fit([]), corpus_of(["violin"])).weights.shape == (1, 0)
    assert fold_in(fit(["violin"]), corpus_of([])).weights.shape == (0, 1)
