"""The text of a Word file is what Word shows."""

import docx
import pytest

from tests.readers.files import FAN, PUMP, paragraphs_of, read_one, saved
from tests.readers.word_files import CHUNK, paragraph, run, style, tags, word_file


def shown(*body, **parts):
    """Return the paragraphs read, after a first one that keeps them from being the title."""
    return paragraphs_of("a.docx", word_file(paragraph(PUMP), *body, **parts))[1:]


def test_docx_leaves_out_headers_and_styled_captions_that_are_labels():
    document = docx.Document()
    document.core_properties.title = "Pumps"
    document.sections[0].header.paragraphs[0].text = "Northwind"
    document.add_paragraph(PUMP)
    document.add_paragraph("A pump, seen from the garden", "Caption")
    document.add_paragraph(FAN, "Caption")
    found = read_one("a.docx", saved(document))
    assert (found.title, found.text) == ("Pumps", f"{PUMP}\n\n{FAN}")


def test_docx_is_read_with_its_tracked_changes_accepted():
    deleted = "<w:del><w:r><w:delText>x</w:delText><w:tab/></w:r></w:del>"
    once_hidden = run(" well.", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")
    parts = [deleted, f"<w:moveFrom>{run('y')}</w:moveFrom>", f"<w:ins>{run('mp works')}</w:ins>"]
    assert shown(paragraph("A heat pu", *parts, once_hidden)) == ["A heat pump works well."]


def test_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph(FAN)}</w:txbxContent>"
    anchor = (
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}"
        f"</mc:Fallback></mc:AlternateContent><w:t>{PUMP}</w:t></w:r>"
    )
    assert shown(paragraph(anchor)) == [FAN, PUMP]


PAGE = "<html><head><meta charset='utf-8'></head><body><p>Насос греет <b>дом</b> зимой.</p></body>"
ARCHIVE = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    "Content-Type: text/html; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>=EE=C1=D3=CF=D3 =C7=D2=C5=C5=D4 =\n=C4=CF=CD =DA=C9=CD=CF=CA.</p>\n--b--\n"
)
INNER = word_file(paragraph("Насос греет дом зимой."))


@pytest.mark.parametrize(
    "chunk",
    [
        ("part.html", "text/html", PAGE),
        ("part.dat", "text/html", PAGE),
        ("part.mht", "message/rfc822", ARCHIVE),
        ("part.txt", "text/plain", "Насос греет дом зимой.\r\n".encode("utf-16")),
        (
            "part.rtf",
            "application/rtf",
            r"{\rtf1\ansicpg1251 Насос греет дом зимой.}".encode("cp1251"),
        ),
        ("charset.dat", "text/html; charset=utf-8", PAGE),
        ("part.doc", "application/msword", r"{\rtf1 Насос греет дом зимой.}"),
        (
            "part.xml",
            "application/xml",
            f'<w:document xmlns:w="w">{paragraph("Насос греет дом зимой.")}</w:document>',
        ),
        ("part.docx", "application/octet-stream", INNER),
    ],
    ids=lambda chunk: chunk[0],
)
def test_inserted_file_is_read_in_its_place(chunk):
    assert shown(CHUNK, paragraph(FAN), chunk=chunk) == ["Насос греет дом зимой.", FAN]


def test_inserted_file_that_cannot_be_read_fails_the_document():
    content = word_file(
        paragraph(PUMP), CHUNK, chunk=("part.xyz", "image/xyz", bytes(range(32)) * 9)
    )
    assert "word/part.xyz" in read_one("a.docx", content).reason


def test_file_inserted_many_times_counts_towards_the_limit_each_time():
    content = word_file(CHUNK * 200, chunk=("part.txt", "text/plain", f"{FAN}\n" * 200))
    assert "unpacks" in read_one("a.docx", content, max_file_bytes=100_000).reason


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run("H", sz=110), own='<w:framePr w:dropCap="drop" w:lines="3"/>')
        + paragraph("arbour cranes lift the boxes"),
        paragraph(run("H", sz=110), "arbour cranes lift the boxes"),
        paragraph("Har", style="Drop") + paragraph("bour cranes lift the boxes"),
        paragraph(run("H", sz=110)) + paragraph("arbour cranes lift the boxes"),
    ],
    ids=["in a frame", "in the line", "framed by its style", "only large"],
)
def test_drop_cap_begins_its_word_and_is_no_heading(body):
    styles = style("Drop", own='<w:framePr w:dropCap="drop"/>')
    found = read_one("a.docx", word_file(paragraph("Ports"), body, paragraph(PUMP), styles=styles))
    assert (found.title, found.text, found.spans) == (
        "Ports",
        f"Harbour cranes lift the boxes\n\n{PUMP}",
        (),
    )


def test_footnote_marks_go_and_powers_stay():
    styles = style("Mark", look=tags(vertAlign="superscript"), kind="character")
    one, two = (run(digit, vertAlign="superscript") for digit in "12")
    parts = ["Drip irrigation", one, two, " waters 5 m", two, " of soil.", run("3", rStyle="Mark")]
    assert shown(paragraph(*parts), styles=styles) == ["Drip irrigation waters 5 m² of soil."]


def test_text_set_above_the_line_is_a_superscript_unless_it_is_only_nudged():
    parts = ["Drip irrigation", run("12", position=8), " since ", run("98", position=2), "."]
    assert shown(paragraph(*parts)) == ["Drip irrigation since 98."]


def test_only_a_style_named_as_code_marks_code():
    names = ["Code of Conduct", "Listing Description", "Код услуги", "Source Code"]
    body = [paragraph("be kind", style=name) for name in names]
    assert shown(*body, styles="".join(map(style, names))) == [
        *["be kind"] * 3,
        "```\nbe kind\n```",
    ]


def test_hidden_text_is_left_out_however_it_is_hidden():
    styles = (
        style("Secret", look=tags(vanish=True), kind="character")
        + style("Guidance", look=tags(vanish=True))
        + style("More guidance", "Guidance")
    )
    body = [
        paragraph("The fan ", run("old ", vanish=True), run("tired ", rStyle="Secret"), "hums."),
        paragraph("Describe the fan here.", style="More guidance"),
        paragraph("Not this. ", run("It is shown.", vanish=0), style="Guidance"),
        paragraph("Only its mark is hidden.", own="<w:rPr><w:vanish/></w:rPr>"),
    ]
    expected = ["The fan hums.", "It is shown.", "Only its mark is hidden."]
    assert shown(*body, styles=styles) == expected


def field(content, is_empty):
    mark = "<w:showingPlcHdr/>" * is_empty
    return f"<w:sdt><w:sdtPr>{mark}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_placeholders_are_left_out_and_filled_fields_are_read():
    body = [
        paragraph("Name: ", field(run("Enter a name."), True), field(run("Ada"), False)),
        field(paragraph("Describe the fault."), True),
        field(paragraph(FAN), False),
        paragraph("Date: ", run("Pick a date.", rStyle="Placeholder Text")),
        paragraph(run(FAN, rStyle="Placeholder Text")),
    ]
    styles = style("Placeholder Text", kind="character")
    assert shown(*body, styles=styles) == ["Name: Ada", FAN, "Date:", FAN]


def test_pinyin_guides_are_left_out_and_their_characters_kept():
    ruby = (
        f"<w:r><w:ruby><w:rt>{run('rè')}</w:rt><w:rubyBase>{run('热')}</w:rubyBase></w:ruby></w:r>"
    )
    as_field = (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        r'<w:r><w:instrText>EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(</w:instrText></w:r>'
        "<w:r><w:instrText>bèng),泵)</w:instrText></w:r>"
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )
    assert shown(paragraph(ruby, as_field, "给房子供暖。")) == ["热泵给房子供暖。"]


def test_styles_based_on_each_other_do_not_hang():
    styles = style("One", "Two") + style("Two", "One")
    assert shown(paragraph(FAN, style="One"), styles=styles) == [FAN]
