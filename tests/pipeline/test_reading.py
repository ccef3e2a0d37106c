"""What the readers find reaches the store, the summary and search."""

import json

from gistmill import open_store
from tests.mill import counts, stories, story, write_csv
from tests.readers.files import as_csv, as_docx
from tests.readers.test_mail import SENT, mail
from tests.traces import files_with


def test_structure_is_stored_and_code_is_found_but_gives_no_phrases(mill, tmp_path):
    write_csv(tmp_path / "in/a.csv", stories(8))
    parts = [("title", "Goals"), ("heading", "4 Rules"), ("heading", "4.1 Kicks")]
    parts += [("text", story("sport", 9)), ("row", "corner kick\tfrom the flag")]
    parts += [("code", "offside: {"), ("code", "linesman: true }")]
    (tmp_path / "in/b.docx").write_bytes(as_docx(parts))
    mill.run(tmp_path / "in")

    (row,) = (own for own in mill.rows("documents") if own["id"] == "b.docx")
    assert [
        (span["kind"], span["level"], row["text"][span["start"] : span["end"]])
        for span in json.loads(row["spans"])
    ] == [
        ("heading", 1, "4 Rules"),
        ("heading", 2, "4.1 Kicks"),
        ("row", 0, "corner kick | from the flag"),
        ("code", 0, "```\noffside: {\nlinesman: true }\n```"),
    ]
    (hit,) = open_store(str(mill.store)).search("linesman")
    assert (hit.id, "linesman" in hit.snippet) == ("b.docx", True)
    assert "linesman" not in str([mill.rows("phrases"), mill.rows("topics")])


def test_summary_names_the_prose_column_and_a_table_without_one_only_fails(mill, tmp_path):
    write_csv(tmp_path / "in/b.csv", [{"Body": row["text"]} for row in stories(6)])
    write_csv(tmp_path / "in/a.csv", [{"Town": "North", "Total": "3"}])
    summary = mill.run(tmp_path / "in")
    assert summary.notes[0].startswith('b.csv has no "text" column, so "Body" was read.')
    assert summary.tally.statuses == {"ok": 6, "failed": 1}


def test_sheet_saved_as_text_can_be_a_version_of_a_table(mill, tmp_path):
    rows = [["id", "text"], *([row["id"], row["text"]] for row in stories(6))]
    mill.run(write_csv(tmp_path / "a.csv", stories(6)), source="tickets")
    rows[1][1] += " It has changed."
    (tmp_path / "b.txt").write_bytes(as_csv(rows, delimiter="\t").encode("utf-16"))
    assert counts(mill.run(tmp_path / "b.txt", source="tickets")) == (0, 1, 5, 0)


def test_mail_keeps_its_sender_through_a_move_and_leaves_no_trace(mill, tmp_path):
    write_csv(tmp_path / "in/a.csv", stories(6))
    message = mail(story("sport", 7))
    message.add_attachment(story("cooking", 8), filename="c.txt")
    (tmp_path / "in/b.eml").write_bytes(bytes(message))
    mill.run(tmp_path / "in")
    moved = (tmp_path / "in/b.eml").rename(tmp_path / "in/d.eml")
    assert counts(mill.run(tmp_path / "in")) == (0, 0, 8, 0)
    rows = open_store(str(mill.store)).table("annotated").to_pylist()
    assert [(row["gistmill_id"], row["date"]) for row in rows if row["sender"]] == [
        ("d.eml", SENT),
        ("d.eml/c.txt", SENT),
    ]
    moved.unlink()
    mill.erase(moved)
    assert not files_with(tmp_path, ["north.example"])
