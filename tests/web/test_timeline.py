from datetime import date, timedelta

import lxml.html
import pytest

from gistmill.web.page import render_report
from gistmill.web.timeline import read_timeline
from tests.mill import stories, story, write_csv


def timeline_of(mill, folder, dates):
    rows = [row | {"date": day} for row, day in zip(stories(len(dates)), dates, strict=True)]
    mill.run(write_csv(folder / "a.csv", rows), settings={"run.partition_characters": 20_000})
    return read_timeline(mill.snapshot, mill.rows("topics"))


def test_a_steady_share_is_flat_with_the_counts_beside_it(mill, tmp_path):
    days = [f"2026-01-{n % 31 + 1:02}" for n in range(100)]
    days += [f"2026-02-{2 * n + 1:02}" for n in range(10)]
    rows = [
        {"text": story("sport" if n % 10 < 3 else "cooking", n), "date": day}
        for n, day in enumerate(days)
    ]
    mill.run(write_csv(tmp_path / "a.csv", rows), settings={"topics.count": 2})
    section = lxml.html.fromstring(render_report(mill.snapshot)).get_element_by_id("timeline")
    table = [[cell.text_content() for cell in row][1:] for row in section.iter("tr")]
    assert table == [
        ["Jan 2026", "Feb 2026"],
        ["100", "10"],
        ["70% (70)", "70% (7)"],
        ["30% (30)", "30% (3)"],
    ]


def test_a_month_without_documents_is_a_gap_and_undated_ones_are_left_out(mill, tmp_path):
    timeline = timeline_of(mill, tmp_path, ["2026-01-10", "2026-03-10", ""] * 40)
    assert timeline.periods == ["Jan 2026", "Feb 2026", "Mar 2026"]
    assert timeline.documents == [40, 0, 40]
    assert all(series.shares[1] is None for series in timeline.series)
    assert sum(series.shares[0] for series in timeline.series) == pytest.approx(1, abs=1e-3)


def test_a_mistyped_year_does_not_stretch_the_axis(mill, tmp_path):
    days = [date(2026, 1, 5) + timedelta(n % 21) for n in range(120)]
    timeline = timeline_of(mill, tmp_path, [date(1926, 1, 4), *days])
    assert timeline.unit == "week"
    assert timeline.periods == ["4 Jan 1926", "5 Jan 2026", "12 Jan 2026", "19 Jan 2026"]


def test_one_day_is_no_timeline(mill, tmp_path):
    assert timeline_of(mill, tmp_path, ["2026-01-10"] * 6) is None
