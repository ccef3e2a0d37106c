import io
import textwrap

import pypdfium2
import pytest
from fpdf import FPDF

from tests.readers.drawn import at, column, drawn, width
from tests.readers.files import FAN, PUMP, paragraphs_of, pdf_of, read_one


def lines(*texts):
    return [("text", text) for text in texts]


def test_pdf_rejoins_a_split_word():
    page = lines("The model is a well-", "known aid to the classifi-", "cation of text.")
    assert paragraphs_of("a.pdf", pdf_of([page])) == [
        "The model is a well-known aid to the classification of text."
    ]


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("frame-", "works", "frameworks"),
        ("Hat-", "field", "Hatfield"),
        ("Web-", "based", "Web-based"),
    ],
)
def test_plural_and_name_whose_halves_are_words_are_rejoined(head, tail, word):
    page = lines(f"They wrote to us about {head}", f"{tail} last week.")
    assert word in read_one("a.pdf", pdf_of([page])).text.split()


def test_pdf_paragraph_runs_on_under_headers_and_footers():
    class Report(FPDF):
        def header(self):
            self.cell(0, 10, "Northwind annual report", new_x="LMARGIN", new_y="NEXT")

        def footer(self):
            self.set_y(-15)
            self.cell(0, 10, f"Confidential, page {self.page_no()}")

    text = " ".join(
        f"Pump {'abcdefg'[n % 7] * (n % 11 + 1)} moves heat indoors," for n in range(400)
    )
    pdf = Report()
    pdf.set_font("Helvetica", size=11)
    pdf.add_page()
    pdf.multi_cell(0, 6, text)
    assert pdf.pages_count > 2
    assert paragraphs_of("a.pdf", bytes(pdf.output())) == [text]


def test_pages_made_from_one_template_keep_their_sentences():
    pages = [lines(f"Pump {number} moves heat into the house.", FAN) for number in range(5)]
    text = read_one("a.pdf", pdf_of(pages)).text
    assert (text.count("moves heat"), text.count(FAN)) == (5, 5)


def whole(content):
    document = read_one("a.pdf", content)
    assert document.reason is None
    return f"{document.title}\n\n{document.text}".strip()


def parts(content, kind):
    document = read_one("a.pdf", content)
    return [(s.level, document.text[s.start : s.end]) for s in document.spans if s.kind == kind]


def rows(content):
    return [text for _, text in parts(content, "row")]


TEMPLATES = {
    "letter": ["Dear customer,", "", "Your order {} has left.", "", "Kind regards", "Ann"],
    "invoice": ["Invoice {}", "", "Northwind Ltd", "", "Sand filter", "", "Total due", "", "450"],
    "copy": ["Minutes", "", "The board met on Monday.", "", "Ann Lee"],
    "ru": ["Уважаемый клиент!", "", "Ваш заказ {} отправлен со склада.", "", "Служба доставки"],
    "zh": ["尊敬的客户", "", "您的订单{}已经发出。", "", "北风公司"],
}  # fmt: skip


@pytest.mark.parametrize("numbers", [(1041, 1042), (1, 2), (7, 310), (1, 2, 3, 4, 5)])
@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_pages_that_differ_in_one_number_keep_every_line(template, numbers):
    pages = [[line.format(number) for line in template] for number in numbers]
    kept = "".join(whole(drawn(*map(column, pages))).split())
    assert kept == "".join("".join(line for page in pages for line in page).split())


def test_letters_with_bodies_of_their_own_keep_their_greetings_and_last_sentences():
    bodies = [PUMP, FAN, "The valve stops the flow when the tank is empty or too cold."]
    pages = [
        column(["Dear customer,", "", body, "", "We hope to hear from you."]) for body in bodies
    ]
    text = whole(drawn(*pages))
    assert (text.count("Dear customer,"), text.count("We hope to hear from you.")) == (3, 3)


def test_invoices_keep_their_numbers_and_their_small_print():
    bodies = [PUMP, FAN + " It is quiet and it needs no oil.", "Gravel and sand were delivered."]
    pages = [
        [at(50, 60, f"Invoice {n}"), at(50, 100, body), at(50, 700, f"Pay bill {n} by May.", 7)]
        for n, body in enumerate(bodies, 101)
    ]
    text = whole(drawn(*pages))
    assert all(f"Invoice {n}" in text and f"Pay bill {n}" in text for n in (101, 102, 103))


def test_slides_keep_a_repeated_title_and_lose_their_footer():
    points = ["Sales rose in the north of the country", "Costs fell in the south", FAN]
    slides = [
        [at(50, 60, "Results", 24), at(50, 120, point), at(50, 780, f"Northwind {number}", 7)]
        for number, point in enumerate(points, 1)
    ]
    assert whole(drawn(*slides)).split("\n\n") == [t for p in points for t in ("Results", p)]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", range(4))
def test_lines_are_in_order_however_the_page_and_its_text_are_turned(rotate, turn):
    last = [at(50, 160, "Valves stop", turn=turn), at(110, 160, "the flow of water.", turn=turn)]
    content = drawn([*column([PUMP, "", FAN], turn=turn), *last], rotate=rotate)
    assert paragraphs_of("a.pdf", content) == [PUMP, FAN, "Valves stop the flow of water."]


@pytest.mark.parametrize("turn", [1, 2, 3])
def test_turned_note_on_an_upright_page_is_in_order(turn):
    note = column(["Keep the filter dry.", "", "Store it indoors."], x=300, y=500, turn=turn)
    content = drawn([*column([PUMP, "", FAN, "", PUMP]), *note])
    assert paragraphs_of("a.pdf", content)[3:] == ["Keep the filter dry.", "Store it indoors."]


def field(y, entries):
    box = f"/Rect [150 {796 - y} 400 {811 - y}] /DA (/Helv 10 Tf 0 g)"
    return f"/Subtype /Widget /T (field {y}) /F 4 {box} {entries}"


def utf16(text):
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


LABELS = column(["Name", "Cause", "Details"], step=30)


def test_filled_fields_follow_their_labels():
    fields = [
        field(160, f"/FT /Tx /V {utf16('Насос течёт 漏水')}"),
        field(100, "/FT /Tx /V (Ann Lee)"),
        field(130, "/FT /Ch /Ff 131072 /Opt [[(1) (Fire)] [(2) (Water damage)]] /V (2)"),
    ]
    assert rows(drawn([at(50, 60, "Claim", 20), *LABELS], annotations=fields)) == [
        "Name | Ann Lee", "Cause | Water damage", "Details | Насос течёт 漏水",
    ]  # fmt: skip


def test_only_typed_text_that_the_page_shows_is_read():
    notes = [
        field(100, "/FT /Tx /Ff 8192 /V (password)"),
        field(130, "/FT /Tx /V (hidden)").replace("/F 4", "/F 2"),
        field(160, "/FT /Btn /V /Yes"),
        "/Subtype /Text /Rect [50 500 70 520] /Contents (closed note)",
        f"/Subtype /FreeText /Rect [50 400 300 420] /Contents ({FAN})",
    ]
    assert whole(drawn(LABELS, annotations=notes)).split("\n\n") == [
        "Name",
        "Cause",
        "Details",
        FAN,
    ]


def test_form_that_has_only_fields_is_no_scan():
    assert whole(drawn([], annotations=[field(100, f"/FT /Tx /V ({FAN})")])) == FAN


def test_fields_are_read_though_the_catalog_has_no_form():
    content = drawn(LABELS, annotations=[field(100, "/FT /Tx /V (Ann Lee)")])
    assert "Ann Lee" in whole(content.replace(b"/AcroForm", b"/Ignored"))


@pytest.mark.parametrize("numbers", [["1041", "1042"], ["1041", "1042", "1043"]])
def test_letters_keep_the_numbers_that_they_end_in(numbers):
    pages = [column(["Dear customer,", "Your balance is", "", number]) for number in numbers]
    assert [word for word in whole(drawn(*pages)).split() if word.isdigit()] == numbers


def test_flattened_form_gives_each_value_once():
    filled = [field(100, "/FT /Tx /V (Ann Lee)")]
    document = pypdfium2.PdfDocument(drawn(LABELS, annotations=filled))
    document.init_forms()
    document[0].flatten()
    flat = io.BytesIO()
    document.save(flat)
    document.close()
    printed_too = drawn([*LABELS, at(152, 100, "Ann Lee")], annotations=filled)
    assert [whole(pdf).count("Ann Lee") for pdf in (flat.getvalue(), printed_too)] == [1, 1]


def with_mark(before, mark, after, rise=4):
    x = 50 + width(before)
    raised = at(x, 100 - rise, mark, 6)
    return drawn([at(50, 100, before), raised, at(x + width(mark, 6), 100, after)])


@pytest.mark.parametrize("mark", ["12", "3", "3,4", "*", "a", "[5]"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Farmers prefer drip irrigation", " in dry years."),
        ("Farmers prefer drip irrigation.", ""),
        ("Фермеры выбирают орошение", ", когда сухо."),
    ],
)
def test_footnote_mark_is_left_out(before, mark, after):
    assert whole(with_mark(before, mark, after)) == before + after


@pytest.mark.parametrize(
    ("before", "mark", "after", "rise", "expected"),
    [
        ("农民更喜欢滴灌", "12", "，因为它节水。", 4, "农民更喜欢滴灌，因为它节水。"),
        ("The field has 40 m", "2", " of beans.", 4, "The field has 40 m² of beans."),
        ("Plants take in CO", "2", " by day.", -2, "Plants take in CO2 by day."),
        ("It opens on the 21", "st", " of May.", 4, "It opens on the 21st of May."),
        ("", "12", "See the earlier survey.", 4, "12 See the earlier survey."),
        ("Use a filter of type B", "12", " here.", 0, "Use a filter of type B12 here."),
    ],
)
def test_power_index_and_note_number_are_kept(before, mark, after, rise, expected):
    assert whole(with_mark(before, mark, after, rise)) == expected


def test_emoji_does_not_shift_the_places_of_later_text():
    smiles = at(50, 60, "Good news " + "\ue000" * 9)
    page = [smiles, at(50, 100, "Use irrigation"), at(120, 96, "12", 6), at(126, 100, " in May.")]
    assert whole(drawn(page)).split("\n\n") == ["Good news " + "😀" * 9, "Use irrigation in May."]


@pytest.mark.parametrize("is_stored_last", [False, True])
@pytest.mark.parametrize(
    ("initial", "rest", "start"),
    [("H", "arbour cranes", "Harbour cranes"), ("A", "crane can", "A crane can"),
     ("A", "fter dark cranes", "After dark cranes"), ("В", "порту краны", "В порту краны")],
)  # fmt: skip
def test_drop_cap_joins_its_word(initial, rest, start, is_stored_last):
    texts = [f"{rest} lift the boxes from the", "ships onto the trains that wait by", "the quay."]
    cap, beside = [at(50, 126, initial, 40)], column(texts, x=73)
    document = read_one("a.pdf", drawn(beside + cap if is_stored_last else cap + beside))
    assert document.title == ""
    assert document.text == f"{start} lift the boxes from the {texts[1]} the quay."


def test_raised_initial_joins_its_word():
    page = [at(50, 100, "H", 24), at(66, 100, "arbour cranes lift the boxes.")]
    assert whole(drawn(page)) == "Harbour cranes lift the boxes."


def test_row_stays_together_with_its_wrapped_cells():
    cells = [
        (130, [["Part"], ["Purpose"], ["Price"]]),
        (148, [["Pump"], ["Moves the water up", "to the terrace"], ["120"]]),
        (180, [["Sand", "filter"], ["Removes grit"], ["45"]]),
        (212, [["阀门"], ["切断水箱里", "的水流"], ["8"]]),
        (244, [["Seal"], [], ["2"]]),
    ]
    places = [(cell, 50 + 120 * n, y) for y, row in cells for n, cell in enumerate(row)]
    table = [line for place in places for line in column(*place)]
    assert paragraphs_of("a.pdf", drawn([at(50, 100, PUMP), *table, at(50, 270, FAN)])) == [
        PUMP,
        "Part | Purpose | Price",
        "Pump | Moves the water up to the terrace | 120",
        "Sand filter | Removes grit | 45",
        "阀门 | 切断水箱里的水流 | 8",
        "Seal | 2",
        FAN,
    ]


@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_tightly_set_rows_are_no_paragraph(case):
    table = [
        ("timeout", "seconds to wait before giving up"),
        ("retries", "how many times to try again"),
    ]
    cells = [at(50 + 50 * x, 113 + 13 * y, case(table[y][x])) for y in range(2) for x in range(2)]
    assert rows(drawn([at(50, 100, PUMP), *cells])) == [" | ".join(map(case, row)) for row in table]


def test_table_of_numbers_is_no_scan_but_stamped_pages_are():
    table = [at(50 + 80 * x, 100 + 15 * y, f"{x}{y}.5") for y in range(3) for x in range(1, 3)]
    assert whole(drawn(table)).split("\n\n") == ["10.5 | 20.5", "11.5 | 21.5", "12.5 | 22.5"]
    assert "only images" in read_one("a.pdf", drawn([at(50, 700, "1")], [at(50, 700, "2")])).reason


def test_columns_lists_and_justified_lines_are_no_rows():
    wrapped = textwrap.wrap(PUMP, 30)
    assert whole(drawn(column(wrapped[:2]) + column(wrapped[2:], x=300))) == PUMP
    items = [at(x, y, text) for y in (100, 115) for x, text in ((50, "1."), (80, "Open the valve"))]
    assert rows(drawn(items)) == []
    words = ["pumps", "drive", "water", "along"]
    loose = [at(50 + 38 * n, y, word) for y in (100, 113) for n, word in enumerate(words)]
    assert rows(drawn(loose)) == []


def test_code_keeps_its_lines_and_indents():
    code = ["for pump in the_pumps_of(house, garden)", "    restart the pump with care", "done"]
    listing = [
        at(50 + 6 * (len(line) - len(line.lstrip())), 130 + 12 * n, line.lstrip(), font="Mono")
        for n, line in enumerate(code)
    ]
    content = drawn([at(50, 100, PUMP), *listing, at(50, 190, FAN)])
    assert parts(content, "code") == [(0, "\n".join(["```", *code, "```"]))]


def test_sentence_goes_on_after_the_footnotes():
    wrapped = textwrap.wrap(f"{PUMP[:-1]} and {PUMP.lower()}", 48)
    first = [*column(wrapped[:2], y=600), at(50, 700, "1 See the maker's own list.", 8)]
    content = drawn(first, column(wrapped[2:]))
    assert paragraphs_of("a.pdf", content) == [" ".join(wrapped), "1 See the maker's own list."]


def test_ligature_without_a_meaning_is_spelt_by_its_word():
    assert (
        whole(drawn([at(50, 100, "The e↵ect is signi\x1ccant.")])) == "The effect is significant."
    )


def one_size(texts):
    """Return a PDF with a paragraph for each text, in bold if it starts with `*`."""
    return drawn([
        at(50, 60 + 24 * n, text.lstrip("*"), font="Bold" if text[0] == "*" else "Serif")
        for n, text in enumerate(texts)
    ])  # fmt: skip


@pytest.mark.parametrize("weight", ["", "*"], ids=["plain", "bold"])
@pytest.mark.parametrize(
    "headings",
    [
        ["1 Scope", "2 Pumps", "2.1 Seals", "3 Fans"],
        ["1. Общие положения", "2. Насосы", "2.1. Уплотнения", "3. Вентиляторы"],
        ["第一章 总则", "第二章 水泵", "第一节 密封", "第三章 风扇"],
    ],
    ids=["en", "ru", "zh"],
)
def test_numbered_headings_in_the_size_of_the_body_are_nested(headings, weight):
    one, two, under, three = (weight + heading for heading in headings)
    if under.endswith("密封"):
        headings = [*headings[:3], "第二节 轴承", headings[3]]
        three = f"{weight}第二节 轴承\n{FAN}\n{three}"
    content = one_size(["Pump guide", one, PUMP, two, under, FAN, *three.split("\n"), PUMP])
    levels = [1, 1, *[2] * (len(headings) - 3), 1]
    assert parts(content, "heading") == list(zip(levels, headings, strict=True))
    assert read_one("a.pdf", content).title == "Pump guide"


def test_bold_words_over_plain_text_are_a_heading():
    content = one_size(
        ["*Pumps", PUMP, "*Care of the seals", FAN, "*Never run it dry.", PUMP, "*Ann Lee"]
    )
    assert parts(content, "heading") == [(1, "Care of the seals")]


@pytest.mark.parametrize(
    "texts",
    [
        ["1. Open the valve", "2. Start the pump", "3. Check the filter"],
        ["*1. Open the valve", "*2. Start the pump", "*3. Check the filter"],
        ["1. Pumps", "1.1 Seals", "1.2 Bearings", "2. Fans", "2.1 Blades"],
        ["1. The buyer pays on delivery.", FAN, "2. The seller ships the pump."],
        ["12 Baker Street", FAN, "5 May 2023", FAN, "6 May 2023"],
    ],
    ids=["list", "bold list", "nested list", "sentences", "address and dates"],
)
def test_items_and_sentences_are_no_headings(texts):
    assert parts(one_size([PUMP, *texts, PUMP]), "heading") == []
