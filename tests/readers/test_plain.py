import textwrap

import pytest

from tests.readers.files import FAN, PUMP, paragraphs_of, read_one


def test_text_file_keeps_its_own_offsets():
    text = "Pumps\n\n  A pump allows the classifi-\ncation of heat,\nand a well-\nknown fan too.\n"
    document = read_one("README", text.replace("\n", "\r\n"))
    assert document.title == "Pumps"
    assert {"classification", "well-known"} < set(document.text.split())
    assert [document.text.index(word) for word in ("pump", "heat", "fan")] == [
        text.index(word) for word in ("pump", "heat", "fan")
    ]


def test_wrapped_chinese_is_rejoined_and_a_list_of_headlines_is_not():
    text = "机器学习改变了医疗，机器学习也需要大量的数据和计算。" * 6
    assert paragraphs_of("a.txt", "\n".join(textwrap.wrap(text, 25))) == [text]
    headlines = "北方城市今年冬天开始用热泵供暖\n" * 8
    assert read_one("a.txt", headlines).text == headlines


def headings(text):
    document = read_one("a.txt", text)
    return [
        (s.level, document.text[s.start : s.end]) for s in document.spans if s.kind == "heading"
    ]


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["=====\nPumps\n=====", "Seals\n=====", "Rings\n~~~~~", "Fans\n===="],
         [(1, "Pumps"), (2, "Seals"), (3, "Rings"), (2, "Fans")]),
        (["# Pumps", "## Seals ##", "# Fans"], [(1, "Pumps"), (2, "Seals"), (1, "Fans")]),
        (["1 Scope", "2 Pumps\n\n2.1 Seals", "  2.1.1 Rings", "3 Fans"],
         [(1, "1 Scope"), (1, "2 Pumps"), (2, "2.1 Seals"), (3, "2.1.1 Rings"), (1, "3 Fans")]),
        (["Глава 1. Насосы", "Статья 1. Срок", "Статья 2. Цена", "Глава 2. Вентиляторы"],
         [(1, "Глава 1. Насосы"), (2, "Статья 1. Срок"), (2, "Статья 2. Цена"),
          (1, "Глава 2. Вентиляторы")]),
        (["一、总则", "（一）范围", "（二）术语", "二、水泵"],
         [(1, "一、总则"), (2, "（一）范围"), (2, "（二）术语"), (1, "二、水泵")]),
        (["1. Definitions.", "2. Terms of Payment."],
         [(1, "1. Definitions."), (1, "2. Terms of Payment.")]),
    ],
    ids=["underlined", "hashes", "numbers", "ru", "zh", "contract"],
)  # fmt: skip
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_plain_headings_get_spans_and_the_text_stays_as_it_is(forms, expected, gap):
    text = "".join(f"{form}{gap}{PUMP}\n\n" for form in forms)
    assert headings(text) == expected
    assert read_one("a.txt", text).text == text


@pytest.mark.parametrize(
    "text",
    [
        "1. Open the valve\n2. Start the pump\n3. Check the filter",
        "1. Open the valve\n\n2. Start the pump\n\n3. Check the filter",
        "1. Send the signed form to the office of\n   the harbour master\n2. Wait for\n   a reply",
        "# Restart the pump\nsystemctl restart pump\n\n# Stop the fan\n# if it runs\nstop fan",
        "```\n\n# Restart the pump\n\n```",
        "The pump has run since\nlast winter\n-----------",
        "Part    Price\n-------------\nPump    120",
        "1. Open the valve.\n\nIt is the red one.\n\n2. Start the pump.",
        "4 Bolts\n\nSpare ones too\n\n2 Washers",
    ],
    ids=[
        "list",
        "spaced list",
        "wrapped items",
        "comments",
        "code",
        "rule",
        "table",
        "steps",
        "counts",
    ],
)
def test_lists_comments_and_rules_are_no_headings(text):
    assert headings(f"{PUMP}\n\n{text}\n\n{FAN}\n") == []


@pytest.mark.parametrize("first", ["# Heat pumps", "==========\nHeat pumps\n=========="])
def test_title_has_no_markup(first):
    assert read_one("a.txt", f"{first}\n\n{PUMP}").title == "Heat pumps"


def test_paged_text_keeps_its_underlined_headings():
    text = (
        f"Guide\n#####\n{FAN}\n\nPumps\n=====\n{PUMP}\n\fSeals\n-----\n{FAN}\n\nFans\n====\n{PUMP}"
    )
    assert headings(text) == [(1, "Pumps"), (2, "Seals"), (1, "Fans")]


@pytest.mark.parametrize(
    "section",
    [
        f"Contents\n\nTwo bolts\n\n{PUMP}",
        f"Glossary\n\n{PUMP}",
        f"Содержание\n\n{PUMP}",
        "Revision history\n\n1.1 2024-03-01 The pump no longer stops when it is cold.\n\n"
        "1.0 2024-01-02 The fan now starts with the pump.\n\nVersion 0.9 was never released.",
    ],
)
def test_line_that_looks_like_a_sections_name_changes_nothing(section):
    text = f"Delivery note\n\nNorthwind Ltd\n\n{section}\n\nFigure 1: The pump as delivered\n"
    assert read_one("a.txt", text).text == text


def test_text_with_real_contents_is_cleaned():
    entries = "Pumps ........ 1\nFans ........ 2\nOil ........ 4"
    assert paragraphs_of("a.txt", f"Guide\n\nContents\n\n{entries}\n\n{PUMP}\n") == [PUMP]
