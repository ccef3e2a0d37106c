import csv
import io
import json
from datetime import date

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from gistmill.results import workbook
from gistmill.results.formats import write_csv, write_jsonl
from gistmill.results.workbook import write_xlsx

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-5+cmd|' /C calc'!A0"]
LITERALS = ["-5", "+1.5", "-1e-3", "007", "12345678901234567890", "-", "机器", "сеть", 'a,"b"\nc']


def written(write, **columns):
    file = io.BytesIO()
    write(pa.table(columns).to_reader(), file)
    return io.BytesIO(file.getvalue())


def sheets(file):
    book = CalamineWorkbook.from_filelike(file)
    opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return {sheet.name: sheet.to_python() for sheet in opened}


def test_csv_defuses_formulas_and_leaves_other_text_as_typed():
    content = written(write_csv, **{"=header": FORMULAS + LITERALS}).read()
    assert content.startswith(b"\xef\xbb\xbf") and content.count(b"\xef\xbb\xbf") == 1
    cells = [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))]
    assert cells == [f"'{text}" for text in ["=header", *FORMULAS]] + LITERALS


def test_a_sheet_joins_lists_and_spreads_structs():
    signals = pa.array([{"form": 0.3}], pa.struct({"form": pa.float32()}))
    content = written(write_csv, words=[["a", "b"]], signals=signals, label=[None]).read()
    assert content.decode("utf-8-sig").splitlines() == ["words,signals.form,label", "a; b,0.3,"]


def test_json_lines_have_short_decimals_and_no_stray_line_ends():
    text = "a\u2028b\x85c\x1b[0m 机器"
    content = written(write_jsonl, text=[text], score=np.float32([0.3])).read().decode()
    assert [json.loads(line) for line in content.splitlines()] == [{"text": text, "score": 0.3}]
    assert "机器" in content


def test_xlsx_keeps_every_text_as_text():
    texts = [*FORMULAS, *LITERALS, "{=A1}", "https://example.com", "<r>a & b</r>", " spaced "]
    sheet = openpyxl.load_workbook(written(write_xlsx, text=texts)).active
    cells = [row[0] for row in sheet.iter_rows(min_row=2)]
    assert [cell.value for cell in cells] == texts
    assert {cell.data_type for cell in cells} == {"s"}


def test_xlsx_spells_out_a_date_before_its_calendar():
    days = [date(1812, 9, 7), date(2026, 3, 1)]
    assert sheets(written(write_xlsx, day=days))["results"][1:] == [["1812-09-07"], [days[1]]]


def test_xlsx_keeps_control_characters():
    texts = ["a\x00b\x07c\x1b", "one\r\ntwo", "_x0041_"]
    assert sheets(written(write_xlsx, text=texts))["results"][1:] == [[text] for text in texts]


@pytest.mark.parametrize("text", ["word " * 20_000 + "end", "😀" * 20_000], ids=["ascii", "emoji"])
def test_xlsx_continues_a_long_text_on_another_sheet(text):
    book = sheets(written(write_xlsx, id=["a", "b"], text=["short", text]))
    start, marker, _ = book["results"][2][1].partition(" [continued")
    rest = book["long texts"][1:]
    assert marker and start + "".join(piece for *_, piece in rest) == text
    assert {(sheet, cell) for sheet, cell, _ in rest} == {("results", "B3")}
    cells = [book["results"][2][1], *(piece for *_, piece in rest)]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767


def test_xlsx_continues_a_full_sheet_under_the_same_header(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    assert sheets(written(write_xlsx, n=[1, 2, 3, 4])) == {
        "results": [["n"], [1], [2]],
        "results 2": [["n"], [3], [4]],
    }
