"""The headings, tables and listings of a Word file."""

import pytest

from gistmill.readers.prose.word.numbering import numeral
from tests.readers.files import FAN, PUMP, read_one
from tests.readers.word_files import (
    definition,
    font,
    listed,
    paragraph,
    run,
    style,
    table,
    tags,
    word_file,
)

HEADINGS = "".join(style(f"heading {level}") for level in (1, 2, 3))
CLAUSES = definition(1, {"lvlText": "%1"}, {"lvlText": "%1.%2"}, {"lvlText": "%1.%2.%3"})


def spans(kind, *body, **parts):
    found = read_one("a.docx", word_file(paragraph("Pumps", style="Title"), *body, **parts))
    assert (found.reason, found.title) == (None, "Pumps")
    own = [(found.text[s.start : s.end], s.level) for s in found.spans if s.kind == kind]
    return own if kind == "heading" else [text for text, _ in own]


def headed(*levels):
    return [paragraph("Fans", style=f"heading {level}") + paragraph(FAN) for level in levels]


def test_heading_has_the_number_that_word_gives_it_through_its_style():
    styles = "".join(style(f"heading {n + 1}", own=listed(1, n)) for n in range(3))
    assert spans("heading", *headed(1, 2, 2, 3, 1, 2), styles=styles, numbering=CLAUSES) == [
        ("1 Fans", 1), ("1.1 Fans", 2), ("1.2 Fans", 2), ("1.2.1 Fans", 3), ("2 Fans", 1),
        ("2.1 Fans", 2),
    ]  # fmt: skip


def test_list_may_name_the_styles_of_its_levels_and_count_in_any_numerals():
    numbering = definition(
        1,
        {"lvlText": "第%1章", "numFmt": "chineseCountingThousand", "start": 11},
        {"lvlText": "%1.%2", "isLgl": True, "pStyle": "heading 2"},
    )
    styles = style("heading 1", own=listed(1)) + style("heading 2", own=listed(1))
    found = spans("heading", *headed(1, 2), styles=styles, numbering=numbering)
    assert found == [("第十一章 Fans", 1), ("11.1 Fans", 2)]


def test_count_goes_on_across_lists_unless_one_restarts_it_or_has_no_number():
    shared = f'<w:num w:numId="{{}}">{tags(abstractNumId=1)}{{}}</w:num>'
    restart = f'<w:lvlOverride w:ilvl="0">{tags(startOverride=7)}</w:lvlOverride>'
    numbering = CLAUSES + shared.format(2, "") + shared.format(3, restart)
    body = [paragraph("Fans", style="heading 1", own=listed(n, 0)) for n in (1, 0, 2, 3, 3)]
    found = spans("heading", *body, styles=HEADINGS, numbering=numbering)
    assert [text for text, _ in found] == ["1 Fans", "Fans", "2 Fans", "7 Fans", "8 Fans"]


def test_clause_of_body_text_keeps_its_number_and_an_item_of_a_list_has_none():
    body = [paragraph(PUMP, own=listed(1, 0)), paragraph(FAN, own=listed(1, 1))]
    assert read_one("a.docx", word_file(*body, numbering=CLAUSES)).text == f"{PUMP}\n\n1.1 {FAN}"


@pytest.mark.parametrize(
    ("count", "form", "written"),
    [(28, "upperLetter", "BB"), (9, "lowerRoman", "ix"), (9, "russianUpper", "И"),
     (10, "chineseCounting", "十"), (20, "chineseCounting", "二十"), (3, "decimalZero", "03"),
     (105, "chineseCounting", "一百零五"), (10**8, "upperRoman", "100000000"), (4, "hebrew1", "4")],
)  # fmt: skip
def test_count_is_written_in_its_format(count, form, written):
    assert numeral(count, form) == written


def test_level_comes_from_the_outline_or_from_the_heading_that_a_style_is_based_on():
    styles = HEADINGS + "".join(
        [
            style("Chapter", own=tags(outlineLvl=0)),
            style("Section", "heading 2"),
            style("Lead", "heading 1", own=tags(outlineLvl=9)),
            style("heading 8", "heading 1"),
        ]
    )
    body = [
        paragraph("Heat", style="Chapter"),
        paragraph("Air", style="Section"),
        paragraph("Ducts", own=tags(outlineLvl=2)),
        paragraph("No heading", style="Lead"),
        paragraph("Annex A:\nCosts", style="heading 8"),
    ]
    expected = [("Heat", 1), ("Air", 2), ("Ducts", 3), ("Annex A: Costs", 1)]
    assert spans("heading", *body, styles=styles) == expected


def test_large_type_does_not_stand_above_the_chapters():
    body = [*headed(1), paragraph(run("Warm all winter", sz=48)), *headed(1)]
    assert {level for _, level in spans("heading", *body, styles=HEADINGS)} == {1}


def test_bold_numbered_line_is_a_heading():
    texts = ["1 Heat", "1.1 Air", "Remember", "2. Turn the valve to the left."]
    body = [paragraph(run(text, b=True)) for text in texts]
    assert spans("heading", *body) == [("1 Heat", 1), ("1.1 Air", 2)]


def test_row_stays_together_with_styled_headers_long_cells_and_merged_cells():
    header = [paragraph(text, style="heading 3") for text in ("Part", "Use")]
    merged = f"<w:tcPr><w:vMerge/></w:tcPr>{paragraph()}"
    rows = [header, ["Pump", paragraph(PUMP) * 30], [merged, FAN], ["Fan", "Blows\tair"]]
    expected = ["Part | Use", " ".join(["Pump |", *[PUMP] * 30]), FAN, "Fan | Blows air"]
    assert spans("row", table(*rows), styles=HEADINGS) == expected


def test_paragraphs_of_a_cell_do_not_run_into_one_phrase():
    cell = paragraph("steel pipes") + paragraph("copper valves")
    assert spans("row", table(["Parts", cell])) == ["Parts | steel pipes; copper valves"]


def test_table_that_lays_out_a_page_gives_no_row():
    layout = table(["Issue 4", "".join(headed(1, 1))])
    assert spans("row", layout, styles=HEADINGS) == []
    assert spans("heading", layout, styles=HEADINGS) == [("Fans", 1)] * 2


API = [
    "openapi: 3.0.0",
    "# The service lets a client ask how warm each of the rooms is.",
    "paths:",
    "  /rooms:",
    "    description: >",
    "      Returns all the rooms that the pump heats at the moment.",
    "      A room that has no sensor is left out of the answer.",
    "\tsummary: Lists the rooms of the house and how warm they are.",
]


@pytest.mark.parametrize(
    "line",
    [
        lambda text: paragraph(text, style="PL", own='<w:tabs><w:tab w:pos="384"/></w:tabs>'),
        lambda text: paragraph(text, style="Annex"),
        lambda text: paragraph(text, style="Source Code"),
        lambda text: paragraph(run(text, rStyle="Typed")),
        lambda text: paragraph(run(text, font("Consolas"))),
    ],
    ids=["style's font", "inherited font", "style's name", "character style", "run's font"],
)
def test_api_annex_stays_code_with_its_indents_and_comments(line):
    styles = (
        style("PL", look=font("Courier New"))
        + style("Annex", "PL")
        + style("Source Code", look=font("Arial"))
        + style("Typed", look=font("Courier New"), kind="character")
    )
    found = spans("code", paragraph(FAN), *map(line, API), styles=styles)
    assert found == ["\n".join(["```", *API, "```"])]
