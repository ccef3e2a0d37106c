"""Stored models with a classifier, applied to ten texts that they have not met."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.commands import gistmill, workspace
from benchmarks.harness import Timing, load, seconds
from gistmill import load_model

BATCHES = 30


def timings(data: Path) -> Iterator[Timing]:
    for name in ("banking77", "sib200", "newsgroups", "qqnews", "newsru"):
        new = load(data, name, "test").select(["id", "title", "text"])
        batches = [new.slice(10 * number, 10) for number in range(BATCHES)]
        size = pc.mean(pc.utf8_length(new["text"][: 10 * BATCHES])).as_py()
        label = f"10 of {name}, {size:,.0f} characters each"
        with workspace() as folder:
            pq.write_table(load(data, name, "train"), folder / "train.parquet")
            pq.write_table(batches[0], folder / "new.parquet")
            gistmill(folder, "run", "train.parquet")
            gistmill(folder, "export", "model", "--output", "desk.model")
            command = "annotate", "new.parquet", "--model", "desk.model"
            best = min(gistmill(folder, *command).seconds for _ in range(3))
            megabytes = (folder / "desk.model").stat().st_size / 1e6
            yield Timing("`gistmill annotate`", label, best, note=f"a model of {megabytes:.0f} MB")
            model = load_model(folder / "desk.model")
        typical = median(seconds(partial(model.annotate, batch)) for batch in batches)
        yield Timing("`annotate` on a loaded model", label, typical, note="the median")
