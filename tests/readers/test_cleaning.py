import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.cleaning.hyphens import hyphen_mender
from gistmill.readers.cleaning.listings import is_caption
from gistmill.readers.cleaning.sections import definitions
from tests.readers.files import DOCUMENT_WRITERS, read_one

SENTENCES = [
    "The pump moves heat from the garden into the house.",
    "It uses less power than a boiler does.",
    "A fan blows the warm air through the rooms.",
]


@pytest.mark.parametrize(
    ("head", "tail", "whole"),
    [
        ("classifi-", "cation,", "classification,"),
        ("(in-", "formation)", "(information)"),
        ("hyper\u00ad", "parameter", "hyperparameter"),
        ("Wash-", "ington", "Washington"),
        ("tokeni-", "sation", "tokenisation"),
        ("well-", "known", "well-known"),
        ("long-", "term", "long-term"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("London-", "based", "London-based"),
        ("COVID-", "19", "COVID-19"),
        ("anti-", "American", "anti-American"),
        ("pre-", "and", "pre- and"),
        ("thous-", "and", "thousand"),
        ("класси-", "фикация", "классификация"),
        ("научно-", "технический", "научно-технический"),
        ("кто-", "то", "кто-то"),
    ],
)
def test_split_word_is_rejoined_and_a_real_hyphen_is_kept(head, tail, whole):
    assert hyphen_mender("")(head, tail) == whole


def test_spelling_elsewhere_in_the_document_decides_a_hyphen():
    assert hyphen_mender("A data-base.")("data-", "base") == "data-base"
    assert hyphen_mender("A heatpump.")("heat-", "pump") == "heatpump"


@pytest.mark.parametrize(
    "text",
    ["Figure 3: Layers", "Fig. 2. Layers.", "Table 4.2-1: Timers", "TABLE IV", "Figure A.1 Layers",
     "Рис. 1. Схема", "Таблица 2 — Таймеры", "图3-1 系统架构", "表 2：定时器"],
)  # fmt: skip
def test_caption_is_recognised(text):
    assert is_caption(text)


@pytest.mark.parametrize(
    "text",
    ["Figure 3 shows the layers.", "Table 4.2 lists timers.", "Table tennis is popular.",
     "Таблица 2 содержит таймеры.", "图3给出了系统的总体架构。", "表示同意",
     "Figure 3: The three layers. Each hides the next",
     "Table 2: Costs fell by half after the pump was fitted.", "图3 系统架构。各层之间互不影响。"],
)  # fmt: skip
def test_sentences_about_a_figure_are_no_caption(text):
    assert not is_caption(text)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("BTS: Base Transceiver Station", ["Base Transceiver Station (BTS)"]),
        ("eNB   evolved Node B", ["evolved Node B (eNB)"]),
        ("ЭВМ — вычислительная машина;", ["вычислительная машина (ЭВМ)"]),
        ("UE User Equipment 用户设备", ["User Equipment (UE)", "用户设备 (UE)"]),
        ("GSM is an older standard.", []),
        ("The following apply:", []),
    ],
)
def test_abbreviation_is_spelt_out(entry, expected):
    assert definitions(entry) == expected


@pytest.mark.parametrize("suffix", DOCUMENT_WRITERS)
@pytest.mark.parametrize(
    "parts",
    [
        [("text", "Call the plumber")],
        [("text", SENTENCES[0])],
        [("row", "\t".join(SENTENCES[:2]))],
        [("code", text) for text in SENTENCES],
        [("text", SENTENCES[0]), ("break", ""), ("text", SENTENCES[1])],
        [("text", "heat pumps"), ("text", "gas boilers"), ("break", ""), ("text", "solar panels")],
        [("heading", "Contents"), ("text", "two bolts"), ("text", SENTENCES[0])],
        [("text", SENTENCES[0]), ("heading", "Revision history"), ("text", SENTENCES[1])],
        [("text", SENTENCES[0]), ("text", "Figure 2 shows the pump and its fan.")],
    ],
    ids=["note", "sentence", "table", "typewriter", "two pages", "lists", "packing list",
         "history in prose", "figure"],
)  # fmt: skip
def test_ordinary_text_is_never_lost(suffix, parts):
    document = read_one(f"a{suffix}", DOCUMENT_WRITERS[suffix](parts))
    kept = f"{document.title} {document.text}".split()
    assert document.text
    assert all(word in kept for _, text in parts for word in text.split())


def test_abstract_on_a_cover_is_kept():
    cover = [Block("Heat Pumps", prominence=20), Block("Northwind Ltd"), Block(SENTENCES[0])]
    contents = [Block("Contents"), Block("Costs .... 3"), Block("Fans .... 4")]
    blocks = [*cover, PAGE_BREAK, *contents, PAGE_BREAK, Block(SENTENCES[1])]
    assert compose(blocks)[:2] == ("Heat Pumps", "\n\n".join(SENTENCES[:2]))


def kept_of(*texts):
    """Return the paragraphs left of a titled document, where an empty text breaks the page."""
    blocks = [
        Block(t, Kind.ROW if "\t" in t else Kind.PARAGRAPH) if t else PAGE_BREAK for t in texts
    ]
    return compose([Block("Heat Pumps", prominence=20), *blocks]).text.split("\n\n")


CONTENTS = ["Contents", "Costs ..... 3", "Fans ..... 4"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Bring a spanner", "Shut the valve", "", *SENTENCES * 3],
        ["Bring a spanner", "© 2024 Northwind", SENTENCES[0], "", *SENTENCES * 3],
        ["The seller accepts no liability for leaks.", "", *SENTENCES * 3],
        [SENTENCES[0], "Espresso ........ 4", "Tea ........ 3", "Water ........ 1"],
        [SENTENCES[0], "Revision history", "Owner\tFacilities", "Kept in\tthe cellar"],
    ],
    ids=["sparse first page", "copyright line", "term of sale", "prices", "table without dates"],
)
def test_what_only_resembles_boilerplate_is_kept(texts):
    assert kept_of(*texts) == [text.replace("\t", " | ") for text in texts if text]


def test_long_price_list_is_kept_whole():
    prices = [f"Valve ........ {price % 3}" for price in range(20_000)]
    assert kept_of(SENTENCES[0], *prices)[1:] == prices


def test_list_above_the_contents_on_the_same_page_is_no_cover():
    assert kept_of("Quiet", "Cheap to run", *CONTENTS, SENTENCES[0])[:2] == [
        "Quiet",
        "Cheap to run",
    ]


def test_abstract_that_ends_in_a_copyright_line_is_kept():
    abstract = f"{SENTENCES[0]} {SENTENCES[1]} Copyright 2024 Northwind."
    assert kept_of("© 2024 Northwind", abstract, "", *CONTENTS, SENTENCES[2])[0] == abstract


@pytest.mark.parametrize(
    "text", ["This manual is for those who fit pumps.", "Most patents on pumps have run out."]
)
def test_sentence_beside_a_notice_is_no_notice(text):
    assert kept_of(text, "© 2024 Northwind", "", *CONTENTS, SENTENCES[2]) == [text, SENTENCES[2]]


def test_subtitle_on_a_cover_is_kept_and_heads_nothing():
    cover = [Block("Heat Pumps", prominence=30), Block("Fitting guide", prominence=20), PAGE_BREAK]
    found = compose([*cover, *map(Block, CONTENTS), Block(SENTENCES[0])])
    assert (found.text, found.spans) == (f"Fitting guide\n\n{SENTENCES[0]}", ())


def test_title_page_with_a_notice_goes_without_any_contents():
    assert kept_of("Northwind Ltd", "© 2024 Northwind", "", SENTENCES[0]) == [SENTENCES[0]]


def test_change_history_keeps_its_sentences_and_notes():
    rows = ["Date\tChange", "2024-01-02\tFirst draft", f"2024-02-03\t{SENTENCES[1]}"]
    lines = ["Version 1.2", "Quieter fan at night", f"v1.3 {SENTENCES[2]}"]
    assert kept_of(SENTENCES[0], "Change history", *rows, *lines)[1:] == [
        "Change history",
        f"2024-02-03 | {SENTENCES[1]}",
        *lines[1:],
    ]


def test_numbered_heading_after_the_contents_is_no_entry():
    blocks = [Block("Contents", prominence=15), *map(Block, CONTENTS[1:])]
    blocks += [Block("Chapter 5", prominence=15), Block(SENTENCES[0])]
    assert compose(blocks).text == f"Chapter 5\n\n{SENTENCES[0]}"


def test_only_numbered_heading_of_a_page_is_no_title():
    blocks = [Block(SENTENCES[0]), Block("6.4 Fans", prominence=14), Block(SENTENCES[2])]
    assert compose(blocks, "Pump guide").title == "Pump guide"


def test_heading_of_the_abbreviations_stays_a_heading():
    blocks = [Block("3.2 Abbreviations", prominence=14), Block("BTS\tBase Station", Kind.ROW)]
    found = compose([Block(SENTENCES[0]), *blocks])
    assert [(span.kind, found.text[span.start :]) for span in found.spans] == [
        ("heading", "3.2 Abbreviations\n\nBase Station (BTS)")
    ]


def test_formulas_are_no_listing():
    formulas = ["q = {a, b} × {c}", "r = q ∩ {b}"]
    assert kept_of(SENTENCES[0], *formulas)[1:] == formulas


def test_unmarked_listing_is_fenced():
    code = ["def area(radius):", "result = pi * radius**2", "return round(result)"]
    blocks = [Block(text) for text in [SENTENCES[0], *code, SENTENCES[1]]]
    listing = "\n".join(["```", *code, "```"])
    assert compose(blocks).text.split("\n\n") == [SENTENCES[0], listing, SENTENCES[1]]


def test_prose_between_lines_of_code_is_kept():
    prose = "Returns a + b, as in add(a, b)."
    texts = [SENTENCES[0], "x = add(1, 2)", prose, "// adds the two given numbers.", "print(x)"]
    assert compose([Block(text) for text in texts]).text.split("\n\n")[::2] == [SENTENCES[0], prose]


@pytest.mark.parametrize(
    "declared", ["Microsoft Word - draft3", "untitled", "draft3.doc", "old-draft"]
)
def test_file_name_in_the_properties_is_no_title(declared):
    assert compose([Block(SENTENCES[0])], declared)[0] == ""


BOILERPLATE = ["Contents", "Scope ..... 3", "Change history", "1.0 2024-01-02", "Abbreviations",
               "BTS Base Station", "x = f(y);", "}", "Figure 1: Pump", "Northwind"]  # fmt: skip
BLOCKS = st.one_of(
    st.just(PAGE_BREAK),
    st.builds(Block, st.sampled_from(BOILERPLATE), prominence=st.sampled_from([0, 14])),
    st.builds(Block, st.sampled_from(SENTENCES)),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(BLOCKS, max_size=14))
def test_sentences_survive_any_surrounding_boilerplate(blocks):
    kept = compose(blocks)[1].split("\n\n")
    assert [text for text in kept if text in SENTENCES] == [
        block.text for block in blocks if block.text in SENTENCES
    ]


def test_headings_of_one_size_nest_by_their_numbers():
    headings = ["4 Pumps", "4.1 Fans", "4.1.1 Blades", "4.2 Vents", "Annex A Parts", "A.1 Bolts"]
    blocks = [own for text in headings for own in (Block(text, prominence=12), Block(SENTENCES[0]))]
    assert [span.level for span in compose(blocks).spans] == [1, 2, 3, 2, 1, 2]
