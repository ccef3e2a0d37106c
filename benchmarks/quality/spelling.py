"""Random phrases, to be read for faults: `python -m benchmarks.quality.spelling DATA SEED`.

Names are drawn from Russian news and any phrases from Chinese news, among each story's first ten.
A row sets the phrase beside the mention that it points at.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import load, print_table, texts_of
from gistmill import PhraseExtractor
from gistmill.text.characters import script_of

CORPORA = ("newsru", "qqnews")
SAMPLE, FIRST, CONTEXT = 200, 10, 30  # phrases in all, phrases of a story, characters on each side


def is_russian_name(phrase: str) -> bool:
    """Whether a phrase has a Cyrillic word with a capital. Acronyms are too easy to count."""
    words = [word for word in phrase.split() if script_of(word) == "CYRILLIC"]
    return any(not word.islower() and not word.isupper() for word in words)


def draw(texts: list[str], is_wanted: Callable[[str], bool], seed: int) -> Iterator[list[object]]:
    ranked = PhraseExtractor(FIRST).fit_transform(texts)
    found = [
        (text, phrase)
        for text, phrases in zip(texts, ranked, strict=True)
        for phrase in phrases
        if is_wanted(phrase.text)
    ]
    for number, (text, phrase) in enumerate(random.Random(seed).sample(found, SAMPLE), 1):
        before = text[max(phrase.start - CONTEXT, 0) : phrase.start]
        mention = f"{before}**{text[phrase.start : phrase.end]}**{text[phrase.end :][:CONTEXT]}"
        yield [number, phrase.text, " ".join(mention.replace("|", " ").split())]


def main(data: Path, seed: int = 0, corpora: tuple[str, ...] = CORPORA) -> None:
    for name in corpora:
        is_wanted = is_russian_name if name == "newsru" else bool
        print_table(["", name, "Mention"], draw(texts_of(load(data, name)), is_wanted, seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("seed", type=int)
    parser.add_argument("--corpus", choices=CORPORA, help="default: both")
    arguments = parser.parse_args()
    main(arguments.data, arguments.seed, (arguments.corpus,) if arguments.corpus else CORPORA)
