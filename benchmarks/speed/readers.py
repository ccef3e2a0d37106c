"""Reading each format, beside the call that a script would make for the same file.

The peers only extract: they keep boilerplate and hard wraps, and know the encoding beforehand.
"""

import csv
import html
import io
import json
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time

import docx
import pandas as pd
import pypdf
import trafilatura
import xlsxwriter
from fpdf import FPDF

from benchmarks.harness import Timing, load, seconds
from gistmill.readers.registry import read
from gistmill.readers.settings import InputSettings

SETTINGS = InputSettings()
Peer = tuple[str, Callable[[io.BytesIO], object]]


def timings(data: Path) -> Iterator[Timing]:
    news = load(data, "reuters", "train")["text"].to_pylist()
    paragraphs = [" ".join(text.encode("ascii", "ignore").decode().split()) for text in news]
    rows = [
        {"id": f"{number:06}", "text": paragraphs[number % len(paragraphs)][:300], "label": "news"}
        for number in range(100_000)
    ]
    for suffix, write, peer in TABLES:
        yield compare(suffix, "100,000 rows", [write(rows)], peer)
    for suffix, write, peer in DOCUMENTS:
        short = [write(paragraphs[number : number + 3]) for number in range(50)]
        yield compare(suffix, "50 short files", short, peer)
        yield compare(suffix, "a file of 130,000 words", [write(paragraphs[:1000])], peer)
    yield compare("txt", "5,000 tiny files", [text.encode() for text in paragraphs[:5000]], None)


def compare(suffix: str, what: str, files: list[bytes], peer: Peer | None) -> Timing:
    def ours() -> None:
        for content in files:
            for document in read(io.BytesIO(content), f"file.{suffix}", len(content), SETTINGS):
                assert document.reason is None, document.reason

    own = seconds(ours, 2, process_time)
    if peer is None:
        return Timing(f"Read {suffix}", what, own)
    name, call = peer
    theirs = seconds(lambda: [call(io.BytesIO(content)) for content in files], 2, process_time)
    return Timing(f"Read {suffix}", what, own, name, theirs)


def as_csv(rows: list[dict[str, str]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows([rows[0], *(row.values() for row in rows)])
    return table.getvalue().encode()


def as_xlsx(rows: list[dict[str, str]]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
            sheet.write_row(number, 0, cells)
    return file.getvalue()


def as_pdf(paragraphs: list[str]) -> bytes:
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica", size=10)
    for paragraph in paragraphs:
        for line in [*textwrap.wrap(paragraph, 95), ""]:
            pdf.cell(0, 5, line, new_x="LMARGIN", new_y="NEXT")
    return bytes(pdf.output())


def as_docx(paragraphs: list[str]) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        runs = document.add_paragraph()
        for sentence in paragraph.split(". "):
            runs.add_run(f"{sentence}. ")
    document.save(file)
    return file.getvalue()


def as_html(paragraphs: list[str]) -> bytes:
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    return f"<html><body><nav><a href='/'>Home</a></nav><div>{body}</div></body></html>".encode()


def pandas_rows(reader: Callable[..., pd.DataFrame], **options: object) -> Peer:
    return f"pandas.{reader.__name__}", lambda file: reader(file, **options).to_dict("records")


def pypdf_text(file: io.BytesIO) -> list[str]:
    return [page.extract_text() for page in pypdf.PdfReader(file).pages]


def python_docx_text(file: io.BytesIO) -> list[str]:
    return [paragraph.text for paragraph in docx.Document(file).paragraphs]


TABLES = [
    ("csv", as_csv, pandas_rows(pd.read_csv, dtype=str)),
    (
        "jsonl",
        lambda rows: "\n".join(map(json.dumps, rows)).encode(),
        pandas_rows(pd.read_json, lines=True, dtype=False),
    ),
    ("parquet", lambda rows: pd.DataFrame(rows).to_parquet(), pandas_rows(pd.read_parquet)),
    ("xlsx", as_xlsx, pandas_rows(pd.read_excel, dtype=str)),
]
DOCUMENTS = [
    ("pdf", as_pdf, ("pypdf", pypdf_text)),
    ("docx", as_docx, ("python-docx", python_docx_text)),
    ("html", as_html, ("trafilatura", lambda file: trafilatura.extract(file.read()))),
]
