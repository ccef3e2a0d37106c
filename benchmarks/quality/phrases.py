"""F1@10 of phrases on test rows: the paper's comparison, the default, and what its parts add."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import load, print_table
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import GROUPS
from gistmill.methods.phrases.evaluation import score_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.settings import PAPER
from scripts.fit_degree import all_examples, fit
from scripts.gold_corpora import CORPORA, Collection

DEFAULT, PAPERS = PhraseSettings(), PhraseSettings(preset="paper")
SMALL = 100  # test rows that are also run in small collections


def main(data: Path) -> None:
    tests = [Collection.of(load(data, name, "test")) for name in CORPORA]
    print_table(["F1@10", *CORPORA], default_rows(data, tests))
    print_table(["Precision / recall / F1@10", *CORPORA], paper_rows(tests))
    print_table([f"F1@10 of the first {SMALL} test rows", *CORPORA], size_rows(tests))


def f1(collection: Collection, phrases: list[list[str]]) -> str:
    return f"{collection.score(phrases).f1[10]:.1f}"


def default_rows(data: Path, tests: list[Collection]) -> Iterator[list[str]]:
    yield ["Default", *(f1(test, test.rank(DEFAULT)) for test in tests)]
    yield ["Default, run with all splits", *(with_all_splits(data, name) for name in CORPORA)]
    corpora = all_examples(data)
    for without in [("topic",), ("chain",), ("topic", "chain")]:
        degree = fit(corpora, [group for group in GROUPS if group not in without])
        scores = (f1(test, test.rank(DEFAULT, degree)) for test in tests)
        yield [f"Refitted without {' and '.join(without)} signals", *scores]


def with_all_splits(data: Path, name: str) -> str:
    table = load(data, name)
    whole = Collection.of(table)
    splits = table["split"].to_pylist()
    gold = [own if split == "test" else [] for own, split in zip(whole.gold, splits, strict=True)]
    return f"{score_phrases(gold, whole.rank(DEFAULT), whole.corpus.languages).f1[10]:.1f}"


def paper_rows(tests: list[Collection]) -> Iterator[list[str]]:
    tests = [replace(test, topic_settings=PAPER) for test in tests]
    both = [test.chains(PAPERS) for test in tests]
    unfiltered = PAPERS.model_copy(update={"topic_threshold": 0})
    by_document = PAPERS.model_copy(update={"cof_counts": "document"})
    for method, settings, chains in [
        ("LDA alone", PAPERS, list(map(topic_words_as_centres, both))),
        ("Chains alone", PAPERS, [test.chains(unfiltered) for test in tests]),
        ("Both: `preset=paper`", PAPERS, both),
        ("Both, `cof_counts=document`", by_document, both),
    ]:
        pairs = zip(tests, chains, strict=True)
        scores = [test.score(test.rank(settings, chains=own)) for test, own in pairs]
        yield [
            method,
            *(f"{s.precision[10]:.1f} / {s.recall[10]:.1f} / {s.f1[10]:.1f}" for s in scores),
        ]


def topic_words_as_centres(chains: Chains) -> Chains:
    """Return no chains but single words, of which the topic words choose the phrases."""
    return replace(chains, chain=np.arange(len(chains.chain)), centre=chains.topical)


def size_rows(tests: list[Collection]) -> Iterator[list[str]]:
    tests = [test.take(np.arange(min(SMALL, len(test.gold)))) for test in tests]
    for size in (SMALL, 20, 1):
        yield [f"In collections of {size}", *(f1(test, in_parts(test, size)) for test in tests)]


def in_parts(test: Collection, size: int) -> list[list[str]]:
    parts = np.split(np.arange(len(test.gold)), range(size, len(test.gold), size))
    return [phrases for rows in parts for phrases in test.take(rows).rank(DEFAULT)]
