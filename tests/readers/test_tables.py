import io
import json
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import split_list
from tests.readers.files import TABLE_WRITERS, as_csv, as_parquet, as_xlsx, read, read_one, records

ROWS = [
    ["id", "title", "text", "label", "Owner"],
    ["007", "Pumps", 'A pump moves heat; it is "cheap", too.\nSo is a fan.', "NA", " north "],
    ["008", "Насос", "Тепловой насос переносит тепло из сада в дом, и это выгодно.", "", "null"],
]
CHINESE_ROW = ["009", "热泵", "热泵把花园里的热量送进房子，而且耗电很少。", "家居", ""]


def cells(documents):
    return [document.columns for document in documents]


def check(name, content, **settings):
    registry.check(io.BytesIO(content.encode()), name, InputSettings(**settings))


@pytest.mark.parametrize("suffix", TABLE_WRITERS)
def test_cells_stay_as_typed(suffix):
    documents = read(f"a{suffix}", TABLE_WRITERS[suffix](ROWS))
    assert cells(documents) == records(ROWS)
    assert [(row.id, row.title, row.labels) for row in documents] == [
        ("007", "Pumps", ("NA",)),
        ("008", "Насос", ()),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1251"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_dialect_and_encoding_change_nothing(encoding, separator, line_end):
    rows = ROWS if encoding == "cp1251" else [*ROWS, CHINESE_ROW]
    text = as_csv(rows, delimiter=separator, lineterminator=line_end)
    assert cells(read("a.csv", text.encode(encoding))) == records(rows)


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_any_line_end_separates_rows(line_end):
    for name, text in [("a.csv", "text\nx\ny\n"), ("a.jsonl", '{"text":"x"}\n{"text":"y"}\n')]:
        assert [row.text for row in read(name, text.replace("\n", line_end))] == ["x", "y"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_title_above_the_header_and_empty_rows_are_skipped(suffix):
    rows = [["ChosenExamples of pumps, 2024"], [], ROWS[0], ROWS[1], [""] * 5, ROWS[2], []]
    assert cells(read(f"a{suffix}", TABLE_WRITERS[suffix](rows))) == records(ROWS)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.sampled_from('a ,;"\t\n\rЯ中\x85\u2028')), min_size=1, max_size=4))
def test_any_cell_comes_back_intact(texts):
    rows = [["id", "text"], *([str(number), text] for number, text in enumerate(texts))]
    for suffix in (".csv", ".jsonl", ".parquet"):
        found = read(f"a{suffix}", TABLE_WRITERS[suffix](rows), encoding="utf-8")
        assert [row.text for row in found] == texts


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_very_long_cell_is_read(suffix):
    text = "heat, pump\n" * 200_000
    assert read_one(f"a{suffix}", TABLE_WRITERS[suffix]([["text"], [text]])).text == text


def test_rows_are_streamed():
    file = io.BytesIO(b"id,text\n" + b"1,a heat pump\n" * 500_000)
    next(registry.read(file, "a.csv", len(file.getvalue()), InputSettings()))
    assert file.tell() < 2_000_000


def test_columns_are_named_in_any_case_and_texts_are_joined():
    text = "KEY,Summary,Body,Kind\n1,A pump.,It hums.,home\n"
    row = read_one("a.csv", text, id_column="key", text_column=["summary", "BODY"],
                   label_column="kind")  # fmt: skip
    assert (row.id, row.text, row.labels) == ("1", "A pump.\n\nIt hums.", ("home",))
    assert (list(row.columns), row.label_column) == (["KEY", "Summary", "Body", "Kind"], "Kind")


def test_blank_and_repeated_headers_lose_no_cell():
    assert list(read_one("a.csv", ",text,x,x\n0,pump,1,2\n").columns.values()) == [
        "0", "pump", "1", "2",
    ]  # fmt: skip


def test_empty_texts_are_rows_too():
    texts = ["", " ", None, "the of", "solar panels"]
    found = read("a.parquet", as_parquet([["text"], *([text] for text in texts)]))
    assert [(row.text, row.reason) for row in found] == [(text or "", None) for text in texts]


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
def test_typed_cells_are_spelt_as_a_person_would(suffix):
    rows = [["id", "text", "date", "share"], [12.0, "pump", date(2024, 2, 1), 0.1]]
    row = read_one(f"a{suffix}", TABLE_WRITERS[suffix](rows))
    assert row.columns == {"id": "12", "text": "pump", "date": "2024-02-01", "share": "0.1"}


def test_every_sheet_with_text_is_read_unless_one_is_named():
    workbook = as_xlsx([["total"], [3]], [["text"], ["pump"]], [["Text"], ["fan"]])
    assert [row.text for row in read("a.xlsx", workbook)] == ["pump", "fan"]
    assert read_one("a.xlsx", workbook, sheet="sheet3").text == "fan"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [list, lambda items: {"count": 2, "items": items}])
def test_json_array_is_read(wrap, indent):
    assert cells(read("a.json", json.dumps(wrap(records(ROWS)), indent=indent))) == records(ROWS)


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.csv", b"id,text\n1,pump\n2,heat,fan,air\n3,vent\n", "line 3"),
        ("a.csv", b"id,text\n1,pump\n2,\xff\n3,vent\n", "line 3"),
        ("a.jsonl", b'{"text":"pump"}\n{"text":\n{"text":"vent"}\n', "line 2"),
        ("a.jsonl", b'{"text":"pump"}\n7\n{"text":"vent"}\n', "line 2"),
        ("a.json", b'[{"text":"pump"},{"text":heat},{"text":"vent"}]', "item 2"),
    ],
)
def test_bad_row_costs_only_itself(name, content, place):
    first, bad, last = read(name, content, encoding="utf-8")
    assert (first.text, first.reason, last.text, last.reason) == ("pump", None, "vent", None)
    assert bad.reason.startswith(f"{name} {place} ")


def test_stray_quote_swallows_no_rows():
    found = read("a.csv", 'id,text\n1,"pump\n2,fan\n3,vent\n')
    assert [row.text for row in found] == ['"pump', "fan", "vent"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Headline,Body\na,b\n", r'no "text" column \(found: Headline, Body\).*--text-column Body'),
        ("text,label,labels\na,b,c\n", "both .* Use --label-column"),
        ("text,date\na,01/02/2024\n", "line 2 has the date 01/02/2024.*input.day_first"),
    ],
)
def test_unclear_table_names_the_cause_and_the_remedy(text, message):
    with pytest.raises(InputError, match=f"^a.csv .*{message}"):
        check("a.csv", text)
    assert read_one("a.csv", text).reason


def test_check_leaves_damaged_files_to_be_recorded():
    assert check("a.xlsx", "no workbook") is None


@pytest.mark.parametrize(
    "cell",
    ["2024-02-25", "2024-02-25T03:00:00+03:00", "25.02.2024", "2/25/24", "Feb 25, 2024", "20240225",
     "25 февраля 2024 г.", "2024年2月25日", "45347", "1708819200", "1708819200000"],
)  # fmt: skip
def test_date_is_understood(cell):
    assert read_one("a.csv", as_csv([["text", "date"], ["a", cell]])).date == datetime(2024, 2, 25)


def test_other_dates_or_a_setting_settle_day_and_month():
    text = "text,date\na,01/02/2024\n"
    assert read("a.csv", text + "b,25/02/2024\n")[0].date == datetime(2024, 2, 1)
    assert read_one("a.csv", text, day_first=False).date == datetime(2024, 1, 2)


@pytest.mark.parametrize(
    "cell", ["a; b", "a|b", "a, b", "a、b", '["a", "b"]', "['a' 'b']", "a;b;a"]
)
def test_list_is_split(cell):
    assert split_list(cell) == ("a", "b")


def test_comma_belongs_to_a_single_label():
    assert read_one("a.csv", 'text,label\na,"Food, drink"').labels == ("Food, drink",)
    assert read_one("a.csv", 'text,labels\na,"Food, drink"').labels == ("Food", "drink")


def test_rows_of_any_table_are_read_under_lower_case_headers():
    rows = registry.read_rows(io.BytesIO(b"ID;Label\n007;NA\n"), "a.csv", InputSettings())
    assert list(rows) == [{"id": "007", "label": "NA"}]
    with pytest.raises(InputError, match="line 2"):
        list(registry.read_rows(io.BytesIO(b'{"id":1}\n{'), "a.jsonl", InputSettings()))
