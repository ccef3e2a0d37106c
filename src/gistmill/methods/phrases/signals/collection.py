"""What the collection says of a phrase: how other documents use it, and the topics of its words."""

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.phrases.candidates import Candidates, Signals
from gistmill.methods.phrases.keys import KeyCounts, digests
from gistmill.methods.phrases.mentions import Mentions
from gistmill.methods.phrases.model import PhraseModel, phrase_usage, word_usage
from gistmill.methods.phrases.word_topics import WordTopics
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel
from gistmill.spaces.tfidf import idf


def collection_signals(candidates: Candidates, model: PhraseModel) -> Signals:
    """Yield how the collection's other documents use a phrase and its words."""
    mentions, view = candidates.mentions, candidates.view
    sampled = np.isin(view.corpus.hashes, model.sampled)
    peers = np.array([model.languages.get(code, 0) for code in view.corpus.languages])
    yield from _rarity(candidates, model, peers * model.documents / max(len(model.sampled), 1))

    own = word_usage(candidates)
    usage = _elsewhere(model.words, view.words, own, sampled)
    headings = candidates.summarise((usage["headings"] + 0.2) / (usage["documents"] + 2))
    yield from headings.named("headings", "first", "last", "least", "most", "mean")
    repeats = candidates.summarise((usage["repeats"] + 0.6) / (usage["documents"] + 2))
    yield "repeats_mean", repeats.mean
    occurrences = usage["mentions"] + own["mentions"]
    for edge in ("starts", "ends"):
        rate = (usage[edge] + own[edge] + 0.5) / (occurrences + 1)
        yield from candidates.summarise(rate).named(edge, "first", "last")
        for side, word in zip(("previous", "next"), candidates.beside, strict=True):
            yield f"{edge}_{side}", np.append(rate, -1)[word[mentions.lead]]

    own = phrase_usage(candidates)
    usage = _elsewhere(model.phrases, mentions, own, sampled)
    others, possible = usage["documents"], np.maximum(peers - sampled, 0)[mentions.document]
    weight = mentions.count * idf(possible + 2, np.minimum(others, possible) + 1, smooth=False)
    yield "others", others
    yield "others_share", others / (possible + 1)
    yield "tfidf", mentions.against_best(weight)
    yield "tfidf_compound", mentions.against_best(weight * (candidates.size > 1))
    yield "headings", (usage["headings"] + 0.05) / (others + 1)
    yield "repeats", (usage["repeats"] + 0.2) / (others + 1)
    yield "excess", mentions.count * (others + 1) / (usage["mentions"] + 1)
    total = usage["mentions"] + own["mentions"]
    yield "whole_share", (usage["whole"] + own["whole"] + 0.5) / (total + 1)
    yield "cof", total / candidates.summarise(occurrences).mean


def _rarity(candidates: Candidates, model: PhraseModel, population: Floats) -> Signals:
    """Yield the words' IDF and TF-IDF. `population` counts the documents in each one's language."""
    mentions, view = candidates.mentions, candidates.view
    words, keys = view.words, digests(view.corpus.lexicon.terms)[:, 0]
    holders = model.vocabulary.lookup(keys)["documents"][view.term[view.word_tokens]]
    rarity = idf(population[words.document] + 1, np.maximum(holders, 1), smooth=False)
    rarity = np.maximum(rarity, np.log(1.1))
    yield from candidates.summarise(rarity).named("idf", "first", "least")
    weight = words.against_best(rarity * words.count)
    summary = candidates.summarise(weight)
    yield from summary.named("words_tfidf", "first", "least", "most")
    yield "words_tfidf", mentions.against_best(summary.total)
    for side, word in zip(("previous", "next"), candidates.beside, strict=True):
        beside = np.bincount(mentions.entry, np.append(weight, 0)[word])
        yield f"tfidf_{side}", beside / mentions.count


def _elsewhere(
    table: KeyCounts, mentions: Mentions, own: dict[str, Ints], sampled: Bools
) -> dict[str, Ints]:
    """Return the sample's counts without a document's own, as a new document would see them."""
    counts, counted = table.lookup(mentions.key), sampled[mentions.document]
    return {name: np.maximum(counts[name] - own[name] * counted, 0) for name in own}


def topic_signals(
    candidates: Candidates, topics: TopicModel, mixtures: Mixtures, count: int
) -> Signals:
    """Yield how well a phrase's words fit its document's leading topics."""
    mentions, words = candidates.mentions, candidates.view.words
    leading = WordTopics.of(candidates.view, topics, mixtures, count)
    # Σ p(topic | document)·p(topic | word): whether the word is about what the document is about.
    fit = candidates.summarise(words.against_best((leading.weight * leading.affinity).sum(axis=0)))
    yield from fit.named("fit", "first", "mean")
    yield "weighted_fit", mentions.against_best(fit.total * mentions.count)

    probability = (leading.weight * leading.probability).sum(axis=0)
    yield "probability", candidates.summarise(words.against_best(probability)).most
    overall = np.append(topics.counts.sum(axis=0) + 1, 1)[leading.term] / (topics.counts.sum() + 1)
    yield from candidates.summarise(probability / overall).named("lift", "first", "least", "most")
