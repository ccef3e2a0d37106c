"""Fit the shipped topic degree: `python -m scripts.fit_degree DATA [--validate]`.

DATA holds `phrases/<corpus>.parquet`. Only train and dev rows are read. With `--validate`, nothing
is written: each corpus is scored by a degree that was fitted on the others.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.harness import load, print_table
from gistmill.arrays import Bools, Floats
from gistmill.phrases.boosting import DEPTH, boost
from gistmill.phrases.degree import GROUPS, TopicDegree
from gistmill.phrases.ranking import shortlist
from gistmill.phrases.settings import PhraseSettings
from gistmill.phrases.signals.measure import measure
from gistmill.phrases.training import match_gold
from gistmill.records import to_parquet
from scripts.gold_corpora import CORPORA, Collection

DEGREE = Path(__file__).parents[1] / "src/gistmill/phrases/data/degree.parquet"
TREES, RATE, PRIOR = 500, 0.1, -3.0
RUSSIAN_TREES, NEWS_TREES = 4, 76
MOST_DOCUMENTS = {"ru_ng": 800}
SMALL_COLLECTIONS = [1] * 80 + [5] * 4 + [20] * 6
LATE_SHARE = 0.25  # of the rare, late and wrong candidates that are kept, with more weight


@dataclass(frozen=True)
class Examples:
    """A corpus's candidates, as seen in collections of many sizes."""

    signals: dict[str, Floats]
    gold: Bools
    weight: Floats

    @staticmethod
    def concat(parts: Sequence["Examples"]) -> "Examples":
        return Examples(
            {name: np.concatenate([p.signals[name] for p in parts]) for name in parts[0].signals},
            np.concatenate([part.gold for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )


def collections(data: Path, name: str) -> Iterator[Collection]:
    """Yield a corpus in the guises in which users bring text, so that the degree suits them all."""
    table = load(data, name, "train", "dev")
    table = table.take(np.random.default_rng(0).permutation(len(table))[: MOST_DOCUMENTS.get(name)])
    whole = Collection.of(table)
    yield whole
    rows = np.resize(np.arange(len(table)), sum(SMALL_COLLECTIONS))
    for part in np.split(rows, np.cumsum(SMALL_COLLECTIONS)[:-1]):
        yield whole.take(part)
    if CORPORA[name] == "en":  # as if in a language that has no dictionary here
        part = whole.take(np.arange(min(len(table), 500)))
        yield replace(part, corpus=replace(part.corpus, languages=["xx"] * len(part.corpus)))
    if name in ("semeval2010", "duc2001"):  # abstracts with authors' phrases, and short news
        openings = [opening(text) for text in table["text"].to_pylist()]
        yield Collection.of(table.drop_columns("text").append_column("text", [openings]))


def opening(text: str) -> str:
    """Return a paper's abstract, or the first paragraphs of another text."""
    abstract = re.search(
        r"(?s)A(?:BSTRACT|bstract)\n(.{200,2500}?)\n(Categories|General|1\W)", text
    )
    return abstract[1] if abstract else text[:700] + text[700:].partition("\n")[0]


def examples(data: Path, name: str) -> Examples:
    random, settings, parts = np.random.default_rng(0), PhraseSettings(), []
    for collection in collections(data, name):
        candidates = shortlist(collection.corpus, collection.model, settings)
        signals = measure(candidates, collection.chains(settings), *collection.context)
        gold = match_gold(candidates, collection.gold, collection.model)
        matters = gold | (signals["position.first"] < 150) | (signals["frequency.count"] > 3)
        chance = np.where(matters, 1, LATE_SHARE)
        kept = random.random(len(gold)) < chance
        signals = {signal: values[kept] for signal, values in signals.items()}
        parts.append(Examples(signals, gold[kept], 1 / chance[kept]))
    corpus = Examples.concat(parts)
    # A large corpus counts for more than a small one, but much less than in proportion.
    return replace(corpus, weight=corpus.weight * (8000 / corpus.gold.sum()) ** 0.7)


def fit(corpora: dict[str, Examples], groups: Sequence[str] = GROUPS) -> TopicDegree:
    """Return a degree over these groups of signals.

    The only Russian corpus is a newspaper that tags with single words. It trains trees of its own,
    of which a few apply to all Russian text and the rest only to news.
    """
    general = Examples.concat([part for name, part in corpora.items() if CORPORA[name] != "ru"])
    names = [name for name in general.signals if name.partition(".")[0] in groups]
    signals, prior = {n: general.signals[n] for n in names}, np.full(len(general.gold), PRIOR)
    degree = boost(signals, general.gold, general.weight, prior, TREES, RATE)
    degree.value[0] += PRIOR
    if news := corpora.get("ru_ng"):
        signals = {name: news.signals[name] for name in names}
        for trees, level in [(RUSSIAN_TREES, 0), (NEWS_TREES, 1)]:
            log_odds = degree.log_odds(signals)
            added = boost(signals, news.gold, news.weight, log_odds, trees, 2 * RATE, DEPTH - 1)
            degree = degree.followed_by(only_where(added, "form.russian", level))
    return degree


def only_where(trees: TopicDegree, signal: str, threshold: float) -> TopicDegree:
    """Return the trees with a first question, to which "no" leads to leaves of 0."""
    return TopicDegree(
        trees.signals,
        np.insert(trees.signal, 0, trees.signals.index(signal), axis=1),
        np.insert(trees.threshold, 0, threshold, axis=1),
        np.hstack([np.zeros_like(trees.value), trees.value]),
        np.hstack([1000 * trees.cover, trees.cover]),  # the average candidate is not there
    )


def validate(data: Path, corpora: dict[str, Examples]) -> Iterator[list[str]]:
    for name in corpora:
        degree = fit({other: part for other, part in corpora.items() if other != name})
        held_out = Collection.of(load(data, name, "train", "dev"))
        yield [name, f"{held_out.score(held_out.rank(PhraseSettings(), degree)).f1[10]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    corpora = {name: examples(arguments.data, name) for name in CORPORA}
    if arguments.validate:
        print_table(["Corpus left out", "F1@10"], validate(arguments.data, corpora))
    else:
        DEGREE.write_bytes(to_parquet(fit(corpora)))


if __name__ == "__main__":
    main()
