import numpy as np
import pytest

from gistmill.methods.features.counts import count_classes
from gistmill.methods.features.ehfs import deduplicate, enhance, select_by_deviation
from gistmill.methods.features.selection import Selection, combine
from gistmill.records import from_parquet, to_parquet
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.vectors import train_vectors
from tests.methods.features.themes import (
    LABELS,
    WORDS,
    corpus_of,
    select_features,
    themed_texts,
    themed_vectors,
    vectors_of,
)

NO_VECTORS = vectors_of(unrelated=[1, 0])


def select(examples, vectors=NO_VECTORS, preset="default", **selection):
    """Return the features of {label: texts}."""
    texts = [text for own in examples.values() for text in own]
    labels = np.array([label for label, own in examples.items() for _ in own], str)
    targets = labels[:, None] == np.array(list(examples))
    settings = FeatureSettings(preset=preset, selection=selection)
    return select_features(corpus_of(texts), targets, list(examples), vectors, settings)


def column(selection, label, name):
    return {
        row["term"]: row[name] for row in selection.table().to_pylist() if row["label"] == label
    }


def test_a_text_counts_for_each_of_its_labels():
    corpus = corpus_of(["The bank banks loans.", "A bank goal."])
    counts = count_classes(corpus, np.array([[True, False], [True, True]]), ["money", "sport"])
    assert counts.terms == ["bank", "goal", "loan"]
    assert counts.tf.toarray().tolist() == [[3, 1, 1], [1, 1, 0]]
    assert counts.df.toarray().tolist() == [[2, 1, 1], [1, 1, 0]]


@pytest.mark.parametrize("sign", [1, -1])
def test_each_label_drops_the_duplicate_that_fewer_of_its_texts_hold(sign):
    vectors = vectors_of(car=[1, 0], auto=[sign, 0.1], road=[0, 1])
    examples = {"a": ["car auto auto auto road", "car"], "b": ["car auto", "auto"]}
    selection = select(examples, vectors, max_duplicates=0.5, neighbours=0)
    assert column(selection, "a", "related") == {"car": None, "auto": "car", "road": None}
    assert column(selection, "b", "stage")["car"] == "dropped_by_ac"


@pytest.mark.parametrize("cap", [1.0, 0.1])
def test_blocks_drop_what_the_whole_matrix_of_cosines_would(cap):
    terms = [f"q{number:03}x" for number in range(700)]
    values = np.random.default_rng(0).normal(size=(700, 12))
    vectors = vectors_of(**dict(zip(terms, values, strict=True)))
    selection = select({"a": [" ".join(terms)]}, vectors, max_duplicates=cap, neighbours=0)
    closest = np.tril(np.abs(vectors.values @ vectors.values.T), -1).max(axis=1)
    expected = [row for row in np.argsort(-closest)[: int(cap * 700)] if closest[row] > 0.8]
    stages = column(selection, "a", "stage")
    assert len(expected) >= 70
    assert [term for term in terms if stages[term] == "dropped_by_ac"] == [
        terms[row] for row in sorted(expected)
    ]


def test_the_papers_mad_is_the_distance_from_the_labels_mean_count():
    examples = {"a": ["oak " * 9 + "elm fir yew", "elm fir ash", "elm ash"], "b": ["goal"]}
    selection = select(examples, preset="paper", keep=0.4)
    mad_tf = {"oak": 5.6, "yew": 2.4, "ash": 1.4, "fir": 1.4, "elm": 0.4}  # the mean is 3.4
    mad_df = {"elm": 1.2, "oak": 0.8, "yew": 0.8, "ash": 0.2, "fir": 0.2}  # the mean is 1.8
    assert column(selection, "a", "mad_tf") == pytest.approx(mad_tf)
    assert column(selection, "a", "mad_df") == pytest.approx(mad_df)
    assert column(selection, "a", "stage") == {
        "oak": "kept_by_tf_and_df",
        "yew": "kept_by_tf",
        "elm": "kept_by_df",
        "ash": "dropped_by_mad",
        "fir": "dropped_by_mad",
    }


def test_the_default_mad_is_the_deviation_of_a_rate_across_labels():
    texts, targets = themed_texts(50)
    counts = count_classes(corpus_of(texts), targets, LABELS)
    tf, df = counts.tf.toarray(), counts.df.toarray()
    for ours, rates in [
        (counts.tf_rates(), tf / tf.sum(axis=1, keepdims=True)),
        (counts.df_rates(), df / targets.sum(axis=0)[:, None]),
    ]:
        np.testing.assert_allclose(ours.deviation, np.abs(rates - rates.mean(0)).mean(0))


def test_a_term_seen_once_is_ranked_only_for_a_small_label():
    selection = select({"a": ["bank"] * 60 + ["zebra"], "b": ["goal"]}, keep=1)
    assert selection.terms == ["bank", "goal"]


def test_enhancement_adds_the_neighbours_of_rare_features_only():
    vectors = vectors_of(
        bank=[1, 0, 0, 0], lender=[1, 1, 0, 0], loan=[0, 0, 1, 0], credit=[0, 0, 1, 1]
    )
    examples = {"money": ["bank bank bank loan"], "sport": ["goal"]}
    selection = select(examples, vectors, keep=1, neighbours=1)
    assert sorted(selection.terms) == ["bank", "credit", "goal", "loan"]
    assert column(selection, "money", "stage")["credit"] == "added_by_enhancement"
    assert column(selection, "money", "related")["credit"] == "loan"
    rows = dict(zip(selection.terms, selection.vectors.tolist(), strict=True))
    assert (rows["loan"], rows["goal"]) == ([0, 0, 1, 0], [0, 0, 0, 0])


@pytest.mark.parametrize("language", WORDS)
def test_each_labels_rows_start_with_its_own_words(language):
    texts, targets = themed_texts(60, language)
    corpus, vectors = corpus_of(texts, language), themed_vectors(language)
    selection = select_features(corpus, targets, LABELS, vectors, FeatureSettings())
    for label, words in zip(LABELS, WORDS[language], strict=False):
        assert set(list(column(selection, label, "word").values())[:5]) <= set(words.split())


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_groups_of_labels_give_the_table_of_all_at_once(preset):
    texts, targets = themed_texts(40)
    vectors, settings = themed_vectors(), FeatureSettings(preset=preset)
    whole = select_features(corpus_of(texts[::-1]), targets[::-1], LABELS, vectors, settings)
    counts = count_classes(corpus_of(texts), targets, LABELS)
    stages = []
    for group in ([2, 0], [], [1]):
        stage = deduplicate(counts, vectors, group, settings)
        stage = from_parquet(to_parquet(stage), type(stage))
        stage = select_by_deviation(counts, stage, settings)
        stages.append(enhance(counts, stage, vectors, settings))
    stored = from_parquet(to_parquet(combine(counts, stages, vectors)), Selection)
    assert stored.table() == whole.table()


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    ("examples", "terms"),
    [
        ({"a": [""], "b": ["the of"]}, []),
        ({"a": ["sun"], "b": [""], "c": []}, ["sun"]),
        ({"a": ["sun"], "b": ["sun"], "c": ["sun"]}, ["sun"]),
    ],
)
def test_next_to_no_text_gives_a_table_without_nan(preset, examples, terms):
    vectors = train_vectors(corpus_of(terms), "fasttext", FeatureSettings(), 0, 1000)
    selection = select(examples, vectors, preset)
    assert selection.terms == terms
    assert np.isfinite([selection.table()["mad_tf"], selection.table()["mad_df"]]).all()
