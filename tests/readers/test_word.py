import io
import zipfile

import docx

from tests.readers.files import FAN, PUMP, as_docx, as_zip, paragraphs_of, read_one, saved


def with_body(body):
    with zipfile.ZipFile(io.BytesIO(as_docx([("text", "BODY")]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    main = parts["word/document.xml"]
    start, end = main.index(b"<w:body>") + 8, main.index(b"</w:body>")
    return as_zip(parts | {"word/document.xml": main[:start] + body.encode() + main[end:]})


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
