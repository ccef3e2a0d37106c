import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gistmill import open_store
from gistmill.errors import InputError
from tests.mill import counts, stories, story, write_csv


def texts(mill):
    return sorted(row["text"] for row in mill.rows("documents"))


def test_a_file_is_known_by_its_path_under_the_input(mill, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/sub/one.txt").write_text(story("sport", 1))
    mill.run(tmp_path / "in")
    (document,) = mill.rows("documents")
    assert (document["id"], document["source"]) == (
        "sub/one.txt",
        f"file://{tmp_path}/in/sub/one.txt",
    )
    for other_way in ("in/sub", "in/sub/one.txt", "in/*/*.txt"):
        assert mill.run(tmp_path / other_way).snapshot == 1


def test_a_table_exported_again_under_a_new_name_adds_only_its_new_rows(mill, tmp_path):
    mill.run(write_csv(tmp_path / "monday.csv", stories(20)))
    manifest = mill.run(write_csv(tmp_path / "tuesday.csv", stories(22)))
    assert counts(manifest) == (2, 0, 20, 0)
    sources = [row["source"].rpartition("/")[2] for row in mill.rows("documents")]
    assert sources == ["monday.csv"] * 20 + ["tuesday.csv"] * 2
    assert "--source" in manifest.notes[0]


def test_other_text_under_an_id_is_an_update_within_one_source(mill, tmp_path):
    rows = stories(20)
    mill.run(write_csv(tmp_path / "a.csv", rows))
    rows[3]["text"] = "The comet tail was bright."
    assert counts(mill.run(write_csv(tmp_path / "a.csv", rows))) == (0, 1, 19, 0)
    assert texts(mill) == sorted(row["text"] for row in rows)
    assert "comet tail" in [row["phrase"] for row in mill.rows("phrases") if row["id"] == "3"]


def test_other_text_under_an_id_is_a_second_document_across_sources(mill, tmp_path):
    rows = stories(20)
    first = write_csv(tmp_path / "day-9.csv", rows)
    rows[3]["text"] = "The comet tail was bright."
    second = write_csv(tmp_path / "day-10.csv", rows)
    assert mill.run(first, second).documents.count == 21

    mill.run(tmp_path / "day-*.csv", source="tickets")
    assert texts(mill) == sorted(row["text"] for row in rows)
    assert {row["source"] for row in mill.rows("documents")} == {"tickets"}


def test_a_text_stays_while_another_file_still_holds_it(mill, tmp_path):
    rows = stories(4)
    mill.run(write_csv(tmp_path / "a.csv", rows), write_csv(tmp_path / "b.csv", rows))
    write_csv(tmp_path / "a.csv", [{"id": "0", "text": "The comet tail was bright."}, *rows[1:]])
    mill.run()
    zeros = {row["source"][-5:]: row["text"] for row in mill.rows("documents") if row["id"] == "0"}
    assert zeros == {"a.csv": "The comet tail was bright.", "b.csv": rows[0]["text"]}


def test_an_id_repeated_in_one_file_loses_no_document(mill, tmp_path):
    rows = [row | {"id": "7"} for row in stories(3)]
    manifest = mill.run(write_csv(tmp_path / "a.csv", [*rows, rows[0]]))
    ids = [row["id"] for row in mill.rows("documents")]
    assert texts(mill) == sorted(row["text"] for row in rows)
    assert ids[0] == "7" and len(set(ids)) == 3 and len(manifest.notes) == 2
    assert counts(mill.run(write_csv(tmp_path / "a.csv", rows))) == (0, 0, 3, 0)


def test_rows_without_ids_are_known_by_content_and_not_by_position(mill, tmp_path):
    rows = [{"text": row["text"], "label": ""} for row in stories(10)]
    mill.run(write_csv(tmp_path / "a.csv", rows))
    ids = {row["text"]: row["id"] for row in mill.rows("documents")}
    rows[0]["label"] = "sport"
    manifest = mill.run(
        write_csv(tmp_path / "b.csv", [{"text": "New row", "label": ""}, *rows[::-1]])
    )
    assert counts(manifest) == (1, 1, 9, 0)
    assert ids.items() <= {row["text"]: row["id"] for row in mill.rows("documents")}.items()


def test_a_changed_cell_beside_the_text_is_an_update(mill, tmp_path):
    rows = [row | {"state": "open"} for row in stories(10)]
    mill.run(write_csv(tmp_path / "a.csv", rows))
    rows[2]["state"] = "closed"
    assert counts(mill.run(write_csv(tmp_path / "b.csv", rows))) == (0, 1, 9, 0)
    states = {row["id"]: json.loads(row["original"])["state"] for row in mill.rows("documents")}
    assert states == {row["id"]: row["state"] for row in rows}


def test_every_empty_text_has_a_row_with_its_reason(mill, tmp_path):
    values = ["", " ", None, "the of", "solar panels"]
    lines = (json.dumps({"id": number, "text": text}) for number, text in enumerate(values))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    manifest = mill.run(tmp_path / "a.jsonl")
    documents = mill.rows("documents")
    assert [row["status"] for row in documents] == ["empty"] * 4 + ["ok"]
    assert [bool(row["reason"]) for row in documents] == [True] * 4 + [False]
    for table in manifest.tables:
        json.dumps(mill.rows(table), allow_nan=False)
    assert mill.rows("phrases")[0]["phrase"] == "solar panels"


def test_a_collection_with_no_words_at_all_is_published(mill, tmp_path):
    manifest = mill.run(write_csv(tmp_path / "a.csv", [{"id": "1", "text": " "}]))
    assert manifest.tally.statuses == {"empty": 1}
    assert mill.rows("topics") == mill.rows("phrases") == []


def test_a_bad_file_fails_alone_and_until_it_is_mended(mill, tmp_path):
    write_csv(tmp_path / "in/good.csv", stories(4))
    write_csv(tmp_path / "in/budget.csv", [{"item": "desk", "cost": "1"}])
    (tmp_path / "in/scan.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    assert mill.run(tmp_path / "in").tally.statuses == {"ok": 4, "failed": 2}
    reasons = {row["id"]: row["reason"] for row in mill.rows("documents") if row["reason"]}
    assert reasons.keys() == {"budget.csv", "scan.pdf"} and '"text"' in reasons["budget.csv"]
    write_csv(tmp_path / "in/budget.csv", stories(1, start=9))
    assert mill.run().tally.statuses == {"ok": 5, "failed": 1}


def test_hidden_files_and_the_jobs_own_files_are_no_documents(tmp_path, monkeypatch):
    from tests.mill import Mill

    monkeypatch.chdir(tmp_path)
    for name in (
        "real.txt",
        ".hidden.txt",
        "~$lock.docx",
        "stop.txt",
        ".git/config",
        "out/1.jsonl",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Solar panels")
    (tmp_path / "gistmill.toml").write_text('[text]\nstop_words = "stop.txt"')
    for mill in (Mill("one"), Mill("two")):
        mill.run(".", output="out")
        assert [row["id"] for row in mill.rows("documents")] == ["real.txt"]
        assert mill.run().snapshot == 1


def test_odd_file_names_and_looping_links_are_read_once(mill, tmp_path):
    folder = tmp_path / "in [2024]"
    folder.mkdir()
    for name in ("100%25.txt", "a::b*.txt", "отчёт.txt", "caf\udce9.txt"):
        (folder / name).write_text("Solar panels")
    (folder / "loop").symlink_to(folder)
    (folder / "dead.txt").symlink_to("nowhere")
    assert mill.run(folder, prune=True).tally.statuses == {"ok": 4}
    assert mill.run(prune=True).snapshot == 1


@pytest.mark.parametrize("url", ["s3://key:secret@bucket/a.csv", "https://host/a.csv?token=secret"])
def test_a_url_with_a_secret_is_refused_without_repeating_it(mill, url):
    with pytest.raises(InputError, match="password or token") as error:
        mill.run(url)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("source", [None, "tickets"])
def test_touching_an_old_export_does_not_bring_it_back(mill, tmp_path, source):
    rows = stories(20, labelled=True)
    old = write_csv(tmp_path / "in/day-1.csv", [row | {"label": ""} for row in rows])
    write_csv(tmp_path / "in/day-2.csv", rows)
    mill.run(tmp_path / "in", source=source)
    old.touch()
    assert counts(mill.run()) == (0, 0, 20, 0)
    assert len(mill.rows("predictions")) == 20


def test_naming_the_id_column_later_replaces_the_documents(mill, tmp_path):
    rows = [{"ticket": row["id"], "text": row["text"]} for row in stories(10)]
    mill.run(write_csv(tmp_path / "a.csv", rows))
    mill.run(settings={"input.id_column": "ticket"})
    assert [row["id"] for row in mill.rows("documents")] == [row["ticket"] for row in rows]


def test_a_changed_setting_keeps_the_rows_that_a_rolling_file_once_held(mill, tmp_path):
    mill.run(write_csv(tmp_path / "feed.csv", stories(5, labelled=True)))
    mill.run(write_csv(tmp_path / "feed.csv", stories(5, start=5, labelled=True)))
    assert mill.run(settings={"input.label_column": ""}).documents.count == 10
    given = [row["id"] for row in mill.rows("predictions") if row["method"] == "given"]
    assert given == ["0", "1", "2", "3", "4"]


def test_a_link_is_followed_afresh_on_each_run(mill, tmp_path):
    link = tmp_path / "latest.csv"
    for count in (3, 5):
        link.unlink(missing_ok=True)
        link.symlink_to(write_csv(tmp_path / f"blob{count}", stories(count)))
        assert (mill.run(link) if count == 3 else mill.run()).documents.count == count


def test_a_web_server_need_not_serve_ranges(mill, tmp_path):
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.write(write_csv(tmp_path / "a.csv", stories(4)), "a.csv")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        manifest = mill.run(f"http://127.0.0.1:{server.server_port}/news.zip")
        server.shutdown()
    assert manifest.tally.statuses == {"ok": 4}


def test_unreadable_files_do_not_put_off_the_first_fit(mill, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(150):
        (tmp_path / f"in/{number}.jpg").write_bytes(b"")
    mill.run(tmp_path / "in")
    write_csv(tmp_path / "in/a.csv", stories(20))
    assert mill.run().models.generation.ids


def test_naming_the_latest_export_as_a_source_brings_the_earlier_ones_along(mill, tmp_path):
    rows = stories(10)
    for day in ("monday", "tuesday", "wednesday"):
        rows[0]["text"] = f"The comet tail was bright on {day}."
        mill.run(write_csv(tmp_path / f"{day}.csv", rows))
    manifest = mill.run(source="tickets")
    assert texts(mill) == sorted(row["text"] for row in rows) and not manifest.notes


def test_blank_rows_without_ids_each_have_a_row(mill, tmp_path):
    values = ["", " ", None, "the of", "solar panels"]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in values))
    assert mill.run(tmp_path / "a.jsonl").tally.statuses == {"empty": 4, "ok": 1}


def test_a_word_of_another_language_is_found_by_itself(mill, tmp_path):
    german = (
        "Die Bundesregierung will mehr Windkraftanlagen bauen, und sie hat dafür auch das Geld."
    )
    mill.run(write_csv(tmp_path / "a.csv", [*stories(4), {"id": "de", "text": german}]))
    assert [hit.id for hit in open_store(mill.store.url).search("Windkraftanlagen")] == ["de"]
