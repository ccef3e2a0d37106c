"""What a store takes, and what one more document writes to it."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as pq

from benchmarks.commands import gistmill, python, workspace
from benchmarks.harness import Timing, load, texts_of
from gistmill.storage.store import REPORT, Store

_RUN = "`gistmill run`"
_STORED = 100_000
_NEW = "The comet was seen again over the harbour, with a long tail."


def timings(data: Path) -> Iterator[Timing]:
    news = load(data, "newsgroups")
    with workspace() as folder:
        text = sum(len(own.encode()) for own in texts_of(news))
        for name, table in (("plain", news.select(["id", "title", "text"])), ("labelled", news)):
            pq.write_table(table, folder / f"{name}.parquet")
            run = gistmill(folder, "run", f"{name}.parquet", "--store", name)
            size = sum(file.size for file in Store(folder / name).files("").values())
            note = f"{size / 1e6:.1f} MB stored, {size / text:.2f} × its text"
            yield Timing(_RUN, f"newsgroups, {name}", run.seconds, note=note)
        paragraphs = (own for text in texts_of(news) for own in text.split("\n\n") if len(own) > 30)
        texts = list(dict.fromkeys(paragraphs))[:_STORED]
        yield from _in_a_table(folder, texts)
        yield from _in_files(folder, texts)


def _in_a_table(folder: Path, texts: list[str]) -> Iterator[Timing]:
    def write(texts: list[str]) -> None:
        csv.write_csv(pa.table({"id": range(len(texts)), "text": texts}), folder / "table/all.csv")

    (folder / "table").mkdir()
    write(texts)
    gistmill(folder, "run", "table", "--store", "of-table")
    (folder / "table/one.txt").write_text(_NEW)
    yield _one_more(folder, "of-table", f"one file beside a table of {len(texts):,} rows")
    write([*texts, _NEW])
    yield _one_more(folder, "of-table", "one more row in that table")


def _in_files(folder: Path, texts: list[str]) -> Iterator[Timing]:
    (folder / "files").mkdir()
    for number, text in enumerate(texts):
        (folder / f"files/{number}.txt").write_text(text)
    gistmill(folder, "run", "files", "--store", "of-files")
    (folder / "files/one.txt").write_text(_NEW)
    yield _one_more(folder, "of-files", f"one file beside {len(texts):,} files")


def _one_more(folder: Path, store: str, title: str) -> Timing:
    """Count every byte that any process writes to the store, also what the run removes again."""
    site, log = folder / "site", folder / "written.log"
    site.mkdir(exist_ok=True)
    log.write_text("")
    (site / "sitecustomize.py").write_text(_COUNTING.format(log=str(log)))
    paths = ":".join([str(site), *sys.path])
    run = python(folder, "gistmill", "run", "--store", store, PYTHONPATH=paths)
    assert "1 added" in run.output
    rows = (line.split() for line in log.read_text().splitlines())
    written = sum(int(size) for name, size in rows if name != REPORT)
    return Timing(
        _RUN, title, run.seconds, note=f"{written / 1e3:.0f} KB written, but for the report"
    )


_COUNTING = """
from gistmill.storage.store import Store

def counted(store, name, content, draft=Store._draft):
    with open({log!r}, "a") as log:
        print(name, len(content), file=log)
    return draft(store, name, content)

Store._draft = counted
"""
