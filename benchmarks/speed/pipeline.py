"""The whole `gistmill run`, start-up included."""

import os
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.commands import gistmill, python, workspace
from benchmarks.harness import Timing, load
from gistmill.flows.servers.connection import start_server

_RUN = "`gistmill run`"
_COLUMNS = ["id", "title", "text"]


def timings(data: Path) -> Iterator[Timing]:
    news = load(data, "newsgroups")
    with workspace() as folder:
        yield from _small(folder, news.select(_COLUMNS).take(list(range(0, 18_800, 188))))
        yield from _growing(folder, news.select(_COLUMNS))
        for name in ("qqnews", "newsru"):
            pq.write_table(table := load(data, name).select(_COLUMNS), folder / f"{name}.parquet")
            run = gistmill(folder, "run", f"{name}.parquet", "--store", name)
            yield Timing(_RUN, f"{name}, {len(table):,} documents", run.seconds, note=run.memory)
        yield from _against_a_script(folder, news)


def _small(folder: Path, table: pa.Table) -> Iterator[Timing]:
    pq.write_table(table, folder / "small.parquet")

    def seconds(store: str, **environment: str) -> float:
        return gistmill(folder, "run", "small.parquet", "--store", store, **environment).seconds

    first = seconds("first", NUMBA_CACHE_DIR=str(folder / "kernels"))
    yield Timing(
        _RUN, "100 documents, first run", first, note="compiles, creates Prefect's database"
    )
    seconds("warming")
    yield Timing(_RUN, "100 documents", min(seconds(f"warm-{number}") for number in range(2)))
    os.environ["PREFECT_HOME"] = str(folder / "prefect")
    with start_server() as server:
        url = server.address() if server else os.environ["PREFECT_API_URL"]
        best = min(seconds(f"served-{number}", PREFECT_API_URL=url) for number in range(2))
    yield Timing(_RUN, "100 documents, running Prefect server", best)
    yield Timing("`gistmill --help`", "", min(gistmill(folder, "--help").seconds for _ in range(3)))


def _growing(folder: Path, table: pa.Table) -> Iterator[Timing]:
    (folder / "feed").mkdir()
    late = [number % 100 == 0 for number in range(len(table))]
    pq.write_table(table.filter([not own for own in late]), folder / "feed/1.parquet")
    gistmill(folder, "run", "feed")
    yield Timing(_RUN, "newsgroups, nothing new", gistmill(folder, "run").seconds)
    pq.write_table(table.filter(late), folder / "feed/2.parquet")
    yield Timing(_RUN, "newsgroups, 1% new", gistmill(folder, "run").seconds)


def _against_a_script(folder: Path, news: pa.Table) -> Iterator[Timing]:
    pq.write_table(news.select(_COLUMNS), folder / "plain.parquet")
    pq.write_table(news, folder / "labelled.parquet")
    runs = {
        name: gistmill(folder, "run", f"{name}.parquet", "--store", name)
        for name in ("plain", "labelled")
    }
    peer = python(folder, "benchmarks.peer_script", "plain.parquet", "peer.parquet").seconds
    for name, title in (
        ("plain", "newsgroups"),
        ("labelled", "newsgroups, also training on labels"),
    ):
        run = runs[name]
        yield Timing(
            _RUN, title, run.seconds, "CountVectorizer + tomotopy + YAKE", peer, run.memory
        )
