import logging
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from gistmill.methods.classify import ehfs_lstm
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.methods.features.lstm import Lstm, padded, prominence, shares
from gistmill.methods.features.lstm_training import forward
from gistmill.records import to_parquet
from gistmill.spaces.settings import FeatureSettings
from tests.methods.features.themes import (
    LABELS,
    WORDS,
    corpus_of,
    select_features,
    themed_texts,
    themed_vectors,
)


def training_set_of(texts, targets, language="en", preset="default", **lstm):
    # Every word is kept, so that all training sets have one shape and JAX compiles once for them.
    settings = FeatureSettings(
        preset=preset, selection={"keep": 1}, lstm={"training_tokens": 12, **lstm}
    )
    corpus = corpus_of(texts, language)
    selection = select_features(corpus, targets, LABELS, themed_vectors(language), settings)
    multilabel = bool((targets.sum(axis=1) != 1).any())
    return TrainingSet(
        corpus, texts, targets, multilabel, ClassifySettings(), settings, 0, selection=selection
    )


@pytest.fixture(scope="module")
def scorer():
    return ehfs_lstm.fit(training_set_of(*themed_texts(30)))


def textbook_logits(network, tokens):
    weights, hidden, cell, states = network.weights, np.zeros(5), np.zeros(5), []
    for token in tokens:
        gates = network.embedding[token] @ weights["input"] + hidden @ weights["recurrent"]
        content, admit, retain, emit = np.split(gates + weights["bias"], 4)
        cell = expit(retain) * cell + expit(admit) * np.tanh(content)
        hidden = expit(emit) * np.tanh(cell)
        states.append(hidden)
    summary = np.average(states, 0, prominence(len(tokens))) if network.pooled else hidden
    return summary @ weights["output"] + weights["output_bias"]


@pytest.mark.parametrize("pooled", [True, False])
def test_numpy_and_jax_both_compute_the_textbook_lstm(pooled):
    random = np.random.default_rng(0)
    shapes = {
        "input": (4, 20),
        "recurrent": (5, 20),
        "bias": 20,
        "output": (5, 3),
        "output_bias": 3,
    }
    weights = {
        name: random.standard_normal(shape, np.float32) / 2 for name, shape in shapes.items()
    }
    network = Lstm(random.standard_normal((9, 4), np.float32), weights, pooled)
    sequences = [random.integers(9, size=length) for length in random.integers(1, 30, 40)]
    expected = [textbook_logits(network, tokens) for tokens in sequences]
    np.testing.assert_allclose(network.logits(sequences), expected, atol=1e-4)
    tokens = padded(sequences, 30)
    trained = forward(
        weights, network.embedding[tokens.T], shares(tokens, pooled, prominence(30)).T
    )
    np.testing.assert_allclose(trained, expected, atol=2e-2)  # a GPU multiplies in fewer bits


@pytest.mark.parametrize(
    ("language", "preset"), [*((language, "default") for language in WORDS), ("en", "paper")]
)
def test_new_texts_get_their_label_and_its_words_as_reasons(language, preset):
    scorer = ehfs_lstm.fit(training_set_of(*themed_texts(30, language), language, preset))
    texts, targets = themed_texts(30, language, seed=1)
    corpus = corpus_of(texts, language)
    assert (scorer.scores(corpus).argmax(axis=1) == targets.argmax(axis=1)).all()
    assert scorer.explain(corpus.take([1]), 1)[0].text in WORDS[language][1].split()


def test_a_text_with_two_themes_gets_both_labels():
    texts, targets = themed_texts(60)
    texts += [f"{one}, {other}" for one, other in pairwise(texts)]
    scorer = ehfs_lstm.fit(training_set_of(texts, np.vstack([targets, targets[:-1] | targets[1:]])))
    scores = scorer.scores(corpus_of(["bread bank soup loan milk debt", "goal team coach"]))
    assert (scores > 0).tolist() == [[True, True, False], [False, False, True]]


def test_training_stops_early_and_delivers_its_best_epoch(caplog):
    texts, targets = themed_texts(90)
    noise = np.random.default_rng(0).permutation(targets)
    training = training_set_of(texts, noise, validation=0.3, patience=2)
    with caplog.at_level(logging.INFO, "gistmill"):
        stopped = ehfs_lstm.fit(training)
    curve = stopped.curve().to_pydict()
    best = int(np.argmin(curve["validation_loss"])) + 1
    assert curve["epoch"] == list(range(1, best + 3))
    assert curve["kept"] == [epoch == best for epoch in curve["epoch"]]
    progress = [record.progress for record in caplog.records]
    assert progress == [*(epoch / 30 for epoch in curve["epoch"][:-1]), 1]

    shorter = ehfs_lstm.fit(training_set_of(texts, noise, validation=0.3, epochs=best))
    np.testing.assert_array_equal(stopped.scores(training.corpus), shorter.scores(training.corpus))


def test_a_few_examples_are_all_trained_on(scorer):
    curve = scorer.curve().to_pydict()
    assert set(curve["validation_accuracy"]) == {None}
    assert curve["kept"][-1]
    assert curve["loss"][-1] < curve["loss"][0]


def test_the_order_of_the_examples_changes_nothing(scorer):
    texts, targets = themed_texts(30)
    other = ehfs_lstm.fit(training_set_of(texts[::-1], targets[::-1]))
    np.testing.assert_allclose(other.network.embedding, scorer.network.embedding, atol=1e-3)


def test_a_text_scores_alone_as_in_a_batch(scorer):
    texts = [text[: 10 + 2 * row] for row, text in enumerate(themed_texts(40, seed=2)[0])]
    corpus = corpus_of([*texts, "goal " * 5000, ""])
    alone = [scorer.scores(corpus.take([row]))[0] for row in range(len(corpus))]
    np.testing.assert_array_equal(alone, scorer.scores(corpus))


def test_a_text_without_features_gives_no_evidence(scorer):
    training = training_set_of(*themed_texts(3))
    blank = training_set_of([""] * 3, training.targets)
    for own in scorer, ehfs_lstm.fit(blank), ehfs_lstm.fit(replace(training, corpus=blank.corpus)):
        assert np.isnan(own.scores(corpus_of(["zebra", ""]))).all()
        assert own.scores(corpus_of([])).shape == (0, 3)
        assert own.explain(corpus_of(["zebra"]), 0) == []


def test_a_stored_model_explains_without_jax_or_gensim(scorer, tmp_path):
    document = corpus_of(["A loan from the bank."])
    (tmp_path / "model").write_bytes(to_parquet(scorer))
    (tmp_path / "document").write_bytes(to_parquet(document))
    script = """
import sys
from gistmill.methods.classify.ehfs_lstm import Corpus, LstmScorer
from gistmill.records import from_parquet
scorer = from_parquet(open("model", "rb").read(), LstmScorer)
print(scorer.explain(from_parquet(open("document", "rb").read(), Corpus), 1))
assert not {"jax", "gensim", "sklearn"} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == str(scorer.explain(document, 1)) != "[]"
