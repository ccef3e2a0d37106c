import numpy as np
import pytest
from pydantic import ValidationError

from gistmill.errors import ExamplesError
from gistmill.methods.classify.filters import Filters, explain_match, match, train_filters
from gistmill.methods.classify.profiles import Group, fit_relevance, sigmoid
from gistmill.methods.classify.settings import FilterSettings
from gistmill.records import from_parquet, to_parquet
from tests.methods.classify.topical import WORDS, corpus_of, each, examples_of, write


def stream(relevant, size, seed=1, **style):
    """Return a collection that starts with this many texts about sport."""
    others = [["food"], ["money"]] * size
    return corpus_of(write([["sport"]] * relevant + others[: size - relevant], seed, **style))


def sport_filter(background, count=30, style=None, **settings):
    examples = examples_of(write([["sport"]] * count, **style or {}), [["sport"]] * count)
    return train_filters(examples, background, FilterSettings(labels=["sport"], **settings), 0)


def selected(filters, corpus):
    return match(filters, corpus)["document"].to_pylist()


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("relevant", [0, 6, 150])
def test_the_relevant_documents_of_the_background_itself_are_selected(language, relevant):
    collection = stream(relevant, 300, language=language)
    filters = sport_filter(collection, style={"language": language})
    assert selected(filters, collection) == list(range(relevant))
    assert selected(filters, stream(5, 50, 2, language=language)) == list(range(5))


@pytest.mark.parametrize("count", [1, 3])
def test_a_handful_of_examples_selects_relevant_documents(count):
    found = selected(sport_filter(stream(10, 200), count), stream(10, 200))
    assert len(found) >= 5
    assert np.mean(np.array(found) < 10) >= 0.8


@pytest.mark.parametrize("target", ["precision", "recall"])
def test_a_target_is_met_on_new_documents(target):
    style = {"noise": 0.5}
    filters = sport_filter(stream(150, 1500, **style), 100, style, **{target: 0.9})
    hits = np.array(selected(filters, stream(200, 2000, 2, **style))) < 200
    measured = {"precision": hits.mean(), "recall": hits.sum() / 200}
    assert measured.pop(target) >= 0.83
    assert measured.popitem()[1] >= 0.2


def test_the_relevant_share_of_a_background_is_recovered():
    groups = np.repeat([Group.RELEVANT, Group.BACKGROUND], [500, 5000])
    scores = np.random.default_rng(0).normal(size=5500) + 3 * (np.arange(5500) < 1500)
    slope, intercept = fit_relevance(scores, groups)
    assert sigmoid(slope * scores[500:] + intercept).mean() == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_document_matches_several_profiles_or_none(preset):
    labels = each(20) + [["food", "sport"]] * 10
    settings = FilterSettings(labels=["sport", "food"], preset=preset, dimensions=4)
    filters = train_filters(examples_of(write(labels), labels), corpus_of([]), settings, 0)
    filters = from_parquet(to_parquet(filters), Filters)
    corpus = corpus_of([*write([["food", "sport"], ["money"], ["food"]], 1), "", "ξψζ"])
    rows = match(filters, corpus).to_pylist()
    assert [(row["document"], row["profile"]) for row in rows] == [
        (0, "sport"),
        (0, "food"),
        (2, "food"),
    ]
    assert all(0 < row["score"] <= 1 for row in rows)
    assert explain_match(filters, corpus.take([0]), "sport")[0].text in WORDS["en"]["sport"]
    metrics = filters.metrics().select(["method", "label", "f1"]).to_pylist()
    assert metrics == [{"method": "filter", "label": name, "f1": 1} for name in settings.labels]


def test_without_irrelevant_examples_no_metrics_are_claimed():
    assert len(sport_filter(stream(2, 50)).metrics()) == 0


def test_the_order_of_the_background_and_copies_in_it_do_not_matter():
    collection = stream(5, 100, noise=0.4)
    shuffled = corpus_of(collection.texts[::-1] * 2 + write([["sport"]] * 30))
    assert match(sport_filter(shuffled), collection) == match(sport_filter(collection), collection)


def test_a_filter_needs_something_besides_its_examples():
    with pytest.raises(ExamplesError, match='nothing to tell the examples of "sport" from'):
        sport_filter(corpus_of([]))


@pytest.mark.parametrize("other", [{"recall": 0.9}, {"preset": "paper"}])
def test_settings_refuse_a_second_way_to_set_the_threshold(other):
    with pytest.raises(ValidationError, match="target"):
        FilterSettings(precision=0.9, **other)
