"""Derive the shipped WordNet table: `python scripts/build_wordnet.py /usr/share/wordnet`.

The argument is WordNet 3.0's `dict` folder, which Debian packages as `wordnet-base`.
"""

import argparse
import io
import warnings
from collections import Counter
from functools import cache
from pathlib import Path
from typing import TextIO

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from gistmill.methods.phrases.wordnet import WordNet
from gistmill.records import to_parquet

TABLE = Path(__file__).parents[1] / "src/gistmill/methods/phrases/data/wordnet.parquet"

# WordNet's noun files by number, from the most abstract class to the most concrete.
NOUN_CLASSES = [
    {3, 23, 28},  # tops, quantity, time
    {7, 9, 12, 16, 24, 25},  # attribute, cognition, feeling, motive, relation, shape
    {10, 21},  # communication, possession
    {4, 11, 19, 22, 26},  # act, event, phenomenon, process, state
    {5, 6, 8, 13, 17, 20, 27},  # animal, artifact, body, food, object, plant, substance
    {14},  # group
    {18},  # person
    {15},  # location
]


class Reader(WordNetCorpusReader):
    """NLTK's reader, for a folder that has only Princeton's database."""

    def __init__(self, folder: Path) -> None:
        nltk.data.path.append(str(folder))  # NLTK reads corpora from these folders alone
        with warnings.catch_warnings(action="ignore"):  # of the missing other languages
            super().__init__(str(folder), None)

    def open(self, file: str) -> TextIO:
        """Debian leaves out the names of the 45 lexicographer files, so their numbers serve."""
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Map nothing to NLTK's own copy of WordNet, which would have to be downloaded."""

    def fields(self, file: str) -> list[list[str]]:
        with self.open(file) as stream:
            return [line.split() for line in stream.read().splitlines()]


def read_senses(reader: Reader) -> dict[str, list[Synset]]:
    """Return each single word's synsets, nouns first and the commonest first."""
    senses = {
        word: list(dict.fromkeys(lemma.synset() for lemma in reader.lemmas(word)))
        for word in list(reader.all_lemma_names())
        if "_" not in word
    }
    for irregular, base, *_ in reader.fields("noun.exc") + reader.fields("verb.exc"):
        if "_" not in irregular and base in senses:
            senses.setdefault(irregular, senses[base])
    return senses


def build(reader: Reader) -> WordNet:
    synsets = [*reader.all_synsets("n"), *reader.all_synsets("v")]
    hypernyms = {own: own.hypernyms() + own.instance_hypernyms() for own in synsets}
    class_of_file = {file: rank for rank, files in enumerate(NOUN_CLASSES, 1) for file in files}
    concreteness = {own: class_of_file.get(int(own.lexname()), 0) for own in synsets}

    @cache
    def ancestors(synset: Synset) -> frozenset[Synset]:
        # A walk, not a recursion: two of WordNet's verbs are each other's hypernym.
        found, waiting = set(), [synset]
        while waiting:
            if (current := waiting.pop()) not in found:
                found.add(current)
                waiting += hypernyms[current]
        return frozenset(found)

    descendants = Counter(above for synset in hypernyms for above in ancestors(synset))
    total = Counter(synset.pos() for synset in hypernyms)
    number = {synset: index for index, synset in enumerate(hypernyms)}
    information = np.float32([np.log(total[s.pos()] / descendants[s]) for s in hypernyms])

    uses: Counter[str] = Counter()
    for key, _, count in reader.fields("cntlist.rev"):
        uses[key.partition("%")[0]] += int(count)

    senses = {"": [], **dict(sorted(read_senses(reader).items()))}
    starts, links = [0], []
    for synsets in senses.values():
        # The most general sense comes last and so wins: it gives the highest similarity.
        ordered = sorted(filter(hypernyms.__contains__, synsets), key=descendants.__getitem__)
        below = {number[above]: number[sense] for sense in ordered for above in ancestors(sense)}
        links += sorted(link for link in below.items() if information[link[0]] > 0)
        starts.append(len(links))
    return WordNet(
        words=list(senses),
        senses=np.uint8([len(synsets) for synsets in senses.values()]),
        uses=np.uint16([uses[word] for word in senses]),
        concreteness=np.uint8([concreteness.get(s[0], 0) if s else 0 for s in senses.values()]),
        starts=np.int32(starts),
        ancestor=np.int32([ancestor for ancestor, _ in links]),
        sense=np.int32([sense for _, sense in links]),
        information=information,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    TABLE.write_bytes(to_parquet(build(Reader(parser.parse_args().folder))))
