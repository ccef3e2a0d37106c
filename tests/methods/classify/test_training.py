import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gistmill.errors import ExamplesError, InputError
from gistmill.methods.classify import training
from gistmill.methods.classify.classifier import explain, predict
from gistmill.methods.classify.examples import check_labels
from tests.methods.classify.topical import (
    corpus_of,
    each,
    examples_of,
    labels_in,
    probabilities,
    trained,
    write,
)


@pytest.mark.parametrize(
    ("counts", "filters", "message"),
    [
        ({}, [], "have no labels"),
        ({"sport": 9}, [], "--filter sport"),
        ({"sport": 9, "food": 2}, ["sprot"], r'"sprot" \(found: food, sport\)'),
    ],
)
def test_examples_that_cannot_train_are_refused(counts, filters, message):
    with pytest.raises(ExamplesError, match=message):
        check_labels(counts, filters)


def test_one_label_is_enough_for_a_filter_only():
    check_labels({"sport": 9}, ["sport"])
    assert not examples_of(write([["sport"]] * 9), [["sport"]] * 9).classifiable


def test_the_same_text_is_never_on_both_sides_of_a_split():
    texts = write(each(20))
    examples = examples_of(texts + [f" {text.upper()}\n" for text in texts], each(40))
    assert examples.held_out.sum() == 24
    np.testing.assert_array_equal(*examples.held_out.reshape(2, -1))
    np.testing.assert_array_equal(*examples.fold.reshape(2, -1))


def test_texts_copied_into_two_folders_have_both_labels():
    texts = write(each(10))
    assert not examples_of([*texts, texts[0]], [*each(10), ["sport"]]).multilabel
    examples = examples_of(texts + texts[::3], each(10) + [["sport"]] * 10)
    assert examples.multilabel
    assert examples.targets[0].tolist() == [True, False, True]


@pytest.mark.parametrize("method", ["auto", "ehfs-lstm"])
def test_held_out_labels_change_nothing_that_is_measured_or_chosen(method):
    examples = examples_of(write(each(15), noise=0.7), each(15))
    targets = np.where(
        examples.held_out[:, None], np.roll(examples.targets, 1, 1), examples.targets
    )
    first, second = trained(examples, method), trained(replace(examples, targets=targets), method)
    assert first.validation == second.validation
    np.testing.assert_array_equal(first.held_out.predicted, second.held_out.predicted)
    np.testing.assert_array_equal(first.calibration.offsets, second.calibration.offsets)


def test_the_delivered_model_knows_the_held_out_examples_too():
    classifier = trained(examples_of(write(each(10)), each(10)), "knn")
    assert len(classifier.scorer.names) == 30


@pytest.mark.parametrize("method", ["auto", "knn"])
def test_scores_from_08_to_09_are_right_about_that_often(method):
    classifier = trained(examples_of(write(each(200), noise=0.6), each(200)), method)
    found = probabilities(classifier, corpus_of(write(each(667), 1, noise=0.6)))
    right, band = found.argmax(axis=1) == np.arange(2001) % 3, abs(found.max(axis=1) - 0.85) <= 0.05
    assert band.sum() > 100
    assert 0.75 <= right[band].mean() <= 0.95


@pytest.mark.parametrize("method", ["auto", "knn", "ngram", "lsa-svm"])
def test_a_small_class_is_still_predicted_beside_a_class_of_one(method):
    labels = [["food"]] * 950 + [["money"]] * 45 + [["sport"]] * 5
    classifier = trained(examples_of([*write(labels), "violin"], [*labels, ["art"]]), method)
    assert labels_in(predict(classifier, corpus_of(write(each(3), 1)))) == each(3)


def test_a_threshold_gives_several_labels_though_each_example_has_one():
    classifier = trained(examples_of(write(each(30)), each(30)), "knn", threshold=0.1)
    both = corpus_of(["bread oven butter sauce goal striker referee league"])
    assert labels_in(predict(classifier, both)) == [["food", "sport"]]


def test_a_language_with_few_examples_is_named_and_measured_apart():
    texts = write(each(40), language="zh") + write(each(4), language="ru")
    classifier = trained(examples_of(texts, each(44)))
    assert classifier.languages == {"ru": 12, "zh": 120}
    assert classifier.scarce_languages(["zh", "ru", "en", "und"]) == ["en", "ru"]
    rows = [row for row in classifier.metrics().to_pylist() if row["average"] == "micro"]
    assert [row["language"] for row in rows] == [None, "ru", "zh"]
    assert rows[0]["support"] == rows[1]["support"] + rows[2]["support"]


def test_a_rejected_label_counts_against_similar_texts():
    texts, chess = write(each(10)), ["chess league medal", "chess coach medal", "chess team"]
    plain = trained(examples_of(texts, each(10)))
    corrected = trained(
        examples_of(texts + chess, each(10) + [[]] * 3, [[]] * 30 + [["sport"]] * 3)
    )
    before, after = (
        probabilities(one, corpus_of(["chess medal"]))[0, 2] for one in (plain, corrected)
    )
    assert not corrected.calibration.multilabel
    assert after < before - 0.1


def test_the_best_method_is_chosen_by_validation_and_then_by_the_catalogue():
    auto = replace(trained(examples_of(write(each(2)), each(2))), validation=0.8)
    assert training.best([replace(auto, method="knn"), auto]).method == "auto"
    assert training.best([replace(auto, method="knn", validation=0.9), auto]).method == "knn"


def test_explaining_an_unknown_label_lists_the_labels():
    classifier = trained(examples_of(write(each(2)), each(2)))
    with pytest.raises(InputError, match="food, money, sport"):
        explain(classifier, corpus_of(["goal"]), "art")


def test_the_default_method_imports_no_heavy_library():
    script = (
        "import sys; from tests.methods.classify.topical import *;"
        "trained(examples_of(write(each(5)), each(5)));"
        "assert not {'sklearn', 'gensim', 'jax'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
