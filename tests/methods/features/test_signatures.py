import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler, normalize

from gistmill.methods.classify import signature
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.records import from_parquet, to_parquet
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import SignatureSpace, Standardiser, fit_space
from gistmill.spaces.vectors import train_vectors
from tests.methods.features.themes import (
    LABELS,
    WORDS,
    corpus_of,
    themed_texts,
    themed_vectors,
    vectors_of,
)


def fit(language="en", preset="default", vectors=None):
    settings = FeatureSettings(preset=preset, signature={"clusters": 4})
    space = fit_space(vectors or themed_vectors(language), settings, 0)
    texts, targets = themed_texts(40, language)
    corpus = corpus_of(texts, language)
    training = TrainingSet(
        corpus, texts, targets, False, ClassifySettings(), settings, 0, space=space
    )
    return signature.fit(training), training


def test_a_text_is_the_mean_of_its_words_positive_cosines():
    vectors = vectors_of(bank=[1, 0], loan=[0.6, -0.8])
    space = SignatureSpace(vectors, np.eye(2, dtype=np.float32)[::-1], literal=True)
    values = space.embed(corpus_of(["The bank, a zebra, a loan and a bank.", "zebra", ""]))
    np.testing.assert_allclose(values, [[0, 2.6 / 3], [0, 0], [0, 0]], 1e-6)


def test_texts_without_known_words_take_no_part_in_standardising():
    values = np.random.default_rng(0).random((20, 3)) * [1, 1, 0]
    padded = np.vstack([values, np.zeros(3)])
    signatures = Standardiser.fit(padded).apply(padded)
    np.testing.assert_allclose(signatures, [*StandardScaler().fit_transform(values), [0, 0, 0]])


def test_an_absent_theme_is_minus_one():
    values = np.array([[0.0, 1.0], [0.4, 3.0]])
    standardiser = Standardiser.fit(values)
    relative = standardiser.relative(standardiser.apply(values))
    np.testing.assert_allclose(relative, [[-1, -0.5], [1, 0.5]])


def test_the_paper_takes_the_cosine_to_each_folders_mean():
    scorer, training = fit(preset="paper")
    signatures = StandardScaler().fit_transform(training.space.embed(training.corpus))
    folders = [signatures[own].mean(axis=0) for own in training.targets.T]
    expected = cosine_similarity(signatures, folders)
    np.testing.assert_allclose(scorer.scores(training.corpus), expected, atol=1e-5)


def test_the_default_is_ridge_regression_on_unit_signatures():
    scorer, training = fit()
    points = normalize(StandardScaler().fit_transform(training.space.embed(training.corpus)))
    expected = Ridge().fit(points, training.targets).predict(points)
    np.testing.assert_allclose(scorer.scores(training.corpus), expected, atol=1e-5)


@pytest.mark.parametrize("language", WORDS)
def test_a_label_is_explained_by_the_cluster_of_its_words(language):
    scorer, _ = fit(language)
    texts, targets = themed_texts(30, language, seed=1)
    corpus = corpus_of(texts, language)
    assert (scorer.scores(corpus).argmax(axis=1) == targets.argmax(axis=1)).all()
    rows = scorer.table(LABELS).to_pylist()
    for index, label in enumerate(LABELS):
        own = set(WORDS[language][index].split())
        assert set(scorer.explain(corpus.take([index]), index)[0].text.split(", ")) <= own
        assert set(next(row["words"] for row in rows if row["label"] == label)) <= own


def test_a_stored_scorer_scores_each_text_alone_as_in_a_batch():
    scorer, training = fit()
    stored = from_parquet(to_parquet(scorer), signature.SignatureScorer)
    alone = [stored.scores(training.corpus.take([row]))[0] for row in range(len(training.corpus))]
    np.testing.assert_array_equal(alone, scorer.scores(training.corpus))


@pytest.mark.parametrize("known", ["", "bank", "bank goal"])
def test_a_text_without_known_words_gives_no_evidence(known):
    scorer, _ = fit(vectors=train_vectors(corpus_of([known]), "word2vec", FeatureSettings(), 0, 99))
    assert np.isnan(scorer.scores(corpus_of(["zebra", ""]))).all()
    assert scorer.explain(corpus_of(["zebra"]), 0) == []
    assert np.isfinite(scorer.table(LABELS)["relative"]).all()
