import copy
import io
import zipfile

import pptx
import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from gistmill.readers.prose.office import powerpoint
from tests.readers.files import FAN, PUMP, as_zip, paragraphs_of, read_one, saved
from tests.readers.office_files import TALK, deck, frame, legacy, open_document


def talk():
    slides = deck(["Heat pumps", "Anna Lee"], ["Contents", "Costs"], ["Costs", "It costs little."])
    slides.slides[2].notes_slide.notes_text_frame.text = "Name the price."
    return saved(slides)


def add_box(shapes, text, top):
    shapes.add_textbox(0, Cm(top), Cm(5), Cm(1)).text = text


TALKS = {
    "a.pptx": talk,
    "a.odp": lambda: open_document(TALK, "presentation"),
    "a.ppt": lambda: legacy("talk.ppt"),
}


@pytest.mark.parametrize("name", TALKS)
def test_first_slide_contents_and_notes_are_kept(name):
    document = read_one(name, TALKS[name]())
    assert document.title == "Heat pumps"
    lines = ["Anna Lee", "Contents", "Costs", "Costs", "It costs little.", "Name the price."]
    assert document.text.split("\n\n") == lines


@pytest.mark.parametrize("name", ["a.pptx", "a.odp"])
def test_titles_of_slides_are_headings(name):
    document = read_one(name, TALKS[name]())
    headings = [(span.level, document.text[span.start : span.end]) for span in document.spans]
    assert headings == [(1, "Contents"), (1, "Costs")]


def test_body_comes_first_and_then_shapes_groups_and_tables_from_the_top():
    slides = deck(["Power", PUMP])
    shapes = slides.slides[0].shapes
    add_box(shapes, "Bottom", 15)
    table = shapes.add_table(1, 2, 0, Cm(9), Cm(9), Cm(1)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Насос", "水泵"
    add_box(shapes.add_group_shape().shapes.add_group_shape().shapes, "Grouped", 6)
    assert paragraphs_of("a.pptx", saved(slides)) == [PUMP, "Grouped", "Насос | 水泵", "Bottom"]


def test_open_slide_is_read_from_the_top_without_its_margins():
    shapes = [
        frame(FAN, top=9),
        f"<draw:g>{frame(PUMP, top=4)}</draw:g>",
        frame("Acme", "footer", 18),
        frame("<text:page-number>1</text:page-number>", top=18),
        frame("Power", "title", 12),
    ]
    content = open_document(f"<draw:page>{''.join(shapes)}</draw:page>", "presentation")
    assert paragraphs_of("a.odp", content) == [PUMP, FAN]


def test_date_footer_number_and_the_templates_text_are_left_out():
    slides = deck(["Power", PUMP])
    slide = slides.slides[0]
    add_box(slide.shapes, "Acme template", 1)
    slides.slide_master.shapes._spTree.append(slide.shapes[-1]._element)
    for placeholder in list(slide.slide_layout.placeholders)[2:]:
        slide.shapes._spTree.append(copy.deepcopy(placeholder._element))
        slide.shapes[-1].text = "Acme 7"
    assert paragraphs_of("a.pptx", saved(slides)) == [PUMP]


def test_chart_gives_only_its_own_words():
    slides, data = deck(["Продажи", "Title: итоги"]), CategoryChartData()
    data.categories = ["Восток", "Запад"]
    data.add_series("Насосы", [1, 2])
    shapes = slides.slides[0].shapes
    chart = shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, Cm(5), Cm(5), data).chart
    chart.chart_title.text_frame.text = "Регионы"
    expected = ["Title: итоги", "Регионы", "Восток, Запад", "Насосы: 1, 2"]
    assert paragraphs_of("a.pptx", saved(slides)) == expected


@pytest.mark.parametrize(
    ("suffix", "media_type"),
    [
        (".ppsx", b"openxmlformats-officedocument.presentationml.slideshow.main"),
        (".pptm", b"ms-powerpoint.presentation.macroEnabled.main"),
        (".ppsm", b"ms-powerpoint.slideshow.macroEnabled.main"),
    ],
)
def test_shows_and_decks_with_macros_are_read(suffix, media_type):
    parts = parts_of(talk())
    usual = b"openxmlformats-officedocument.presentationml.presentation.main"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(usual, media_type)
    assert read_one(f"a{suffix}", as_zip(parts)).title == "Heat pumps"


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_deck_with_a_broken_slide_is_damaged():
    parts = parts_of(talk())
    parts["ppt/slides/slide3.xml"] = parts["ppt/slides/slide3.xml"].partition(b"little")[0]
    assert "is damaged" in read_one("a.pptx", as_zip(parts)).reason


def test_deck_with_too_much_markup_is_refused(monkeypatch):
    monkeypatch.setattr(powerpoint, "_MOST_XML_BYTES", 1000)
    assert "too large" in read_one("a.pptx", talk()).reason


def test_deck_of_pictures_asks_for_text_recognition():
    image, slides = io.BytesIO(), pptx.Presentation()
    Image.new("L", (8, 8)).save(image, "png")
    slides.slides.add_slide(slides.slide_layouts[6]).shapes.add_picture(image, 0, 0)
    assert "OCR" in read_one("a.pptx", saved(slides)).reason
