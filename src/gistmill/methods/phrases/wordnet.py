"""Lin's similarity, on a table derived from WordNet 3.0 by `scripts/build_wordnet.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import repeat

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.kernels import kernel
from gistmill.records import Record, from_parquet

UNKNOWN = 0


@dataclass(frozen=True)
class WordNet(Record, name="WordNet"):
    """WordNet's single words, each with the synsets above its noun and verb senses.

    A synset's information is `-log p`, where `p` is its descendants, itself included, over all
    synsets of its part of speech. Row `UNKNOWN` stands for every word that WordNet lacks.
    """

    words: list[str]  # (words,)
    senses: Ints  # (words,) uint8, in any part of speech
    uses: Ints  # (words,) uint16 occurrences in WordNet's sense-tagged texts
    concreteness: Ints  # (words,) uint8 class of the first noun sense, from time to place
    starts: Ints  # (words + 1,) int32 offsets into `ancestor` and `sense`
    ancestor: Ints  # (links,) int32 synset at or above one of the word's senses
    sense: Ints  # (links,) int32 the word's most general sense under that ancestor
    information: Floats  # (synsets,) float32

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def sense_information(self) -> Floats:
        return self.information[self.sense]

    def rows(self, lemmas: Sequence[str]) -> Ints:
        return np.fromiter(map(self._rows.get, lemmas, repeat(UNKNOWN)), np.int32, len(lemmas))

    def similarity(self, lemmas: Sequence[str]) -> Floats:
        """Return (lemmas, lemmas) Lin similarities of the best pairs of senses."""
        latest = np.full(len(self.information), -1, np.int32)
        links = (self.starts, self.ancestor, self.sense_information, self.information)
        return lin_similarity(self.rows(lemmas), *links, latest)


@cache
def wordnet() -> WordNet:
    table = files("gistmill.methods.phrases") / "data" / "wordnet.parquet"
    return from_parquet(table.read_bytes(), WordNet)


@kernel
def lin_similarity(
    rows: Ints,
    starts: Ints,
    ancestor: Ints,
    sense_information: Floats,
    information: Floats,
    latest: Ints,
) -> Floats:
    """Return `2·I(common ancestor) / (I(s1) + I(s2))` at its best, for each pair of words.

    Each synset keeps a linked list of the words met under it, so only the pairs that share an
    ancestor cost time. `latest` holds the lists' heads: -1 on entry, and again on return.
    """
    similarity = np.zeros((len(rows), len(rows)), np.float32)
    size = 0
    for row in rows:
        size += starts[row + 1] - starts[row]
    earlier = np.empty(size, np.int32)
    owner = np.empty(size, np.int32)
    depth = np.empty(size, np.float32)
    entry = 0
    for word in range(len(rows)):
        for link in range(starts[rows[word]], starts[rows[word] + 1]):
            synset = ancestor[link]
            shared = np.float32(2) * information[synset]
            other = latest[synset]
            earlier[entry], owner[entry], depth[entry] = other, word, sense_information[link]
            while other >= 0:
                lin = shared / (depth[entry] + depth[other])
                similarity[word, owner[other]] = max(similarity[word, owner[other]], lin)
                other = earlier[other]
            latest[synset] = entry
            entry += 1
    for word in range(len(rows)):
        for link in range(starts[rows[word]], starts[rows[word] + 1]):
            latest[ancestor[link]] = -1
        for other in range(word):
            similarity[other, word] = similarity[word, other]
        similarity[word, word] = 1
    return similarity
