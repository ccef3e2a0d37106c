"""Text that says nothing of a document's subject: clauses that many documents repeat."""

from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.mentions import Mentions
from gistmill.methods.phrases.view import CorpusView
from gistmill.records import Record
from gistmill.text.corpus import Boundary

COMMON_SHARE = 0.3  # a clause counts as repeated if this share of the documents has it
LONG_CLAUSE = 5  # tokens: a clause of this length is hardly repeated by chance,
LONG_SHARE, LONG_DOCUMENTS = 0.1, 12  # so this share, or else this many documents, are enough
FEWEST_DOCUMENTS = 5
UNIVERSAL_SHARE = 0.6
COPY_SHARE = 0.75  # of a document


@dataclass(frozen=True)
class Boilerplate(Record, name="Passages"):
    """The keys of the clauses that a collection's documents repeat word for word."""

    repeated: Ints  # uint64, sorted
    universal: Ints  # uint64, sorted: those of them that most documents have


def find_boilerplate(view: CorpusView) -> Boilerplate:
    bounds, keys = _clauses(view)
    clauses = Mentions.group(bounds[:-1], bounds[1:], keys, view.corpus.document_starts)
    keys, lead, documents = np.unique(clauses.key, return_index=True, return_counts=True)
    # The replies of one thread share a heading, and it does say what they are about.
    is_long = (np.diff(bounds) >= LONG_CLAUSE) & ~view.in_heading[bounds[:-1]]
    size = len(view.corpus)
    enough = min(LONG_SHARE * size, LONG_DOCUMENTS), COMMON_SHARE * size
    needed = np.maximum(np.where(is_long[clauses.lead[lead]], *enough), FEWEST_DOCUMENTS)
    repeated = documents >= needed
    return Boilerplate(keys[repeated], keys[repeated & (documents >= UNIVERSAL_SHARE * size)])


def in_boilerplate(view: CorpusView, boilerplate: Boilerplate) -> Bools:
    """Return whether each token lies in boilerplate."""
    bounds, keys = _clauses(view)
    lengths, document = np.diff(bounds), view.document[bounds[:-1]]
    universal = np.isin(keys, boilerplate.universal)
    repeated = np.isin(keys, boilerplate.repeated) & ~universal
    # In a repost, or a version of another document, the repeated text is the content.
    stock, body = (np.bincount(document, lengths * kind) for kind in (repeated, ~universal))
    return np.repeat(universal | (repeated & (stock < COPY_SHARE * body)[document]), lengths)


def _clauses(view: CorpusView) -> tuple[Ints, Ints]:
    """Return the clauses' token offsets and keys. A heading's clauses have keys of their own."""
    bounds = view.units(Boundary.PUNCTUATION)
    keys = view.keys(bounds[:-1], bounds[1:])
    return bounds, np.where(view.in_heading[bounds[:-1]], ~keys, keys)
