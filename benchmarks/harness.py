"""What the benchmarks share: the corpora, the clock and the printed table."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


@dataclass(frozen=True)
class Timing:
    feature: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


def load(data: Path, name: str, *splits: str) -> pa.Table:
    """Return a corpus from `data/classes` or `data/phrases`, or only the named splits of it."""
    (path,) = data.glob(f"*/{name}.parquet")
    table = pq.read_table(path)
    return table.filter(pc.field("split").isin(splits)) if splits else table


def texts_of(table: pa.Table) -> list[str]:
    """Return each document as one string: its title, an empty line and its text."""
    rows = zip(table["title"].to_pylist(), table["text"].to_pylist(), strict=True)
    return [f"{title or ''}\n\n{text or ''}".strip() for title, text in rows]


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """Return the best time of several calls."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
