"""From ranges of characters to the tokens in them."""

from collections.abc import Iterable

import numpy as np

from gistmill.arrays import Bools
from gistmill.phrases.mentions import tokens_of
from gistmill.text.corpus import Corpus


def in_ranges(corpus: Corpus, ranges: Iterable[list[tuple[int, int]]]) -> Bools:
    """Return whether each token starts in one of the ranges of its document's text."""
    marked, spans = np.zeros(len(corpus.form), bool), []
    bodies = (corpus.document_starts[:-1] + corpus.title_lengths).tolist()
    for own, first, stop in zip(ranges, bodies, corpus.document_starts[1:], strict=True):
        if own:
            spans.append(first + corpus.start[first:stop].searchsorted(own))
    if spans:
        marked[tokens_of(*np.concatenate(spans).T)[0]] = True
    return marked
