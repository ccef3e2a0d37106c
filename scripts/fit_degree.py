"""Fit the shipped topic degree: `python -m scripts.fit_degree DATA [--validate]`.

DATA holds `phrases/<corpus>.parquet`. Only train and dev rows are read. With `--validate`, nothing
is written: each corpus is scored by a degree that was fitted on the others.
"""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path

import numpy as np

from benchmarks.harness import load, print_table
from gistmill.arrays import Bools, Floats
from gistmill.methods.phrases.boosting import boost
from gistmill.methods.phrases.degree import GROUPS, TopicDegree
from gistmill.methods.phrases.ranking import shortlist
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals import measure
from gistmill.methods.phrases.training import match_gold
from gistmill.records import to_parquet
from scripts.gold_corpora import CORPORA, Collection

DEGREE = Path(__file__).parents[1] / "src/gistmill/methods/phrases/data/degree.parquet"
TREES, RATE, PRIOR = 500, 0.1, -3.0
FITS = 4  # averaged, since single fits differ by a point of F1 on papers
NEWS_TREES = 400
TAGS = "duc2001 as tags"
TAGS_WEIGHT = 0.1
NEWS = ("ru_ng", TAGS)  # what the trees for Russian news are fitted on
SMALL_COLLECTIONS = [1] * 80 + [5] * 4 + [20] * 6
LATE_SHARE = 0.25  # of the rare, late and wrong candidates that are kept, with more weight


@dataclass(frozen=True)
class LabelledCandidates:
    """A corpus's candidates, as seen in collections of many sizes."""

    signals: dict[str, Floats]
    gold: Bools
    weight: Floats

    @staticmethod
    def concat(parts: Sequence[LabelledCandidates]) -> LabelledCandidates:
        return LabelledCandidates(
            {name: np.concatenate([p.signals[name] for p in parts]) for name in parts[0].signals},
            np.concatenate([part.gold for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )


def collections(data: Path, name: str) -> Iterator[Collection]:
    """Yield a corpus in the forms in which users bring text, so that the degree suits them all."""
    table = load(data, name, "train", "dev")
    table = table.take(np.random.default_rng(0).permutation(len(table)))
    whole = Collection.of(table)
    yield whole
    rows = np.resize(np.arange(len(table)), sum(SMALL_COLLECTIONS))
    for part in np.split(rows, np.cumsum(SMALL_COLLECTIONS)[:-1]):
        yield whole.take(part)
    if CORPORA[name] == "en":
        yield without_dictionary(whole.take(np.arange(min(len(table), 500))))
    if name in ("semeval2010", "duc2001"):  # abstracts with authors' phrases, and short news
        openings = [opening(text) for text in table["text"].to_pylist()]
        yield Collection.of(table.drop_columns("text").append_column("text", [openings]))


def opening(text: str) -> str:
    """Return a paper's abstract, or the first paragraphs of another text."""
    abstract = re.search(
        r"(?s)A(?:BSTRACT|bstract)\n(.{200,2500}?)\n(Categories|General|1\W)", text
    )
    return abstract[1] if abstract else text[:700] + text[700:].partition("\n")[0]


def as_tags(data: Path) -> Collection:
    """Return English news as a newspaper would tag it: with its gold phrases' head nouns."""
    news = without_dictionary(Collection.of(load(data, "duc2001", "train", "dev")))
    return replace(news, gold=[[phrase.split()[-1] for phrase in own] for own in news.gold])


def without_dictionary(collection: Collection) -> Collection:
    """Return the documents as if in a language that has no dictionary here."""
    corpus = replace(collection.corpus, languages=["xx"] * len(collection.corpus))
    return replace(collection, corpus=corpus)


def all_examples(data: Path) -> dict[str, LabelledCandidates]:
    corpora = {name: examples(collections(data, name), name in NEWS) for name in CORPORA}
    tags = examples([as_tags(data)], for_news=True)
    return corpora | {TAGS: replace(tags, weight=TAGS_WEIGHT * tags.weight)}


def examples(variants: Iterable[Collection], for_news: bool) -> LabelledCandidates:
    random, settings, parts = np.random.default_rng(0), PhraseSettings(), []
    for collection in variants:
        candidates = shortlist(collection.corpus, collection.model, settings)
        chains = collection.chains(settings)
        signals = measure(candidates, chains, *collection.context, settings, for_news)
        gold = match_gold(candidates, collection.gold, collection.model)
        matters = gold | (signals["position.first"] < 150) | (signals["frequency.count"] > 3)
        chance = np.where(matters, 1, LATE_SHARE)
        kept = random.random(len(gold)) < chance
        signals = {signal: values[kept] for signal, values in signals.items()}
        parts.append(LabelledCandidates(signals, gold[kept], 1 / chance[kept]))
    corpus = LabelledCandidates.concat(parts)
    # A large corpus counts for more than a small one, but much less than in proportion.
    return replace(corpus, weight=corpus.weight * (8000 / corpus.gold.sum()) ** 0.7)


def fit(corpora: dict[str, LabelledCandidates], groups: Sequence[str] = GROUPS) -> TopicDegree:
    """Return a degree over these groups of signals.

    The only Russian corpus is a newspaper that tags with single words. It trains trees of its own,
    so that other Russian text is ranked like text in other languages.
    """
    general = [part for name, part in corpora.items() if name not in NEWS]
    news = [part for name, part in corpora.items() if name in NEWS]
    degree = fit_trees(LabelledCandidates.concat(general), groups, TREES, FITS)
    return replace(degree, news=fit_trees(LabelledCandidates.concat(news), groups, NEWS_TREES, 1))


def fit_trees(
    examples: LabelledCandidates, groups: Sequence[str], trees: int, fits: int
) -> TopicDegree:
    """Return the mean of several fits, which draw different candidates and signals."""
    signals = {n: values for n, values in examples.signals.items() if n.split(".")[0] in groups}
    prior = np.full(len(examples.gold), PRIOR)
    fit_once = partial(boost, signals, examples.gold, examples.weight, prior, trees, RATE)
    degree = reduce(TopicDegree.followed_by, map(fit_once, range(fits)))
    degree = replace(degree, value=degree.value / fits)
    degree.value[0] += PRIOR
    return degree


def validate(data: Path, corpora: dict[str, LabelledCandidates]) -> Iterator[list[str]]:
    for name in CORPORA:
        degree = fit({other: part for other, part in corpora.items() if other != name})
        held_out = Collection.of(load(data, name, "train", "dev"))
        yield [name, f"{held_out.score(held_out.rank(PhraseSettings(), degree)).f1[10]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    corpora = all_examples(arguments.data)
    if arguments.validate:
        print_table(["Corpus left out", "F1@10"], validate(arguments.data, corpora))
    else:
        DEGREE.write_bytes(to_parquet(fit(corpora)))


if __name__ == "__main__":
    main()
