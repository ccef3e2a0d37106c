"""Classifiers and filters beside fastText and scikit-learn, in CPU seconds."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness import Timing, seconds
from benchmarks.quality.classify import split, word_vectoriser
from gistmill import TextClassifier, TextFilter
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings


def cpu(work: Callable[[], object], repeats: int = 1) -> float:
    return seconds(work, repeats, time.process_time)


def rows(data: Path, name: str) -> tuple[list[str], list[str], list[str]]:
    """Return train texts, the first label of each, and test texts."""
    (train, labels), (test, _) = split(data, name, "train"), split(data, name, "test")
    return list(train), [own[0] for own in labels], list(test)


def fasttext_seconds(name: str, train: list[str], labels: list[str], test: list[str]) -> float:
    import fasttext

    words = word_vectoriser(name).build_analyzer()

    def line(text: str) -> str:
        return " ".join(" ".join(words(text)).split()) + "\n"

    def work(path: Path) -> None:
        pairs = zip(labels, train, strict=True)
        path.write_text("".join(f"__label__{label} {line(text)}" for label, text in pairs), "utf-8")
        model = fasttext.train_supervised(str(path), epoch=25, wordNgrams=2, thread=1, verbose=0)
        model.predict([line(text).strip() for text in test])

    with tempfile.TemporaryDirectory() as folder:
        return cpu(lambda: work(Path(folder) / "train.txt"))


def training(data: Path, name: str) -> Timing:
    train, labels, test = rows(data, name)
    own = cpu(lambda: TextClassifier().fit(train, labels).predict(test))
    peer = fasttext_seconds(name, train, labels, test)
    return Timing("TextClassifier, fit and predict", name, own, "fastText", peer)


def prediction(data: Path, name: str, characters: int | None = None) -> Timing:
    train, labels, test = rows(data, name)
    train, test = ([text[:characters] for text in texts] for texts in (train[:4000], test))
    own = TextClassifier().fit(train, labels[:4000])
    peer = make_pipeline(word_vectoriser(name), LinearSVC()).fit(train, labels[:4000])
    return Timing(
        "TextClassifier.predict",
        f"{name}, {len(own.classes_)} labels"
        + (f", {characters} characters" if characters else ""),
        cpu(lambda: own.predict(test), 2),
        "TfidfVectorizer + LinearSVC",
        cpu(lambda: peer.predict(test), 2),
    )


def neighbours(data: Path, name: str) -> Iterator[Timing]:
    train, labels, test = rows(data, name)
    classifier = TextClassifier("knn").fit(train, labels)
    scorer = classifier.classifier_.scorer
    seen, unseen = (
        scorer.vectors(analyse([""] * len(texts), texts, TextSettings()))
        for texts in ([train[int(row)] for row in scorer.names], test)
    )
    index = NearestNeighbors(n_neighbors=30, metric="cosine", algorithm="brute").fit(seen)
    found = []
    own = cpu(lambda: found.append(scorer.nearest(unseen)))
    peer = cpu(lambda: found.append(index.kneighbors(unseen)[0]))
    same = np.isclose(found[0].sum(axis=1), (1 - found[1]).sum(axis=1), atol=1e-4).mean()
    yield Timing("kNN, search", name, own, "scikit-learn", peer, f"{same:.1%} the same")
    vectoriser = word_vectoriser(name)
    index.fit(vectoriser.fit_transform(train))
    own = cpu(lambda: classifier.predict(test))
    peer = cpu(lambda: index.kneighbors(vectoriser.transform(test)))
    yield Timing("kNN, predict from text", name, own, "scikit-learn", peer)


def small_fits(data: Path) -> Iterator[Timing]:
    train, labels, _ = rows(data, "newsgroups")
    fit = cpu(lambda: TextClassifier().fit(train[:100], labels[:100]), 2)
    yield Timing("TextClassifier.fit", "100 newsgroups examples", fit)
    examples = [text for text, label in zip(train, labels, strict=True) if label == "sci.space"]
    texts, relevant = examples[:30] + train[:8000], [True] * 30 + [None] * 8000
    fit = cpu(lambda: TextFilter().fit(texts, relevant))
    yield Timing("TextFilter.fit", "30 examples, 8,000 in the background", fit)


def timings(data: Path) -> Iterator[Timing]:
    for method in ("auto", "knn"):
        TextClassifier(method).fit(["warm up", "预热", "разминка"], [0, 1, 2]).predict(["warm"])
    yield from small_fits(data)
    for name in ("newsgroups", "qqnews", "newsru", "reuters"):
        yield prediction(data, name)
    yield prediction(data, "newsgroups", characters=50)
    yield from neighbours(data, "newsgroups")
    for name in ("newsgroups", "qqnews"):
        yield training(data, name)
