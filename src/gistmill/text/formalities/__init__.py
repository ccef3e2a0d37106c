"""The parts of a text that say nothing of its subject: bylines, a mail's headers and the like."""

from collections.abc import Iterable, Iterator

import numpy as np

from gistmill.arrays import Bools
from gistmill.text.corpus import Corpus
from gistmill.text.formalities.bylines import byline_ranges
from gistmill.text.formalities.correspondence import Ranges, mail_ranges


def in_formalities(corpus: Corpus, quotations: bool) -> Bools:
    """Return whether each token lies in one, or, with `quotations`, in a quoted reply."""

    def ranges() -> Iterator[Ranges]:
        of_mail = mail_ranges(corpus.titles, corpus.texts)
        for text, (quoted, formal) in zip(corpus.texts, of_mail, strict=True):
            yield [*formal, *byline_ranges(text), *(quoted if quotations else ())]

    return _in_ranges(corpus, ranges())


def _in_ranges(corpus: Corpus, ranges: Iterable[Ranges]) -> Bools:
    """Return whether each token starts in one of the ranges of its document's text."""
    bodies = (corpus.document_starts[:-1] + corpus.title_lengths).tolist()
    spans = [
        first + corpus.start[first:stop].searchsorted(own)
        for own, first, stop in zip(ranges, bodies, corpus.document_starts[1:], strict=True)
        if own
    ]
    opened, closed = (
        np.bincount(edges, minlength=len(corpus.form) + 1)
        for edges in np.concatenate([np.empty((0, 2), np.int64), *spans]).T
    )
    return np.asarray((opened - closed).cumsum()[:-1] > 0)
