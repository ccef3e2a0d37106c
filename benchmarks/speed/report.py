"""How long the report takes to write and to open, and how large it is."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from benchmarks.harness import Timing, load, seconds
from gistmill.results.snapshot import Snapshot
from gistmill.web.page import render_report
from tests.mill import Mill
from tests.web.pages import chromium, opened, repeated


def timings(data: Path) -> Iterator[Timing]:
    newsgroups = load(data, "newsgroups").select(["id", "title", "text"])
    with TemporaryDirectory() as name:
        folder, snapshots = Path(name), []
        for size in (100, len(newsgroups)):
            pq.write_table(newsgroups[:size], folder / f"{size}.parquet")
            mill = Mill(folder / str(size))
            mill.run(folder / f"{size}.parquet")
            snapshots.append(mill.snapshot)
        for snapshot in [*snapshots, repeated(snapshots[-1], 200_000)]:
            yield from _measure(snapshot, folder / "report.html")


def _measure(snapshot: Snapshot, path: Path) -> Iterator[Timing]:
    documents = f"{snapshot.manifest.documents.count:,} newsgroups posts"
    size = f"{path.write_bytes(render_report(snapshot).encode()) / 1e6:.1f} MB"
    yield Timing(
        "Write the report", documents, seconds(lambda: render_report(snapshot), 3), note=size
    )

    with chromium() as browser:

        def open_report() -> None:
            with opened(browser, path) as page:
                page.locator("#results button").first.wait_for()

        yield Timing("Open it in a new Chromium tab", documents, seconds(open_report, 3))
