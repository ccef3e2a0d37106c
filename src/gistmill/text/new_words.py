"""Learn the Chinese words of a collection that the dictionary lacks."""

from collections import Counter
from collections.abc import Iterable
from heapq import heappop, heappush

import numpy as np
from xxhash import xxh3_64_intdigest

from gistmill.text.characters import Kind, code_points, kinds_of
from gistmill.text.cohesion import find_words
from gistmill.text.ideographs import dictionary_pieces, has_chinese, simplify_codes
from gistmill.text.settings import TextSettings

_CONTEXTS = 3  # in which a collection must use a word
_MOST_CHARACTERS = 4_000_000  # that are read
_MOST_OF_ONE = 500_000  # characters of one text
_MOST_WORDS = 10_000


def with_new_words(settings: TextSettings, texts: Iterable[str]) -> TextSettings:
    """Return the settings with the commonest new words of these texts, in whatever order."""
    if not (sample := _sample(filter(has_chinese, texts))):
        return settings
    codes = simplify_codes(code_points(f"\n{sample}\n"))
    pieces = dictionary_pieces(codes, kinds_of(codes) == Kind.IDEOGRAPH.value)
    first, stop = find_words(pieces, np.zeros_like(pieces.form), _CONTEXTS)
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    spans = zip(pieces.start[first].tolist(), pieces.end[stop - 1].tolist(), strict=True)
    counts = Counter(text[start:end] for start, end in spans)
    found = sorted(word for word, _ in counts.most_common(_MOST_WORDS))
    return settings.model_copy(
        update={"new_words": tuple(dict.fromkeys([*settings.new_words, *found]))}
    )


def _sample(texts: Iterable[str]) -> str:
    """Return the distinct texts with the lowest hashes, joined. Memory stays within the bound."""
    kept: dict[int, str] = {}
    highest: list[int] = []  # a heap of the negated hashes
    characters = 0
    for text in texts:
        key = xxh3_64_intdigest(code_points(text).data)
        if key not in kept:
            kept[key] = text[:_MOST_OF_ONE]
            heappush(highest, -key)
            characters += len(kept[key])
        # What stays is the shortest prefix that fills the bound, whatever the order of the texts.
        while characters - len(kept[-highest[0]]) >= _MOST_CHARACTERS:
            characters -= len(kept.pop(-heappop(highest)))
    return "\n".join(kept[key] for key in sorted(kept))
