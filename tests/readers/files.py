"""Writes small files of every format, and reads them back."""

import csv
import html
import io
import json
import textwrap
import zipfile

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from gistmill.readers import registry
from gistmill.readers.settings import InputSettings

PUMP = "The pump moves heat from the garden into the house, and it uses little power to do so."
FAN = "A fan blows the warm air through the rooms."


def read(name, content, **settings):
    content = content.encode() if isinstance(content, str) else content
    return list(registry.read(io.BytesIO(content), name, len(content), InputSettings(**settings)))


def read_one(name, content, **settings):
    (document,) = read(name, content, **settings)
    return document


def paragraphs_of(name, content):
    document = read_one(name, content)
    assert document.reason is None
    return document.text.split("\n\n")


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_jsonl(rows):
    return "".join(json.dumps(record) + "\n" for record in records(rows))


def as_parquet(rows):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records(rows)), file)
    return file.getvalue()


def as_xlsx(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def as_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


# The writers below take (kind, text) parts. The kinds are title, heading, text, row (with tabs
# between its cells), code and break.


def as_docx(parts):
    document, table = docx.Document(), None
    for kind, text in parts:
        if kind == "row":
            cells = text.split("\t")
            table = table or document.add_table(0, len(cells))
            for cell, value in zip(table.add_row().cells, cells, strict=True):
                cell.text = value
            continue
        table = None
        if kind == "break":
            document.add_page_break()
        elif kind in ("title", "heading"):
            document.add_heading(text, int(kind == "heading"))
        else:
            font = document.add_paragraph().add_run(text).font
            font.name = "Courier New" if kind == "code" else None
    return saved(document)


def as_html(parts):
    tags = {"title": "h1", "heading": "h2", "text": "p", "code": "pre", "break": "p"}
    body = ""
    for kind, text in parts:
        text = html.escape(text)
        if kind == "row":
            body += "<table><tr><td>" + text.replace("\t", "<td>") + "</table>"
        else:
            body += f"<{tags[kind]}>{text}</{tags[kind]}>"
    return f"<!doctype html><html><body>{body}</body></html>"


def as_markdown(parts):
    forms = {"title": "# {}", "heading": "## {}", "code": "```\n{}\n```"}
    return "\n\n".join(forms.get(kind, "{}").format(text) for kind, text in parts)


def pages_of(parts, header=""):
    """Return pages of (kind, line), wrapped, with an empty line after each part."""
    pages = [[]]
    for kind, text in parts:
        if kind == "break":
            pages.append([])
        else:
            width = 30 if max(text) > "\u3000" else 60
            lines = textwrap.wrap(text.replace("\t", "  "), width, break_on_hyphens=False)
            pages[-1] += [(kind, line) for line in [*lines, ""]]
    if header:
        for number, page in enumerate(pages[1:], 2):
            page[:] = [("text", header), ("text", ""), *page, ("text", f"- {number} -")]
    return pages


def as_text(parts, header=""):
    return "\f".join("\n".join(line for _, line in page) for page in pages_of(parts, header))


def as_pdf(parts, header=""):
    return pdf_of(pages_of(parts, header))


def pdf_of(pages):
    """Return a PDF of (kind, line) pages. Its fonts map any character, and embed no glyphs."""
    ranges = " ".join(f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>" for high in range(256))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids ["
        + " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
        + "] >>",
        _stream(f"begincmap 256 beginbfrange {ranges} endbfrange endcmap"),
        *(
            f"<< /Type /Font /Subtype /Type0 /BaseFont /{name} /Encoding /Identity-H "
            f"/ToUnicode 3 0 R /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 "
            f"/BaseFont /{name} /DW 1000 /W [0 12287 500] >>] >>"
            for name in ("Serif", "SansMono")
        ),
    ]
    for page in pages:
        drawn = " ".join(
            f"BT /F{int(kind == 'code')} { {'title': 16, 'heading': 13}.get(kind, 10) } Tf "
            f"50 {800 - 13 * number} Td <{line.encode('utf-16-be').hex()}> Tj ET"
            for number, (kind, line) in enumerate(page)
        )
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} "
            "0 R /Resources << /Font << /F0 4 0 R /F1 5 0 R >> >> >>"
        )
        objects.append(_stream(drawn))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


def _stream(text):
    return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"


DOCUMENT_WRITERS = {
    ".txt": as_text,
    ".md": as_markdown,
    ".html": as_html,
    ".docx": as_docx,
    ".pdf": as_pdf,
}
TABLE_WRITERS = {".csv": as_csv, ".jsonl": as_jsonl, ".parquet": as_parquet, ".xlsx": as_xlsx}
