import doctest

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gistmill import TextClassifier, TextFilter
from gistmill.api import labels as estimators
from gistmill.errors import ExamplesError, SettingsError
from tests.methods.classify.topical import LABELS, QUICK, each, write

TEXTS, NAMES, UNSEEN = write(each(10)), LABELS * 10, write(each(1), 1)
SEVERAL = each(10) + [["food", "sport"], []] * 6


def test_the_examples_in_the_docstrings_run():
    result = doctest.testmod(estimators)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    "kind", [list, np.array, pa.array, lambda x: pd.Series(x, range(len(x), 0, -1))]
)
@pytest.mark.parametrize("classes", [LABELS, [10, -2, 3]])
def test_labels_come_back_as_they_were_given(kind, classes):
    classifier = TextClassifier().fit(kind(TEXTS), kind(classes * 10))
    assert classifier.classes_.tolist() == sorted(classes)
    assert classifier.predict(kind(UNSEEN)).tolist() == classes
    assert classifier.classes_[classifier.predict_proba(UNSEEN).argmax(axis=1)].tolist() == classes


def test_a_text_with_a_missing_label_is_skipped():
    classifier = TextClassifier().fit([*TEXTS, None, "goal", "oven"], [*NAMES, None, np.nan, ""])
    np.testing.assert_array_equal(
        classifier.predict_proba(UNSEEN), TextClassifier().fit(TEXTS, NAMES).predict_proba(UNSEEN)
    )


def test_lists_of_labels_give_lists():
    gold = [["food", "sport"], ["money"], []]
    classifier = TextClassifier().fit(write(SEVERAL), SEVERAL)
    assert classifier.predict(write(gold, 1)) == gold
    assert classifier.score(write(gold, 1), [["sport", "food"], ["food"], []]) == pytest.approx(
        2 / 3
    )


@pytest.mark.parametrize("kind", [np.array, csr_array, pd.DataFrame])
def test_a_matrix_gives_a_matrix_even_with_an_empty_column(kind):
    matrix = np.array([[label in own for label in ["art", *LABELS]] for own in SEVERAL], int)
    classifier = TextClassifier().fit(write(SEVERAL), kind(matrix))
    assert classifier.predict(write([["food", "sport"]], 1)).tolist() == [[0, 1, 0, 1]]


def test_without_evidence_it_gives_the_commonest_label_or_abstains():
    classifier = TextClassifier().fit([*TEXTS, "goal"], [*NAMES, "sport"])
    assert classifier.predict(["", "ξψζ"]).tolist() == ["sport", "sport"]
    assert classifier.set_params(abstain=True).predict(["", "oven"]).tolist() == [None, "food"]


def test_a_search_over_a_pipeline_finds_working_settings():
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), TextClassifier())
    grid = {"textclassifier__method": ["auto", "knn"], "textclassifier__neighbours": np.array([3])}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS, NAMES)
    assert search.best_score_ == 1


def test_cross_validation_takes_lists_of_labels_and_filters():
    folds = KFold(2, shuffle=True, random_state=0)
    assert cross_val_score(TextClassifier(), write(SEVERAL), SEVERAL, cv=folds).mean() > 0.6
    relevant = [int(name == "sport") for name in NAMES]
    assert cross_val_score(TextFilter(), TEXTS, relevant, cv=2, scoring="roc_auc").min() == 1


def test_method_all_uses_the_winner():
    classifier = TextClassifier("all", features=QUICK).fit(TEXTS, NAMES)
    assert classifier.predict(UNSEEN).tolist() == LABELS


@pytest.mark.parametrize(
    ("estimator", "labels"),
    [
        (TextClassifier("ngram", ngram_range=(3, 5), features=QUICK), NAMES),
        (TextClassifier("knn"), each(10)),
        (TextFilter(recall=0.9), [name == "sport" for name in NAMES]),
    ],
)
def test_a_saved_estimator_predicts_the_same(estimator, labels, tmp_path):
    fitted = clone(estimator).fit(TEXTS, labels)
    fitted.save(tmp_path / "model.parquet")
    loaded = type(estimator).load(tmp_path / "model.parquet")
    assert loaded.get_params() == estimator.get_params()
    assert list(loaded.predict(UNSEEN)) == list(fitted.predict(UNSEEN))
    np.testing.assert_array_equal(loaded.predict_proba(UNSEEN), fitted.predict_proba(UNSEEN))


def test_knn_takes_new_examples_and_new_labels_at_once():
    classifier = TextClassifier("knn").fit(TEXTS, NAMES)
    classifier.add_examples(["violin concerto", "marathon sprint"], ["art", "sport"])
    assert classifier.classes_.tolist() == ["art", *LABELS]
    assert classifier.predict(["a violin", "a sprint", *UNSEEN]).tolist() == [
        "art",
        "sport",
        *LABELS,
    ]
    assert [reason.text for reason in classifier.explain("a violin")] == ["30"]


def test_explanations_name_the_words_behind_each_label():
    classifier, text = TextClassifier().fit(TEXTS, NAMES), "The Referee and the striker ate bread."
    assert {reason.text for reason in classifier.explain(text)[:2]} == {"referee", "striker"}
    assert classifier.explain(text, "food")[0].text == "bread"


def test_a_filter_learns_from_relevant_texts_and_a_background():
    stream = write([["sport"]] * 3 + [["food"], ["money"]] * 40, 1)
    fitted = TextFilter().fit(write([["sport"]] * 20) + stream, [True] * 20 + [None] * 83)
    assert np.flatnonzero(fitted.predict(stream)).tolist() == [0, 1, 2]
    assert np.flatnonzero(fitted.decision_function([*stream, ""]) > 0).tolist() == [0, 1, 2]
    assert fitted.explain("a goal in the city")[0].text == "goal"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: TextClassifier("svm").fit(TEXTS, NAMES), SettingsError, "Use auto, knn"),
        (lambda: TextClassifier(neighbours=0).fit(TEXTS, NAMES), SettingsError, "neighbours"),
        (lambda: TextClassifier().fit(TEXTS, NAMES[1:]), ExamplesError, "30 texts but 29 labels"),
        (lambda: TextClassifier().fit(TEXTS, ["a"] * 30), ExamplesError, "TextFilter"),
        (lambda: TextClassifier().fit([], []), ExamplesError, "fewer than two labels"),
        (lambda: TextClassifier().fit(TEXTS, ["a", 1] * 15), ExamplesError, "all strings"),
        (
            lambda: TextClassifier().fit(TEXTS, NAMES).add_examples(["a"], ["b"]),
            SettingsError,
            "knn",
        ),
        (lambda: TextClassifier().predict(TEXTS), NotFittedError, "fit"),
        (lambda: TextFilter().predict(TEXTS), NotFittedError, "fit"),
        (lambda: TextFilter().fit(TEXTS, NAMES), ExamplesError, "True"),
        (lambda: TextFilter().fit(TEXTS, [True] * 30), ExamplesError, "nothing to tell"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_labels_that_differ_only_in_letter_case_are_one():
    names = ["SPORT" if (own, row < 9) == ("sport", True) else own for row, own in enumerate(NAMES)]
    classifier = TextClassifier("knn").fit(TEXTS, names).add_examples(["marathon"], ["Sport"])
    assert classifier.classes_.tolist() == LABELS
    assert classifier.score(TEXTS, names) == 1
    assert classifier.explain("a marathon", "SPORT")[0].text == "30"
