"""Fit the topic degree to documents whose phrases people chose."""

from collections.abc import Sequence

import numpy as np

from gistmill.arrays import Bools
from gistmill.errors import ExamplesError
from gistmill.methods.phrases.boosting import boost
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import TopicDegree, default_degree
from gistmill.methods.phrases.keys import BASE
from gistmill.methods.phrases.model import PhraseModel, phrase_keys
from gistmill.methods.phrases.ranking import shortlist
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals import measure
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel
from gistmill.text.corpus import Corpus

TREES = 100
RATE = 0.15


def fit_degree(
    corpus: Corpus,
    gold: Sequence[Sequence[str]],
    chains: Chains,
    topics: TopicModel,
    mixtures: Mixtures,
    model: PhraseModel,
    settings: PhraseSettings,
) -> TopicDegree:
    """Return the shipped degree with more trees, which correct it towards the gold phrases.

    `gold` has a list for each document. A document with an empty list is not learned from.
    """
    candidates = shortlist(corpus, model, settings)
    is_gold = match_gold(candidates, gold, model)
    if not is_gold.any():
        raise ExamplesError(
            "None of the gold phrases is a noun phrase of its document. "
            "Check that each list of phrases belongs to the document that it is given with."
        )
    document = candidates.mentions.document
    taught = np.isin(document, document[is_gold])
    measured = measure(candidates.keep(taught), chains, topics, mixtures, model, settings)
    order = np.argsort(candidates.view.corpus.hashes[document[taught]], kind="stable")
    shipped, is_gold = default_degree(), is_gold[taught][order]
    signals, log_odds = {n: measured[n][order] for n in shipped.signals}, shipped.log_odds(measured)
    added = boost(signals, is_gold, np.ones(len(order)), log_odds[order], TREES, RATE)
    return shipped.followed_by(added)


def match_gold(candidates: Candidates, gold: Sequence[Sequence[str]], model: PhraseModel) -> Bools:
    """Return which candidates have a mention that is one of their document's gold phrases."""
    view, mentions = candidates.view, candidates.mentions
    if len(gold) != len(view.corpus):
        raise ExamplesError(
            f"There are {len(gold)} lists of gold phrases for {len(view.corpus)} documents. "
            "Give one list for each document, empty if it has none."
        )
    owner = np.repeat(np.arange(len(gold), dtype=np.uint64), [len(own) for own in gold])
    wanted = phrase_keys([phrase for own in gold for phrase in own], model) * BASE * BASE + owner
    found = view.keys(mentions.first, mentions.stop) * BASE * BASE
    found += view.document[mentions.first].astype(np.uint64)
    return mentions.total(np.isin(found, wanted)) > 0
