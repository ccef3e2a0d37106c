"""GibbsLDA beside tomotopy, at equal sweeps and fixed priors, and the pipeline's default fit."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tomotopy
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import Timing, load, seconds, texts_of
from gistmill import GibbsLDA
from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

# topics, alpha, beta, sweeps
CASES = [(20, 0.1, 0.01, 100), (20, 2.0, 0.5, 100), (100, 0.1, 0.01, 100), (500, 0.1, 0.01, 50)]
NEW_DOCUMENTS = 100


def counted(texts: list[str], min_df: int = 5) -> csr_array:
    counts = csr_array(CountVectorizer(stop_words="english", min_df=min_df).fit_transform(texts))
    return counts[np.flatnonzero(counts.sum(axis=1))]


def spelt_out(counts: csr_array) -> list[list[str]]:
    """Return documents as tomotopy takes them."""
    words = np.repeat(counts.indices, counts.data).astype(str)
    return [part.tolist() for part in np.split(words, counts.sum(axis=1).cumsum()[:-1])]


def compare(
    name: str,
    counts: csr_array,
    case: tuple[int, float, float, int],
    cores: int = 1,
    new: csr_array | None = None,
) -> Iterator[Timing]:
    """Time both fits and, given new documents, folding in. The peer's loading is not timed."""
    topics, alpha, beta, sweeps = case
    priors = {"doc_topic_prior": alpha, "topic_word_prior": beta}
    ours = GibbsLDA(topics, **priors, max_iter=sweeps, tol=0, n_jobs=cores, random_state=0)
    peer = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=0)
    peer.optim_interval = 0
    for document in spelt_out(counts):
        peer.add_doc(document)
    yield Timing(
        f"GibbsLDA.fit, k={topics}, α={alpha}, β={beta}, {sweeps} sweeps, n_jobs={cores}",
        f"{name}, {counts.sum():,} tokens",
        seconds(lambda: ours.fit(counts)),
        "tomotopy",
        seconds(lambda: peer.train(sweeps, workers=cores)),
        f"log-likelihood {ours.log_likelihood_:.3f} against {peer.ll_per_word:.3f}",
    )
    if new is not None:
        documents = [peer.make_doc(document) for document in spelt_out(new)]
        yield Timing(
            f"GibbsLDA.transform, k={topics}, α={alpha}, β={beta}",
            f"{name}, {len(documents)} new documents",
            seconds(lambda: ours.transform(new)),
            "tomotopy",
            seconds(lambda: peer.infer(documents, workers=1)),
            "each with its default of 100 iterations; ours stops once a document settles",
        )


def default_fit(name: str, texts: list[str]) -> Timing:
    corpus = analyse([""] * len(texts), texts, TextSettings())
    vocabulary = Vocabulary.of(corpus)
    spent = seconds(lambda: fit_topics(corpus, vocabulary, TopicSettings(), 0))
    return Timing("Default topic fit, one core", f"{name}, {len(texts):,} documents", spent)


def timings(data: Path) -> Iterator[Timing]:
    GibbsLDA(2).fit_transform([[1, 2], [3, 4]])  # compiles the kernels
    news = texts_of(load(data, "newsgroups"))
    counts = counted(news[::3])
    for case in CASES:
        yield from compare("newsgroups", counts[NEW_DOCUMENTS:], case, new=counts[:NEW_DOCUMENTS])
        yield from compare("newsgroups", counts[NEW_DOCUMENTS:], case, cores=2)
    titles = [title for title in load(data, "reuters")["title"].to_pylist() if title]
    for name, other in {
        "100 posts": counted(news[:100], min_df=2),
        "Reuters titles": counted(titles, min_df=2),
        "SemEval papers": counted(texts_of(load(data, "semeval2010", "train"))),
        "newsru, every word form": counted(texts_of(load(data, "newsru", "train")), min_df=1),
    }.items():
        yield from compare(name, other, CASES[0])
    yield default_fit("newsgroups", news[:100])
    yield default_fit("newsgroups", news)
