"""Every format of file that is read or written, and what a file's name says about it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args


class Format(NamedTuple):
    name: str
    module: str  # under `gistmill.readers`, imported when a file first needs it
    suffixes: tuple[str, ...]


_SLIDES = (".pptx", ".pptm", ".ppsx", ".ppsm", ".ppt", ".pps", ".odp")
DOCUMENT_FORMATS = (
    Format("text", "prose.plain", (".txt", ".text", ".rst", "")),
    Format("Markdown", "prose.markdown", (".md", ".markdown")),
    Format("HTML", "prose.html", (".html", ".htm", ".xhtml")),
    Format("PDF", "prose.pdf", (".pdf",)),
    Format("docx", "prose.word", (".docx", ".docm")),
    Format("pptx", "prose.office", (*_SLIDES, ".doc", ".rtf", ".odt")),
)
"""Each module has `extract(entry, settings) -> Content`."""

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_FORMATS = (
    Format("CSV", "tables.delimited", (".csv", ".tsv", ".tab")),
    Format("xlsx", "tables.spreadsheet", WORKBOOKS),
    Format("JSON Lines", "tables.json_rows", (".jsonl", ".json", ".ndjson")),
    Format("Parquet", "tables.parquet", (".parquet", ".pq")),
)
"""Each module has `tables(entry, settings) -> list[Table]`."""

ARCHIVES = (".zip", ".mbox", ".mbx", ".eml")

OutputFormat = Literal["jsonl", "csv", "xlsx", "parquet"]
OUTPUT_SUFFIXES = tuple(f".{name}" for name in get_args(OutputFormat))

_IGNORED = re.compile(
    r"(^|/)(\.(?!\.?(/|$))|~\$|(__macosx|\$recycle\.bin|system volume information)/"
    r"|(thumbs\.db|ehthumbs\.db|desktop\.ini|_success|icon\r|~[^/]*\.tmp)$)"
)
# Digits alone, as in 2401.00123 or report.2024, are part of the name.
_SUFFIX = re.compile(r"\.(?=\d*[a-z])[a-z\d]{1,10}$")


def is_ignored(name: str) -> bool:
    """Return whether a path under an input is hidden, or a file that a desktop leaves behind."""
    return _IGNORED.search(name.lower()) is not None


def suffix_of(name: str) -> str:
    """Return the last suffix in lower case, with its dot, or "" if there is none."""
    match = _SUFFIX.search(name.lower())
    return match[0] if match else ""


def module_for(suffix: str, formats: Sequence[Format]) -> str | None:
    return next((f"gistmill.readers.{f.module}" for f in formats if suffix in f.suffixes), None)


def one_of(names: Sequence[str]) -> str:
    """Return "a, b or c"."""
    return f"{', '.join(names[:-1])} or {names[-1]}"
