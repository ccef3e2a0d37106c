"""The grams of a training set as a vector space."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.records import Record
from gistmill.spaces.grams import WORD, GramCounts, GramKinds, count_grams
from gistmill.spaces.products import divergence, label_sums
from gistmill.spaces.tfidf import idf
from gistmill.text.corpus import Corpus
from gistmill.text.languages.registry import UNDETERMINED
from gistmill.text.sampling import length_limit

_MAX_GRAMS = 2**18
_MAX_WEIGHTS = 2**24  # grams × labels
_MAX_ENTRIES = 80_000_000  # of all training texts together, which bounds memory
_PREFIX_BITS = 18
_PROBES = 4
_AFTER_TITLE = "\n\n"
_UNKNOWN = 0.3  # an unknown gram's importance, as a share of the median known one's
_RARITY_POWER, _DIVERGENCE_POWER = 0.75, 0.4


@dataclass(frozen=True)
class GramSpace(Record, name="GramSpace"):
    kinds: GramKinds
    grams: Ints  # (features,) uint32, sorted
    # (features + 1,) float32. The last is that of any other gram, which adds only to a vector's
    # length, so that a few familiar words in a strange text do not make a confident score.
    importance: Floats

    def columns(self, grams: Ints) -> Ints:
        """Overwrite grams with their int32 columns. Unknown ones get the column after the last."""
        _look_up(grams, *self._index)
        return grams.view(np.int32)

    def look_up(self, counts: GramCounts) -> csr_array:
        """Return (texts, features + 1) frequencies, using up `counts`."""
        parts = counts.values, self.columns(counts.grams), counts.starts.astype(np.int32)
        return csr_array(parts, shape=(len(counts.starts) - 1, len(self.grams) + 1))

    def weigh(self, frequencies: csr_array) -> csr_array:
        """Return (texts, features) vectors of at most unit length, using up `frequencies`."""
        parts = frequencies.data, frequencies.indices, frequencies.indptr
        _weigh(parts[0], parts[1].view(np.uint32), parts[2], self.importance)
        return csr_array(parts, shape=(frequencies.shape[0], len(self.grams)))

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The grams, padded for probing, and where those with each prefix start."""
        sizes = np.bincount(self.grams >> (32 - _PREFIX_BITS), minlength=2**_PREFIX_BITS)
        padded = np.pad(self.grams, (0, _PROBES), constant_values=2**32 - 1)
        return padded, np.cumulative_sum(sizes, dtype=np.uint32, include_initial=True)


def untokenised(titles: list[str], texts: list[str]) -> Corpus:
    """Return a corpus without tokens, which a method on characters needs only for word lists."""
    return replace(
        Corpus.concat([]),
        titles=titles,
        texts=texts,
        languages=[UNDETERMINED] * len(texts),
        document_starts=np.zeros(len(texts) + 1, np.int64),
        title_lengths=np.zeros(len(texts), np.int32),
    )


def whole_texts(corpus: Corpus) -> list[str]:
    """Return each title and text as one string, with the user's stop words and synonyms replaced.

    A substitute stands between spaces, so that it does not run into a word of another script.
    """
    pairs = zip(corpus.titles, corpus.texts, strict=True)
    texts = [f"{title}{_AFTER_TITLE}{text}" if title else text for title, text in pairs]
    if not (substitutes := corpus.lexicon.substitutes):
        return texts
    tokens = np.flatnonzero(np.array(list(map(bool, substitutes)))[corpus.form])
    columns = *_unreplaced_spans(corpus, tokens), corpus.form[tokens]
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for document, own in groupby(rows, itemgetter(0)):
        text, pieces, done = texts[document], list[str](), 0
        for _, start, end, form in own:
            pieces += text[done:start], substitutes[form]
            done = end
        texts[document] = " ".join([*pieces, text[done:]])
    return texts


def token_spans(document: Corpus) -> tuple[Ints, Ints]:
    """Return where each token of a corpus of one document starts and ends in its whole text."""
    _, start, end = _unreplaced_spans(document, np.arange(len(document.form)))
    if not (substitutes := document.lexicon.substitutes):
        return start, end
    length = np.array(list(map(len, substitutes)))[document.form]
    growth = np.where(length > 0, length + 2 - (end - start), 0)
    return start + growth.cumsum() - growth, end + growth.cumsum()


def _unreplaced_spans(corpus: Corpus, tokens: Ints) -> tuple[Ints, Ints, Ints]:
    """Return these tokens' documents, and their starts and ends with title and text joined."""
    document = np.searchsorted(corpus.document_starts, tokens, "right") - 1
    in_text = tokens - corpus.document_starts[document] >= corpus.title_lengths[document]
    titles = np.array([len(title + _AFTER_TITLE) if title else 0 for title in corpus.titles])
    shift = in_text * titles[document]
    return document, corpus.start[tokens] + shift, corpus.end[tokens] + shift


def fit_gram_space(
    texts: Sequence[str], kinds: GramKinds, labels: int, classes: Bools | None = None
) -> tuple[GramSpace, csr_array]:
    """Return a space of the commonest grams, weighted by IDF, and the texts' vectors in it.

    With (texts, classes) `classes`, a gram also weighs more the more it tells about the class.
    """
    per_character = kinds.longest - kinds.shortest + 1 + kinds.words
    counts = count_grams(shorten(texts, _MAX_ENTRIES // per_character), kinds)
    grams, frequency = _commonest(counts.grams, min(_MAX_GRAMS, _MAX_WEIGHTS // labels))
    importance = idf(len(texts), frequency)
    space = GramSpace(kinds, grams, importance)
    frequencies = space.look_up(counts)
    if classes is not None:
        telling = divergence(label_sums(frequencies, classes, count=True)[:, :-1])
        importance = importance**_RARITY_POWER * telling**_DIVERGENCE_POWER
    unknown = _UNKNOWN * np.median(importance) if len(grams) else 1
    space = replace(space, importance=np.append(importance, unknown).astype(np.float32))
    return space, space.weigh(frequencies)


def shorten(texts: Sequence[str], budget: int) -> Sequence[str]:
    """Cut the longest texts to one length, so that all of them hold at most `budget` characters."""
    limit = length_limit(np.array([len(text) for text in texts], np.int64), budget)
    return [text[:limit] for text in texts]


def _commonest(grams: Ints, limit: int) -> tuple[Ints, Ints]:
    """Return the grams that most texts hold, sorted, and how many texts hold each."""
    distinct, frequency = np.unique(grams, return_counts=True)
    # Among equally rare grams, words are kept first.
    priority = 2 * np.minimum(frequency, 2**14 - 1).astype(np.int16) + (distinct & 3 == WORD)
    kept = np.sort(np.argsort(-priority, kind="stable")[:limit])
    return distinct[kept], frequency[kept]


@kernel
def _look_up(grams: Ints, known: Ints, directory: Ints) -> None:
    """Few grams share a prefix, so a fixed number of probes mostly ends the search unbranched."""
    unknown = np.uint64(len(known) - _PROBES)
    for entry in range(len(grams)):
        gram = grams[entry]
        column = first = np.uint64(directory[np.uint64(gram >> (32 - _PREFIX_BITS))])
        for probe in range(_PROBES):
            column += np.uint64(known[first + np.uint64(probe)] < gram)
        while known[column] < gram:
            column += np.uint64(1)
        grams[entry] = max(column, unknown * np.uint64(known[column] != gram))


@kernel
def _weigh(values: Floats, columns: Ints, starts: Ints, importance: Floats) -> None:
    """Scale by importance and to unit length, then drop the entries of the last column."""
    start = kept = np.uint64(0)
    for row in range(1, len(starts)):
        first_kept, squares = kept, 0.0
        for entry in range(start, np.uint64(starts[row])):
            column = columns[entry]
            value = values[entry] * importance[column]
            squares += value * value
            columns[kept], values[kept] = column, value
            kept += np.uint64(column < len(importance) - 1)
        scale = np.float32(1 / np.sqrt(squares))
        for entry in range(first_kept, kept):
            values[entry] *= scale
        start, starts[row] = np.uint64(starts[row]), kept
