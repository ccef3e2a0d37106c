import json
import random
from collections import defaultdict

import lxml.html
import pyarrow as pa
import pytest

from gistmill.results.snapshot import Snapshot
from gistmill.storage.objects import Ref, table_bytes
from gistmill.web import documents as shown
from gistmill.web.page import render_report
from tests.mill import stories, story, write_csv
from tests.web.pages import repeated


def parse(snapshot):
    return lxml.html.fromstring(render_report(snapshot))


def text_of(element):
    return " ".join(element.text_content().split())


def sections(page):
    return page.xpath("//section/@id")


def shelved(page):
    return json.loads(page.get_element_by_id("shown-data").text)


def test_a_run_with_everything_has_every_section(mixed):
    page = parse(mixed.snapshot)
    assert sections(page) == ["topics", "timeline", "labels", "filters", "documents", "problems"]
    assert {"Leaderboard", "Confusion matrix", "EHFS features"} <= set(page.xpath("//h3/text()"))
    assert "Added by this run6" in text_of(page.get_element_by_id("overview"))
    problems = text_of(page.get_element_by_id("problems"))
    assert all(row["reason"] in problems for row in mixed.rows("documents") if row["reason"])


def test_sections_with_nothing_to_show_are_absent(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(12)))
    html = render_report(mill.snapshot)
    assert sections(lxml.html.fromstring(html)) == ["topics", "documents"]
    assert "Chart.js" not in html
    assert "This report holds a sample" not in html


def test_a_collection_of_empty_texts_gives_only_their_reasons(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", [{"id": "1", "text": "the of"}]))
    assert sections(parse(mill.snapshot)) == ["problems"]


def test_notes_are_shown_as_text(mixed):
    manifest = mixed.snapshot.manifest.model_copy(update={"notes": ["<b>a.csv</b> repeats ids."]})
    page = parse(Snapshot(mixed.store, manifest))
    assert page.xpath("//ul[@class='notes']/li/text()") == ["<b>a.csv</b> repeats ids."]


def test_two_sources_with_the_same_ids_keep_their_own_results(mill, tmp_path):
    for theme in ("sport", "cooking"):
        write_csv(tmp_path / "input" / f"{theme}.csv", stories(6, themes=[theme]))
    mill.run(tmp_path / "input")
    tables = shelved(parse(mill.snapshot))
    texts, phrases = tables["documents"]["text"], tables["phrases"]
    assert len(texts) == 12
    columns = (phrases[name] for name in ("document", "phrase", "start", "end"))
    for document, phrase, start, end in zip(*columns, strict=True):
        assert texts[document][start:end] == phrase


def test_typical_documents_belong_to_their_topic(mixed):
    page, weights = parse(mixed.snapshot), defaultdict(dict)
    for row in mixed.rows("document_topics"):
        weights[row["id"]][f"topic-{row['topic']}"] = row["weight"]
    ids = shelved(page)["documents"]["id"]
    for topic in page.find_class("topic"):
        typical = [ids[int(number)] for number in topic.xpath(".//@data-document")]
        assert len(typical) == 4
        assert all(weights[own][topic.get("id")] > 0.5 for own in typical)


def test_a_long_text_is_cut_and_short_ones_are_not(mill, tmp_path):
    long = " ".join(story("sport", number) for number in range(500))
    mill.run(write_csv(tmp_path / "a.csv", [*stories(3), {"id": "long", "text": long}]))
    page = parse(mill.snapshot)
    documents = shelved(page)["documents"]
    cut = {own for own, flag in zip(documents["id"], documents["excerpt"], strict=True) if flag}
    assert cut == {"long"}
    assert "cut to an excerpt" in text_of(page.get_element_by_id("documents"))


@pytest.mark.parametrize("filler", ["снег и лёд ", "<<<<<<<<<< "])
def test_200_000_documents_take_under_15_megabytes(mill, tmp_path, filler):
    draw = random.Random(0)
    rows = [
        row | {"text": f"{row['text']} {filler * 400} {draw.randbytes(500).hex()}"}
        for row in stories(250)
    ]
    mill.run(write_csv(tmp_path / "a.csv", rows))
    html = render_report(repeated(mill.snapshot, 200_000))
    assert len(html.encode()) < 15_000_000
    assert "of 200,000 analysed documents" in html
    assert "cut to an excerpt" in html


def test_a_sample_holds_what_the_run_added(mixed, monkeypatch):
    monkeypatch.setattr(shown, "MOST_DOCUMENTS", 60)
    ids = shelved(parse(mixed.snapshot))["documents"]["id"]
    assert len(ids) == 60
    assert {"markup", "formula", "astral", "zh", "ru"} <= set(ids)


def with_report_tables(mill, **tables):
    """Return the snapshot as if training had stored these tables."""
    manifest, report_tables = mill.snapshot.manifest, {}
    for name, rows in tables.items():
        content = table_bytes(pa.Table.from_pylist(rows))
        mill.store.write(name, content)
        report_tables[name] = Ref(path=name, size=len(content))
    labels = manifest.models.labels.model_copy(update={"report_tables": report_tables})
    models = manifest.models.model_copy(update={"labels": labels})
    return Snapshot(mill.store, manifest.model_copy(update={"models": models}))


def test_a_matrix_of_90_classes_has_each_count_in_its_cell(mixed):
    hits = [{"label": f"c{n:02}", "predicted": f"c{n:02}", "count": 9} for n in range(90)]
    misses = [
        {"label": "c03", "predicted": "c70", "count": 4},
        {"label": "c05", "predicted": None, "count": 2},
    ]
    page = parse(with_report_tables(mixed, confusion=hits + misses))
    rows = page.find_class("matrix")[0].xpath("tbody/tr")
    cells = [[cell.text for cell in row.xpath("td")] for row in rows]
    assert (len(cells), cells[3][3], cells[3][70], cells[70][3]) == (91, "9", "4", None)
    assert cells[5][90] == "2"
    mistakes = page.find_class("mix-ups")[0].xpath("tbody/tr/th")
    assert [text_of(row) for row in mistakes] == ["c03 → c70", "c05 → no label"]


def test_the_curve_is_drawn_and_signatures_are_listed(mixed, open_report):
    unvalidated = {"validation_loss": None, "validation_accuracy": None}
    curve = [
        {"epoch": n, "loss": 1 / n, "accuracy": n / 4, "kept": n == 2} | unvalidated
        for n in (1, 2, 3)
    ]
    signatures = [{"label": "sport", "words": ["goal", "kick"], "signature": 1.5}]
    with open_report(with_report_tables(mixed, curve=curve, signatures=signatures)) as page:
        drawn = page.evaluate("Chart.getChart('curve-chart').data.datasets.map(own => own.data)")
        assert drawn == [[1, 1 / 2, 1 / 3], [0.25, 0.5, 0.75]]
        assert page.locator(".theme").text_content() == "goal, kick+1.50"
