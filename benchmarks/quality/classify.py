"""Classifiers and filters beside scikit-learn: trained on train rows, scored on test rows."""

import warnings
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, Normalizer
from sklearn.svm import LinearSVC

from benchmarks.harness import load, print_table, texts_of
from gistmill import TextClassifier, TextFilter
from gistmill.methods.classify.lsa_svm import TermScorer, fit_in_semantic_space
from gistmill.methods.classify.svm import fit_svm, label_costs
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

CORPORA = ["reuters", "newsgroups", "qqnews", "newsru"]
SPORT = {"qqnews": "sports", "newsru": "sport"}


@cache
def split(data: Path, name: str, part: str) -> tuple[np.ndarray, list[list[str]]]:
    table = load(data, name, part)
    return np.array(texts_of(table), object), table["labels"].to_pylist()


def word_vectoriser(name: str) -> TfidfVectorizer:
    if name != "qqnews":
        return TfidfVectorizer(sublinear_tf=True)
    import rjieba

    return TfidfVectorizer(sublinear_tf=True, tokenizer=rjieba.cut, token_pattern=None)


def svm_scores(vectoriser, train, targets, test):
    svm = OneVsRestClassifier(LinearSVC()).fit(vectoriser.fit_transform(train), targets)
    return svm.decision_function(vectoriser.transform(test))


def knn_scores(vectoriser, train, targets, test):
    """Return each label's share of the 30 neighbours' similarity, less a threshold of 0.3."""
    index = NearestNeighbors(n_neighbors=30, metric="cosine").fit(vectoriser.fit_transform(train))
    distances, rows = index.kneighbors(vectoriser.transform(test))
    votes = np.einsum("dn,dnl->dl", 1 - distances, targets[rows])
    return votes / ((1 - distances).sum(axis=1, keepdims=True) + 1e-9) - 0.3


PEERS: dict[str, Callable] = {
    "auto": lambda name, *task: svm_scores(word_vectoriser(name), *task),
    "knn": lambda name, *task: knn_scores(word_vectoriser(name), *task),
    "ngram": lambda _, *task: svm_scores(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, min_df=2), *task
    ),
    "lsa-svm": lambda name, *task: svm_scores(
        make_pipeline(word_vectoriser(name), TruncatedSVD(300, random_state=0), Normalizer()), *task
    ),
}


def task(data: Path, name: str, examples: int | None = None, characters: int | None = None):
    """Return train texts, their targets, test texts and theirs."""
    (train, labels), (test, gold) = split(data, name, "train"), split(data, name, "test")
    encoder = MultiLabelBinarizer().fit(labels + gold)
    train, test = ([text[:characters] for text in texts] for texts in (train[:examples], test))
    return train, encoder.transform(labels[:examples]), test, encoder.transform(gold)


def averages(gold: np.ndarray, predicted: np.ndarray) -> str:
    scores = (f1_score(gold, predicted, average=a, zero_division=0) for a in ("micro", "macro"))
    return " / ".join(f"{100 * score:.1f}" for score in scores)


def ours(data: Path, name: str, method: str, **limits: int) -> str:
    train, targets, test, gold = task(data, name, **limits)
    return averages(gold, TextClassifier(method).fit(train, targets).predict(test))


def peer(data: Path, name: str, method: str, **limits: int) -> str:
    train, targets, test, gold = task(data, name, **limits)
    scores = PEERS[method](name, train, targets, test)
    several = targets.sum(axis=1).max() > 1
    return averages(gold, scores > 0 if several else scores == scores.max(axis=1, keepdims=True))


def method_rows(data: Path, method: str, **limits: int) -> Iterator[list[str]]:
    title = ", ".join([f"`{method}`", *(f"{limit} {unit}" for unit, limit in limits.items())])
    yield [title, *(ours(data, name, method, **limits) for name in CORPORA)]
    yield ["scikit-learn", *(peer(data, name, method, **limits) for name in CORPORA)]


def draw(data: Path, name: str, part: str, label: str, sizes: tuple[int, int], seed: int):
    """Return so many texts with the label and without it, and which are which."""
    texts, labels = split(data, name, part)
    has, random = np.array([label in own for own in labels]), np.random.default_rng(seed)
    sides = zip((has, ~has), sizes, strict=True)
    rows = np.concatenate([random.permutation(np.flatnonzero(side))[:n] for side, n in sides])
    return list(texts[rows]), has[rows]


def paper_protocol(data: Path, seed: int) -> dict[str, float]:
    """Shen and Zhou's experiment, with Reuters' `earn` as the category."""
    train, relevant = draw(data, "reuters", "train", "earn", (1000, 1000), seed)
    test, gold = draw(data, "reuters", "test", "earn", (300, 300), seed)
    seen, unseen = (analyse([""] * len(texts), texts, TextSettings()) for texts in (train, test))
    targets, vocabulary = relevant[:, None], Vocabulary.of(seen)
    costs = label_costs(targets, None, 1.0)
    on_terms = TermScorer(vocabulary, *fit_svm(vocabulary.tfidf(seen), targets, costs, 0, 0.03))
    on_axes = fit_in_semantic_space(seen, targets, costs, 300, 0)
    selected = {
        "SVM on terms": on_terms.scores(unseen)[:, 0] > 0,
        "Semantic space, without S⁻¹": on_axes.scores(unseen)[:, 0] > 0,
        "`preset=paper`": TextFilter(preset="paper").fit(train, relevant).predict(test),
        "Default": TextFilter().fit(train, relevant).predict(test),
    }
    return {name: 100 * f1_score(gold, own) for name, own in selected.items()}


def two_percent(data: Path, name: str, part: str, seed: int):
    """Return all the texts that are not about sport, and enough that are to make 2%."""
    others = sum(SPORT[name] not in own for own in split(data, name, part)[1])
    return draw(data, name, part, SPORT[name], (round(others / 49) + 30, others), seed)


def few_examples(data: Path, name: str, background: str, seed: int, **target: float) -> np.ndarray:
    """Learn from 30 examples and a background, and select from the test rows."""
    train, _ = two_percent(data, name, "train", seed)
    test, gold = (values[30:] for values in two_percent(data, name, "test", seed))
    texts = train if background == "train" else train[:30] + test
    marks = np.arange(len(texts)) < 30
    selected = TextFilter(**target).fit(texts, np.where(marks, True, None)).predict(test)
    vectoriser = word_vectoriser(name)
    svm = LinearSVC(C=0.1, class_weight="balanced").fit(vectoriser.fit_transform(texts), marks)
    hits = gold[np.argsort(-svm.decision_function(vectoriser.transform(test)))].cumsum()
    hindsight = (2 * hits / (np.arange(1, len(gold) + 1) + gold.sum())).max()
    scores = precision_recall_fscore_support(gold, selected, average="binary", zero_division=0)
    return 100 * np.array(
        [*scores[:3], f1_score(gold, svm.predict(vectoriser.transform(test))), hindsight]
    )


def filter_rows(data: Path) -> Iterator[list[str]]:
    trials = [("train", {}), ("test", {}), ("test", {"precision": 0.9}), ("test", {"recall": 0.9})]
    for name, (background, target) in product(SPORT, trials):
        draws = [few_examples(data, name, background, seed, **target) for seed in range(5)]
        aim = "".join(f"{key} {value}" for key, value in target.items()) or "F1"
        yield [name, background, aim, *(f"{mean:.1f}" for mean in np.mean(draws, axis=0))]


def paper_rows(data: Path) -> Iterator[list[str]]:
    draws = [paper_protocol(data, seed) for seed in range(10)]
    for name in draws[0]:
        scores = [own[name] for own in draws]
        yield [name, f"{np.mean(scores):.2f}", f"{np.std(scores):.2f}"]


def main(data: Path) -> None:
    warnings.filterwarnings("ignore", "Label not")  # 200 examples lack some of Reuters' labels
    runs = [method_rows(data, method) for method in PEERS]
    runs += [method_rows(data, "auto", examples=200), method_rows(data, "auto", characters=50)]
    print_table(["Micro / macro F1", *CORPORA], (row for rows in runs for row in rows))
    print_table(["Filter for `earn`", "F1", "Deviation"], paper_rows(data))
    header = ["Sport", "Background", "Aim", "Precision", "Recall", "F1", "SVM", "SVM, best cut"]
    print_table(header, filter_rows(data))
