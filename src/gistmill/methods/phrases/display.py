"""Which mention of a phrase to point at, and how to write the phrase for a reader."""

from html import unescape

import numpy as np

from gistmill.arrays import Ints
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.declension import in_nominative
from gistmill.methods.phrases.keys import BASE, span_keys
from gistmill.methods.phrases.mentions import Mentions, number_within
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.corpus import Boundary


def typical_mentions(candidates: Candidates) -> tuple[Ints, Ints]:
    """Return the first and stop tokens of each candidate's first mention in its usual spelling."""
    view, mentions = candidates.view, candidates.mentions
    corpus, first, stop = view.corpus, mentions.first, mentions.stop
    forms = np.arange(1, len(corpus.lexicon.forms) + 1, dtype=np.uint64)
    keys = span_keys(np.stack([forms, np.full_like(forms, BASE)], axis=1), corpus.form, first, stop)
    spelling, lead, _ = number_within(keys, np.searchsorted(first, corpus.document_starts))
    # Capitals in a heading or after a full stop say little of how the phrase is written.
    opens = view.in_heading[first] | (corpus.boundary[first] >= Boundary.SENTENCE.value)
    votes = np.where(opens & view.shaped(Shape.CAPITALISED)[first], 0.3, 1.0)
    # The shortest form of a Russian name is the likeliest to be its nominative.
    length = (corpus.end[stop - 1] - corpus.start[first]) * view.russian_names[first]
    entry, is_acronym = (
        mentions.entry[lead],
        (candidates.defined[mentions.entry] & (stop - first == 1))[lead],
    )
    order = np.lexsort((-np.bincount(spelling, votes), length[lead], is_acronym, entry))
    typical = lead[order[np.searchsorted(entry[order], np.arange(len(mentions)))]]
    return first[typical], stop[typical]


def written(
    view: CorpusView,
    mentions: Mentions,
    first: Ints,
    stop: Ints,
    model: PhraseModel,
) -> list[str]:
    """Return each entry as it stands from `first` to `stop`, but Russian in the nominative."""
    corpus, field = view.corpus, view.field(first)
    fields = corpus.texts + corpus.titles
    places = zip(
        field.tolist(), corpus.start[first].tolist(), corpus.end[stop - 1].tolist(), strict=True
    )
    phrases = [" ".join(unescape(fields[index][start:end]).split()) for index, start, end in places]
    if (own := view.russian[first]).any():
        forms, kept = model.forms, model.text_settings.keep
        declined = in_nominative(view, mentions.keep(own), first[own], stop[own], forms, kept)
        for entry, phrase in zip(np.flatnonzero(own).tolist(), declined, strict=True):
            phrases[entry] = phrase
    return phrases
