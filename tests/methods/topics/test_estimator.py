import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from gistmill import GibbsLDA
from gistmill.errors import InputError, SettingsError


@parametrize_with_checks([GibbsLDA(3, max_iter=10)])
def test_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("vectorizer", [CountVectorizer(), TfidfVectorizer()])
def test_a_pipeline_separates_themes(write, vectorizer):
    pipeline = make_pipeline(vectorizer, GibbsLDA(2, random_state=0))

    leading = pipeline.fit_transform(write(["sport", "law"], 20)).argmax(axis=1)

    assert leading.tolist() == [leading[0]] * 20 + [1 - leading[0]] * 20
    assert pipeline.get_feature_names_out().tolist() == ["gibbslda0", "gibbslda1"]


def test_grid_search_finds_the_planted_count(planted):
    search = GridSearchCV(GibbsLDA(random_state=0), {"n_components": [2, 5, 40]}, cv=2)
    assert search.fit(planted(300, 40)[0]).best_params_ == {"n_components": 5}


def test_perplexity_of_uniform_text_is_the_size_of_the_vocabulary():
    counts = np.full((10, 7), 4)
    assert GibbsLDA(1).fit(counts).perplexity(counts) == pytest.approx(7)


def test_components_are_counts_plus_the_prior(planted):
    counts, _ = planted(40, 30)
    model = GibbsLDA(4, topic_word_prior=0.25, max_iter=37, tol=0).fit(counts)
    assert model.components_.sum(axis=0) == pytest.approx(counts.sum(axis=0) + 1)
    assert model.n_iter_ == 37


def test_format_and_threads_do_not_change_the_result(planted):
    counts, _ = planted(1000, 200)
    first, *others = (
        GibbsLDA(5, max_iter=6, n_jobs=jobs, random_state=0).fit(X).components_
        for X, jobs in [(counts, None), (counts.tocsc(), 2), (counts.toarray(), -1)]
    )
    for other in others:
        np.testing.assert_array_equal(first, other)


def test_a_saved_model_loads_and_transforms_alike(planted, tmp_path):
    counts, _ = planted(40, 30)
    model = GibbsLDA(4, random_state=0).fit(counts)
    model.save(tmp_path / "lda.parquet")

    loaded = GibbsLDA.load(tmp_path / "lda.parquet")

    assert loaded.get_params() == model.get_params()
    np.testing.assert_array_equal(loaded.transform(counts), model.transform(counts))


@pytest.mark.parametrize(
    "wrong",
    [{"n_components": 0}, {"n_components": None}, {"doc_topic_prior": -1}, {"max_iter": 0}],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(SettingsError, match=next(iter(wrong))):
        GibbsLDA(**wrong).fit([[1, 2]])


@pytest.mark.parametrize("counts", [[[0, 0]], [[1e12, 1]]])
def test_too_few_or_too_many_tokens_are_refused(counts):
    with pytest.raises(InputError, match="tokens"):
        GibbsLDA().fit(counts)
