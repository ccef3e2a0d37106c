"""Learn the Chinese words of a collection that the dictionary lacks."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from gistmill.text.characters import Kind, code_points, kinds_of
from gistmill.text.cohesion import find_words
from gistmill.text.ideographs import dictionary_pieces, has_chinese, simplify_codes
from gistmill.text.sampling import content_hashes, sample_rows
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
    """Return a sample of the texts, joined. It is thinned on the way, which bounds memory."""
    held: list[str] = []
    added = 0  # characters since it was last thinned
    for text in texts:
        held.append(text[:_MOST_OF_ONE])
        added += len(held[-1])
        if added > _MOST_CHARACTERS:
            held, added = _thinned(held), 0
    return "\n".join(_thinned(held))


def _thinned(texts: list[str]) -> list[str]:
    lengths = np.array(list(map(len, texts)), np.int64)
    return [texts[row] for row in sample_rows(content_hashes(texts), lengths, _MOST_CHARACTERS)]
