import pytest
from playwright.sync_api import expect

from tests.web.pages import MARKUP, repeated


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    return page.locator("#results button")


def test_a_reader_searches_and_opens_a_document_and_a_topic(mixed, open_report):
    with open_report(mixed.snapshot) as page:
        expect(page.get_by_role("status")).to_have_text("77 documents")
        holders = [row for row in mixed.rows("documents") if "olive oil" in row["text"]]
        results = search(page, '"Olive oil"')
        expect(page.get_by_role("status")).to_have_text(f"{len(holders)} documents")
        expect(results.first.locator("mark").first).to_have_text("olive oil")

        results.first.click()
        expect(page.get_by_role("dialog")).to_contain_text("olive oil")
        page.get_by_role("button", name="Close").click()

        topic = page.locator(".topic").nth(1)
        topic.locator("summary").click()
        topic.locator("[data-document]").first.click()
        name = topic.locator("summary b").inner_text()
        expect(page.locator("dialog .scored").first).to_contain_text(name)
        page.keyboard.press("Escape")
        topic.get_by_role("button", name="Browse this topic").click()
        expect(page.locator("[name=topic] option:checked")).to_have_text(name)
        expect(page.get_by_role("searchbox")).to_be_empty()


def test_search_and_reading_work_by_keyboard(mixed, open_report):
    with open_report(mixed.snapshot) as page:
        page.keyboard.press("/")
        page.keyboard.type("turbines")
        result = page.locator("#results button")
        for _ in range(page.locator("#finder select:visible").count() + 2):
            page.keyboard.press("Tab")
        expect(result).to_be_focused()
        expect(result).to_have_css("outline-style", "solid")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("Wind turbines")
        page.keyboard.press("Escape")
        expect(result).to_be_focused()


@pytest.mark.parametrize(
    ("document", "query", "language"),
    [("astral", "turbine", "en"), ("zh", "医疗", "zh"), ("ru", "УЧЕНЫЕ", "ru")],
)
def test_phrases_are_marked_where_they_stand(mixed, open_report, document, query, language):
    (row,) = [row for row in mixed.rows("documents") if row["id"] == document]
    phrases = [own for own in mixed.rows("phrases") if own["id"] == document]
    written = {row[own["field"]][own["start"] : own["end"]] for own in phrases}
    with open_report(mixed.snapshot) as page:
        search(page, query).click()
        text = page.locator(f"dialog .text:lang({language})")
        assert text.text_content() == row["text"]
        assert set(text.locator("mark").all_text_contents()) <= written
        assert row[phrases[0]["field"]][phrases[0]["start"] : phrases[0]["end"]] in (
            page.locator("dialog mark").all_text_contents()
        )


def test_documents_show_their_strong_chains(mixed, open_report):
    chain = mixed.rows("chains")[0]
    (row,) = [row for row in mixed.rows("documents") if row["id"] == chain["id"]]
    with open_report(mixed.snapshot) as page:
        search(page, f'"{row["text"]}"').first.click()
        for word in chain["words"]:
            expect(page.locator("dialog .chains p").first).to_contain_text(word)


def test_markup_in_titles_texts_labels_and_queries_stays_text(mixed, open_report):
    with open_report(mixed.snapshot) as page:
        expect(page.locator("#problems")).to_contain_text("<i>broken.pdf")
        page.locator("#labels").get_by_role("button", name=MARKUP).click()
        expect(page.locator("#results .tag").first).to_have_text(MARKUP)
        page.get_by_role("button", name="Clear").click()
        for title in (MARKUP, "=1+1"):
            search(page, f'"{title}"').click()
            expect(page.locator("dialog h2")).to_have_text(title)
            page.keyboard.press("Escape")
        expect(search(page, r'[(\ *?" ')).to_have_count(0)
        expect(page.locator("img")).to_have_count(0)


def test_new_documents_and_matches_can_be_browsed(mixed, open_report):
    with open_report(mixed.snapshot) as page:
        page.get_by_role("button", name="Browse the new documents").click()
        expect(page.locator("#results .badge")).to_have_count(5)
        page.get_by_role("button", name="Browse the matches").click()
        expect(page.get_by_role("status")).to_have_text(f"{len(mixed.rows('matches'))} documents")
        page.get_by_role("button", name="Show more").click()
        expect(page.locator("#results button")).to_have_count(20)


def test_the_chart_follows_the_ticked_topics(mixed, open_report):
    with open_report(mixed.snapshot, color_scheme="dark") as page:
        names = page.locator("#timeline-topics label").all_inner_texts()
        page.get_by_role("checkbox").first.uncheck()
        chart = "Chart.getChart('timeline-chart').data.datasets.map(own => own.label)"
        assert page.evaluate(chart) == [*names[1:], "Documents"]


def test_a_phone_never_scrolls_sideways(mixed, open_report):
    with open_report(mixed.snapshot, viewport={"width": 340, "height": 700}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        search(page, "alert").click()
        assert page.locator("dialog").evaluate("dialog => dialog.scrollWidth") == 340


def test_a_sample_is_called_a_sample(mixed, open_report):
    with open_report(repeated(mixed.snapshot, 5000)) as page:
        expect(page.locator("#documents")).to_contain_text("a sample: 4,000 of 4,928")
        expect(page.get_by_role("status")).to_have_text("4,000 documents in the sample")
