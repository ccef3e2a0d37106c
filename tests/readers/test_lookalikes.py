"""Content that looks like a cover, a title, code or a list of contents, and is none."""

import pytest

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind
from gistmill.readers.cleaning.compose import compose
from tests.readers.files import FAN, PUMP
from tests.readers.test_cleaning import CONTENTS, kept_of


def as_written(texts):
    return [text.replace("\t", " | ") for text in texts]


@pytest.mark.parametrize("after", [["© 2024 Northwind", ""], ["", *CONTENTS]])
@pytest.mark.parametrize(
    "page",
    [
        ["Decision\tOwner", "Replace the boiler\tTom", "March\t2024"],
        ["Борщ со сметаной", "350", "Компот из вишни", "90"],
        ["Pumps at half price", "12 March 2024", "Free delivery", "Open all day"],
        ["Welding of pressure vessels"],
        ["Supplier is Northwind Ltd"],
    ],
    ids=["table", "menu", "flyer", "subject", "decision"],
)
def test_first_page_keeps_what_it_says(page, after):
    assert kept_of(*page, *after, PUMP) == [*as_written(page), PUMP]


@pytest.mark.parametrize(
    "line",
    ["University of Northwind", "ООО «Северный ветер»", "北风有限公司", "Rev. 2", "5 мая 2024 г."],
)
def test_cover_loses_its_publisher_date_and_release(line):
    assert kept_of("Fitting guide", line, "", *CONTENTS, PUMP) == ["Fitting guide", PUMP]


@pytest.mark.parametrize(
    "texts",
    [
        ["Contents", "Pump unit 1", "Hose clamps 2", "Screws 8"],
        ["Содержание", "Белки 12", "Жиры 20"],
        ["Change control", "Date\tChange", "01.02.2024\tMove the boiler to the cellar"],
        ["Bring your passport(s);", "Proof of address;", "Your certificate(s);"],
        ["护照(原件);", "两张照片;", "户口本(复印件);"],
        ["{Name}", "Your order has shipped", "{Signature}"],
        ["price = what you pay", "Long horizons", "value = what you get"],
        ["return the packaging;", "import duties;"],
    ],
    ids=lambda texts: texts[0],
)
def test_lines_are_neither_left_out_nor_fenced(texts):
    assert kept_of(FAN, *texts, PUMP) == [FAN, *as_written(texts), PUMP]


def test_change_control_that_lists_versions_is_left_out():
    assert kept_of(FAN, "Change control", "1.0\t2024-02-01\tApproved") == [FAN]


def test_short_sentences_in_a_fixed_pitch_are_prose_and_commands_are_code():
    texts = ["Pump broken again", "Насос не работает.", "水泵坏了，请派人"]
    notes = [Block(text, Kind.CODE) for text in texts]
    found = compose([Block(PUMP), *notes, Block(PUMP), Block("make install", Kind.CODE)])
    assert found.text.split("\n\n") == [PUMP, *texts, PUMP, "```\nmake install\n```"]


@pytest.mark.parametrize("points", [0, 50])
@pytest.mark.parametrize(
    ("initial", "rest"),
    [("H", "arbour cranes lift the boxes."), ("К", "раны грузят суда в порту.")],
)
def test_lone_letter_begins_the_word_after_it(initial, rest, points):
    found = compose([Block(initial, prominence=points), Block(rest)])
    assert found == ("", initial + rest, ())


@pytest.mark.parametrize(
    ("initial", "points", "text"),
    [("B", 50, "boilers burn gas to make heat."), ("B", 0, "pumps are quiet at night."),
     ("H", 50, FAN)],
)  # fmt: skip
def test_letter_that_begins_no_word_stays_apart_and_is_no_title(initial, points, text):
    found = compose([Block(initial, prominence=points), Block(text)])
    assert found[:2] == ("", f"{initial}\n\n{text}")


def test_marked_drop_cap_without_a_paragraph_is_kept():
    found = compose([Block(PUMP), Block("港", Kind.DROP_CAP), PAGE_BREAK])
    assert found == ("", f"{PUMP}\n\n港", ())


@pytest.mark.parametrize(("points", "title"), [(11, ""), (20, "Fans")])
def test_heading_after_prose_is_the_title_only_if_it_is_large(points, title):
    assert compose([Block(PUMP), Block("Fans", prominence=points), Block(FAN)]).title == title
