"""What every registered format must do. A new one needs a writer in `files.py`."""

import gzip
import io
import random
import subprocess
import sys

import pytest

from gistmill.readers import formats, registry
from gistmill.readers.settings import InputSettings
from tests.readers.files import DOCUMENT_WRITERS, TABLE_WRITERS, as_zip, read, read_one
from tests.readers.office_files import OFFICE_WRITERS

TEXTS = [
    "Solar panels turn light into power.",
    "Ветер вращает турбину весь день.",
    "水电站为城市供电。",
]
ROWS = [["id", "text"], *([f"00{number}", text] for number, text in enumerate(TEXTS))]
WRITERS = DOCUMENT_WRITERS | OFFICE_WRITERS
# One module reads all the office formats.
DOCUMENTS = sorted({*(each.suffixes[0] for each in formats.DOCUMENT_FORMATS), *OFFICE_WRITERS})
TABLES = [each.suffixes[0] for each in formats.TABLE_FORMATS]


def sample(suffix):
    if suffix in TABLES:
        content = TABLE_WRITERS[suffix](ROWS)
    else:
        content = WRITERS[suffix]([("title", "Power"), *(("text", t) for t in TEXTS)])
    return content.encode() if isinstance(content, str) else content


def texts(documents):
    return [(document.title, document.text, document.reason) for document in documents]


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_document_keeps_its_title_and_paragraphs(suffix):
    document = read_one(f"notes/a{suffix.upper()}", sample(suffix))
    assert (document.id, document.title) == (f"notes/a{suffix.upper()}", "Power")
    assert document.text.strip().split("\n\n")[-3:] == TEXTS
    assert not registry.is_table(f"a{suffix}")


@pytest.mark.parametrize("suffix", TABLES)
def test_table_gives_a_document_a_row(suffix):
    assert [[row.id, row.text] for row in read(f"a{suffix}", sample(suffix))] == ROWS[1:]
    assert registry.is_table(f"a{suffix}")
    assert registry.is_table(f"a{suffix}.gz")


@pytest.mark.parametrize("suffix", DOCUMENTS + TABLES)
def test_packing_changes_nothing(suffix):
    content = sample(suffix)
    expected = texts(read(f"a{suffix}", content))
    assert texts(read(f"a{suffix}.gz", gzip.compress(content))) == expected
    assert texts(read("a.zip", as_zip({f"a{suffix}": content}))) == expected


@pytest.mark.parametrize("suffix", DOCUMENTS + TABLES)
def test_damage_never_raises(suffix):
    content, chance = sample(suffix), random.Random(0)
    for _ in range(15):
        at = chance.randrange(len(content))
        for damaged in (content[:at], content[:at] + chance.randbytes(9) + content[at + 9 :]):
            for document in read(f"a{suffix}", damaged):
                (document.title + document.text).encode()
                assert "\n" not in (document.reason or "")


@pytest.mark.parametrize("suffix", OFFICE_WRITERS)
@pytest.mark.parametrize("share", [0, 0.3, 0.6, 0.9])
def test_office_file_that_is_cut_short_is_damaged(suffix, share):
    content = sample(suffix)
    assert "is damaged" in read_one(f"a{suffix}", content[: int(share * len(content))]).reason


@pytest.mark.parametrize("suffix", [*DOCUMENTS, *TABLES, ".zip", ".csv.gz", ""])
def test_random_bytes_get_a_reason(suffix):
    document = read_one(f"a{suffix}", random.Random(0).randbytes(3000))
    assert document.reason.startswith(f"a{suffix} ")
    assert document.reason.isprintable()


@pytest.mark.parametrize("suffix", DOCUMENTS + TABLES)
def test_error_of_the_file_itself_is_raised(suffix):
    class Unplugged(io.BytesIO):
        def read(self, size=-1):
            raise ConnectionError("unplugged")

    content = sample(suffix)
    with pytest.raises(ConnectionError, match="unplugged"):
        list(registry.read(Unplugged(content), f"a{suffix}", len(content), InputSettings()))


@pytest.mark.parametrize("suffix", DOCUMENTS + TABLES)
def test_long_document_is_refused_with_the_setting_to_raise(suffix):
    first = read(f"a{suffix}", sample(suffix), max_document_characters=30)[0]
    assert "Raise input.max_document_characters" in first.reason
    assert first.text == ""


def test_registry_imports_no_format_library():
    code = "import sys, gistmill.readers.registry; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pypdfium2", "lxml", "pyarrow", "python_calamine", "markdown_it"} & set(modules)
    assert not {"anydoc", "office_oxide"} & set(modules)
