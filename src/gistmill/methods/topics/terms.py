"""Which words a topic model is fitted on."""

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.corpus import Corpus, Tag
from gistmill.text.formalities import in_formalities

NOUNS = [Tag.NOUN, Tag.PROPER, Tag.VERBAL_NOUN]
DOCUMENTS_PER_STEP = 50  # `min_documents` is reached in steps of one for this many documents
MAX_EMPTIED = 0.1


def choose_terms(
    sample: Corpus, vocabulary: Vocabulary, counts: csr_array, settings: TopicSettings
) -> Bools:
    """Return which terms to model, given the sample's (documents, terms) counts of them."""
    frequency = np.bincount(counts.indices, minlength=len(vocabulary))
    documents = _documents_with(counts, frequency > 0)
    floor = min(settings.min_documents, 1 + documents // DOCUMENTS_PER_STEP)
    chosen: Bools = frequency >= max(min(floor, int(frequency.max(initial=0))), 1)
    # A writer's name and title, in bylines and signatures, would make a topic of their own.
    formal = _mostly(sample, vocabulary, in_formalities(sample, quotations=False))
    filters = [~formal, frequency <= settings.max_share * documents]
    if settings.words == "nouns":
        filters.append(_nouns(sample, vocabulary))
    for wanted in filters:
        # With one subject, or in terse notes, common words and verbs are all that there is.
        left = _documents_with(counts, chosen & wanted)
        if left >= (1 - MAX_EMPTIED) * _documents_with(counts, chosen):
            chosen &= wanted
    commonest_first = np.argsort(-frequency * chosen, kind="stable")
    chosen[commonest_first[settings.max_terms :]] = False
    return chosen


def _documents_with(counts: csr_array, terms: Bools) -> int:
    return int(np.count_nonzero(counts @ terms.astype(np.int32)))


def _mostly(sample: Corpus, vocabulary: Vocabulary, tokens: Bools) -> Bools:
    """Return the terms that have more than half of their mentions among these tokens."""
    lexicon = sample.lexicon
    votes = np.bincount(sample.form, np.where(tokens, 1.0, -1.0), len(lexicon.forms))
    term = vocabulary.lookup(lexicon.terms)[lexicon.term]
    counted = (term >= 0) & ~lexicon.stop
    return np.asarray(np.bincount(term[counted], votes[counted], len(vocabulary)) > 0)


def _nouns(sample: Corpus, vocabulary: Vocabulary) -> Bools:
    """Return the terms of more than one character that are nouns at least half of the time."""
    mostly_nouns = ~_mostly(sample, vocabulary, ~np.isin(sample.tag, NOUNS))
    nouns: Bools = mostly_nouns & np.array([len(word) > 1 for word in vocabulary.words], bool)
    return nouns
