import csv
import json
from datetime import datetime

import fsspec
import openpyxl
import pyarrow.parquet as pq
import pytest

from gistmill import open_store
from gistmill.errors import InputError, StoreError
from gistmill.readers.formats import OUTPUT_SUFFIXES
from gistmill.results.export import export
from gistmill.results.snapshot import NAMES, Snapshot
from tests.mill import stories, story, write_csv


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def annotated(mill, since=None):
    return open_store(mill.store.url).table("annotated", since).to_pylist()


@pytest.mark.parametrize("table", NAMES)
@pytest.mark.parametrize("store", ["plain", "labelled"])
def test_every_format_holds_the_same_rows(request, store, table, tmp_path):
    mill = request.getfixturevalue(store)
    for suffix in (*OUTPUT_SUFFIXES, ".XLSX"):
        export(mill.snapshot, table, tmp_path / f"out{suffix}")
    count = len(mill.rows("documents" if table == "annotated" else table))
    parquet = pq.read_table(tmp_path / "out.parquet")
    assert len(parquet) == len(read_csv(tmp_path / "out.csv")) == count
    assert len((tmp_path / "out.jsonl").read_bytes().splitlines()) == count
    header, *rows = openpyxl.load_workbook(tmp_path / "out.XLSX").active.values
    assert (list(header), len(rows)) == (parquet.flatten().column_names, count)


def test_annotated_is_the_sheet_with_the_blanks_predicted(labelled):
    rows = annotated(labelled)
    assert list(rows[0])[:3] == ["id", "text", "label"]
    assert [{name: row[name] for name in ("id", "text", "label")} for row in rows] == labelled.sheet
    assert [row["predicted_label"] for row in rows] == [row["label"] for row in labelled.truth]
    assert [row["method"] == "given" for row in rows] == [True] * 40 + [False] * 20


def test_annotated_agrees_with_the_other_tables(labelled):
    names = {row["topic"]: row["name"] for row in labelled.rows("topics")}
    tables = {name: labelled.rows(name) for name in NAMES[1:]}
    for row in annotated(labelled):
        phrases, topics, (label,), matches = (
            [own for own in tables[name] if own["id"] == row["gistmill_id"]]
            for name in ("phrases", "document_topics", "predictions", "matches")
        )
        phrases.sort(key=lambda own: own["rank"])
        assert row["phrases"] == [own["phrase"] for own in phrases]
        assert row["topic"] == max(topics, key=lambda own: own["weight"])["topic"]
        assert (row["topic_name"], row["score"]) == (names[row["topic"]], label["score"])
        assert row["profiles"] == [own["profile"] for own in matches]


def test_annotated_follows_a_sheet_that_was_edited_and_reordered(mill, tmp_path, monkeypatch):
    monkeypatch.setattr("gistmill.results.annotated._WINDOW_BYTES", 2000)
    rows = stories(30)
    mill.run(write_csv(tmp_path / "a.csv", rows), settings={"run.partition_characters": 3000})
    rows[7]["text"] = story("astronomy", 7)
    rows = rows[::-2] + stories(2, start=100) + rows[::2]
    mill.run(write_csv(tmp_path / "a.csv", rows))
    assert len(mill.snapshot.manifest.documents.partitions) > 3
    assert [{"id": row["id"], "text": row["text"]} for row in annotated(mill)] == rows
    assert [row["id"] for row in annotated(mill, since=1)] == ["7", "100", "101"]


def test_xlsx_gives_back_numbers_and_dates_and_no_column_is_overwritten(mill, tmp_path):
    header = ["Text", "Score", "gistmill_score", "code", "card", "day", "at", "done", "note"]
    rows = [
        [story("sport", 1), -5, 0.1, "007", "4000123412341234", datetime(2026, 3, 1)],
        [story("sport", 2), None, 1 / 3, "12", "1", datetime(2026, 3, 2)],
    ]
    rows[0] += [datetime(2026, 3, 1, 9, 30), True, "1+1"]
    rows[1] += [datetime(2026, 3, 2), False, "-5"]
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    mill.run(tmp_path / "in.xlsx")
    export(mill.snapshot, "annotated", tmp_path / "out.xlsx")
    written = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [list(row[: len(header)]) for row in written] == [header, *rows]
    assert "gistmill_gistmill_score" in written[0]
    assert len({name.lower() for name in written[0]}) == len(written[0])


def test_files_get_an_id_a_source_and_a_title(mill, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "a.md").write_text(f"# Cup final\n\n{story('sport', 1)}")
    (folder / "b.pdf").write_text("no PDF")
    mill.run(folder)
    good, bad = annotated(mill)
    assert list(good.items())[:3] == [
        ("id", "a.md"),
        ("source", (folder / "a.md").as_uri()),
        ("title", "Cup final"),
    ]
    assert (bad["status"], bad["phrases"], bad["topic"]) == ("failed", [], None)


def test_since_tells_apart_documents_that_share_an_id(plain):
    results = open_store(plain.store.url)
    for table in ("documents", "phrases", "annotated"):
        rows = results.table(table, since=1).to_pylist()
        assert {row["id"] for row in rows} == {"0", "odd"}
        assert all(row["source"].endswith("later.csv") for row in rows)
        assert not results.table(table, since=2)


def test_a_url_gets_the_file(plain):
    export(plain.snapshot, "topics", "memory://exports/topics.jsonl")
    lines = fsspec.filesystem("memory").cat("exports/topics.jsonl").splitlines()
    assert list(map(json.loads, lines)) == plain.rows("topics")


def test_an_input_is_never_overwritten(plain, tmp_path):
    original = plain.folder / "first.csv"
    before = original.read_bytes()
    (tmp_path / "link.csv").symlink_to(original)
    for path in (original, tmp_path / "link.csv"):
        with pytest.raises(InputError, match="is an input"):
            export(plain.snapshot, "annotated", path)
    assert original.read_bytes() == before


def test_a_failed_export_leaves_the_old_file_and_no_draft(plain, tmp_path):
    manifest = plain.snapshot.manifest
    *files, last = manifest.tables["phrases"]
    tables = {"phrases": [*files, last.model_copy(update={"size": 1})]}
    damaged = Snapshot(plain.store, manifest.model_copy(update={"tables": tables}))
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(StoreError, match="cut short"):
        export(damaged, "phrases", tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("table", "name", "since", "message"),
    [
        ("phrase", "a.csv", None, "The tables are annotated, documents"),
        ("phrases", "a.xls", None, r"End it in .*csv"),
        ("topics", "a.csv", 1, "leave out --since"),
    ],
)
def test_a_wrong_request_names_the_remedy(plain, tmp_path, table, name, since, message):
    with pytest.raises(InputError, match=message):
        export(plain.snapshot, table, tmp_path / name, since)
    assert not list(tmp_path.iterdir())
