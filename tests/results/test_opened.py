import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from gistmill import open_store
from gistmill.errors import InputError, StoreError
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings
from tests.mill import Mill, stories, write_csv

SPACES = ["tfidf", "lsa", "signature"]


@pytest.fixture(scope="module")
def results(plain):
    return open_store(plain.store.url)


def terms_of(text):
    corpus = analyse([""], [text], TextSettings())
    lexicon = corpus.lexicon
    return [lexicon.terms[lexicon.term[form]] for form in corpus.form if not lexicon.stop[form]]


def brute_force(documents, query):
    vectoriser = TfidfVectorizer(analyzer=terms_of, sublinear_tf=True)
    vectors = vectoriser.fit_transform(row["text"] for row in documents).toarray()
    cosines = vectors @ vectoriser.transform([query]).toarray()[0]
    return {
        (row["id"], row["source"]): own for row, own in zip(documents, cosines, strict=True) if own
    }


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize(
    "query", ["football", "olive oils, oil and comets", "zeppelin match xyzzy"]
)
def test_search_ranks_as_a_brute_force_cosine_over_all_snapshots(plain, results, query):
    expected = brute_force(plain.rows("documents"), query)
    hits = results.search(query, limit=100)
    assert {(hit.id, hit.source): hit.score for hit in hits} == pytest.approx(expected, abs=1e-6)
    assert hits == sorted(hits, key=lambda hit: (-hit.score, hit.id, hit.source))
    assert results.search(query) == hits[:10] and hits.total == len(expected)


def test_similar_is_a_search_for_the_text_without_the_document_itself(results):
    itself, *others = results.search(results.show("4").text, limit=6)
    assert (itself.id, itself.score) == ("4", 1)
    assert [(hit.id, hit.score) for hit in results.similar("4", limit=5)] == [
        (hit.id, hit.score) for hit in others
    ]


@pytest.mark.parametrize(
    ("query", "id", "marked"),
    [("нейронных сетей", "ru1", "сети"), ("醫療", "zh1", "医疗"), ("HARBOUR", "odd", "harbours")],
)
def test_a_word_is_found_and_marked_in_any_of_its_forms(results, query, id, marked):
    (hit,) = results.search(query)
    assert hit.id == id
    assert marked in [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize("space", SPACES)
def test_every_space_finds_the_theme_and_nothing_for_unknown_words(results, space):
    assert {int(id) % 3 for id in ids(results.search("telescope", space=space))} == {2}
    assert {int(id) % 3 for id in ids(results.similar("1", space=space))} == {1}
    assert not results.search("xyzzy the", space=space)
    assert not results.similar("blank", space=space)


def test_results_do_not_depend_on_the_partitioning(tmp_path):
    path = write_csv(tmp_path / "a.csv", stories(24, ("sport", "cooking", "astronomy")))
    found = []
    for size in (3000, 10**6):
        Mill(tmp_path / str(size)).run(path, settings={"run.partition_characters": size})
        results = open_store(tmp_path / str(size))
        found.append([ids(results.search("red comet", space=own, limit=5)) for own in SPACES])
    assert found[0] == found[1]


@pytest.mark.parametrize("text", ["Solar panels.", "the of"])
def test_a_store_of_one_document_can_be_read(mill, tmp_path, text):
    mill.run(write_csv(tmp_path / "a.csv", [{"id": "a", "text": text}]))
    results = open_store(mill.store.url)
    assert ids(results.search("panel")) == ["a"] * ("panel" in text)
    for space in SPACES:
        assert not results.similar("a", space=space)
    assert results.show("a").text == text and len(results.table("annotated")) == 1


def test_a_search_is_narrowed_by_label_and_by_leading_topic(labelled):
    results = open_store(labelled.store.url)
    rows = results.table("annotated").to_pylist()
    query = " ".join(row["text"] for row in rows)
    sport = {row["id"] for row in rows if row["predicted_label"] == "sport"}
    assert set(ids(results.search(query, label="sport", limit=60))) == sport
    led = {row["id"] for row in rows if row["topic"] == rows[0]["topic"]}
    for topic in (rows[0]["topic"], rows[0]["topic_name"].upper()):
        assert set(ids(results.search(query, topic=topic, limit=60))) == led


def test_a_saved_set_holds_all_that_was_found_unless_it_is_limited(plain, results):
    everything = results.search("football olive", limit=100)
    results.search("football olive", save="all")
    results.search("football olive", save="лучшие 3", limit=3)
    reopened = open_store(plain.store.url)
    assert reopened.search("football olive", within="all", limit=100) == everything
    assert reopened.search("football olive", within="лучшие 3") == everything[:3]
    assert not reopened.search("telescope", within="all")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "sport"}, "Run with --examples"),
        ({"topic": 99}, "The topics are: 0 "),
        ({"within": "never"}, 'No search is saved as "never"'),
        ({"save": "a/b"}, "cannot name a search"),
        ({"space": "bert"}, "Use tfidf, lsa, signature"),
        ({"limit": 0}, "Give 1 or more"),
    ],
)
def test_a_wrong_option_names_the_remedy(results, options, message):
    with pytest.raises(InputError, match=message):
        results.search("football", **options)


def test_an_id_of_two_sources_needs_the_source(plain, results):
    with pytest.raises(InputError, match=r"first\.csv, .*later\.csv.*--source"):
        results.show("0")
    path = plain.folder / "later.csv"
    for source in ("later.csv", str(path), path.as_uri()):
        document = results.show("0", source)
        assert document.text.startswith("Zeppelins")
        assert all(document.text[own.start : own.end] == own.phrase for own in document.phrases)
    with pytest.raises(InputError, match="Did you mean ru1, ru2"):
        results.similar("RU")


def test_show_gives_reasons_for_what_was_predicted_and_none_for_what_was_given(labelled):
    results = open_store(labelled.store.url)
    predicted, given = results.show("40"), results.show("0")
    for (own,) in (predicted.labels, predicted.matches):
        terms = [reason.text for reason in own.evidence if reason.kind == "term"]
        assert terms and all(term in predicted.text for term in terms)
    assert [(own.label, own.method, own.evidence) for own in given.labels] == [
        ("sport", "given", [])
    ]
    assert np.isclose(sum(topic.weight for topic in predicted.topics), 1)
    assert [own.rank for own in predicted.phrases] == list(range(1, len(predicted.phrases) + 1))


def test_an_open_store_stays_at_its_snapshot(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(10)))
    before = open_store(mill.store.url)
    mill.run(write_csv(tmp_path / "b.csv", stories(1, ("astronomy",), start=10)))
    after, query = open_store(mill.store.url), "telescope comet galaxy"
    assert (before.snapshot, len(before.table("documents")), ids(before.search(query))) == (
        1,
        10,
        [],
    )
    assert (after.snapshot, len(after.table("documents")), ids(after.search(query))) == (
        2,
        11,
        ["10"],
    )


def test_a_store_without_results_is_refused(tmp_path):
    with pytest.raises(StoreError, match="no results in"):
        open_store(tmp_path)


def test_the_manifest_leads_to_plain_parquet_files(plain, results):
    store = plain.folder / "store"
    manifest = json.loads(max(store.glob("snapshots/*.json")).read_text("utf-8"))
    files = [str(store / file["path"]) for file in manifest["tables"]["phrases"]]
    assert pq.read_table(files).equals(results.table("phrases"))
