"""Search on a real store, beside scikit-learn's TF-IDF and cosine."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel

from benchmarks.harness import Timing, load, seconds, texts_of
from gistmill import open_store

PEER = "scikit-learn"
QUERIES = 100


def command(store: Path, *words: object) -> None:
    arguments = [sys.executable, "-m", "gistmill", *map(str, words), "--store", str(store)]
    subprocess.run(arguments, check=True, capture_output=True)


def peer_search(texts: list[str]) -> Callable[[str], object]:
    vectoriser = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    vectors = vectoriser.fit_transform(texts)
    return lambda query: np.argsort(-linear_kernel(vectoriser.transform([query]), vectors)[0])[:10]


def typical(search: Callable[[str], object], queries: Sequence[str]) -> float:
    return median(seconds(partial(search, query)) for query in queries)


def searches(name: str, table: pa.Table, store: Path) -> Iterator[Timing]:
    texts, step = texts_of(table), max(1, len(table) // QUERIES)
    long = [text for text in texts[::step] if text]
    short = [" ".join(text.split()[:4])[:30] for text in long]
    whole = seconds(partial(command, store, "search", short[0]), repeats=3)
    from_texts = seconds(lambda: peer_search(texts)(short[0]))
    note = "the peer has no stored index, and is timed without its imports"
    yield Timing("`gistmill search`, in all", name, whole, PEER, from_texts, note)

    results, peer = open_store(store), peer_search(texts)
    for kind, queries in (("a few words", short), ("a whole document", long)):
        ours, theirs = typical(results.search, queries), typical(peer, queries)
        note = "the median; only ours makes snippets"
        yield Timing(f"Query of {kind} on an open store", name, ours, PEER, theirs, note)
    for space in ("lsa", "signature"):
        first = seconds(partial(results.search, long[0], space=space))
        later = typical(partial(results.search, space=space), short)
        yield Timing(f"Fitting the {space} space", name, first, note=f"then {later:.3g} s a query")


def timings(data: Path) -> Iterator[Timing]:
    corpora = {
        "newsgroups": load(data, "newsgroups"),
        "1,000 of newsru": load(data, "newsru")[:1000],
    }
    for name, table in corpora.items():
        with tempfile.TemporaryDirectory() as scratch:
            texts, store = Path(scratch, "texts.parquet"), Path(scratch, "store")
            pq.write_table(table.select(["id", "title", "text"]), texts)
            command(store, "run", texts)
            yield from searches(name, table, store)
