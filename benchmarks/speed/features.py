"""The `features` table, deduplication, signatures and the LSTM, on analysed text."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.harness import Timing, load, seconds, texts_of
from gistmill.arrays import Bools
from gistmill.methods.classify import ehfs_lstm
from gistmill.methods.classify.examples import indicators
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.methods.features.counts import ClassCounts, count_classes
from gistmill.methods.features.ehfs import deduplicate, enhance, select_by_deviation
from gistmill.methods.features.selection import Selection, combine
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import fit_space
from gistmill.spaces.vectors import WordVectors, train_vectors
from gistmill.spaces.vocabulary import positions
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

SETTINGS = FeatureSettings()


def timings(data: Path) -> Iterator[Timing]:
    features_table(*read(data, "newsgroups", 10))  # imports gensim
    for name, size in [("newsgroups", 100), ("newsgroups", None), ("qqnews", None)]:
        yield from selection_timings(name, *read(data, name, size))
    yield from model_timings("newsru", *read(data, "newsru", None))


def read(data: Path, name: str, size: int | None) -> tuple[Corpus, Bools, list[str]]:
    table = load(data, name)
    table = table.take(np.random.default_rng(0).permutation(len(table))[:size])
    labels = table["labels"].to_pylist()
    names = sorted({label for own in labels for label in own})
    corpus = analyse([""] * len(table), texts_of(table), TextSettings())
    return corpus, indicators(labels, names), names


def select_features(
    corpus: Corpus,
    targets: Bools,
    names: list[str],
    vectors: WordVectors,
    settings: FeatureSettings,
) -> Selection:
    counts = count_classes(corpus, targets, names)
    stage = deduplicate(counts, vectors, list(range(len(names))), settings)
    stage = enhance(counts, select_by_deviation(counts, stage, settings), vectors, settings)
    return combine(counts, [stage], vectors)


def features_table(
    corpus: Corpus, targets: Bools, names: list[str]
) -> tuple[WordVectors, Selection]:
    vectors = train_vectors(corpus, "fasttext", SETTINGS, 0, SETTINGS.embedding.quick_budget)
    return vectors, select_features(corpus, targets, names, vectors, SETTINGS)


def selection_timings(
    name: str, corpus: Corpus, targets: Bools, names: list[str]
) -> Iterator[Timing]:
    title, results = f"{name}, {len(corpus):,} examples", []
    taken = seconds(lambda: results.extend(features_table(corpus, targets, names)))
    yield Timing("`features` table", title, taken, note="fastText vectors, AC, MAD, enhancement")
    vectors, counts = results[0], count_classes(corpus, targets, names)
    yield Timing(
        "AC deduplication",
        title,
        seconds(lambda: deduplicate(counts, vectors, list(range(len(names))), SETTINGS)),
        "scikit-learn's cosine matrix",
        seconds(lambda: whole_matrices(counts, vectors)),
    )


def whole_matrices(counts: ClassCounts, vectors: WordVectors) -> list[np.ndarray]:
    """Find each label's duplicates from the cosines of all its pairs of terms."""
    vector_of, duplicates = positions(counts.terms, vectors.terms), []
    for label in range(len(counts.labels)):
        entries = counts.entries(label)
        rows = vector_of[counts.df.indices[entries][np.argsort(-counts.df.data[entries])]]
        cosines = cosine_similarity(vectors.values[rows[rows >= 0]])
        duplicates.append(np.tril(np.abs(cosines) > 0.8, -1).any(axis=1))
    return duplicates


def model_timings(name: str, corpus: Corpus, targets: Bools, names: list[str]) -> Iterator[Timing]:
    title = f"{name}, {len(corpus):,} documents"
    vectors, selection = features_table(corpus, targets, names)
    space = fit_space(vectors, SETTINGS, 0)
    yield Timing("Signatures", title, seconds(lambda: space.embed(corpus), 2))
    training = TrainingSet(
        corpus, [], targets, False, ClassifySettings(), SETTINGS, 0, None, selection
    )
    scorers = []
    taken = seconds(lambda: scorers.append(ehfs_lstm.fit(training)))
    yield Timing("LSTM training", title, taken, note="with JAX's import and compilation")
    yield Timing("LSTM prediction", title, seconds(lambda: scorers[0].scores(corpus)))
