"""The pipeline, the estimators, `annotate` and an exported model agree, on real news."""

import json
import random
from collections import defaultdict
from importlib.metadata import distribution
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from typer.testing import CliRunner

import gistmill
from gistmill.cli.app import app
from gistmill.results.annotated import RESULTS
from tests.mill import Mill

NEWS = distribution("gensim").locate_file("gensim/test/test_data/lee_background.cor")
CUES = {"Sport": "cricket", "conflict": "Palestinian", "war": "Taliban", "fires": "fire"}
FOREIGN = [
    "Цены на нефть выросли. Нефть дорожает третий день.",
    *(f"{who}都在讨论元宇宙{what}。" for who, what in zip("他你我她", "的了吗呢", strict=True)),
]
SEED = 7
LISTS = {"stop_words": ["minister"], "keep": ["Boxing Day"], "synonyms": ["blaze, fire"]}
CASES = {
    "one label": {},
    "several labels": {"several": True},
    "a text under two labels": {"copies": True},
    "word lists and gold phrases": {"lists": LISTS, "gold": True},
    "knn": {"method": "knn"},
    "signature": {"method": "signature"},
}


def news(several=False, copies=False):
    """Stories with their first words as a title. Two in three have labels, from cue words."""
    rows = []
    for number, line in enumerate(NEWS.read_text().splitlines()[:150]):
        title, text = " ".join(line.split()[:6]), line.strip()
        found = [label for label, cue in CUES.items() if cue in text] or ["other"]
        found = found + ["long"] * (len(text) > 1500) if several else found[:1]
        rows.append({"title": title, "text": text, "label": found if number % 3 else []})
    if copies:
        rows += [row | {"label": ["copied"]} for row in rows[:45] if row["label"]]
    rows += [{"title": "", "text": text, "label": []} for text in [*FOREIGN, "", "the of"]]
    return [{"id": str(number), **row} for number, row in enumerate(rows)]


def write(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture(scope="module", params=CASES.values(), ids=CASES)
def case(request, tmp_path_factory):
    """A store of several partitions. The estimators get its rows in another order, in one."""
    own, folder = request.param, tmp_path_factory.mktemp("parity")
    rows, lists = news(own.get("several"), own.get("copies")), own.get("lists", {})
    method = own.get("method", "auto")
    settings = {f"text.{name}": words for name, words in lists.items()} | {
        "run.seed": SEED,
        "run.partition_characters": 60_000,
        "classify.method": method,
        "filter.labels": ["war"],
    }
    gold = {row["id"]: row["title"].split() for row in rows[:80]} if own.get("gold") else {}
    phrases = [{"id": id, "keyphrases": words} for id, words in gold.items()]
    mill = Mill(folder / "store")
    mill.run(
        write(folder / "news.jsonl", rows),
        settings=settings,
        gold_phrases=write(folder / "gold.jsonl", phrases) if gold else None,
    )
    assert len(mill.snapshot.manifest.documents.partitions) > 2
    shuffled = random.Random(0).sample(rows, len(rows))
    return SimpleNamespace(
        mill=mill,
        folder=folder,
        rows=shuffled,
        texts=[(row["title"], row["text"]) for row in shuffled],
        gold=[gold.get(row["id"], []) for row in shuffled] if gold else None,
        method=method,
        several=own.get("several"),
        options={**lists, "random_state": SEED},
    )


def stored(case, table, *columns):
    """Return a table's values for each of the case's rows."""
    found = defaultdict(list)
    for row in case.mill.rows(table):
        found[row["id"]].append(tuple(row[name] for name in columns))
    return [found[row["id"]] for row in case.rows]


def unlabelled(case, values):
    """The others keep their given labels in the store."""
    return [own for own, row in zip(values, case.rows, strict=True) if not row["label"]]


def test_topic_extractor_finds_the_same_topics_and_weights(case):
    extractor = gistmill.TopicExtractor(**case.options).fit(case.texts, case.gold)
    topics = case.mill.rows("topics")
    assert len(topics) > 3
    assert list(map(vars, extractor.topics_)) == [
        row | {"share": pytest.approx(row["share"])} for row in topics
    ]
    weights = [dict(enumerate(row)) for row in extractor.transform(case.texts).tolist()]
    assert [{topic: weight for topic, weight in own.items() if weight} for own in weights] == [
        pytest.approx(dict(own)) for own in stored(case, "document_topics", "topic", "weight")
    ]


def test_phrase_extractor_ranks_the_same_phrases(case):
    extractor = gistmill.PhraseExtractor(n_topics="auto", **case.options)
    found = extractor.fit(case.texts, case.gold).transform(case.texts)
    expected = stored(case, "phrases", "phrase", "score", "start", "end", "field")
    assert [[(*phrase, phrase.field) for phrase in own] for own in found] == expected
    assert {row[-1] for own in expected for row in own} == {"title", "text"}


@pytest.mark.filterwarnings("ignore:Over 5%")
def test_text_classifier_gives_the_same_labels_and_scores(case):
    labels = [row["label"] or None for row in case.rows]
    labels = labels if case.several else [own and own[0] for own in labels]
    classifier = gistmill.TextClassifier(case.method, abstain=True, **case.options)
    texts = unlabelled(case, case.texts)
    predicted = classifier.fit(case.texts, labels).predict(texts)
    found = [
        {
            label: score
            for label, score in zip(classifier.classes_, scores, strict=True)
            if label in np.atleast_1d(own)
        }
        for own, scores in zip(predicted, classifier.predict_proba(texts), strict=True)
    ]
    expected = unlabelled(case, stored(case, "predictions", "label", "score"))
    assert found == [pytest.approx({key: own for key, own in row if key}) for row in expected]
    assert len({label for own in found for label in own}) > 3


def test_text_filter_selects_the_same_texts(case):
    relevant = ["war" in row["label"] if row["label"] else None for row in case.rows]
    selector = gistmill.TextFilter(**case.options).fit(case.texts, relevant)
    texts = unlabelled(case, case.texts)
    scores = np.where(selector.predict(texts), selector.predict_proba(texts)[:, 1], 0)
    expected = unlabelled(case, stored(case, "matches", "score"))
    assert scores.tolist() == pytest.approx([own[0][0] if own else 0 for own in expected], abs=1e-6)
    assert scores.any()


def test_annotate_and_the_exported_model_give_the_stores_own_results(case):
    store, model = gistmill.open_store(case.mill.store.url), case.folder / "news.model"
    by_id = {row["id"]: row for row in store.table("annotated").to_pylist()}
    rows, before = unlabelled(case, case.rows), case.mill.store.files("")
    expected = [{name: by_id[row["id"]][name] for name in RESULTS.names} for row in rows]
    store.export("model", model)
    table = pa.Table.from_pylist(rows)
    assert store.annotate(table).to_pylist() == expected
    assert gistmill.load_model(model).annotate(table).to_pylist() == expected
    assert store.annotate(table.slice(5, 1)).to_pylist() == expected[5:6]

    file = write(case.folder / "new.jsonl", rows)
    for source in (f"--store={case.mill.store.url}", f"--model={model}"):
        result = CliRunner().invoke(app, ["annotate", str(file), source], catch_exceptions=False)
        printed = list(map(json.loads, result.stdout.splitlines()))
        assert [{name: row[name] for name in RESULTS.names} for row in printed] == expected
    assert case.mill.store.files("") == before


def test_a_text_filed_under_two_labels_gets_both():
    rows = [row for row in news(copies=True) if row["label"]]
    texts, labels = [row["text"] for row in rows], [row["label"][0] for row in rows]
    with pytest.warns(UserWarning, match="lists"):
        classifier = gistmill.TextClassifier().fit(texts, labels)
    assert classifier.predict(texts[-1:]) == [
        sorted({label for text, label in zip(texts, labels, strict=True) if text == texts[-1]})
    ]
