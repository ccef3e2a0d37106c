"""What every method in the catalogue must do."""

import numpy as np
import pytest

from gistmill.methods.classify.catalogue import METHODS
from gistmill.methods.classify.classifier import Classifier, explain, predict
from gistmill.records import from_parquet, to_parquet
from tests.methods.classify.topical import (
    WORDS,
    corpus_of,
    each,
    examples_of,
    labels_in,
    probabilities,
    trained,
    write,
)

LABELS = each(10) * 3
TEXTS = [text for language in WORDS for text in write(each(10), 0, language)]
UNSEEN = [text for language in WORDS for text in write(each(4), 1, language)]


@pytest.fixture(scope="module", params=METHODS)
def classifier(request):
    return trained(examples_of(TEXTS, LABELS), request.param)


def test_labels_unseen_texts_in_three_languages(classifier):
    predicted = labels_in(predict(classifier, corpus_of(UNSEEN)))
    assert np.mean([own == gold for own, gold in zip(predicted, each(12), strict=True)]) >= 0.9


def test_probabilities_sum_to_one(classifier):
    found = probabilities(classifier, corpus_of([*UNSEEN, ""]))
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)


def test_a_text_without_evidence_gets_a_null_label(classifier):
    rows = predict(classifier, corpus_of(["", "  ", "ξψζ", "?!"])).to_pylist()
    assert [(row["label"], row["score"]) for row in rows] == [(None, 0)] * 4


def test_no_documents_give_no_rows(classifier):
    table = predict(classifier, corpus_of([]))
    assert (len(table), table.column_names) == (0, ["document", "label", "score", "method"])


def test_a_score_does_not_depend_on_the_batch(classifier):
    alone = [probabilities(classifier, corpus_of([text]))[0] for text in UNSEEN[::5]]
    np.testing.assert_array_equal(alone, probabilities(classifier, corpus_of(UNSEEN))[::5])


def test_a_stored_model_predicts_the_same(classifier):
    loaded, corpus = from_parquet(to_parquet(classifier), Classifier), corpus_of(UNSEEN)
    assert predict(loaded, corpus) == predict(classifier, corpus)
    assert loaded.metrics() == classifier.metrics()


def test_the_order_of_examples_does_not_matter(classifier):
    again, corpus = (
        trained(examples_of(TEXTS[::-1], LABELS[::-1]), classifier.method),
        corpus_of(UNSEEN),
    )
    assert predict(again, corpus) == predict(classifier, corpus)


def test_the_strongest_reason_belongs_to_the_label(classifier):
    reasons = explain(classifier, corpus_of(["The referee gave a penalty in the city."]), "sport")
    weights = [reason.weight for reason in reasons]
    assert weights == sorted(weights, reverse=True)
    if reasons[0].kind == "neighbour":
        assert LABELS[int(reasons[0].text.split()[1])] == ["sport"]
    else:
        assert set(reasons[0].text.split(", ")) & set(WORDS["en"]["sport"].split())


@pytest.mark.parametrize("method", METHODS)
def test_a_text_with_two_labels_gets_both(method):
    labels = each(20) + [["food", "money"], ["money", "sport"], ["food", "sport"]] * 8
    classifier = trained(examples_of(write(labels), labels), method)
    gold = [["food", "sport"], ["money"]]
    assert labels_in(predict(classifier, corpus_of(write(gold, 1, length=12)))) == gold


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [write(each(1)), ["", "", ""], ["the", "of", "and"]])
def test_one_example_of_each_label_trains_without_metrics(method, texts):
    classifier = trained(examples_of(texts, each(1)), method)
    assert len(classifier.metrics()) == 0
    assert np.isfinite(probabilities(classifier, corpus_of(UNSEEN[:3]))).all()
