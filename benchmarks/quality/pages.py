"""What is read from real web pages, beside trafilatura.

`DATA/files/pages.parquet` has each page's `name` and `html`, and its article's `title` and `text`.
"""

import io
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import trafilatura

from benchmarks.harness import print_table, seconds
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings

Page = dict[str, Any]
Reader = Callable[[bytes], tuple[str, str]]


def by_gistmill(html: bytes) -> tuple[str, str]:
    (document,) = registry.read(io.BytesIO(html), "page.html", len(html), InputSettings())
    return document.title, document.text


def by_trafilatura(html: bytes) -> tuple[str, str]:
    found: Any = trafilatura.bare_extraction(html, with_metadata=True, include_comments=False)
    return (found.title or "", found.text or "") if found else ("", "")


def scores(page: Page, title: str, text: str) -> list[float]:
    """Return the recall and precision of words, counted with repeats, and 1 for a right title."""
    wanted, kept = (Counter(re.findall(r"\w+", one.lower())) for one in (page["text"], text))
    shared = (wanted & kept).total()
    is_right = SequenceMatcher(None, title, page["title"]).ratio() > 0.7
    return [shared / wanted.total(), shared / max(kept.total(), 1), is_right]


def figures(read: Reader, pages: Sequence[Page]) -> list[str]:
    means = np.mean([scores(page, *read(page["html"])) for page in pages], axis=0)
    spent = seconds(lambda: [read(page["html"]) for page in pages], 3, time.process_time)
    return [*(f"{100 * mean:.1f}" for mean in means), f"{len(pages) / spent:.0f}"]


def main(data: Path) -> None:
    pages = pq.read_table(data / "files" / "pages.parquet").to_pylist()
    readers = {"gistmill": by_gistmill, "trafilatura": by_trafilatura}
    print_table(
        [
            f"Mean of {len(pages)} pages, %",
            "The article's words that are kept",
            "Kept words that are the article's",
            "Right titles",
            "Pages per CPU second",
        ],
        ([name, *figures(read, pages)] for name, read in readers.items()),
    )
