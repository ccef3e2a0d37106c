"""The numerical parts, against scikit-learn or a slow and obvious version."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.metrics import precision_recall_fscore_support
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from gistmill.methods.classify.calibration import blend_shares
from gistmill.methods.classify.evaluation import GoldAndPredicted, score_labels
from gistmill.methods.classify.svm import BIAS_VARIANCE, fit_svm, label_costs
from gistmill.spaces.gram_space import GramSpace, shorten
from gistmill.spaces.grams import WORD, GramKinds, count_grams, locate_grams
from gistmill.spaces.products import block_of, label_sums, multiply
from gistmill.spaces.tfidf import semantic_axes
from tests.methods.classify.topical import corpus_of, each, examples_of, trained, write

VECTORS = random_array((80, 30), density=0.2, format="csr", dtype=np.float32, rng=0)
TARGETS = np.random.default_rng(0).random((80, 19)) < 0.3
WORDS = GramKinds(4, 4, words=True)


def test_svm_finds_the_optimum_that_liblinear_finds():
    weights, bias = fit_svm(VECTORS, TARGETS, label_costs(TARGETS, None, 0.5), 0, tolerance=1e-4)
    for label in (0, 18):
        peer = LinearSVC(C=0.5, intercept_scaling=BIAS_VARIANCE**0.5, tol=1e-8)
        peer.fit(VECTORS, TARGETS[:, label])
        np.testing.assert_allclose(weights[:, label], peer.coef_[0], atol=2e-3)
        assert bias[label] == pytest.approx(peer.intercept_[0], abs=2e-3)


def test_a_cost_of_zero_hides_a_document():
    costs = label_costs(TARGETS, np.arange(80)[:, None] < 50, 1.0)
    hidden, _ = fit_svm(VECTORS, TARGETS, costs, 0, tolerance=1e-4)
    absent, _ = fit_svm(VECTORS[:50], TARGETS[:50], costs[:50], 0, tolerance=1e-4)
    np.testing.assert_allclose(hidden, absent, atol=2e-3)


def test_products_and_sums_equal_scipys():
    weights = np.random.default_rng(0).normal(size=(30, 19))
    products = multiply(VECTORS, [block_of(weights, 0), block_of(weights, 16)])
    np.testing.assert_allclose(products[:, :19], VECTORS @ weights, atol=1e-5)
    np.testing.assert_allclose(label_sums(VECTORS, TARGETS), TARGETS.T @ VECTORS, atol=1e-5)
    np.testing.assert_allclose(label_sums(VECTORS, TARGETS, count=True), TARGETS.T @ VECTORS.sign())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("abAя球 .\n😀", max_size=60), max_size=4), st.integers(1, 8))
def test_ngram_counts_equal_those_of_the_substrings(texts, longest):
    counts = count_grams(texts, GramKinds(1, longest, words=False))
    for row, text in enumerate(texts):
        plain = " ".join(["", *text.lower().split(), ""])
        sizes = range(1, longest + 1)
        wanted = Counter(plain[at : at + n] for n in sizes for at in range(len(plain) - n + 1))
        values = counts.values[counts.starts[row] : counts.starts[row + 1]]
        np.testing.assert_allclose(np.sort(values), 1 + np.log(sorted(wanted.values())), rtol=1e-6)


def test_words_end_at_punctuation_and_each_ideograph_is_one():
    grams, ends = locate_grams("Ёлка,  ＥЛ елка 球队 42", WORDS)
    words = grams & 3 == WORD
    assert ends[words].tolist() == [3, 8, 13, 15, 16]
    assert grams[words][0] == grams[words][2]


def test_a_long_text_is_counted_like_a_short_one():
    counts = count_grams(["alpha beta " * 20_000, "alpha beta " * 3], WORDS)
    np.testing.assert_array_equal(*np.split(counts.grams, counts.starts[1:2]))
    assert counts.values.max() == pytest.approx(1 + np.log(20_000))


def test_grams_are_found_also_where_many_share_a_prefix():
    known = np.array([*range(0, 40, 2), 2**31, 2**32 - 2], np.uint32)
    asked = [*range(42), 2**31, 2**31 + 1, 2**32 - 2, 2**32 - 1]
    columns = GramSpace(WORDS, known, np.ones(23, np.float32)).columns(np.array(asked, np.uint32))
    assert columns.tolist() == [[*known.tolist(), gram].index(gram) for gram in asked]


def test_only_the_longest_texts_are_shortened():
    assert shorten(["a" * 100, "bb", "c" * 50], 42) == ["a" * 20, "bb", "c" * 20]


@pytest.mark.parametrize("weighting", ["log-tfidf", "tfidf", "tf"])
def test_knn_finds_the_cosines_that_brute_force_finds(weighting):
    examples = examples_of(write(each(30), noise=0.5), each(30))
    scorer = trained(examples, "knn", neighbours=7, weighting=weighting).scorer
    queries = corpus_of(write(each(5), 1, noise=0.5))
    seen, unseen = scorer.counts.toarray(), scorer.vocabulary.counts(queries).toarray()
    frequency = (seen > 0).sum(axis=0)
    weigh = {
        "tf": lambda tf: tf / tf.sum(axis=1, keepdims=True),
        "tfidf": lambda tf: tf * np.log(90 / frequency),
        "log-tfidf": lambda tf: (
            np.log(np.maximum(np.e * tf, 1)) * (1 + np.log(91 / (1 + frequency)))
        ),
    }[weighting]
    cosines = cosine_similarity(weigh(unseen), weigh(seen))
    found = scorer.nearest(scorer.vectors(queries)).toarray()
    np.testing.assert_allclose(np.sort(found)[:, -7:], np.sort(cosines)[:, -7:], atol=1e-6)
    np.testing.assert_allclose(found[found > 0], cosines[found > 0], atol=1e-6)


def test_semantic_axes_are_the_singular_vectors_and_stop_at_the_rank():
    axes, values = semantic_axes(VECTORS[[0, 1, 2, 2]], 300, 0)
    _, wanted, vectors = np.linalg.svd(VECTORS[[0, 1, 2, 2]].toarray())
    np.testing.assert_allclose(values, wanted[:3], rtol=1e-4)
    np.testing.assert_allclose(abs(vectors[:3] @ axes), np.eye(3), atol=1e-3)


def test_lsa_svm_tells_labels_apart_that_its_singular_vectors_miss():
    labels = each(20)
    scorer = trained(examples_of(write(labels), labels), "lsa-svm", dimensions=1).scorer
    assert scorer.scores(corpus_of(write(labels, seed=1))).argmax(axis=1).tolist() == [0, 1, 2] * 20


def test_the_blend_favours_the_opinion_that_is_right():
    targets = np.eye(3, dtype=bool)[np.arange(3000) % 3]
    opinions = np.random.default_rng(0).normal(size=(2, 3000, 3))
    opinions[1] += 2 * targets
    noise, signal = blend_shares(opinions, targets, np.full(3, 1 / 3), multilabel=False)
    assert signal > 10 * noise > 0


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_averages_equal_scikit_learns(average):
    gold, predicted = [["a"], ["a", "b"], ["c"], []], [["a"], ["b", "d"], [], ["a"]]
    encode = MultiLabelBinarizer(classes=list("abcd")).fit_transform
    wanted = precision_recall_fscore_support(
        encode(gold), encode(predicted), average=average, zero_division=0
    )
    (row,) = [row for row in score_labels(gold, predicted).to_pylist() if row["average"] == average]
    assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(wanted[:3], abs=1e-6)


def test_confusion_pairs_each_missed_label_with_the_wrong_one():
    gold, predicted = np.array([[[1, 0], [1, 0], [0, 1]], [[1, 0], [0, 1], [0, 0]]], bool)
    rows = GoldAndPredicted(["a", "b"], gold, predicted, []).confusion().to_pylist()
    assert [tuple(row.values()) for row in rows] == [("a", "a", 1), ("a", "b", 1), ("b", None, 1)]
