"""What a file holds counts only as long, and as far, as the file can be trusted."""

import json
import shutil

import pytest

from gistmill import open_store
from gistmill.web.page import render_report
from tests.mill import Mill, counts, stories, story, take_delivered, write_csv


def multi_line(count, ids=True):
    rows = [row | {"text": row["text"].replace(". ", ", ещё.\n")} for row in stories(count)]
    return [row if ids else {"text": row["text"], "state": "open"} for row in rows]


def cells(mill, id):
    (row,) = (own for own in mill.rows("documents") if own["id"] == id)
    return json.loads(row["original"])


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("cut", [60, 4000, "ещё".encode()[:3], b"\n", b"\r\n2"])
def test_a_half_copied_table_leaves_nothing_behind(mill, tmp_path, prune, ids, cut):
    rows, out = multi_line(40, ids), tmp_path / "out"
    table = write_csv(tmp_path / "in/a.csv", rows)
    whole = table.read_bytes()
    if isinstance(cut, bytes):
        cut = whole.find(cut, len(whole) // 2) + len(cut)
    table.write_bytes(whole[: max(cut, 60)])
    mill.run(table.parent, output=out, prune=prune)
    assert "in the middle of the row" in mill.summary.failures[0]["reason"]
    table.write_bytes(whole)
    mill.run(prune=prune)
    texts = [row["text"] for row in rows]
    assert sorted(row["text"] for row in mill.rows("documents")) == sorted(texts)
    assert [row["text"] for row in take_delivered(out) if row["status"] == "ok"] == texts


def test_a_row_that_was_cut_unseen_goes_when_its_file_has_grown(mill, tmp_path):
    table = write_csv(tmp_path / "a.csv", [{"text": row["text"]} for row in stories(10)])
    whole = table.read_bytes()
    table.write_bytes(whole[: len(whole) // 2 + 40])
    mill.run(table)
    table.write_bytes(whole)
    assert mill.run().documents.count == 10


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_prune_takes_nothing_from_a_table_that_is_half_overwritten(mill, tmp_path, suffix):
    table, rows = tmp_path / f"a.{suffix}", multi_line(20)
    write_csv(table, rows) if suffix == "csv" else table.write_text(
        "\n".join(map(json.dumps, rows))
    )
    whole = table.read_bytes()
    mill.run(table)
    table.write_bytes(whole[: len(whole) // 2 + 90])
    assert mill.run(prune=True).tally.statuses == {"ok": 20, "failed": 1}
    table.write_bytes(whole)
    assert counts(mill.run(prune=True)) == (0, 0, 20, 0)


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("garbage", [b"\0\1\2\3" * 99, b""])
def test_a_document_keeps_its_results_while_it_cannot_be_read(mill, tmp_path, prune, garbage):
    out, note = tmp_path / "out", write_csv(tmp_path / "in/a.csv", stories(5)).with_name("n.txt")
    note.write_text(story("astronomy", 1))
    mill.run(note.parent, output=out)
    before, _ = mill.rows("phrases"), take_delivered(out)
    note.write_bytes(garbage)
    assert counts(mill.run(prune=prune)) == (0, 0, 6, 0) and mill.rows("phrases") == before
    mill.run()
    assert [own["id"] for own in mill.summary.failures] == ["n.txt"]
    assert "1 outdated document" in render_report(mill.snapshot)
    note.write_text(story("astronomy", 1))
    mill.run(prune=prune)
    assert not mill.summary.failures and not take_delivered(out)
    assert not any(row["reason"] for row in mill.rows("documents"))


def test_a_row_keeps_its_results_while_its_line_is_broken(mill, tmp_path):
    table = write_csv(tmp_path / "a.csv", stories(5))
    whole = table.read_text()
    mill.run(table)
    table.write_text(whole.replace("It is 2.", "It is, sadly, 2."))
    assert counts(mill.run(prune=True)) == (0, 0, 5, 0)
    assert [own["id"] for own in mill.summary.failures] == ["2"]


def test_a_failure_goes_with_its_file(mill, tmp_path):
    part = write_csv(tmp_path / "in/a.csv", stories(3)).with_name("x.txt.part")
    part.write_text(story("sport", 9))
    assert mill.run(part.parent).tally.statuses == {"ok": 3, "failed": 1}
    shutil.copy(part, part.with_name("y.part"))
    part.rename(part.with_suffix(""))
    assert mill.run().tally.statuses == {"ok": 4, "failed": 1}
    part.with_name("y.part").unlink()
    assert mill.run().tally.statuses == {"ok": 4}


@pytest.mark.parametrize("still_there", [True, False])
def test_a_pruned_file_takes_its_labels_and_cells_with_it(mill, tmp_path, still_there):
    rows = stories(20, labelled=True)
    first = write_csv(tmp_path / "old/a.csv", rows)
    mill.run(first)
    write_csv(tmp_path / "in/c.csv", stories(2, start=50))
    other = write_csv(tmp_path / "in/b.csv", [rows[0] | {"label": "cooking", "email": "a@b.test"}])
    mill.run(other.parent)
    assert cells(mill, "0")["email"] == "a@b.test"
    for path in [other] if still_there else [other, first]:
        path.unlink()
    assert counts(mill.run(prune=True)) == (0, 1, 21, 0)
    assert cells(mill, "0") == {"id": "0", "text": None, "label": "sport"}
    assert mill.rows("predictions")[0]["label"] == "sport"


def test_pruning_the_last_version_of_a_table_brings_back_the_one_before(mill, tmp_path):
    rows = stories(10)
    write_csv(tmp_path / "in/day-1.csv", rows)
    last = write_csv(tmp_path / "in/day-2.csv", [rows[3] | {"text": "The comet tail was bright."}])
    assert mill.run(last.parent, source="tickets").documents.count == 10
    last.unlink()
    assert counts(mill.run(prune=True)) == (0, 1, 9, 0)
    assert [row["text"] for row in open_store(mill.store.url).table("annotated").to_pylist()] == [
        row["text"] for row in rows
    ]


def test_daily_files_whose_ids_restart_get_no_hint_to_merge_them(mill, tmp_path):
    for day, theme in enumerate(["sport", "cooking", "astronomy"]):
        manifest = mill.run(write_csv(tmp_path / f"in/{day}.csv", stories(10, [theme])).parent)
        assert not manifest.notes
    assert manifest.documents.count == 30


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("kind", ["rows", "files"])
def test_an_export_in_the_inbox_changes_nothing(mill, tmp_path, suffix, kind):
    inbox, out = tmp_path / "in", tmp_path / "out"
    inbox.mkdir()
    (inbox / "note.txt").write_text(story("astronomy", 0))
    if kind == "rows":
        write_csv(inbox / "a.csv", [*stories(6), {"id": "-7", "text": "=1+1 is a football match"}])
    mill.run(inbox, output=out)
    before, _ = open_store(mill.store.url).table("annotated"), take_delivered(out)
    open_store(mill.store.url).export("annotated", inbox / f"results.{suffix}")
    assert "is an export of this store" in mill.run(prune=True).notes[0]
    assert open_store(mill.store.url).table("annotated") == before and not take_delivered(out)


def test_the_export_of_another_store_is_read_without_its_results(mill, tmp_path):
    other = Mill(tmp_path / "other")
    other.run(write_csv(tmp_path / "a.csv", stories(6)))
    open_store(other.store.url).export("annotated", tmp_path / "passed-on.csv")
    mill.run(tmp_path / "passed-on.csv")
    ours, theirs = (open_store(own.store.url).table("annotated") for own in (mill, other))
    assert ours.drop_columns("source") == theirs.drop_columns("source")


def test_an_export_stays_unread_after_its_documents_have_moved_or_left(mill, tmp_path):
    table = write_csv(tmp_path / "in/a.csv", stories(6))
    mill.run(write_csv(table.with_name("b.csv"), stories(2, start=9)).parent)
    open_store(mill.store.url).export("annotated", table.with_name("results.csv"))
    mill.run()
    table.unlink()
    folder = table.parent.rename(tmp_path / "moved")
    mill.run(folder, prune=True)
    (folder / "results.csv").touch()
    assert mill.run().documents.count == 2


def test_another_stores_export_is_read_although_a_file_name_and_an_id_agree(mill, tmp_path):
    other = Mill(tmp_path / "other")
    other.run(write_csv(tmp_path / "theirs/data.csv", stories(6, ["astronomy"])))
    mill.run(write_csv(tmp_path / "in/data.csv", stories(6)).parent)
    open_store(other.store.url).export("annotated", tmp_path / "in/passed-on.csv")
    assert mill.run().changes.added == 6


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_prune_spares_a_row_that_a_new_failure_may_hide_but_no_later_one(mill, tmp_path, suffix):
    table, texts = tmp_path / f"a.{suffix}", [row["text"] for row in stories(6)]
    lines = [f"{own},open" if suffix == "csv" else json.dumps({"text": own}) for own in texts]

    def run(lines):
        table.write_text("\n".join(["text,state"] * (suffix == "csv") + lines) + "\n")
        return mill.run(table, prune=True)

    run(lines)
    lines[3] += ",and more"
    broken = run(lines)
    assert broken.tally.statuses == {"ok": 6, "failed": 1} and "not pruned" in broken.notes[0]
    assert run(lines[1:]).tally.statuses == {"ok": 4, "failed": 1}


@pytest.mark.parametrize("source", [None, "tickets"])
def test_a_half_copied_next_version_costs_the_table_nothing(mill, tmp_path, source):
    first = write_csv(tmp_path / "day-1.csv", multi_line(40))
    mill.run(first, source=source)
    whole, second = first.read_bytes(), tmp_path / "day-2.csv"
    if not source:
        first.unlink()
    second.write_bytes(whole[: len(whole) // 4 + 40])
    assert mill.run(tmp_path / "day-2*", source=source, prune=True).changes.removed == 0
    second.write_bytes(whole)
    assert counts(mill.run(prune=True)) == (0, 0, 40, 0)


@pytest.mark.parametrize("row", [0, 5])
def test_a_cut_cell_whose_lines_have_commas_gives_no_documents(mill, tmp_path, row):
    mail = "".join(f"Dear team, this is line {line} of mail {{}}\n" for line in range(9))
    table = write_csv(
        tmp_path / "a.csv", [{"id": own, "text": mail.format(*[own] * 9)} for own in range(9)]
    )
    table.write_bytes(table.read_bytes().partition(b"line 8 of mail %d" % row)[0])
    assert mill.run(table).tally.statuses == {"failed": 1} | ({"ok": row} if row else {})


def test_an_edit_is_an_update_also_in_a_file_that_breaks_off(mill, tmp_path):
    for text in ("The comet tail was bright.", "The comet tail was long."):
        lines = map(json.dumps, [*stories(3), {"id": "9", "text": text}])
        (tmp_path / "a.jsonl").write_text("\n".join([*lines, '{"id": "10", "te']))
        manifest = mill.run(tmp_path / "a.jsonl")
    assert counts(manifest) == (0, 1, 4, 0)


def test_an_id_stays_with_its_text_when_another_row_takes_it_too(mill, tmp_path):
    rows = stories(3)
    mill.run(write_csv(tmp_path / "a.csv", rows))
    mill.run(write_csv(tmp_path / "a.csv", [{"id": "2", "text": "The comet came."}, *rows]))
    assert {row["id"]: row["text"] for row in mill.rows("documents")}["2"] == rows[2]["text"]
