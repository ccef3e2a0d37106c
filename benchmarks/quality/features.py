"""Accuracy of `signature` and `ehfs-lstm`, and the EHFS paper's comparison of selections."""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness import load, print_table
from benchmarks.speed.features import select_features
from gistmill.methods.classify import ehfs_lstm
from gistmill.methods.classify.examples import Examples, indicators, make_examples
from gistmill.methods.classify.method import TrainingSet
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.methods.classify.training import train
from gistmill.methods.features.counts import ClassCounts, count_classes
from gistmill.methods.features.ehfs import (
    Stage,
    TermOutcome,
    deduplicate,
    enhance,
    select_by_deviation,
)
from gistmill.methods.features.selection import combine
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import fit_space
from gistmill.spaces.vectors import Kind, WordVectors, train_vectors
from gistmill.spaces.vocabulary import positions
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

SEED = 0
DEFAULT, PAPER = FeatureSettings(), FeatureSettings(preset="paper")
RUNS = [("qqnews", DEFAULT), ("qqnews", PAPER), ("newsru", DEFAULT)]


def main(data: Path) -> None:
    print_table(
        ["Corpus", "Preset", "Method", "Accuracy", "Macro-F1", "CPU seconds"],
        (row for name, settings in RUNS for row in methods(data, name, settings)),
    )
    print_table(
        ["Preset", "Selection", "Features", "Precision", "Recall", "F1", "Best epoch", "SVM's F1"],
        (row for settings in (PAPER, DEFAULT) for row in selections(data, "qqnews", settings)),
    )


@cache
def read(data: Path, name: str) -> tuple[Examples, Corpus, np.ndarray]:
    """Return the train rows as examples, the test rows, and the test rows' labels."""
    tables = [load(data, name, split).to_pydict() for split in ("train", "test")]
    known, unseen = (
        analyse(
            *([value or "" for value in table[key]] for key in ("title", "text")), TextSettings()
        )
        for table in tables
    )
    examples = make_examples(known, tables[0]["id"], tables[0]["labels"], [[]] * len(known), SEED)
    return examples, unseen, indicators(tables[1]["labels"], examples.label_names).argmax(axis=1)


@cache
def vectors_of(data: Path, name: str, kind: Kind, settings: FeatureSettings) -> WordVectors:
    corpus = read(data, name)[0].corpus
    return train_vectors(corpus, kind, settings, SEED, settings.embedding.budget)


def methods(data: Path, name: str, settings: FeatureSettings) -> Iterator[list[object]]:
    """Train as a run does. The time covers the word vectors, training and prediction."""
    examples, unseen, gold = read(data, name)
    for method in ("signature", "ehfs-lstm"):
        start, space, selection = time.process_time(), None, None
        if method == "signature":
            space = fit_space(vectors_of(data, name, "word2vec", settings), settings, SEED)
        else:
            rows, vectors = examples.training_rows, vectors_of(data, name, "fasttext", settings)
            labelled = examples.corpus.take(rows), examples.targets[rows], examples.label_names
            selection = select_features(*labelled, vectors, settings)
        classifier = train(method, examples, ClassifySettings(), settings, SEED, space, selection)
        predicted = classifier.calibration.probabilities(classifier.scorer.scores(unseen)).argmax(1)
        figures = f"{100 * accuracy_score(gold, predicted):.1f}", macro(gold, predicted)[2]
        yield [name, settings.preset, method, *figures, f"{time.process_time() - start:.0f}"]


def selections(data: Path, name: str, settings: FeatureSettings) -> Iterator[list[object]]:
    """Give each selection to the LSTM, and to a linear SVM, whose result varies less by chance."""
    examples, unseen, gold = read(data, name)
    corpus, targets = examples.corpus, examples.targets
    vectors = vectors_of(data, name, "fasttext", settings)
    counts = count_classes(corpus, targets, examples.label_names)
    hfs = deduplicate(counts, vectors, list(range(len(counts.labels))), settings)
    hfs = select_by_deviation(counts, hfs, settings)
    ehfs = enhance(counts, hfs, vectors, settings)
    for title, stage in {"TF-IDF": by_tfidf(counts, hfs), "HFS": hfs, "EHFS": ehfs}.items():
        selection = combine(counts, [stage], vectors)
        lstm = ehfs_lstm.fit(
            TrainingSet(
                corpus, [], targets, False, ClassifySettings(), settings, SEED, None, selection
            )
        )
        terms = selection.terms
        known, new = (
            own.counts_in(positions(own.lexicon.terms, terms), len(terms))
            for own in (corpus, unseen)
        )
        svm = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(random_state=SEED))
        by_svm = svm.fit(known, targets.argmax(axis=1)).predict(new)
        by_lstm = np.nan_to_num(lstm.scores(unseen)).argmax(axis=1)
        best = [epoch.kept for epoch in lstm.epochs].index(True) + 1
        figures = *macro(gold, by_lstm), best, macro(gold, by_svm)[2]
        yield [settings.preset, title, f"{len(terms):,}", *figures]


def by_tfidf(counts: ClassCounts, hfs: Stage) -> Stage:
    """Keep for each label as many terms as HFS does, by the label's TF times the IDF."""
    parts = list(hfs.by_label())
    for part in parts:
        quota = np.count_nonzero(part.outcome <= TermOutcome.KEPT_BY_DF)
        weights = part.tf * np.log(counts.sizes.sum() / counts.total_df[part.term])
        part.outcome[:] = TermOutcome.DROPPED_BY_MAD
        part.outcome[np.argsort(-weights, kind="stable")[:quota]] = TermOutcome.KEPT_BY_TF
    return Stage.concat(parts)


def macro(gold: np.ndarray, predicted: np.ndarray) -> list[str]:
    scores = precision_recall_fscore_support(gold, predicted, average="macro", zero_division=0)
    return [f"{100 * score:.1f}" for score in scores[:3]]
