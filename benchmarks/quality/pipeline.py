"""The test rows' scores with default settings, through `gistmill run` and `gistmill evaluate`."""

import json
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.commands import gistmill, workspace
from benchmarks.harness import load, print_table

_PHRASES = ("inspec", "semeval2010", "duc2001", "csl", "ru_ng")
_CLASSES = ("reuters", "newsgroups", "qqnews", "newsru")


def main(data: Path) -> None:
    with workspace() as folder:

        def scores(name: str, *options: str) -> dict:
            """The input is the test rows alone, without their gold column."""
            gold = load(data, name, "test")
            pq.write_table(gold, folder / "gold.parquet")
            pq.write_table(gold.select(["id", "title", "text"]), folder / f"{name}.parquet")
            gistmill(folder, "run", f"{name}.parquet", "--store", name, *options)
            printed = gistmill(folder, "evaluate", "gold.parquet", "--store", name, "--json").output
            return json.loads(printed)

        def phrase_row(name: str) -> list[str]:
            return [name, *(f"{f1:.1f}" for f1 in scores(name)["phrases"]["f1"].values())]

        def label_row(name: str) -> list[str]:
            pq.write_table(load(data, name, "train"), folder / "examples.parquet")
            rows = scores(name, "--examples", "examples.parquet")["labels"]["predictions"]
            overall = (row for row in rows if row["average"] and not row["language"])
            return [name, *(f"{100 * row['f1']:.1f}" for row in overall)]

        print_table(["Corpus", "F1@5", "F1@10", "F1@15"], map(phrase_row, _PHRASES))
        print_table(["Corpus", "Micro-F1", "Macro-F1"], map(label_row, _CLASSES))
