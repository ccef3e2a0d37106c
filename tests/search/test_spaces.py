import numpy as np
import pytest

from gistmill.search.index import Index
from gistmill.search.spaces import (
    fit_clusters,
    importance_of,
    lsa_space,
    signature_space,
    tfidf_space,
)
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import Standardiser
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

TEXTS = [
    "car engine wheel",
    "automobile engine wheel wheel",
    "car engine",
    "apple orchard harvest",
    "apples harvest cider",
    "orchard cider",
    "",
    "comet telescope",
    "telescope comets comet",
]


def corpus_of(texts):
    return analyse([""] * len(texts), texts, TextSettings())


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


@pytest.fixture(scope="module")
def index():
    return Index.merge([Index.of(corpus_of(texts)) for texts in (TEXTS[:4], [], TEXTS[4:])])


def test_merged_parts_count_as_the_whole_does(index):
    assert (index.counts != index.count(corpus_of(TEXTS))).nnz == 0
    (apple,) = index.count(corpus_of(["apple xyzzy"])).indices
    assert index.spellings(np.array([apple])) == {apple: {"apple", "apples"}}


def test_a_word_that_no_document_counts_does_not_lengthen_the_query():
    index = Index.of(corpus_of(["Give it to us, doctor."]))
    query = index.count(corpus_of(["US doctor"]))
    assert tfidf_space(index, importance_of(index)).cosines(query) == pytest.approx(
        tfidf_space(index, importance_of(index)).cosines(index.count(corpus_of(["doctor"])))
    )


def test_lsa_is_the_cosine_on_the_main_singular_vectors(index):
    vectors = tfidf_space(index, importance_of(index)).vectors.toarray()
    points = unit(vectors @ np.linalg.svd(vectors)[2][:3].T)
    space = lsa_space(index, seed=0)
    assert space.cosines(index.counts[:1]) == pytest.approx(points @ points[0], abs=1e-4)
    assert space.cosines(index.count(corpus_of(["automobile"])))[2] > 0.9


def test_signatures_from_counts_are_those_of_the_texts(index):
    clusters = fit_clusters(index, FeatureSettings(), seed=0)
    values = clusters.embed(corpus_of(TEXTS))
    points = unit(Standardiser.fit(values).apply(values))
    cosines = signature_space(index, clusters).cosines(index.counts[:1])
    assert cosines == pytest.approx(points @ points[0], abs=1e-4)
