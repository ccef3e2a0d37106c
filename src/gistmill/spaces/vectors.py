"""Word vectors, trained on a bounded sample of a corpus with gensim."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from gistmill.arrays import Floats, Ints
from gistmill.records import Record
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.tfidf import unit_rows
from gistmill.spaces.vocabulary import Vocabulary, term_sequences
from gistmill.text.corpus import Corpus
from gistmill.text.sampling import content_hashes, sample_rows

Kind = Literal["word2vec", "fasttext"]

_MAX_TERMS = 50_000
_MIN_EPOCHS = 3
_MIN_EPOCH_COST = 75_000  # tokens of the budget, so that a small budget is quick on few texts too
_PASSAGE = 200  # tokens; long documents are sampled by the passage


@dataclass(frozen=True)
class WordVectors(Record, name="WordVectors"):
    """Vectors of unit length, the most frequent term first."""

    terms: list[str]  # (terms,)
    words: list[str]  # (terms,) a readable word for each
    values: Floats  # (terms, dimensions) float32

    @staticmethod
    def of(vocabulary: Vocabulary, terms: Ints, values: Floats) -> WordVectors:
        return WordVectors(
            [vocabulary.terms[term] for term in terms],
            [vocabulary.words[term] for term in terms],
            unit_rows(values).astype(np.float32),
        )


def train_vectors(
    corpus: Corpus, kind: Kind, settings: FeatureSettings, seed: int, budget: int
) -> WordVectors:
    """Train on at most `budget` tokens over all passes, whatever the order of the documents."""
    vocabulary, most_epochs = Vocabulary.of(corpus), settings.embedding.epochs
    sequences = term_sequences(corpus, vocabulary.terms)
    passages = _sample_passages(sequences, budget // min(_MIN_EPOCHS, most_epochs), seed)
    tokens = np.concatenate([np.empty(0, np.int32), *passages])
    counts = np.bincount(tokens, minlength=len(vocabulary))
    # A word seen once says little, but a small corpus has few others.
    known = most_frequent(counts, 1 if len(tokens) < 5000 else 2)
    if not len(known):
        return WordVectors.of(vocabulary, known, np.zeros((0, settings.embedding.dimensions)))

    names = np.array(vocabulary.terms, object)
    terms = names[known].tolist()
    model = _untrained_model(kind, terms, settings, seed)
    model.build_vocab_from_freq(dict(zip(terms, counts[known].tolist(), strict=True)))
    epochs = min(most_epochs, max(_MIN_EPOCHS, budget // max(len(tokens), _MIN_EPOCH_COST)))
    random = np.random.default_rng(seed)
    # Shuffled, a window draws on the whole passage, and vectors learn themes in place of grammar.
    arrange = np.asarray if settings.preset == "paper" else random.permutation
    sentences = (
        names[arrange(passages[index])].tolist()
        for _ in range(epochs)
        for index in random.permutation(len(passages))
    )
    with threadpool_limits(1):
        model.train(sentences, total_examples=epochs * len(passages), epochs=1)
    return WordVectors.of(vocabulary, known, whiten(model.wv[terms]))


def most_frequent(counts: Ints, min_count: int) -> Ints:
    """Return the terms that get a vector, by falling count."""
    order = np.argsort(-counts, kind="stable")[:_MAX_TERMS]
    return order[counts[order] >= min_count]


def whiten(values: Floats) -> Floats:
    """Centre the vectors and even out their variance over all directions.

    Vectors from a small corpus all point much the same way, so that any two look like synonyms.
    """
    if len(values) <= values.shape[1]:  # whitening would make them all equally far apart
        return values
    centred = unit_rows(values.astype(np.float64))
    centred -= centred.mean(axis=0)
    with threadpool_limits(1):
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        # The floor keeps directions that hold only rounding noise from growing.
        return np.asarray(centred @ (axes / np.sqrt(variances + 1e-3 * variances.mean() + 1e-12)))


def _sample_passages(sequences: list[Ints], max_tokens: int, seed: int) -> list[Ints]:
    """Return the first passage of every distinct text, then the second, until there are enough."""
    hashes = content_hashes((tokens.tobytes() for tokens in sequences), seed=seed)
    remaining = [sequences[document] for document in sample_rows(hashes)]
    passages = []
    while remaining := [tokens for tokens in remaining if len(tokens)]:
        for tokens in remaining:
            passages.append(tokens[: min(_PASSAGE, max_tokens)])
            max_tokens -= len(passages[-1])
            if not max_tokens:
                return passages
        remaining = [tokens[_PASSAGE:] for tokens in remaining]
    return passages


def _untrained_model(kind: Kind, terms: list[str], settings: FeatureSettings, seed: int) -> Any:
    import gensim

    shared = {
        "vector_size": settings.embedding.dimensions,
        "window": settings.embedding.window,
        "alpha": 0.15,
        "min_count": 1,
        "seed": seed % 2**32,
        "workers": 1,  # more threads give other vectors each time
    }
    if kind == "word2vec":
        return gensim.models.Word2Vec(**shared)
    # Chinese words have two or three characters, alphabetic ones about seven.
    length = 3 if np.median([len(term) for term in terms]) <= 3 else 5
    model = gensim.models.FastText(min_n=length, max_n=length, bucket=8 * len(terms), **shared)
    # Whole words learn ten times as fast as their parts. At equal rates, spelling outweighs the
    # meaning that a small corpus gives, and "principal" passes for a duplicate of "principle".
    model.wv.vectors_vocab_lockf[:], model.wv.vectors_ngrams_lockf[:] = 3, 0.3
    return model
