import os
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from gistmill.errors import SettingsError
from gistmill.spaces.pretrained import load_vectors
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.tfidf import unit_rows
from gistmill.spaces.vectors import train_vectors, whiten
from tests.methods.features.themes import WORDS, corpus_of, themed_texts

DEFAULT, PAPER = FeatureSettings(), FeatureSettings(preset="paper")
BUDGET = DEFAULT.embedding.budget
KINDS = ["word2vec", "fasttext"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("language", WORDS)
def test_nearest_word_is_of_the_same_theme(kind, language):
    corpus = corpus_of(themed_texts(300, language)[0], language)
    vectors = train_vectors(corpus, kind, DEFAULT, 0, BUDGET)
    cosines = vectors.values @ vectors.values.T - 2 * np.eye(len(vectors.words))
    nearest = {
        word: vectors.words[row.argmax()] for word, row in zip(vectors.words, cosines, strict=True)
    }
    for theme in map(str.split, WORDS[language][:3]):
        assert all(nearest[word] in theme for word in theme)


@pytest.mark.parametrize("kind", KINDS)
def test_order_and_repeats_of_documents_change_nothing(kind):
    texts, _ = themed_texts(200)
    one, other = (
        train_vectors(corpus_of(own), kind, DEFAULT, 3, 3000) for own in (texts, texts[::-1] * 2)
    )
    assert one.terms == other.terms
    np.testing.assert_array_equal(one.values, other.values)


def test_a_fresh_process_trains_the_same_vectors():
    script = (
        "from tests.methods.features.test_vectors import *;"
        "corpus = corpus_of(themed_texts(30)[0]);"
        "print([train_vectors(corpus, k, DEFAULT, 1, 9000).values.tolist() for k in KINDS])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    corpus = corpus_of(themed_texts(30)[0])
    here = [train_vectors(corpus, kind, DEFAULT, 1, 9000).values.tolist() for kind in KINDS]
    assert printed.strip() == str(here)


def test_a_long_document_does_not_use_up_the_budget_of_the_others():
    corpus = corpus_of(["bank loan " * 50_000 + "zebra", "goal team"])
    vectors = train_vectors(corpus, "word2vec", DEFAULT, 0, 3000)
    assert sorted(vectors.words) == ["bank", "goal", "loan", "team"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("texts", "words"), [([], []), (["", "the of"], []), (["sun"], ["sun"])])
def test_next_to_no_text_gives_next_to_no_vectors(kind, texts, words):
    vectors = train_vectors(corpus_of(texts), kind, DEFAULT, 0, BUDGET)
    assert vectors.words == words
    assert vectors.values.shape == (len(words), DEFAULT.embedding.dimensions)
    assert np.isfinite(vectors.values).all()


def test_whitening_separates_vectors_that_all_point_one_way():
    values = np.random.default_rng(0).normal(size=(500, 30)) + 10
    assert (unit_rows(values) @ unit_rows(values).T).min() > 0.9
    white = unit_rows(whiten(values))
    assert np.abs(np.triu(white @ white.T, 1)).max() < 0.9


@pytest.mark.parametrize("name", ["words.vec", "words.vec.gz", "words.bin"])
def test_a_term_gets_the_mean_vector_of_its_words(tmp_path, name):
    file = KeyedVectors(3)
    file.add_vectors(["bank", "banks", "сеть", "unused"], [*np.eye(3), np.ones(3)])
    file.save_word2vec_format(str(tmp_path / name), binary=name.endswith("bin"))
    corpus = corpus_of(["Banks, banks, banks and a bank. Zebra.", "Эти сети."], "auto")
    vectors = load_vectors(tmp_path / name, corpus, PAPER)
    assert vectors.terms == ["bank", "сеть"]
    np.testing.assert_allclose(vectors.values, [np.array([1, 3, 0]) / 10**0.5, [0, 0, 1]], 1e-6)


def test_a_fasttext_model_covers_words_that_it_never_saw(tmp_path):
    model = FastText([["bank", "loan"]] * 5, vector_size=8, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    vectors = load_vectors(tmp_path / "model.bin", corpus_of(["zebra"]), DEFAULT)
    np.testing.assert_allclose(vectors.values, unit_rows(model.wv[["zebra"]]), 1e-5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.vec", None, "There is no file"),
        ("empty.vec", b"", "cannot be read"),
        ("headless.vec", b"bank 1 2 3\n", "cannot be read"),
        ("short.vec", b"5 2\nbank 1 2\n", "cannot be read"),
        ("plain.vec.gz", b"1 2\nbank 1 2\n", "cannot be read"),
        ("noise.bin", bytes(range(128, 256)), "cannot be read"),
        ("cut.bin", (793712314).to_bytes(4, "little") + b"\x0c\0\0\0", "cannot be read"),
        ("other.vec", b"1 2\nzebra 1 2\n", "none of the documents' words"),
        ("nan.vec", b"1 2\nbank nan 2\n", "NaN"),
    ],
)
def test_a_bad_file_is_named_in_the_error(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SettingsError, match=message) as raised:
        load_vectors(tmp_path / name, corpus_of(["bank"]), DEFAULT)
    assert name in str(raised.value)
