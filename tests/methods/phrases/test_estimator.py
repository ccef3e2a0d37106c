import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from gistmill import PhraseExtractor
from gistmill.api import memory
from gistmill.errors import InputError, SettingsError


@pytest.fixture(scope="module")
def fitted(articles):
    return PhraseExtractor(n_topics=3).fit(articles)


def test_items_point_into_new_texts(fitted):
    texts = ["Heat pumps\n\nA heat pump is cheap. The heat pump is near a black hole.", "", None]
    first, empty, missing = fitted.transform(texts)
    assert first[0].text == "heat pump"
    assert all(texts[0][item.start : item.end] == item.text and item.score > 0 for item in first)
    assert empty == missing == []


@pytest.mark.parametrize("container", [list, np.array, pd.Series, iter])
def test_fit_transform_is_fit_then_transform_for_any_container(fitted, articles, container):
    assert clone(fitted).fit_transform(container(articles)) == fitted.transform(articles)


def test_batches_change_nothing(fitted, articles, monkeypatch):
    expected = fitted.transform(articles)
    monkeypatch.setattr(memory, "PARTITION_CHARACTERS", 5000)
    assert clone(fitted).fit_transform(articles) == expected


def test_gold_phrases_change_the_ranking_and_are_saved(fitted, articles, tmp_path):
    gold = [["goal", "garlic", "galaxy"]] * len(articles)
    taught = PhraseExtractor(n_topics=3, banned=["oven"]).fit(articles, gold)
    taught.save(tmp_path / "phrases.parquet")
    phrases = PhraseExtractor.load(tmp_path / "phrases.parquet").transform(articles)
    assert phrases == taught.transform(articles)
    firsts = {own[0].text for own, text in zip(phrases, articles, strict=True) if "garlic" in text}
    assert firsts == {"garlic"}


def test_it_works_in_a_pipeline_and_a_grid_search(articles):
    vectoriser = CountVectorizer(analyzer=lambda phrases: [phrase.text for phrase in phrases])
    pipeline = make_pipeline(PhraseExtractor(n_topics=3), vectoriser, LogisticRegression())
    search = GridSearchCV(pipeline, {"phraseextractor__n_phrases": [1, 5]}, cv=2)
    assert search.fit(articles, np.arange(60) % 3).best_score_ == 1


@pytest.mark.parametrize(
    "options", [{"n_phrases": 0}, {"n_topics": -1}, {"preset": "best"}, {"language": "English"}]
)
def test_wrong_parameter_is_named(options):
    with pytest.raises(SettingsError, match=next(iter(options))):
        PhraseExtractor(**options).fit(["solar panels"])


def test_misuse_is_explained(fitted):
    with pytest.raises(NotFittedError):
        PhraseExtractor().transform(["solar panels"])
    with pytest.raises(InputError, match="Pass a list"):
        fitted.transform("solar panels")


def test_a_saved_one_needs_none_of_its_lists_files(articles, tmp_path):
    (banned := tmp_path / "banned.txt").write_text("garlic")
    targets = np.eye(3, dtype=int).repeat(20, axis=0)  # as a Pipeline hands them on
    fitted = PhraseExtractor(banned=banned, stop_words={"oven"}).fit(articles, targets)
    expected = fitted.transform(articles)
    fitted.save(tmp_path / "saved")
    banned.unlink()
    assert PhraseExtractor.load(tmp_path / "saved").transform(articles) == expected
