import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from gistmill import PhraseExtractor, TextClassifier, load_model, open_store
from gistmill.api import memory
from gistmill.cli.app import app
from gistmill.errors import InputError, SettingsError, StoreError
from gistmill.results.annotated import RESULTS
from tests.mill import Mill, stories, story, write_csv

SPORT, COOKING = story("sport", 900), story("cooking", 901)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A store whose table had its text under Body, and its exported model."""
    folder = tmp_path_factory.mktemp("trained")
    rows = [{"Body": row["text"], "label": row["label"]} for row in stories(60, labelled=True)]
    settings = {"input.text_column": "Body", "classify.method": "knn", "topics.count": 2}
    settings |= {"filter.labels": ["sport"], "topics.names.0": "Mine"}
    mill = Mill(folder / "store")
    mill.run(write_csv(folder / "train.csv", rows), settings=settings)
    mill.model, mill.texts = folder / "desk.model", [row["Body"] for row in rows]
    command("export", "model", "--output", mill.model, "--store", mill.store.url)
    return mill


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return list(map(json.loads, result.stdout.splitlines()))


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        iter,
        lambda pairs: pd.DataFrame(pairs, [5, 3], ["Title", "TEXT"]),
        lambda pairs: pa.table(list(zip(*pairs, strict=True)), ["title", "text"]),
    ],
)
def test_titles_count_in_any_form(trained, form):
    table = load_model(trained.model).annotate(form([("Olive oil", ""), ("", SPORT)]))
    assert table["predicted_label"].to_pylist() == ["cooking", "sport"]
    assert table["profiles"].to_pylist() == [[], ["sport"]]
    assert "Mine" in table["topic_name"].to_pylist()


def test_every_text_gets_a_row_with_a_result_or_a_reason(trained, monkeypatch):
    model, texts = load_model(trained.model), [SPORT, None, "the", np.nan, "oil \ud800", COOKING]
    table = model.annotate(texts)
    assert table["status"].to_pylist() == ["ok", "empty", "empty", "empty", "ok", "ok"]
    assert table["reason"].null_count == 3
    assert model.annotate([]).schema == table.schema == RESULTS
    monkeypatch.setattr(memory, "PARTITION_CHARACTERS", 300)
    assert model.annotate(texts) == table


@pytest.mark.parametrize(
    "texts", [SPORT, None, [1, 2], [("a", "b", "c")], {"a": "b"}, pd.DataFrame({"body": ["a"]})]
)
def test_what_is_not_texts_is_refused(trained, texts):
    with pytest.raises(InputError, match="Pass a list"):
        open_store(trained.store.url).annotate(texts)


def test_the_model_file_holds_no_sentence_of_any_document(trained):
    held = json.dumps(pq.read_table(trained.model).to_pylist(), default=str).lower()
    held += str(pq.read_schema(trained.model).metadata).lower()
    assert "penalty" in held
    assert all("was with" in text for text in trained.texts) and "was with" not in held


def test_the_command_reads_files_and_tables_and_keeps_their_order(trained, tmp_path):
    write_csv(tmp_path / "in/1.csv", [{"id": "7", "Body": own} for own in (SPORT, COOKING)])
    (tmp_path / "in/2.txt").write_text(COOKING)
    (tmp_path / "in/3.pdf").write_text("%PDF-1.4 and no more")
    rows = command("annotate", tmp_path / "in", "--model", trained.model)
    assert [(row["gistmill_id"], row["predicted_label"], row["status"]) for row in rows] == [
        ("7", "sport", "ok"),
        ("7", "cooking", "ok"),
        ("2.txt", "cooking", "ok"),
        ("3.pdf", None, "failed"),
    ]
    assert rows[0]["Body"] == SPORT and "3.pdf" in rows[-1]["reason"]


def test_the_command_takes_other_columns_than_the_store_had(trained, tmp_path):
    table = write_csv(tmp_path / "a.csv", [{"text": SPORT, "note": COOKING}])
    words = "annotate", table, "--store", trained.store.url
    assert command(*words)[0]["predicted_label"] == "sport"
    command(*words, "--text-column", "note", "--output", tmp_path / "out.xlsx")
    assert pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")["predicted_label"].tolist() == [
        "cooking"
    ]
    with pytest.raises(InputError, match="nothing"):
        command(*words, "--text-column", "nothing")
    with pytest.raises(SettingsError, match=r"topics\.count"):
        command(*words, "--set", "topics.count=3")


def test_each_table_is_read_by_its_own_columns_and_earlier_results_are_skipped(trained, tmp_path):
    write_csv(tmp_path / "a.csv", [{"Body": SPORT, "text": COOKING}])
    write_csv(tmp_path / "b.csv", [{"text": COOKING}])
    words = "annotate", tmp_path, "--model", trained.model
    command(*words, "--output", tmp_path / "results.csv")
    assert [row["predicted_label"] for row in command(*words)] == ["sport", "cooking"]


def test_the_command_reads_the_sheet_that_the_store_read(mill, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        for name, rows in (("drafts", stories(3)), ("final", stories(20))):
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, index=False)
    mill.run(book, settings={"input.sheet": "final"})
    assert len(command("annotate", book, "--store", mill.store.url)) == 20


def test_the_command_never_replaces_an_input(trained, tmp_path):
    table = write_csv(tmp_path / "in/a.csv", [{"text": SPORT}])
    with pytest.raises(InputError, match="is an input"):
        command("annotate", table.parent, "--model", trained.model, "--output", table)
    assert table.read_text().startswith("text\n")


def test_the_command_loads_no_server_and_no_trainer(trained, tmp_path):
    table = write_csv(tmp_path / "a.csv", [{"text": SPORT}])
    words = ["-X", "importtime", "-m", "gistmill", "annotate", table, "--model", trained.model]
    log = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True)
    modules = {line.split()[-1] for line in log.stderr.splitlines()}
    assert "numpy" in modules
    assert not modules & {"prefect", "distributed", "jax", "gensim", "sklearn"}


def test_a_file_that_is_no_model_is_named(trained, tmp_path):
    TextClassifier().fit([SPORT, COOKING], ["a", "b"]).save(tmp_path / "estimator")
    (tmp_path / "cut").write_bytes(trained.model.read_bytes()[:-100])
    pq.write_table(pa.table({"text": ["a"]}), tmp_path / "table")
    for name in ("estimator", "cut", "table", "missing", "."):
        with pytest.raises(StoreError, match="export model"):
            load_model(tmp_path / name)
    with pytest.raises(InputError, match="--output"):
        command("export", "model", "--store", trained.store.url)


def test_a_phrase_tells_its_field_and_is_still_four_items():
    ((phrase,),) = PhraseExtractor(1).fit_transform([("Heat pumps", "It is so.")])
    text, _, start, end = phrase
    assert (phrase.field, "Heat pumps"[start:end].lower()) == ("title", text.lower())
