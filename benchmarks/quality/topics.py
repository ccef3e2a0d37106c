"""Coherence beside tomotopy and gensim, what each default adds, and the cost of sharding."""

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
from gistmill.methods.topics.fitting import damped, fit_topics, npmi
from gistmill.methods.topics.inference import fold_in
from gistmill.methods.topics.model import TopicModel, leading_terms
from gistmill.methods.topics.rounds import run_chain
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

TOPICS, WORDS = 20, 10
SEEDS = range(3)
CHANGES = {
    "damp_repeats=false": {"damp_repeats": False},
    "words=all": {"words": "all"},
    "alpha=0.1, beta=0.01": {"alpha": 0.1, "beta": 0.01},
    "alpha=2, beta=0.5": {"alpha": 2, "beta": 0.5},
}


@dataclass(frozen=True)
class Collection:
    corpus: Corpus
    vocabulary: Vocabulary
    labels: list[str]

    @staticmethod
    def of(data: Path, name: str) -> Collection:
        table = load(data, name, "train")
        corpus = analyse([""] * len(table), texts_of(table), TextSettings())
        labels = [labels[0] for labels in table["labels"].to_pylist()]
        return Collection(corpus, Vocabulary.of(corpus), labels)

    def fit(self, seed: int, **settings: object) -> TopicModel:
        return fit_topics(self.corpus, self.vocabulary, TopicSettings(**settings), seed)

    def counts(self, model: TopicModel) -> csr_array:
        counts = self.vocabulary.counts(self.corpus)[:, self.vocabulary.lookup(model.terms)]
        return counts[np.flatnonzero(counts.sum(axis=1))]

    def summary(self, **settings: object) -> list[str]:
        def measure(model: TopicModel) -> list[float]:
            leading = fold_in(model, self.corpus).weights.argmax(axis=1)
            agreement = normalized_mutual_info_score(self.labels, leading)
            return [len(model), *scores(self.counts(model), model.top_terms()), agreement]

        return means([measure(self.fit(seed, **settings)) for seed in SEEDS])


def means(runs: list[list[float]]) -> list[str]:
    return [f"{value:.3g}" for value in np.mean(runs, axis=0)]


def scores(counts: csr_array, top: list[Ints]) -> list[float]:
    """Return the mean NPMI, and how many top words repeat those of an earlier topic."""
    terms = np.concatenate(top)
    return [npmi(counts, top).mean(), len(terms) - len(set(terms.tolist()))]


def by_tomotopy(counts: csr_array, seed: int) -> Floats:
    peer = tomotopy.LDAModel(k=TOPICS, seed=seed)
    for document in spelt_out(counts):
        peer.add_doc(document)
    peer.train(200, workers=1)
    table = np.array([peer.get_topic_word_dist(k, normalize=False) for k in range(TOPICS)])
    return table[:, np.argsort([int(word) for word in peer.used_vocabs])]


def by_gensim(counts: csr_array, seed: int) -> Floats:
    documents = Sparse2Corpus(csc_matrix(counts.T))
    return LdaModel(documents, TOPICS, random_state=seed).state.get_lambda()


def compare_peers(news: Collection, counts: csr_array) -> None:
    """Rank each tool's (topics, terms) counts both ways: the peers show words by probability."""
    tools = {
        "gistmill": lambda seed: news.fit(seed, count=TOPICS).counts,
        "GibbsLDA": lambda seed: GibbsLDA(TOPICS, random_state=seed).fit(counts).components_,
        "tomotopy, 200 sweeps": lambda seed: by_tomotopy(counts, seed),
        "gensim": lambda seed: by_gensim(counts, seed),
    }

    def measure(table: Floats) -> list[float]:
        likeliest = list(np.argsort(-table)[:, :WORDS])
        return [*scores(counts, likeliest), *scores(counts, leading_terms(table, WORDS))]

    print_table(
        ["Model", "NPMI by probability", "Repeats", "NPMI by relevance", "Repeats"],
        ([name, *means([measure(fit(seed)) for seed in SEEDS])] for name, fit in tools.items()),
    )


def compare_shards(counts: csr_array) -> None:
    def likelihood(settings: TopicSettings, parts: int) -> str:
        chain = run_chain(damped(counts), TOPICS, settings, 0, parts=parts).chain
        return f"{chain.likelihoods[-1]:.3f} ({len(chain.likelihoods)} rounds)"

    priors = {"learned": TopicSettings(), "alpha=2, beta=0.5": TopicSettings(alpha=2, beta=0.5)}
    print_table(
        ["Priors", "Log-likelihood, 1 shard", "2 shards", "8 shards"],
        ([name, *(likelihood(one, parts) for parts in (1, 2, 8))] for name, one in priors.items()),
    )


def main(data: Path) -> None:
    corpora = {name: Collection.of(data, name) for name in ("newsgroups", "qqnews", "newsru")}
    columns = ["Topics", "NPMI", "Repeats", "NMI with the labels"]
    print_table(["Corpus", *columns], ([name, *one.summary()] for name, one in corpora.items()))
    print_table(
        ["Change, on newsru", *columns],
        ([name, *corpora["newsru"].summary(**new)] for name, new in CHANGES.items()),
    )
    news = corpora["newsgroups"]
    counts = news.counts(news.fit(0, iterations=1))
    compare_peers(news, counts)
    compare_shards(counts)
