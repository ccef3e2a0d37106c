"""Tables that do not say how they are to be read."""

import io

import pytest

from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from tests.readers.files import FAN, PUMP, TABLE_WRITERS, as_csv, as_xlsx, read, read_one

TEXTS = [PUMP, FAN, "Насос переносит тепло из сада в дом.", "热泵把花园里的热量送进房子。"]
ROWS = [["id", "text"], *([str(number), text] for number, text in enumerate(TEXTS))]


def read_noting(name, content):
    content, notes = content.encode() if isinstance(content, str) else content, {}
    found = registry.read(
        io.BytesIO(content), name, len(content), InputSettings(), notes.setdefault
    )
    return list(found), list(notes)


STRAY = ['"Great pump', "A fan", 'The pipe is 2"', "A vent"]


def unquoted(separator):
    rows = [("id", "text"), *enumerate(STRAY, 1)]
    return "".join(f"{number}{separator}{text}\n" for number, text in rows)


def test_quotes_in_two_rows_of_a_tsv_join_nothing():
    documents, notes = read_noting("a.tsv", unquoted("\t"))
    assert ([row.text for row in documents], notes) == (STRAY, [])


def test_lines_that_quotes_join_in_a_csv_are_named():
    documents, (note,) = read_noting("a.csv", unquoted(","))
    assert [row.id for row in documents] == ["1", "4"]
    assert note.startswith("a.csv lines 2 to 4 were read as one row")


def test_fences_around_a_copied_table_are_no_rows():
    assert [row.text for row in read("a.csv", f"```csv\n{as_csv(ROWS)}```\n")] == TEXTS


def test_quotes_in_a_tsv_with_short_rows_join_nothing():
    text = 'id\ttext\tlabel\n1\t"Great pump\n2\tA fan\n3\tA pipe of 2"\tparts\n'
    assert [row.id for row in read("a.tsv", text)] == ["1", "2", "3"]


def test_quotes_in_different_columns_join_nothing():
    found = read("a.csv", 'id,text,size\n1,"Great pump,big\n2,A fan,small\n3,A pipe,2"\n')
    assert [row.id for row in found] == ["1", "2", "3"]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("text", [f"{PUMP}\n{PUMP}\n\n{FAN}", f"{FAN}\n{FAN}", f"{PUMP}\n{PUMP}"])
def test_quoted_cell_of_several_lines_needs_no_note(separator, order, text):
    rows = [row[::order] for row in [["id", "text"], ["1", text], ["2", FAN]]]
    documents, notes = read_noting("a.csv", as_csv(rows, delimiter=separator))
    assert ([row.text for row in documents], notes) == ([text, FAN], [])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
@pytest.mark.parametrize("above", [[], [["ChosenExamples of pumps", ""], ["", ""]]])
@pytest.mark.parametrize("header", ["text", "Comment"])
def test_sheet_saved_as_text_gives_its_rows(encoding, above, header):
    content = as_csv([*above, ["id", header], *ROWS[1:]], delimiter="\t").encode(encoding)
    assert [[row.id, row.text] for row in read("a.txt", content)] == ROWS[1:]


def test_sheet_of_one_column_saved_as_unicode_text_gives_its_rows():
    content = as_csv([row[1:] for row in ROWS], delimiter="\t").encode("utf-16")
    assert [row.text for row in read("a.txt", content)] == TEXTS


@pytest.mark.parametrize(
    "text",
    [
        f"Text\n{PUMP}\n{FAN}\n",
        f"Pumps\n\t{PUMP}\n\t{FAN}\n",
        f"{PUMP}\n\nid\ttext\n1\t{FAN}\n",
        f"1.\tScope\n1.1\t{PUMP}\n1.2\t{FAN}\n",
        f"Term\tMeaning\nPump\t{PUMP}\nFan\t{FAN}\n",
        f"1\t{PUMP}\n2\t{FAN}\n",
        f"Ann:\t{PUMP}\nBen:\t{FAN}\nCid:\t{FAN} {PUMP}\n",
        f"Part\tUse\nFan\t{FAN}\n\n{PUMP}\n{PUMP}\n",
    ],
)
def test_document_with_tabs_stays_a_document(text):
    assert read_one("a.txt", text).text == text


@pytest.mark.parametrize("suffix", TABLE_WRITERS)
def test_the_one_column_of_prose_is_read_and_named(suffix):
    rows = [["Customer", "Address", "State", "Subject", "Details"]] + [
        [f"Firm {n}", f"{n} Old Mill Road, North Town", "waits for a reply", f"Pump {n}", text]
        for n, text in enumerate(TEXTS * 2)
    ]
    documents, (note,) = read_noting(f"a{suffix}", TABLE_WRITERS[suffix](rows))
    assert [row.text for row in documents] == TEXTS * 2
    assert note.startswith(f'a{suffix} has no "text" column, so "Details" was read.')


def test_column_called_body_is_read_even_while_the_subjects_are_longer():
    assert read_one("a.csv", as_csv([["Subject", "Body"], [PUMP, "It hums."]])).text == "It hums."


def test_sheets_without_prose_are_passed_over():
    workbook = as_xlsx([["total"], [3]], [["What went wrong?"], [PUMP]])
    assert read_one("a.xlsx", workbook).text == PUMP


@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        ([["Question", "Answer"], [PUMP, FAN]], "Question"),
        ([["Town", "Link"], ["North Town", "https://a.example/how-to-fit-a-pump"]], "NAME"),
        ([["good", "Fine"], ["good", PUMP], ["bad", FAN]], "NAME"),
        ([[FAN], [PUMP]], "NAME"),
    ],
    ids=["two", "none", "no header", "one column and no header"],
)
def test_table_whose_prose_is_not_plain_names_the_remedy(rows, remedy):
    assert read_one("a.csv", as_csv(rows)).reason.endswith(f"Use --text-column {remedy}.")


def test_a_named_column_is_never_replaced():
    document = read_one("a.csv", as_csv([["Details"], [PUMP]]), text_column="Body")
    assert 'has no "Body" column' in document.reason
