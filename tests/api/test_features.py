import doctest

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from gistmill import EHFSSelector, SemanticSignature
from gistmill.api import features as estimators
from gistmill.errors import ExamplesError, InputError, SettingsError
from tests.methods.features.themes import LABELS, themed_texts

TEXTS, TARGETS = themed_texts(60)
Y = [LABELS[label] for label in TARGETS.argmax(axis=1)]
both = pytest.mark.parametrize("kind", [EHFSSelector, SemanticSignature])


def dense(values):
    return values.toarray() if hasattr(values, "toarray") else values


@pytest.mark.parametrize(
    ("transformer", "grid"),
    [
        (EHFSSelector(), {"ehfsselector__keep": [0.6, 0.9]}),
        (SemanticSignature(), {"semanticsignature__clusters": [8, 16]}),
    ],
)
def test_a_grid_search_tunes_it_in_a_pipeline(transformer, grid):
    pipeline = make_pipeline(transformer, RidgeClassifier())
    assert GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS, Y).best_score_ > 0.9


@both
@pytest.mark.parametrize("container", [np.array, lambda own: pd.Series(own, range(60, 0, -1))])
def test_arrays_and_columns_give_what_lists_do(kind, container):
    expected = kind().fit_transform(TEXTS, Y)
    values = clone(kind()).fit_transform(container(TEXTS), container(Y))
    np.testing.assert_array_equal(dense(values), dense(expected))


@both
def test_a_loaded_one_transforms_and_names_its_columns_alike(kind, tmp_path):
    (tmp_path / "words.vec").write_text("3 2\nbank 1 0\ngoal 0 1\nsoup -1 1\n")
    fitted = kind(vectors=tmp_path / "words.vec").fit(TEXTS, Y)
    fitted.save(tmp_path / "model.parquet")
    loaded = kind.load(tmp_path / "model.parquet")
    values = dense(loaded.transform([*TEXTS, None]))
    np.testing.assert_array_equal(values[:-1], dense(fitted.transform(TEXTS)))
    assert not values[-1].any()
    assert len(set(loaded.get_feature_names_out())) == values.shape[1]


def test_the_selector_counts_the_features_of_every_label_of_a_text():
    selector = EHFSSelector(keep=1).fit(["banks goal", "soup"], [["money", "sport"], ["food"]])
    assert set(selector.table()["label"].to_pylist()) == set(LABELS)
    (counts,) = selector.transform(["Bank, banks, soup, zebra"]).toarray()
    named = dict(zip(selector.get_feature_names_out(), counts, strict=True))
    assert named == {"banks": 2, "goal": 0, "soup": 1}


@both
def test_misuse_is_explained(kind):
    with pytest.raises(NotFittedError):
        kind().transform(TEXTS)
    with pytest.raises(SettingsError, match="preset"):
        kind(preset="papre").fit(TEXTS, Y)
    with pytest.raises(SettingsError, match="language"):
        kind(language="English").fit(TEXTS, Y)
    with pytest.raises(InputError, match="no words"):
        kind().fit(["", "the of"], ["a", "b"])


@pytest.mark.parametrize("labels", [Y[1:], None])
def test_the_selector_needs_a_label_for_each_text(labels):
    with pytest.raises(ExamplesError):
        EHFSSelector().fit(TEXTS, labels)


def test_the_examples_in_the_docstrings_hold():
    results = doctest.testmod(estimators)
    assert results.attempted
    assert not results.failed
