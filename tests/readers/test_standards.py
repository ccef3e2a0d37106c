"""Covers as the bodies that publish standards lay them out, with invented subjects."""

import pytest

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block
from gistmill.readers.cleaning.compose import compose
from tests.readers.files import DOCUMENT_WRITERS, FAN, PUMP, read_one
from tests.readers.word_files import PAGE, paragraph, run, style, table, tags, word_file

NOTICES = [
    "This specification is offered for future work only. The partners accept no liability for "
    "any use of it.",
    "Copies of the present document may be obtained from the offices of the partners.",
]
IMPRINT = [
    "Keywords",
    "pumps, heating",
    "Postal address",
    "Northwind support office, Harbour House, Quay Street, Port Town, North Island",
    "Copyright Notification",
    "No part may be reproduced without written permission. This holds for all media.",
    "© 2024, the partners.",
]
SUBJECT = ["Heating and ventilation;", "Control of heat pumps", "(Release 18)"]
TITLE = (
    "XYZ TS 23.040 V18.0.0 (2024-03) Heating and ventilation; Control of heat pumps (Release 18)"
)
BODY = f"1 Scope\n\n{PUMP}\n\n2 Fans\n\n{FAN}"


def body(contents):
    entries = [("text", "1 Scope ........ 4"), ("text", "2 Fans ........ 5")]
    front = [("heading", "Contents"), *entries, ("break", "")] if contents else []
    return [*front, ("heading", "1 Scope"), ("text", PUMP), ("heading", "2 Fans"), ("text", FAN)]


@pytest.mark.parametrize("contents", [True, False])
@pytest.mark.parametrize("suffix", DOCUMENT_WRITERS)
def test_title_has_the_number_and_the_subject_and_the_notices_go(suffix, contents):
    parts = [
        ("title", "XYZ TS 23.040 V18.0.0 (2024-03)"),
        ("text", "Technical Specification"),
        *(("heading", line) for line in SUBJECT),
        *(("text", line) for line in NOTICES),
        ("break", ""),
        *(("text", line) for line in IMPRINT),
        ("break", ""),
        *body(contents),
    ]
    found = read_one(f"a{suffix}", DOCUMENT_WRITERS[suffix](parts))
    assert (found.title, found.text) == (TITLE, BODY)


@pytest.mark.parametrize("in_table", [True, False])
def test_word_cover_of_frames_or_of_a_table_gives_the_whole_title(in_table):
    styles = "".join(
        style(n, look=tags(sz=size)) for n, size in [("ZA", 40), ("ZT", 34), ("TT", 36)]
    )
    styles += style("toc 1") + style("heading 1")
    frame = "" if in_table else '<w:framePr w:wrap="notBeside" w:vAnchor="page"/>'
    group = ["Northwind Partnership Project;", "Technical Specification Group Buildings;"]
    number = [run("XYZ TS 23.040 ", sz=64), "V18.0.0 ", run("(2024-03)", sz=32)]
    cover = [
        paragraph(*number, style="ZA", own=frame),
        paragraph("Technical Specification", own=frame),
        "".join(paragraph(line, style="ZT", own=frame) for line in group + SUBJECT),
        paragraph("\n".join(NOTICES), own=frame),
    ]
    content = word_file(
        table(*([cell] for cell in cover)) if in_table else "".join(cover),
        paragraph(own="<w:sectPr/>"),
        *map(paragraph, IMPRINT),
        paragraph('<w:r><w:br w:type="page"/></w:r>', "Contents", style="TT"),
        *(paragraph(entry, style="toc 1") for entry in ["1\tScope\t4", "2\tFans\t5"]),
        PAGE,
        *(paragraph(text, style=kind.replace("ing", "ing 1")) for kind, text in body(False)),
        styles=styles,
    )
    found = read_one("a.docx", content)
    assert (found.title, found.text) == (TITLE, BODY)
    assert [span.level for span in found.spans] == [1, 1]


COVERS = {
    "ISO/IEC 12345-2 Heating — Heat pumps — Part 2: Fans": [
        ("row", "INTERNATIONAL STANDARD\tISO/IEC 12345-2"),
        ("text", "Second edition"),
        ("text", "2024-03-01"),
        *(("title", line) for line in ["Heating — Heat pumps —", "Part 2:", "Fans"]),
        ("text", "Reference number ISO/IEC 12345-2:2024(E)"),
        ("text", "© ISO/IEC 2024"),
        ("break", ""),
        ("heading", "COPYRIGHT PROTECTED DOCUMENT"),
        ("text", "All rights reserved. Ask the office below for permission to copy any page."),
    ],
    "ETSI EN 399 123-1 V2.1.1 (2024-03) Smart Homes (SH); Heat pumps": [
        ("title", "ETSI EN 399 123-1 V2.1.1 (2024-03)"),
        *(("heading", line) for line in ["Smart Homes (SH);", "Heat pumps"]),
        ("text", "EUROPEAN STANDARD"),
        ("break", ""),
        *(("text", line) for line in ["Reference", "DEN/SH-0042", "Important notice", *NOTICES]),
    ],
    "ГОСТ Р 59999—2024 Отопление зданий НАСОСЫ ТЕПЛОВЫЕ Общие требования": [
        ("text", "ФЕДЕРАЛЬНОЕ АГЕНТСТВО ПО ТЕХНИЧЕСКОМУ РЕГУЛИРОВАНИЮ"),
        *(("text", line) for line in ["НАЦИОНАЛЬНЫЙ СТАНДАРТ", "ГОСТ Р", "59999—", "2024"]),
        ("text", "Отопление зданий"),
        ("title", "НАСОСЫ ТЕПЛОВЫЕ"),
        ("text", "Общие требования"),
        *(("text", line) for line in ["Издание официальное", "Москва", "2024"]),
        ("break", ""),
        ("text", "Настоящий стандарт нельзя тиражировать без разрешения агентства."),
    ],
    "GB/T 49999—2024 家用热泵 通用要求": [
        *(("text", line) for line in ["ICS 27.080", "CCS J 73"]),
        ("title", "中华人民共和国国家标准"),
        *(("text", line) for line in ["GB/T 49999—2024", "代替 GB/T 49999—2010"]),
        ("title", "家用热泵 通用要求"),
        ("row", "2024-03-01 发布\t2024-10-01 实施"),
        ("text", "北风标准化委员会 发布"),
    ],
}


@pytest.mark.parametrize("title", COVERS, ids=["ISO", "ETSI", "GOST", "GB/T"])
@pytest.mark.parametrize("suffix", [".docx", ".pdf", ".txt"])
def test_each_body_s_cover_gives_the_title_and_nothing_else(suffix, title):
    parts = [*COVERS[title], ("break", ""), *body(True)]
    found = read_one(f"a{suffix}", DOCUMENT_WRITERS[suffix](parts))
    assert (found.title, found.text) == (title, BODY)


RFC = f"""
Heating Task Force (HTF)                                     A. Writer
Request for Comments: 99999                                  Northwind
Category: Standards Track                                   March 2024


                     The Heat Pump Control Protocol

Abstract

   This document describes how a thermostat asks for permission to
   start a heat pump.

Status of This Memo

   This is a product of the task force, and has the consensus of its
   members.

Copyright Notice

   Copyright (c) 2024 the authors.  All rights reserved.

   This document is subject to the legal provisions of the trust.
\f
Table of Contents

   1.  Scope . . . . . . . . 2
   2.  Fans  . . . . . . . . 2

1.  Scope

   {FAN}
"""


def test_request_for_comments_keeps_its_abstract_and_loses_its_notices():
    found = read_one("rfc.txt", RFC)
    assert found.title == "RFC 99999 The Heat Pump Control Protocol"
    assert found.text.split("\n\n") == [
        "Abstract",
        "This document describes how a thermostat asks for permission to start a heat pump.",
        "1. Scope",
        FAN,
    ]


@pytest.mark.parametrize(
    "opening",
    [
        ["Standards to follow", "ISO 9001", "Quality at work"],
        ["ISO 9001 for beginners", "By Ada Writer"],
        ["CHAPTER 1", "Heat"],
        ["УДК 621.577", "Тепловые насосы"],
    ],
)
def test_other_openings_are_no_standard_s_cover(opening):
    blocks = [Block(opening[0], prominence=20), *map(Block, opening[1:]), Block(PUMP)]
    assert compose(blocks)[:2] == (opening[0], "\n\n".join([*opening[1:], PUMP]))


def test_declared_title_that_is_the_heading_wins_over_a_designation():
    blocks = [Block("ISO 9001"), Block("Quality at work", prominence=15), Block(PUMP)]
    assert compose(blocks, "Quality at work | Northwind").title == "Quality at work"


def test_scope_on_a_standard_s_first_page_is_no_notice():
    scope = "The present document specifies how a pump gets a licence to draw power."
    texts = ["XYZ TS 23.040 V18.0.0", "Heat pumps", NOTICES[0], scope]
    found = compose([*map(Block, texts), PAGE_BREAK, Block(FAN)])
    assert found[:2] == ("XYZ TS 23.040 V18.0.0 Heat pumps", f"{scope}\n\n{FAN}")


def test_legal_sections_of_a_standard_go_wherever_they_stand():
    texts = ["XYZ TS 23.040 V18.0.0", "Heat pumps", "1 Scope", PUMP, "Intellectual Property Rights"]
    texts += ["Holders of patents on these methods have told the partners so.", "Fans", FAN]
    assert compose([*map(Block, texts)]).text == f"1 Scope\n\n{PUMP}\n\nFans\n\n{FAN}"


def test_text_after_a_legal_heading_is_kept_unless_it_is_legal():
    texts = ["XYZ TS 23.040 V18.0.0", "Heat pumps", "Disclaimer", NOTICES[1], PUMP, FAN]
    assert compose([*map(Block, texts)]).text.endswith(f"{PUMP}\n\n{FAN}")


@pytest.mark.parametrize("opening", [["ISO 9001 checklist"], ["ISO 9001", "Checklist"]])
def test_paper_about_a_standard_loses_nothing(opening):
    texts = ["Name an owner", "Each change needs the approval of its owner.", "Keep records"]
    blocks = [*(Block(line, prominence=20) for line in opening), *map(Block, texts)]
    found = compose([*blocks, PAGE_BREAK, Block(FAN)])
    assert found.text.split("\n\n") == [*texts, FAN]


def test_text_file_without_pages_is_cleaned_if_it_opens_with_a_designation():
    lines = ["XYZ TS 23.040 V18.0.0", "Heat pumps", NOTICES[0], BODY]
    found = read_one("a.txt", "\n\n".join(lines))
    assert (found.title, found.text) == ("XYZ TS 23.040 V18.0.0 Heat pumps", BODY)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("number", ["ISO 9001", "ISO 9001:2015", "ТУ 154"])
def test_note_under_a_standard_s_number_keeps_its_lines(name, number):
    lines = ["Audit is next week", "Bring the binders", "Ask Tom about the gauges"]
    found = read_one(name, "\n\n".join(["# " * (name == "a.md") + number, *lines, PUMP]))
    assert (found.title, found.text.split("\n\n")[-4:]) == (number, [*lines, PUMP])


@pytest.mark.parametrize("number", ["XYZ TS 23.040 V18.0.0", "ABC-STD-0042 Rev. 3"])
@pytest.mark.parametrize("subject", ["Control of heat pumps", "Control of small heat pumps."])
@pytest.mark.parametrize("is_declared", [True, False])
def test_number_gets_its_subject_without_a_cover_page(number, subject, is_declared):
    texts = [subject, "© 2024 XYZ. All rights reserved.", "1 Scope", PUMP]
    found = compose([Block(number, prominence=20), *map(Block, texts)], number * is_declared)
    assert found[:2] == (f"{number} {subject}", f"1 Scope\n\n{PUMP}")


def test_sentence_under_a_number_is_no_subject():
    blocks = [Block("XYZ TS 23.040 V18.0.0", prominence=20), Block(FAN), Block(PUMP)]
    assert compose(blocks)[:2] == (blocks[0].text, f"{FAN}\n\n{PUMP}")
