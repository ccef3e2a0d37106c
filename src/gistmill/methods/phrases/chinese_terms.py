"""Which Chinese words are made like a piece of a clause, yet serve as terms: 以旧换新, 拼多多."""

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.chinese_words import Part, is_judged_by_make
from gistmill.methods.phrases.reading import Reading, Shape
from gistmill.text.corpus import Tag

_BEFORE_NOUN = ["对", "对于", "关于", "的"]
_REPEATED = 3  # mentions in one document
_OBJECTS = 0.15  # the least share of them that are objects


def used_as_terms(reading: Reading, parts: Ints, adjacent: Bools) -> Bools:
    """Return (tokens,) whether a document repeats such a word, and has it as an object."""
    tokens = np.flatnonzero((parts == Part.PREDICATE.value) | (parts & Part.VERBAL.value > 0))
    tokens = tokens[reading.words.count[reading.word[tokens]] >= _REPEATED]
    tokens = tokens[reading.of_forms(is_judged_by_make, tokens) > 0]
    governs = reading.among(_BEFORE_NOUN) | (reading.tagged(Tag.VERB) & reading.content)
    # A verb would go on to an object, a count or a particle of aspect.
    follows = reading.tagged(Tag.NOUN, Tag.PROPER) & reading.content
    follows |= reading.tagged(Tag.NUMBER, Tag.DETERMINER)
    follows = (follows | reading.shaped(Shape.ASPECT)) & adjacent
    is_object = governs[tokens - 1] & adjacent[tokens] & ~np.append(follows, False)[tokens + 1]
    word, found = reading.word[tokens], np.zeros(len(parts), bool)
    found[tokens] = np.bincount(word, is_object)[word] >= _OBJECTS * reading.words.count[word]
    return found
