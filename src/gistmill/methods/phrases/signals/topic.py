"""How well a phrase's words fit its document's leading topics."""

import numpy as np

from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.signals import Signals
from gistmill.methods.phrases.word_topics import WordTopics
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel


def signals(candidates: Candidates, topics: TopicModel, mixtures: Mixtures, count: int) -> Signals:
    mentions, words = candidates.mentions, candidates.reading.words
    leading = WordTopics.of(candidates.reading, topics, mixtures, count)
    # Σ p(topic | document)·p(topic | word): whether the word is about what the document is about.
    fit = candidates.summarise(words.against_best((leading.weight * leading.affinity).sum(axis=0)))
    yield from fit.named("fit", "first", "mean")
    yield "weighted_fit", mentions.against_best(fit.total * mentions.count)

    probability = (leading.weight * leading.probability).sum(axis=0)
    yield "probability", candidates.summarise(words.against_best(probability)).most
    overall = np.append(topics.counts.sum(axis=0) + 1, 1)[leading.term] / (topics.counts.sum() + 1)
    yield from candidates.summarise(probability / overall).named("lift", "first", "least", "most")
