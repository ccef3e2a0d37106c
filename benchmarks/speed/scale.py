"""`gistmill run` on large inputs, and on shapes of input that nothing was tuned on."""

import string
from collections.abc import Iterator
from pathlib import Path

import docx
import fpdf
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.commands import Measured, gistmill, workspace
from benchmarks.harness import Timing, load, texts_of
from gistmill.storage.runs import recent_runs
from gistmill.storage.store import Store

_RUN = "`gistmill run`"


def timings(data: Path) -> Iterator[Timing]:
    news, papers = texts_of(load(data, "newsgroups")), texts_of(load(data, "semeval2010"))
    with workspace() as folder:

        def run(name: str, *options: object) -> Measured:
            return gistmill(folder, "run", name, "--store", f"{name}{options}-store", *options)

        _write(folder / "warm.parquet", news[:100])
        run("warm.parquet")
        yield from _ten_times(folder, news)

        words = " ".join(papers).split(" ")
        for count in (250_000, 1_000_000):
            (folder / f"{count}.txt").write_text(" ".join(words[:count]))
            long = run(f"{count}.txt")
            yield Timing(_RUN, f"one document of {count:,} words", long.seconds, note=long.memory)

        lines = [line for text in _grown(news, 3) for line in text.split("\n") if len(line) > 30]
        _write(folder / "short.parquet", lines[:1_000_000])
        short = run("short.parquet")
        title = f"{min(len(lines), 1_000_000):,} one-line documents"
        yield Timing(_RUN, title, short.seconds, note=short.memory)

        (folder / "tiny").mkdir()
        for number, line in enumerate(lines[:20_000]):
            (folder / f"tiny/{number}.txt").write_text(line)
        yield Timing(_RUN, "20,000 one-line files", run("tiny").seconds)
        _write_office_files(folder / "office", papers[:40])
        yield Timing(_RUN, "40 papers as docx and PDF", run("office").seconds)


def _ten_times(folder: Path, news: list[str]) -> Iterator[Timing]:
    _write(folder / "once.parquet", news)
    _write(folder / "ten.parquet", _grown(news, 10))
    once = gistmill(folder, "run", "once.parquet", "--store", "once", "--workers", 2)
    two = gistmill(folder, "run", "ten.parquet", "--store", "two", "--workers", 2)
    one = gistmill(folder, "run", "ten.parquet", "--store", "one", "--workers", 1)
    title = f"10 × newsgroups, {10 * len(news):,} documents"
    size = sum(path.stat().st_size for path in (folder / "two").rglob("*.parquet"))
    tasks = len(next(recent_runs(Store(folder / "two"))).tasks)
    yield Timing(_RUN, "newsgroups", once.seconds, note=once.memory)
    growth = f"{two.seconds / once.seconds:.1f} × the time"
    note = f"{growth}, {two.memory}, {tasks} tasks, {size / 1e6:.0f} MB stored"
    yield Timing(_RUN, title, two.seconds, "one worker", one.seconds, note)


def _grown(texts: list[str], times: int) -> list[str]:
    """Return distinct copies. Each respells half of the rare words, so that the vocabulary grows
    about as the 0.6th power of the text, as Heaps' law has it for real collections."""
    split = pc.split_pattern(pa.array(texts, pa.large_string()), " ")
    words = split.values.dictionary_encode()
    rare = np.bincount(words.indices.to_numpy()) <= 3
    random, copies = np.random.default_rng(0), list(texts)
    for letter in string.ascii_lowercase[: times - 1]:
        respelt = pc.replace_substring_regex(
            words.dictionary, "([a-z]{3})", rf"\1{letter}q", max_replacements=1
        )
        spellings = pc.if_else(rare & (random.random(len(rare)) < 0.5), respelt, words.dictionary)
        lists = pa.ListArray.from_arrays(split.offsets, spellings.take(words.indices))
        joined = pc.binary_join(lists, pa.scalar(" ", pa.large_string()))
        copies += [f"{text}\n\n{letter}" for text in joined.to_pylist()]
    return copies


def _write(path: Path, texts: list[str]) -> None:
    table = pa.table({"id": list(map(str, range(len(texts)))), "text": texts})
    pq.write_table(table, path, row_group_size=20_000)


def _write_office_files(folder: Path, texts: list[str]) -> None:
    folder.mkdir()
    for number, text in enumerate(texts):
        printable = "".join(own for own in text if own == "\n" or " " <= own <= "~")
        if number % 2:
            document = docx.Document()
            for paragraph in printable.split(".\n"):
                document.add_paragraph(paragraph.replace("\n", " ") + ".")
            document.save(str(folder / f"{number}.docx"))
        else:
            pdf = fpdf.FPDF()
            pdf.add_page()
            pdf.set_font("Helvetica", size=10)
            for line in printable.split("\n"):
                pdf.cell(0, 5, line, new_x="LMARGIN", new_y="NEXT")
            pdf.output(folder / f"{number}.pdf")
