"""Derive the shipped WordNet table: `python scripts/build_wordnet.py /usr/share/wordnet`.

The argument is WordNet 3.0's `dict` folder, which Debian packages as `wordnet-base`.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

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

Synset = tuple[str, str]


def lines(path: Path) -> Iterator[list[str]]:
    """Yield the fields of each line, without the licence header and the glosses."""
    for line in path.read_text(encoding="latin-1").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def read_senses(folder: Path) -> dict[str, list[Synset]]:
    """Return each single word's synsets, nouns first and the commonest first."""
    senses = defaultdict(list)
    for part in ("noun", "verb", "adj", "adv"):
        for word, _, count, *rest in lines(folder / f"index.{part}"):
            if "_" not in word:
                senses[word] += [(part, offset) for offset in rest[-int(count) :]]
    for part in ("noun", "verb"):
        for irregular, base, *_ in lines(folder / f"{part}.exc"):
            if "_" not in irregular and base in senses:
                senses.setdefault(irregular, senses[base])
    return senses


def build(folder: Path) -> WordNet:
    hypernyms: dict[Synset, list[Synset]] = {}
    concreteness: dict[Synset, int] = {}
    class_of_file = {file: rank for rank, files in enumerate(NOUN_CLASSES, 1) for file in files}
    for part in ("noun", "verb"):
        for fields in lines(folder / f"data.{part}"):
            pointers = (place for place, field in enumerate(fields) if field in ("@", "@i"))
            hypernyms[part, fields[0]] = [(part, fields[place + 1]) for place in pointers]
            concreteness[part, fields[0]] = class_of_file.get(int(fields[1]), 0)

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
    total = Counter(part for part, _ in hypernyms)
    number = {synset: index for index, synset in enumerate(hypernyms)}
    information = np.float32([np.log(total[s[0]] / descendants[s]) for s in hypernyms])

    uses: Counter[str] = Counter()
    for key, _, count in lines(folder / "cntlist.rev"):
        uses[key.partition("%")[0]] += int(count)

    senses = {"": [], **dict(sorted(read_senses(folder).items()))}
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
    TABLE.write_bytes(to_parquet(build(parser.parse_args().folder)))
