"""Coherence beside tomotopy and gensim, what each default adds, and the cost of sharding."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomotopy
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy.sparse import csc_matrix, csr_array
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import load, print_table, texts_of
from benchmarks.speed.topics import spelt_out
from gistmill import GibbsLDA
from gistmill.arrays import Floats, Ints
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings
from gistmill.text.vocabulary import Vocabulary
from gistmill.topics.coherence import npmi
from gistmill.topics.fitting import damped, fit_topics
from gistmill.topics.inference import fold_in
from gistmill.topics.model import TopicModel, leading_terms
from gistmill.topics.rounds import run_chain
from gistmill.topics.settings import TopicSettings

TOPICS, WORDS = 20, 10


@dataclass(frozen=True)
class Collection:
    corpus: Corpus
    vocabulary: Vocabulary
    labels: list[str]

    @staticmethod
    def of(data: Path, name: str) -> "Collection":
        table = load(data, name, "train")
        corpus = analyse([""] * len(table), texts_of(table), TextSettings())
        labels = [labels[0] for labels in table["labels"].to_pylist()]
        return Collection(corpus, Vocabulary.of(corpus), labels)

    def fit(self, **settings: object) -> TopicModel:
        return fit_topics(self.corpus, self.vocabulary, TopicSettings(**settings), 0)

    def counts(self, model: TopicModel) -> csr_array:
        counts = self.vocabulary.counts(self.corpus)[:, self.vocabulary.lookup(model.terms)]
        return counts[np.flatnonzero(counts.sum(axis=1))]

    def summary(self, model: TopicModel) -> list[object]:
        leading = fold_in(model, self.corpus).weights.argmax(axis=1)
        agreement = normalized_mutual_info_score(self.labels, leading)
        return [len(model), *scores(self.counts(model), model.top_terms()), f"{agreement:.3f}"]


def scores(counts: csr_array, top: list[Ints]) -> list[object]:
    """Return the mean NPMI, and how many top words another topic has too."""
    terms = np.concatenate(top)
    return [f"{npmi(counts, top).mean():.3f}", len(terms) - len(set(terms.tolist()))]


def topic_words(counts: csr_array, model: TopicModel) -> Iterator[tuple[str, Floats]]:
    """Yield each tool's (topics, terms) counts, fitted on the same words."""
    yield "gistmill", model.counts
    yield "GibbsLDA", GibbsLDA(TOPICS, random_state=0).fit(counts).components_

    peer = tomotopy.LDAModel(k=TOPICS, seed=0)
    for document in spelt_out(counts):
        peer.add_doc(document)
    peer.train(200, workers=1)
    table = np.array([peer.get_topic_word_dist(k, normalize=False) for k in range(TOPICS)])
    yield "tomotopy, 200 sweeps", table[:, np.argsort([int(word) for word in peer.used_vocabs])]

    documents = Sparse2Corpus(csc_matrix(counts.T))
    yield "gensim", LdaModel(documents, TOPICS, random_state=0).state.get_lambda()


def main(data: Path) -> None:
    news = Collection.of(data, "newsgroups")
    model = news.fit(count=TOPICS)
    counts = news.counts(model)
    print_table(
        ["Model", "NPMI by probability", "Repeats", "NPMI by relevance", "Repeats"],
        (
            [
                name,
                *scores(counts, list(np.argsort(-table)[:, :WORDS])),
                *scores(counts, leading_terms(table, WORDS)),
            ]
            for name, table in topic_words(counts, model)
        ),
    )

    columns = ["Topics", "NPMI", "Repeats", "NMI with the labels"]
    changes = {
        "none": {},
        "damp_repeats=false": {"damp_repeats": False},
        "words=all": {"words": "all"},
        "alpha=0.1, beta=0.01": {"alpha": 0.1, "beta": 0.01},
        "alpha=2, beta=0.5": {"alpha": 2, "beta": 0.5},
    }
    print_table(
        ["Change", *columns],
        ([name, *news.summary(news.fit(count=TOPICS, **new))] for name, new in changes.items()),
    )

    others = {name: Collection.of(data, name) for name in ("qqnews", "newsru")}
    print_table(
        ["Corpus, with the defaults", *columns],
        ([name, *one.summary(one.fit())] for name, one in {"newsgroups": news, **others}.items()),
    )

    def likelihood(topics: int, parts: int) -> str:
        chain = run_chain(damped(counts), topics, TopicSettings(), 0, parts=parts).chain
        return f"{chain.likelihoods[-1]:.3f} ({len(chain.likelihoods)} rounds)"

    print_table(
        ["Topics", "Log-likelihood, 1 shard", "2 shards", "8 shards"],
        ([topics, *(likelihood(topics, parts) for parts in (1, 2, 8))] for topics in (20, 100)),
    )
