"""Word vectors from the user's own file."""

import struct
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from gistmill.errors import SettingsError
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.vectors import Kind, WordVectors, most_frequent, train_vectors, whiten
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_MAX_WORDS = 500_000  # published files list millions, the most frequent first
_UNREADABLE = ValueError, EOFError, OSError, AssertionError, NotImplementedError, struct.error


def word_vectors(
    corpus: Corpus, kind: Kind, settings: FeatureSettings, seed: int, budget: int
) -> WordVectors:
    """Return vectors from the file that the settings name, or else train them."""
    if settings.vectors is not None:
        return load_vectors(settings.vectors, corpus, settings)
    return train_vectors(corpus, kind, settings, seed, budget)


def load_vectors(path: str | Path, corpus: Corpus, settings: FeatureSettings) -> WordVectors:
    """Give each term of the corpus the mean vector of its words, weighted by their counts."""
    file = _read(Path(path).expanduser())
    lexicon, vocabulary = corpus.lexicon, Vocabulary.of(corpus)
    term_of = vocabulary.lookup(lexicon.terms)[lexicon.term]
    form_counts = np.bincount(corpus.form, minlength=len(lexicon.forms)) * ~lexicon.stop
    uses: Counter[tuple[int, str]] = Counter()
    for form in np.flatnonzero(form_counts).tolist():
        spellings = lexicon.forms[form], lexicon.forms[form].lower(), lexicon.lemmas[form]
        # A fastText model composes a vector for any word, but one that it has seen is better.
        word = next((word for word in spellings if word in file.key_to_index), spellings[1])
        if word in file:
            uses[term_of[form], word] += form_counts[form]
    if len(vocabulary) and not uses:
        raise SettingsError(
            f"{path} has none of the documents' words. Set features.vectors to vectors "
            "of their language, or unset it to train on the documents."
        )

    covered = np.isin(np.arange(len(vocabulary)), [term for term, _ in uses])
    known = most_frequent(vocabulary.frequency * covered, 1)
    row_of = {term: row for row, term in enumerate(known)}
    sums = np.zeros((len(known), file.vector_size))
    # A fixed order of summation makes the result independent of the order of the documents.
    for (term, word), count in sorted(uses.items()):
        if term in row_of:
            sums[row_of[term]] += count * file[word]
    if not np.isfinite(sums).all():
        raise SettingsError(f"{path} holds NaN or infinite values. Export the vectors again.")
    return WordVectors.of(vocabulary, known, sums if settings.preset == "paper" else whiten(sums))


def _read(path: Path) -> Any:
    """Return gensim's KeyedVectors, through its readers that never unpickle."""
    import gensim

    if not path.is_file():
        raise SettingsError(f"There is no file {path}. Set features.vectors to a local file.")
    name = str(path.resolve())  # gensim would open anything that looks like a URL
    with path.open("rb") as file:
        is_fasttext = file.read(4) == _FASTTEXT_MAGIC
    try:
        if is_fasttext:
            return gensim.models.fasttext.load_facebook_vectors(name)
        return gensim.models.KeyedVectors.load_word2vec_format(
            name, binary=".bin" in path.suffixes, limit=_MAX_WORDS, unicode_errors="replace"
        )
    except _UNREADABLE as error:
        raise SettingsError(
            f"{path} cannot be read as word vectors. Set features.vectors to an unsupervised "
            "fastText .bin, a word2vec .bin, or a .vec text file with its header line."
        ) from error
