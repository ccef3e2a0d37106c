import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from gistmill.methods.topics.fitting import npmi
from gistmill.methods.topics.identity import stable_ids
from gistmill.methods.topics.model import TopicModel, leading_terms
from gistmill.methods.topics.settings import PAPER
from gistmill.records import from_parquet, to_parquet


def word_sets(model):
    return [set(words) for words in model.top_words()]


@pytest.mark.parametrize("seed", range(3))
def test_auto_count_finds_five_disjoint_word_lists(fit, write, themes, seed):
    model = fit(write(themes, 100, seed=seed), seed, count="auto")

    assert len(model) == 5
    assert all(set(words) in word_sets(model) for words in themes.values())
    assert model.shares() == pytest.approx(0.2, abs=0.02)
    assert model.coherence.min() > 0.8


@pytest.mark.parametrize(("before", "after"), [("auto", "auto"), (2, 3)])
def test_old_topics_keep_their_ids_and_a_new_theme_gets_a_new_one(
    fit, write, themes, before, after
):
    texts = write(["sport"], 70) + write(["cooking"], 40)
    old = fit(texts, count=before)
    new = fit(texts + write(["astronomy"], 90), count=after)

    ids = stable_ids(new, old, [4, 9], next_id=12)

    by_theme = {name: ids[word_sets(new).index(set(themes[name]))] for name in list(themes)[:3]}
    assert by_theme == {"sport": 4, "cooking": 9, "astronomy": 12}


def test_a_new_theme_does_not_inherit_the_id_of_one_that_has_gone(fit, write):
    old, new = fit(write(["sport", "law"], 30)), fit(write(["sport", "music"], 30))
    assert 2 in stable_ids(new, old, [0, 1], next_id=2)


def test_ids_start_at_the_next_id_without_earlier_topics(fit, write):
    model, empty = fit(write(["sport", "law"], 30)), fit([])
    assert stable_ids(model, None, [], 0) == [0, 1]
    assert stable_ids(model, empty, [], 3) == [3, 4]
    assert stable_ids(empty, model, [0, 1], 2) == []


@pytest.mark.parametrize("shards", [1, 3])
def test_the_order_of_documents_does_not_matter(fit, write, themes, shards):
    texts = write(themes, 20)
    models = [fit(ordered, count=8, shards=shards) for ordered in (texts, texts[::-1])]
    assert to_parquet(models[0]) == to_parquet(models[1])


@pytest.mark.parametrize("texts", [[], [""], [" ", "the of"]])
def test_text_without_a_usable_word_gives_no_topic(fit, texts):
    model = fit(texts)
    assert len(model) == 0
    assert model.top_words() == []
    assert model.shares().size == model.coherence.size == 0


@pytest.mark.parametrize("settings", [{}, {"count": 20, "shards": 8}, PAPER.model_dump()])
def test_one_document_gives_one_topic_of_its_commonest_words(fit, settings):
    model = fit(["", "Turbines, turbines, turbines and a generator."], **settings)
    assert model.top_words() == [["turbines", "generator"]]
    assert np.isfinite(model.coherence).all()


def test_documents_that_share_no_word_still_give_topics(fit):
    assert len(fit([f"serial{number}x model{number}y" for number in range(300)])) > 0


def test_boilerplate_rare_words_and_verbs_are_left_out(fit, write):
    texts = [f"Copyright. They arrived. {text}" for text in write(["sport", "law"], 60)]
    texts[0] += " zeppelin"
    texts[1:60] = [text.replace("They arrived. ", "") for text in texts[1:60]]

    assert not {"copyright", "zeppelin", "arrived"} & set(fit(texts).words)
    everything = fit(texts, words="all", min_documents=1, max_share=1)
    assert {"copyright", "zeppelin", "arrived"} <= set(everything.words)


def test_a_filter_that_would_empty_many_documents_is_skipped(fit, write):
    model = fit(["They arrived and departed."] * 30 + write(["sport"], 30))
    assert {"arrived", "departed"} in word_sets(model)


def test_max_terms_keeps_the_words_of_the_most_documents(fit, write, themes):
    model = fit(write(["sport"], 60) + write(["law"], 20), max_terms=10)
    assert set(model.words) == set(themes["sport"])


def test_repeats_are_damped_unless_asked(fit):
    assert fit(["violin " * 100]).counts.sum() == 10
    assert fit(["violin " * 100], damp_repeats=False).counts.sum() == 100


def test_a_model_survives_storage(fit, write):
    model = fit(write(["sport", "law"], 10))
    stored = from_parquet(to_parquet(model), TopicModel)
    assert stored.top_words() == model.top_words()
    np.testing.assert_array_equal(stored.word_probabilities(), model.word_probabilities())


def test_a_word_that_all_topics_share_ranks_below_their_own():
    counts = np.array([[50, 20, 10, 0], [50, 0, 0, 30]], np.float32)
    assert [terms.tolist() for terms in leading_terms(counts, 3)] == [[1, 2, 0], [3, 0]]


def test_npmi_matches_hand_computed_values():
    counts = csr_array([[1, 2, 0, 1], [3, 1, 0, 1], [1, 0, 0, 1], [0, 0, 1, 1]])
    together = math.log(0.5 / (0.75 * 0.5)) / -math.log(0.5)
    scores = npmi(counts, [np.array(terms) for terms in ([0, 1], [0, 2], [0, 3], [0, 1, 2], [0])])
    assert scores == pytest.approx([together, -1, 0, (together - 2) / 3, 0], abs=1e-6)
