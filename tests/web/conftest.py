import pytest

from gistmill.web.page import render_report
from tests.mill import Mill, stories, story, write_csv
from tests.web import pages


@pytest.fixture(scope="package")
def mixed(tmp_path_factory):
    """A second snapshot, with dates, labels, a filter, three languages and bad input."""
    folder = tmp_path_factory.mktemp("report")
    mill, inputs = Mill(folder / "store"), folder / "input"
    blank = {"title": "", "label": "", "date": "2026-03-02"}
    known = stories(60, labelled=True)
    known += [
        {"id": f"m{n}", "text": story("astronomy", n), "label": pages.MARKUP} for n in range(12)
    ]
    dated = [blank | row | {"date": f"2026-0{n % 3 + 1}-15"} for n, row in enumerate(known)]
    write_csv(inputs / "first.csv", dated)
    (inputs / "<i>broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    settings = {"filter.labels": ["sport"], "topics.count": 3}
    mill.run(inputs, settings=settings)
    write_csv(inputs / "second.csv", [blank | row for row in pages.ARRIVALS])
    mill.run(inputs, settings=settings)
    return mill


@pytest.fixture
def open_report(browser, tmp_path):
    def open_report(snapshot, **options):
        path = tmp_path / "report.html"
        path.write_text(render_report(snapshot), "utf-8")
        return pages.opened(browser, path, **options)

    return open_report
