"""Which mention of a phrase to point at, and how to write the phrase for a reader."""

from html import unescape

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.phrases.candidates import Candidates
from gistmill.phrases.keys import BASE, span_keys
from gistmill.phrases.mentions import number_within
from gistmill.phrases.reading import Reading, Shape
from gistmill.text.corpus import Boundary
from gistmill.text.languages.russian_phrases import PLURAL, cases, nominative


def typical_mentions(candidates: Candidates) -> tuple[Ints, Ints]:
    """Return the first and stop tokens of each candidate's first mention in its usual spelling."""
    reading, mentions = candidates.reading, candidates.mentions
    corpus, first, stop = reading.corpus, mentions.first, mentions.stop
    forms = np.arange(1, len(corpus.lexicon.forms) + 1, dtype=np.uint64)
    keys = span_keys(np.stack([forms, np.full_like(forms, BASE)], axis=1), corpus.form, first, stop)
    spelling, lead, _ = number_within(keys, np.searchsorted(first, corpus.document_starts))
    # Capitals in a heading or after a full stop say little of how the phrase is written.
    opens = reading.in_heading[first] | (corpus.boundary[first] >= Boundary.SENTENCE.value)
    votes = np.where(opens & reading.shaped(Shape.CAPITALISED)[first], 0.3, 1.0)
    # The shortest form of a Russian name is the likeliest to be its nominative.
    length = (corpus.end[stop - 1] - corpus.start[first]) * reading.russian_names[first]
    entry, is_acronym = (
        mentions.entry[lead],
        (candidates.defined[mentions.entry] & (stop - first == 1))[lead],
    )
    order = np.lexsort((-np.bincount(spelling, votes), length[lead], is_acronym, entry))
    typical = lead[order[np.searchsorted(entry[order], np.arange(len(mentions)))]]
    return first[typical], stop[typical]


def always_plural(candidates: Candidates) -> Bools:
    """Return which Russian phrases of several words recur, and only ever in the plural."""
    reading, mentions = candidates.reading, candidates.mentions
    own = reading.shaped(Shape.CYRILLIC)[mentions.first] & (mentions.stop - mentions.first > 1)
    forms, opener = np.unique(reading.corpus.form[mentions.first[own]], return_inverse=True)
    readings = np.array([cases(reading.corpus.lexicon.forms[form]) for form in forms], int)[opener]

    def tally(mask: Bools) -> Ints:
        return np.bincount(mentions.entry[own][mask], minlength=len(mentions))

    possible, certain = tally(readings & PLURAL > 0), tally(readings & ~PLURAL == 0)
    return np.asarray((possible == np.maximum(mentions.count, 2)) & (certain > 0))


def written(reading: Reading, first: Ints, stop: Ints, plural: Bools) -> list[str]:
    """Return each span as it stands, but with single spaces, and Russian in the nominative."""
    corpus, field = reading.corpus, reading.field(first)
    fields = corpus.texts + corpus.titles
    places = zip(
        field.tolist(), corpus.start[first].tolist(), corpus.end[stop - 1].tolist(), strict=True
    )
    phrases = [" ".join(unescape(fields[index][start:end]).split()) for index, start, end in places]
    for span in np.flatnonzero(reading.shaped(Shape.CYRILLIC)[first]).tolist():
        phrases[span] = " ".join(nominative(phrases[span].split(), plural[span]))
    return phrases
