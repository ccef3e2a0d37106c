"""Documents as sequences of the terms that a model knows."""

from collections.abc import Sequence

import numpy as np
import xxhash

from gistmill.arrays import Ints
from gistmill.spaces.vocabulary import positions
from gistmill.text.corpus import Corpus


def term_sequences(corpus: Corpus, terms: Sequence[str]) -> list[Ints]:
    """Return each document's words as indices into `terms`, without stop words and other terms."""
    lexicon = corpus.lexicon
    tokens = np.where(lexicon.stop, -1, positions(lexicon.terms, terms)[lexicon.term])[corpus.form]
    kept = np.flatnonzero(tokens >= 0)
    return np.split(tokens[kept], np.searchsorted(kept, corpus.document_starts[1:]))[:-1]


def sequence_hashes(sequences: Sequence[Ints], seed: int) -> Ints:
    """Return a pseudo-random number for each sequence, the same for equal ones."""
    hashes = [xxhash.xxh3_64_intdigest(tokens.tobytes(), seed) for tokens in sequences]
    return np.array(hashes, np.uint64)


def padded(sequences: Sequence[Ints], width: int) -> Ints:
    """Return (sequences, width) tokens, with -1 after each sequence's end."""
    tokens = np.full((len(sequences), width), -1, np.int32)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    return tokens
