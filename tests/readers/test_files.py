"""Names, archives and limits."""

import gzip
import io
import struct
import zipfile
import zlib

import inflate64
import pytest

from gistmill.readers.formats import is_ignored
from tests.readers.files import as_zip, read, read_one


@pytest.mark.parametrize(
    "name", [".DS_Store", "a/.git/config", "a/~$report.docx", "__MACOSX/a.txt", "a/Thumbs.db"]
)
def test_hidden_and_desktop_files_are_ignored(name):
    assert is_ignored(name)


@pytest.mark.parametrize("name", ["a.txt", "./a.txt", "../a/b.txt", "costs~$.txt", "a/v1.2/b"])
def test_ordinary_names_are_not_ignored(name):
    assert not is_ignored(name)


def test_unsupported_file_gets_a_reason():
    assert read_one("a.png", b"\x89PNG").reason.startswith("a.png is in an unsupported format")


def test_bad_member_costs_only_itself():
    inner = as_zip({"c.csv": "id,text\n7,fan"})
    members = {"a.pdf": "no PDF", "b/b.txt": "pump", "b/.hidden": "x", "inner.zip": inner}
    found = read("all.zip", as_zip(members))
    assert [(document.id, document.text, bool(document.reason)) for document in found] == [
        ("all.zip/a.pdf", "", True),
        ("all.zip/b/b.txt", "pump", False),
        ("7", "fan", False),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("资料/年度工作报告.txt", "gb18030"),
        ("报告.txt", "gb18030"),
        ("Документы/годовой отчёт.txt", "cp866"),
        ("отчёт.txt", "cp866"),
        ("Приказ.docx", "cp866"),
        ("отчёт.txt", "utf-8"),
    ],
)
def test_member_name_in_a_code_page_is_decoded(name, encoding):
    stored = name.encode(encoding)
    stand_in = "x" * len(stored)
    archive = as_zip({stand_in: "pump"}).replace(stand_in.encode(), stored)
    assert read_one("a.zip", archive).id == f"a.zip/{name}"


def deflate64_zip(name, content):
    deflater = inflate64.Deflater()
    packed = deflater.deflate(content) + deflater.flush()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as stored:
        stored.writestr(name, packed)
    archive = bytearray(archive.getvalue())
    for at in (8, archive.rindex(b"PK\x01\x02") + 10):
        fields = 9, 0, zlib.crc32(content), len(packed), len(content)
        struct.pack_into("<HIIII", archive, at, *fields)
    return archive


def test_deflate64_member_is_read_unless_it_is_damaged():
    texts = [f"pump {number % 9000}" for number in range(20_000)]
    archive = deflate64_zip("a.csv", "\n".join(["text", *texts]).encode())
    assert [row.text for row in read("a.zip", bytes(archive))] == texts
    archive[2000] ^= 1
    assert read_one("a.zip", bytes(archive)).reason.startswith("a.zip/a.csv is damaged")


def test_encrypted_member_says_so():
    archive = bytearray(as_zip({"a.txt": "pump"}))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1
    assert read_one("a.zip", bytes(archive)).reason.startswith("a.zip/a.txt is encrypted.")


def test_large_file_is_refused():
    assert "Raise input.max_file_bytes" in read_one("a.txt", "pump", max_file_bytes=3).reason


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", as_zip({"a.txt": "pump " * 50_000})),
        ("a.docx", as_zip({"a.xml": "pump " * 50_000})),
        ("a.csv.gz", gzip.compress(b"text\n" + b"pump\n" * 50_000)),
    ],
    ids=["zip", "docx", "gzip"],
)
def test_archive_that_expands_too_far_is_refused(name, content):
    document = read_one(name, content, max_file_bytes=10_000, max_expansion=10)
    assert "Raise input.max_expansion" in document.reason
