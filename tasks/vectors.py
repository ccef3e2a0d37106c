"""Word vectors, and the clusters of them that signatures are made of."""

from gistmill.classify.examples import Examples
from gistmill.features.pretrained import word_vectors
from gistmill.features.settings import FeatureSettings
from gistmill.features.signatures import fit_space
from gistmill.features.vectors import Kind, WordVectors
from gistmill.storage.objects import Model, Ref
from gistmill.tasks.step import Workspace
from gistmill.text.corpus import Corpus

_ENOUGH_TOKENS = 1_000_000


class Embedding(Model):
    kind: Kind
    budget: int
    seed: int
    stamp: str  # of the user's file


def vectors(
    work: Workspace, examples: Ref, sample: Ref, embedding: Embedding, settings: FeatureSettings
) -> Ref:
    """A few examples are too little text for vectors, so the collection's sample joins them."""
    corpus = work.record(examples, Examples).corpus
    if len(corpus.form) < _ENOUGH_TOKENS:
        corpus = Corpus.concat([corpus, work.record(sample, Corpus)])
    kind, seed, budget = embedding.kind, embedding.seed, embedding.budget
    return work.save(word_vectors(corpus, kind, settings, seed, budget))


def kmeans(work: Workspace, vectors: Ref, settings: FeatureSettings, seed: int) -> Ref:
    return work.save(fit_space(work.record(vectors, WordVectors), settings, seed))
