"""The user's own columns come back with the types that their files gave them."""

import csv
import json
from datetime import date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gistmill import open_store
from gistmill.readers.tables.cells import typed_cell
from gistmill.results.cell_types import ColumnType, typed_cells
from tests.mill import Mill, counts, stories, take_delivered, write_csv

BERLIN = ZoneInfo("Europe/Berlin")
TEXTS = [row["text"] for row in stories(3)]
TABLE = pa.table(
    {
        "id": [1, 2, 3],
        "text": TEXTS,
        "count": [-(2**63), None, 123_456_789_012],
        "share": [1.0, None, float("inf")],
        "done": [True, None, False],
        "day": [date(2026, 3, 1), None, date(1850, 1, 1)],
        "at": [datetime(2026, 3, 1), None, datetime(2026, 3, 1, 9, 30, 5)],
        "zoned": [datetime(2026, 1, 1, tzinfo=BERLIN), None, datetime(2026, 7, 1, tzinfo=BERLIN)],
        "hour": [time(9, 30), None, time(0)],
        "price": pa.array(
            [Decimal("19.90"), None, Decimal("12345678901234567890.12")], pa.decimal128(38, 2)
        ),
        "code": ["12", None, "13"],
        "note": ["", None, "007"],
        "tags": [["a", "b; c"], None, []],
        "meta": [{"n": 1, "sizes": [0.5]}, None, {"n": None, "sizes": []}],
        "unknown": pa.nulls(3, pa.int64()),
        "nothing": pa.nulls(3),
    }
)


def own_columns(mill, names):
    return open_store(mill.store.url).table("annotated").select(names)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A function from a suffix to the export of a Parquet file's store."""
    folder = tmp_path_factory.mktemp("typed")
    pq.write_table(TABLE, folder / "in.parquet")
    mill = Mill(folder / "store")
    mill.run(folder / "in.parquet", output=folder / "out", settings={"output.format": "parquet"})

    def export(suffix):
        open_store(mill.store.url).export("annotated", folder / f"export{suffix}")
        return folder / f"export{suffix}"

    return export


def test_parquet_comes_back_as_it_was_in_exports_and_deliveries(exported):
    export = exported(".parquet")
    for path in (export, *export.parent.glob("out/*.parquet")):
        assert pq.read_table(path, columns=TABLE.column_names).equals(TABLE)
    assert path != export


def test_json_lines_have_every_type_that_json_has(exported):
    lines = exported(".jsonl").read_text().splitlines()
    first, blank, last = (json.loads(line, parse_constant=pytest.fail) for line in lines)
    assert list(first.values())[2:16] == [
        *(-(2**63), 1.0, True, "2026-03-01", "2026-03-01T00:00:00", "2026-01-01T00:00:00+01:00"),
        *("09:30:00", 19.9, "12", "", ["a", "b; c"], {"n": 1, "sizes": [0.5]}, None, None),
    ]
    assert set(list(blank.values())[2:16]) == {None}
    assert (last["share"], last["price"]) == ("Infinity", "12345678901234567890.12")


def test_xlsx_has_text_only_where_excel_would_lose_something(exported):
    _, first, blank, last = openpyxl.load_workbook(exported(".xlsx")).active.values
    assert first[2:14] == (
        *(str(-(2**63)), 1, True, datetime(2026, 3, 1), datetime(2026, 3, 1)),
        *("2026-01-01 00:00:00+01:00", time(9, 30), 19.9, "12", None),
        *('["a", "b; c"]', '{"n": 1, "sizes": [0.5]}'),
    )
    assert set(blank[2:16]) == {None}
    assert last[2:6] == (123_456_789_012, "inf", False, "1850-01-01")
    assert last[9] == "12345678901234567890.12"


def test_csv_spells_the_cells_as_they_were_read(exported):
    _, first, *_ = csv.reader(exported(".csv").read_text("utf-8-sig").splitlines())
    assert first[3:7] == ["1", "true", "2026-03-01", "2026-03-01"]
    assert first[9:13] == ["19.90", "12", "", '["a", "b; c"]']


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
def test_a_data_frame_comes_back_as_pandas_reads_its_file(mill, tmp_path, suffix):
    frame = pd.DataFrame(
        {
            "text": TEXTS,
            "count": [1, 2, 3],
            "share": [1, 0.5, None],
            "done": [True, False, True],
            "at": pd.to_datetime(["2026-03-01 00:00", "2026-03-01 09:30", None]).as_unit("us"),
            "note": ["a", None, "007"],
        }
    )
    path = tmp_path / f"in{suffix}"
    frame.to_excel(path, index=False) if suffix == ".xlsx" else frame.to_parquet(path)
    mill.run(path)
    pd.testing.assert_frame_equal(own_columns(mill, list(frame)).to_pandas(), frame)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([1, 2.5, None], pa.float64()),
        ([2**63 - 1, 1], pa.int64()),
        ([2**64 + 1, 1], pa.decimal128(38, 0)),
        ([date(2026, 3, 1), date(2026, 3, 2)], pa.date32()),
        ([[1], [2.5], []], pa.list_(pa.float64())),
        ([[{"a": 2**70}]], pa.list_(pa.struct({"a": pa.decimal128(38, 0)}))),
        ([2**53 + 1, 0.5], None),
        ([10**38], None),
        ([1, True], None),
        ([7, "007"], None),
        ([[1.5, True]], None),
        ([["a"], {"a": 1}], None),
        ([{"a": 1}, {"a": "1"}], None),
        ([{}], None),
        ([{str(key): 1} for key in range(300)], None),
        ([json.loads("[" * 200 + "]" * 200)], None),
    ],
)
def test_a_column_takes_a_type_that_changes_no_cell_or_else_is_text(values, kind):
    cells, column = list(map(typed_cell, values)), ColumnType()
    for cell in cells:
        column.add([cell], [getattr(cell, "kind", "str")])
    assert column.arrow() == (kind or pa.string())
    assert typed_cells(cells, column.arrow()).to_pylist() == (values if kind else cells)


def test_csv_stays_text_and_so_does_a_column_that_it_shares(mill, tmp_path):
    sheet = write_csv(tmp_path / "a.csv", [{"text": TEXTS[0], "code": "007", "size": "1"}])
    rows = [{"text": TEXTS[1], "code": 7, "big": 2**70, "meta": {"a": 1}}]
    rows += [{"text": TEXTS[2], "code": None, "meta": {"b": True}}]
    mill.run(sheet, write_lines(tmp_path / "b.jsonl", rows), output=tmp_path / "out")
    expected = {
        "code": ["007", "7", None],
        "size": ["1", None, None],
        "big": [None, 2**70, None],
        "meta": [None, {"a": 1, "b": None}, {"a": None, "b": True}],
    }
    assert own_columns(mill, list(expected)).to_pydict() == expected
    delivered = take_delivered(tmp_path / "out")
    assert {name: [row[name] for row in delivered] for name in expected} == expected


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_cell_that_only_changes_its_type_is_no_update(mill, tmp_path, has_ids):
    rows = [{"id": n} if has_ids else {} for n in range(3)]
    rows = [row | {"text": text, "size": 5} for row, text in zip(rows, TEXTS, strict=True)]
    spelt = [{name: str(cell) for name, cell in row.items()} for row in rows]
    mill.run(write_lines(tmp_path / "a.jsonl", spelt), output=tmp_path / "out")
    before = take_delivered(tmp_path / "out")
    assert counts(mill.run(write_lines(tmp_path / "a.jsonl", rows))) == (0, 0, 3, 0)
    assert not list((tmp_path / "out").iterdir())
    assert [row["size"] for row in before] == ["5"] * 3
    assert own_columns(mill, ["size"]).to_pydict() == {"size": [5] * 3}
    assert {row["snapshot"] for row in mill.rows("documents")} == {1}
