"""How the words of each document stand in that document's leading topics."""

from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.phrases.view import CorpusView
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel


@dataclass(frozen=True)
class WordTopics:
    """A row for each leading topic, and a column for each entry of `CorpusView.words`."""

    term: Ints  # (words,) index into the model's terms, or -1
    topic: Ints  # (leading, words)
    weight: Floats  # (leading, words) p(topic | document)
    probability: Floats  # (leading, words) p(word | topic); 0 for a word outside the model
    affinity: Floats  # (leading, words) p(topic | word); likewise

    @staticmethod
    def of(view: CorpusView, topics: TopicModel, mixtures: Mixtures, count: int) -> WordTopics:
        lexicon, document = view.corpus.lexicon, view.words.document
        term = topics.lookup(lexicon.terms).clip(-1)[lexicon.term[view.word_forms]]
        order = leading_topics(mixtures, count)
        topic = order.T.take(document, axis=1)
        weight = np.take_along_axis(mixtures.weights, order, 1).T.take(document, axis=1)
        counts = topics.counts[topic, term] * (term >= 0)
        of_topics, of_terms = topics.counts.sum(axis=1), np.append(topics.counts.sum(axis=0), 0)
        affinity = counts / (of_terms[term] + 1).astype(np.float32)
        return WordTopics(term, topic, weight, counts / (of_topics[topic] + 1), affinity)


def leading_topics(mixtures: Mixtures, count: int) -> Ints:
    """Return (documents, up to `count`) each document's heaviest topics."""
    return np.argsort(-mixtures.weights, kind="stable")[:, :count]
