"""The grams of a training set as a vector space, and linear models in that space."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.classify.evidence import strongest
from gistmill.classify.grams import WORD, GramCounts, GramKinds, count_grams, locate_grams
from gistmill.classify.method import Evidence, Scorer
from gistmill.compiled import kernel
from gistmill.records import Record
from gistmill.text.corpus import Corpus

MAX_GRAMS = 2**18
MAX_WEIGHTS = 2**24  # grams × labels
MAX_CHARACTERS = 40_000_000  # of all training texts together
_PREFIX_BITS = 19
_BATCH = 512  # texts scored at a time
_TITLE_END = "\n\n"


@dataclass(frozen=True)
class GramSpace(Record):
    kinds: GramKinds
    grams: Ints  # (features,) uint32, sorted
    importance: Floats  # (features,) float32
    unknown: float  # the importance of any other gram, which adds only to a vector's length

    def vectors(self, texts: Sequence[str]) -> csr_array:
        """Return (texts, features) float32 vectors of at most unit length."""
        return self.weigh(self.look_up(count_grams(texts, self.kinds)))

    def columns(self, grams: Ints) -> Ints:
        """Overwrite grams with their int32 columns. Unknown ones get the column after the last."""
        _look_up(grams, self.grams, self._directory)
        return grams.view(np.int32)

    def look_up(self, counts: GramCounts) -> csr_array:
        """Return (texts, features + 1) frequencies, using up `counts`."""
        parts = counts.values, self.columns(counts.grams), counts.starts.astype(np.int32)
        return csr_array(parts, shape=(len(counts.starts) - 1, len(self.grams) + 1))

    def weigh(self, frequencies: csr_array) -> csr_array:
        """Return the vectors of what `look_up` gave, using it up."""
        parts = frequencies.data, frequencies.indices, frequencies.indptr
        _weigh(*parts, np.append(self.importance, np.float32(self.unknown)))
        return csr_array(parts, shape=(frequencies.shape[0], len(self.grams)))

    @cached_property
    def _directory(self) -> Ints:
        """Where the grams with each prefix start."""
        sizes = np.bincount(self.grams >> (32 - _PREFIX_BITS), minlength=2**_PREFIX_BITS)
        return np.cumulative_sum(sizes, dtype=np.uint32, include_initial=True)


@dataclass(frozen=True)
class GramScorer(Scorer):
    space: GramSpace
    weights: Floats  # (features, labels) float32
    bias: Floats  # (labels,) float32

    def scores(self, corpus: Corpus) -> Floats:
        texts = whole_texts(corpus)
        is_word = (self.space.grams & 3 == WORD).astype(np.float32)
        scores = np.empty((len(texts), len(self.bias)))
        for first in range(0, len(texts), _BATCH):
            vectors = self.space.vectors(texts[first : first + _BATCH])
            known = vectors @ is_word > 0 if is_word.any() else np.diff(vectors.indptr) > 0
            batch = vectors @ self.weights + self.bias
            scores[first : first + _BATCH] = np.where(known[:, None], batch, np.nan)
        return scores

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        """Share each gram's part of the score among the words in which it ends."""
        (text,) = whole_texts(document)
        vector = self.space.vectors([text]).toarray()[0]
        grams, ends = locate_grams(text, self.space.kinds)
        columns = self.space.columns(grams)
        parts = np.append(vector * self.weights[:, label], 0)[columns]
        parts /= np.bincount(columns)[columns]
        running = np.cumulative_sum(np.bincount(ends, parts, len(text)), include_initial=True)
        in_text = np.arange(len(document.form)) >= document.title_lengths[0]
        shift = in_text * (len(text) - len(document.texts[0]))
        by_token = running[document.end + shift] - running[document.start + shift]
        lexicon = document.lexicon
        by_form = np.bincount(document.form, by_token, len(lexicon.forms)) * ~lexicon.stop
        by_word: Counter[str] = Counter()
        for form, weight in zip(lexicon.forms, by_form.tolist(), strict=True):
            by_word[form.lower()] += weight
        return strongest("term", list(by_word), np.array(list(by_word.values())))


def whole_texts(corpus: Corpus) -> list[str]:
    pairs = zip(corpus.titles, corpus.texts, strict=True)
    return [title + _TITLE_END + text if title else text for title, text in pairs]


def fit_gram_space(
    texts: Sequence[str], kinds: GramKinds, labels: int, targets: Bools | None = None
) -> tuple[GramSpace, csr_array]:
    """Return a space of the commonest grams, weighted by IDF, and the texts' vectors in it.

    With (texts, labels) `targets`, a gram also weighs more the more it tells about the label.
    """
    counts = count_grams(shorten(texts, MAX_CHARACTERS), kinds)
    grams, frequency = _commonest(counts.grams, min(MAX_GRAMS, MAX_WEIGHTS // labels))
    idf = (1 + np.log((1 + len(texts)) / (1 + frequency))).astype(np.float32)
    space = GramSpace(kinds, grams, idf, 0.0)
    frequencies = space.look_up(counts)
    if targets is not None:
        importance = idf * np.sqrt(_divergence(frequencies, targets)[:-1], dtype=np.float32)
        space = replace(space, importance=importance)
    return space, space.weigh(frequencies)


def shorten(texts: Sequence[str], budget: int) -> Sequence[str]:
    """Cut the longest texts to one length, so that all of them hold at most `budget` characters."""
    lengths = np.sort(np.array([len(text) for text in texts], np.int64))
    shorter = np.cumsum(lengths) - lengths
    limits = (budget - shorter) // np.arange(len(lengths), 0, -1)
    too_long = np.flatnonzero(lengths > limits)
    return [text[: limits[too_long[0]]] for text in texts] if len(too_long) else texts


def _commonest(grams: Ints, limit: int) -> tuple[Ints, Ints]:
    """Return the grams that most texts hold, sorted, and how many texts hold each."""
    distinct, frequency = np.unique(grams, return_counts=True)
    # Among equally rare grams, words are kept first.
    priority = 2 * np.minimum(frequency, 2**14 - 1).astype(np.int16) + (distinct & 3 == WORD)
    kept = np.sort(np.argsort(-priority, kind="stable")[:limit])
    return distinct[kept], frequency[kept]


def _divergence(frequencies: csr_array, targets: Bools) -> Floats:
    """Return each column's KL(P(label | gram) ‖ P(label)), smoothed with one average text."""
    classes = np.column_stack([targets, ~targets.any(axis=1)])
    parts = np.ones(frequencies.nnz, np.int8), frequencies.indices, frequencies.indptr
    counts = (csr_array(classes.T, dtype=np.float32) @ csr_array(parts, frequencies.shape)).tocoo()
    label, column = counts.coords
    prior = (np.bincount(label, counts.data) / counts.data.sum(dtype=float))[label]
    total = np.bincount(column, counts.data, frequencies.shape[1]) + 1.0
    seen = (counts.data + prior) / total[column]
    # Every label that a gram was not seen with has P(label | gram) / P(label) = 1 / total.
    unseen = 1 - np.bincount(column, seen, len(total))
    divergence = np.bincount(column, seen * np.log(seen / prior), len(total))
    return np.maximum(divergence - unseen * np.log(total), 1e-4)


@kernel
def _look_up(grams: Ints, known: Ints, directory: Ints) -> None:
    for entry in range(len(grams)):
        prefix = grams[entry] >> (32 - _PREFIX_BITS)
        found = len(known)
        for column in range(directory[prefix], directory[prefix + 1]):
            if known[column] == grams[entry]:
                found = column
        grams[entry] = found


@kernel
def _weigh(values: Floats, columns: Ints, starts: Ints, importance: Floats) -> None:
    """Scale by importance and to unit length, then drop the entries of the last column."""
    start = kept = 0
    for row in range(1, len(starts)):
        first_kept, squares = kept, 0.0
        for entry in range(start, starts[row]):
            column = columns[entry]
            value = values[entry] * importance[column]
            squares += value * value
            columns[kept], values[kept] = column, value
            kept += column < len(importance) - 1
        scale = np.float32(1 / np.sqrt(squares))
        for entry in range(first_kept, kept):
            values[entry] *= scale
        start, starts[row] = starts[row], kept
