"""What is particular to each document format."""

import io
import textwrap
import zipfile

import docx
import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.readers.files import as_docx, as_zip, paragraphs_of, pdf_of, read_one, saved

PUMP = "The pump moves heat from the garden into the house, and it uses little power to do so."
FAN = "A fan blows the warm air through the rooms."


def lines(*texts):
    return [("text", text) for text in texts]


def with_body(body):
    with zipfile.ZipFile(io.BytesIO(as_docx([("text", "BODY")]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    main = parts["word/document.xml"]
    start, end = main.index(b"<w:body>") + 8, main.index(b"</w:body>")
    return as_zip(parts | {"word/document.xml": main[:start] + body.encode() + main[end:]})


def test_text_file_keeps_its_own_offsets():
    text = "Pumps\n\n  A pump allows the classifi-\ncation of heat,\nand a well-\nknown fan too.\n"
    document = read_one("README", text.replace("\n", "\r\n"))
    assert document.title == "Pumps"
    assert {"classification", "well-known"} < set(document.text.split())
    assert [document.text.index(word) for word in ("pump", "heat", "fan")] == [
        text.index(word) for word in ("pump", "heat", "fan")
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Тепловой насос переносит тепло из сада в дом.", encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1251")
    ]
    + [("热泵把花园里的热量送进房子，而且耗电很少。", "gb18030"), ("The café’s pump.", "cp1252")],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_encoding_is_detected(name, text, encoding):
    assert paragraphs_of(name, text.encode(encoding)) == [text]


def test_wrapped_chinese_is_rejoined_and_a_list_of_headlines_is_not():
    text = "机器学习改变了医疗，机器学习也需要大量的数据和计算。" * 6
    assert paragraphs_of("a.txt", "\n".join(textwrap.wrap(text, 25))) == [text]
    headlines = "北方城市今年冬天开始用热泵供暖\n" * 8
    assert read_one("a.txt", headlines).text == headlines


def test_named_encoding_is_used():
    assert read_one("a.txt", "Насос".encode("koi8-r"), encoding="koi8-r").text == "Насос"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.sampled_from("ab Я中-.1\n\f\t<>#\u00ad\u2028") | st.characters(min_codepoint=32,
    codec="utf-8", exclude_characters="\ufffd")))  # fmt: skip
def test_any_text_is_read(text):
    for name in ("a.txt", "a.md", "a.html"):
        assert read_one(name, text, encoding="utf-8").reason is None


def test_markdown_loses_its_markup():
    text = "---\ntitle: 'Pumps'\ntags: [a]\n---\nA **heat** [pump](pump.html)\nmoves `heat`.\n"
    document = read_one("a.md", text + "\n```\npip install pump\n```\n")
    assert (document.title, document.text) == ("Pumps", "A heat pump moves heat.")


def test_page_loses_its_furniture():
    page = f"""<?xml version="1.0" encoding="utf-8"?><html><head><title>Pumps | Northwind</title>
        <style>p {{}}</style></head><body><nav>Home</nav><div class="cookie-bar">Accept?</div>
        <ul><li><a href="/">Shop</a><li><a href="/">About us</a></ul><script>track()</script>
        <div class="with-sidebar"><h1>Pumps</h1><p>{PUMP}<!-- draft --><p hidden>Gone</p>
        <figure><figcaption>A pump</figcaption></figure>Fans &amp; <i>vent</i>s<br>{FAN}</div>
        <footer>Imprint</footer></body></html>"""
    document = read_one("a.html", page)
    assert document.title == "Pumps"
    assert document.text.split("\n\n") == [PUMP, "Fans & vents", FAN]


def test_page_that_is_one_preformatted_letter_is_kept():
    assert paragraphs_of("a.html", f"<pre>{PUMP.replace(' house', chr(10) + 'house')}</pre>") == [
        PUMP
    ]


def test_page_that_cannot_be_read_whole_says_so():
    assert "too deeply" in read_one("a.html", "<div>" * 3000 + PUMP).reason


def test_definition_list_spells_out_abbreviations():
    page = f"<p>{FAN}<h2>Acronyms</h2><dl><dt>HP<dd>Heat Pump<dt>AC<dd>Air Conditioner</dl>"
    assert paragraphs_of("a.html", page) == [FAN, "Heat Pump (HP)", "Air Conditioner (AC)"]


def test_docx_leaves_out_headers_and_styled_captions():
    document = docx.Document()
    document.core_properties.title = "Pumps"
    document.sections[0].header.paragraphs[0].text = "Northwind"
    document.add_paragraph(PUMP)
    document.add_paragraph("A pump, seen from the garden", "Caption")
    found = read_one("a.docx", saved(document))
    assert (found.title, found.text) == ("Pumps", PUMP)


def test_docx_is_read_with_its_tracked_changes_accepted():
    body = (
        "<w:p><w:r><w:t>A heat pu</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>y</w:t></w:r></w:moveFrom>"
        "<w:ins><w:r><w:t>mp works well.</w:t></w:r></w:ins></w:p>"
    )
    assert paragraphs_of("a.docx", with_body(body)) == ["A heat pump works well."]


def test_text_box_is_read_once():
    box = f"<w:txbxContent><w:p><w:r><w:t>{FAN}</w:t></w:r></w:p></w:txbxContent>"
    body = (
        f"<w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}"
        f"</mc:Fallback></mc:AlternateContent><w:t>{PUMP}</w:t></w:r></w:p>"
    )
    assert paragraphs_of("a.docx", with_body(body)) == [FAN, PUMP]


def test_pdf_rejoins_a_split_word():
    page = lines("The model is a well-", "known aid to the classifi-", "cation of text.")
    assert paragraphs_of("a.pdf", pdf_of([page])) == [
        "The model is a well-known aid to the classification of text."
    ]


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


def test_encrypted_files_say_so():
    pdf = FPDF()
    pdf.set_encryption(owner_password="owner", user_password="user")
    pdf.add_page()
    office = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    for name, content in [("a.pdf", bytes(pdf.output())), ("a.docx", office), ("a.xlsx", office)]:
        assert read_one(name, content).reason.startswith(f"{name} is encrypted.")


def test_scans_ask_for_text_recognition():
    image, pdf, document = io.BytesIO(), FPDF(), docx.Document()
    Image.new("L", (8, 8)).save(image, "png")
    pdf.add_page()
    pdf.image(image)
    document.add_picture(image)
    assert "OCR" in read_one("a.pdf", bytes(pdf.output())).reason
    assert "OCR" in read_one("a.docx", saved(document)).reason
