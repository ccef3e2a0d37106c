"""OpenDocument text, RTF and legacy Word, and files whose suffix is wrong."""

import io
import quopri

import anydoc
import pytest
from PIL import Image

from tests.readers.files import FAN, PUMP, as_docx, as_html, as_pdf, paragraphs_of, read_one
from tests.readers.office_files import REPORT, as_odt, as_rtf, legacy, open_document, rtf_escaped

RUSSIAN, CHINESE = "Ветер вращает турбину.", "水电站为城市供电。"
PARTS = [("title", "Power"), ("text", PUMP), ("text", FAN)]


@pytest.fixture(params=["report.odt", "report.doc", "report.rtf"])
def report(request):
    name = request.param
    return read_one(name, open_document(REPORT) if name.endswith("odt") else legacy(name))


def spans(document, kind):
    return [(s.level, document.text[s.start : s.end]) for s in document.spans if s.kind == kind]


def rtf(body, head=r"\ansi"):
    return paragraphs_of("a.rtf", rf"{{\rtf1{head} {body}\par}}".encode("latin-1"))


def hexadecimal(text, encoding):
    return "".join(rf"\'{byte:02x}" for byte in text.encode(encoding))


def test_title_and_numbered_headings_nest(report):
    assert report.title == "Heat pumps"
    assert spans(report, "heading") == [(1, "1 Scope"), (2, "1.1 Насосы"), (1, "2 Costs")]


def test_rows_and_code_are_kept(report):
    assert spans(report, "row") == [(0, "Pump | Цена")]
    assert spans(report, "code") == [(0, "```\nfor fan in fans:\n    fan.start()\n```")]


def test_deletions_hidden_text_comments_and_marks_are_left_out(report):
    assert "The pump moves heat to the soil." in report.text.split("\n\n")
    assert "Check this" not in report.text


def test_field_gives_its_result_and_emphasis_changes_nothing(report):
    assert "The café has 1 of them 😀, see page 1." in report.text.split("\n\n")


def test_phonetic_guide_leaves_its_characters(report):
    assert CHINESE in report.text.split("\n\n")


def test_lists_text_boxes_and_footnotes_are_paragraphs(report):
    paragraphs = report.text.split("\n\n")
    assert {"Open the valve.", "Boxes follow.", "A frame has text."} <= set(paragraphs)
    assert paragraphs[-1] == "Сноска о тепле."


def test_shapes_anchored_to_the_page_or_grouped_are_read():
    shape = (
        f"<draw:g><svg:desc>Alt</svg:desc><draw:rect><text:p>{FAN}</text:p></draw:rect></draw:g>"
    )
    assert paragraphs_of("a.odt", open_document(f"{shape}<text:p>{PUMP}</text:p>")) == [FAN, PUMP]


def test_hidden_section_and_generated_contents_are_left_out():
    body = (
        "<text:table-of-content><text:index-body><text:p>Fans 2</text:p></text:index-body>"
        f'</text:table-of-content><text:section text:display="none"><text:p>{FAN}</text:p>'
        f"</text:section><text:section><text:p>{PUMP}</text:p></text:section>"
    )
    assert paragraphs_of("a.odt", open_document(body)) == [PUMP]


def test_cell_repeated_a_billion_times_is_read_once():
    table = (
        '<table:table><table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        f'table:number-columns-repeated="1000"><text:p>{FAN}</text:p></table:table-cell>'
        "</table:table-row></table:table>"
    )
    assert paragraphs_of("a.odt", open_document(table)) == [FAN]


def test_millions_of_elements_are_refused():
    assert "too large" in read_one("a.odt", open_document("<a/>" * 4_000_000)).reason


def test_expansion_is_limited():
    content = open_document(f"<text:p>{PUMP * 2000}</text:p>")
    reason = read_one("a.odt", content, max_file_bytes=9000, max_expansion=2).reason
    assert "input.max_expansion" in reason


@pytest.mark.parametrize(
    ("text", "encoding", "head", "font"),
    [
        (RUSSIAN, "cp1251", r"\ansicpg1251", ""),
        (RUSSIAN, "cp1251", r"\ansicpg1252{\fonttbl{\f1\fcharset204 Arial;}}", r"\f1 "),
        (RUSSIAN, "cp1251", r"\deff0{\fonttbl{\f0\fcharset204 Arial;}}", ""),
        (
            RUSSIAN,
            "cp1251",
            r"\deff0{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset0 B;}}",
            r"\f1\plain ",
        ),
        (RUSSIAN, "cp1251", "", ""),
        (CHINESE, "gbk", "", ""),
        ("Café.", "cp1252", "", ""),
        (CHINESE, "gbk", r"\ansicpg936", ""),
        (CHINESE, "gbk", r"\ansicpg1251{\fonttbl{\f1\fcharset134 SimSun;}}", r"\f1 "),
        ("許多功能。", "big5", r"\ansicpg950", ""),  # whose second bytes include a backslash
    ],
)
def test_rtf_is_decoded_by_its_code_page_or_font(text, encoding, head, font):
    raw = text.encode(encoding).decode("latin-1").replace("\\", "\\\\")
    assert rtf(font + hexadecimal(text, encoding), head) == rtf(font + raw, head) == [text]


def test_rtf_has_characters_beyond_16_bits_escaped_or_as_utf8():
    text = "Цена 😀 𠮷 €5."
    assert rtf(rtf_escaped(text)) == rtf(text.encode().decode("latin-1")) == [text]


def test_rtf_in_a_code_page_that_would_be_misread_is_refused():
    content = rf"{{\rtf1\ansicpg866 {hexadecimal(RUSSIAN, 'cp866')}}}"
    assert "code page 866" in read_one("a.rtf", content).reason


@pytest.mark.parametrize(
    ("body", "paragraphs"),
    [
        (r"Use \v no \v0 C:\\v and \{x\}.", [r"Use C:\v and {x}."]),
        (r"It is 4 m\super 2\nosupersub  wide.", ["It is 4 m² wide."]),
        (r"Drip irrigation{\up6 12} since {\up2 98}.", ["Drip irrigation since 98."]),
        (r"One{\pict\bin5 {{\v } two.", ["One two."]),
        (r"{\header Draft{\shp{\*\shpinst{\shptxt 7\par}}}\par}Body.", ["Body."]),
        (rf"{{\shp{{\*\shpinst{{\shptxt {FAN}\par}}}}{{\shprslt {FAN}\par}}}}{PUMP}", [FAN, PUMP]),
        (
            rf"\intbl\itap2 {FAN}\nestcell{{\*\nesttableprops\trowd\nestrow}}\itap1 Out.\cell\row",
            [FAN, "Out."],
        ),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt " * 20000 + "Deep." + "}}" * 20000, ["Deep."]),
    ],
    ids=["hidden", "power", "raised", "binary", "header", "box", "nested table", "nested links"],
)
def test_rtf_gives_what_is_shown_once(body, paragraphs):
    assert rtf(body) == paragraphs


def test_doc_in_eight_bit_pieces_is_read_as_western_text():
    content = bytearray(legacy("power.doc"))
    start = content.index("Power\r".encode("utf-16-le"))
    length = len("Power\rSolar panels turn light into power.\r") + 32 + 1 + 9 + 1
    text = "The “café” is open.".ljust(length - 1) + "\r"
    content[start : start + length] = text.encode("cp1252")
    # The one piece ends at `length`. Its offset is doubled and flagged if it has 8 bits.
    piece = content.rindex(b"\x02\x10\0\0\0\0\0\0\0" + length.to_bytes(4, "little")) + 15
    offset = int.from_bytes(content[piece : piece + 4], "little")
    content[piece : piece + 4] = (2 * offset | 1 << 30).to_bytes(4, "little")
    assert paragraphs_of("a.doc", bytes(content)) == ["The “café” is open."]


def test_word_95_is_refused():
    content = legacy("power.doc").replace(b"\xec\xa5\x01\x01", b"\xdc\xa5\x65\0")
    assert "Word 95" in read_one("a.doc", content).reason


def web_archive(parts):
    return (
        b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="x"\n\n--x\n'
        b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        + quopri.encodestring(as_html(parts).encode())
        + b"\n--x--\n"
    )


@pytest.mark.parametrize("write", [as_rtf, as_docx, as_odt, as_html, as_pdf, web_archive])
def test_file_named_doc_is_read_as_what_it_is(write):
    document = read_one("a.doc", write(PARTS))
    assert (document.title, document.text) == ("Power", f"{PUMP}\n\n{FAN}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", f"\ufeff{{\\rtf1 {FAN}}}"),
        ("a.rtf", f"\r\n{{\\rtf1 {FAN}}}"),
        ("a.docx", rf"{{\rtf1 {FAN}}}"),
        ("a.doc", FAN),
        ("a.doc", FAN.encode("utf-16")),
    ],
    ids=["byte-order mark", "empty line", "RTF as docx", "text as doc", "UTF-16 as doc"],
)
def test_sound_file_is_not_called_damaged(name, content):
    assert paragraphs_of(name, content) == [FAN]


def test_doc_named_docx_is_read():
    assert read_one("a.docx", legacy("report.doc")).title == "Heat pumps"


@pytest.mark.parametrize("content", [b"", b"<?xml?><a>Pump</a>", bytes(range(256))])
def test_doc_that_is_no_text_either_fails(content):
    assert read_one("a.doc", content).reason


def test_content_control_is_read_once_it_is_filled():
    space = "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0"
    body = "".join(
        f'<text:p><l:content-control xmlns:l="{space}" l:showing-place-holder="{is_empty}">'
        f"{text}</l:content-control></text:p>"
        for text, is_empty in [("Enter a name.", "true"), (FAN, "false")]
    )
    body += "<text:p><text:execute-macro>[Type a name]</text:execute-macro></text:p>"
    assert paragraphs_of("a.odt", open_document(body)) == [FAN]


def test_encrypted_files_say_so():
    word = bytearray(legacy("power.doc"))
    word[word.index(b"\xec\xa5\x01\x01") + 11] |= 1
    files = {
        "a.doc": bytes(word),
        "a.ppt": legacy("power.ppt").replace(b"\x5f\xc0\x91\xe3", b"\xdf\xc4\xd1\xf3"),
        "a.odt": open_document("", manifest="<m:encryption-data/>"),
        "a.pptx": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    }
    for name, content in files.items():
        assert read_one(name, content).reason.startswith(f"{name} is encrypted.")


def test_scans_ask_for_text_recognition():
    image = io.BytesIO()
    Image.new("L", (8, 8)).save(image, "png")
    picture = "<text:p><draw:frame><draw:image/><svg:desc>A scan</svg:desc></draw:frame></text:p>"
    assert "OCR" in read_one("a.odt", open_document(picture)).reason
    assert (
        "OCR" in read_one("a.rtf", rf"{{\rtf1{{\pict\pngblip {image.getvalue().hex()}}}}}").reason
    )


def test_panic_in_a_library_fails_only_its_file(monkeypatch):
    def panic(*_):
        raise type("PanicException", (BaseException,), {})("index out of bounds")

    monkeypatch.setattr(anydoc, "to_document", panic)
    assert "is damaged" in read_one("a.rtf", as_rtf(PARTS)).reason
