"""Tag tokens from what their words are alone, and from their neighbours."""

import numpy as np

from gistmill.arrays import Ints
from gistmill.text.languages.language import Word


def tag_tokens(words: list[Word], form: Ints, boundary: Ints) -> Ints:
    return np.array([word.tag for word in words], np.uint8)[form]
