"""Signals from the rest of the collection, from topics and from lexical chains."""

import numpy as np

from gistmill.arrays import Ints
from gistmill.phrases.candidates import Candidates
from gistmill.phrases.chains import Chains
from gistmill.phrases.document_signals import Signals, over_words
from gistmill.phrases.keys import Tally
from gistmill.phrases.mentions import Mentions
from gistmill.phrases.model import PhraseModel, phrase_usage, word_usage
from gistmill.phrases.word_topics import WordTopics
from gistmill.topics.inference import Mixtures
from gistmill.topics.model import TopicModel


def elsewhere(tally: Tally, mentions: Mentions, own: dict[str, Ints], sampled) -> dict[str, Ints]:
    """Return the sample's counts without the document's own, so that new documents look the same."""
    counts, counted = tally.lookup(mentions.key), sampled[mentions.document]
    return {name: np.maximum(counts[name] - own[name] * counted, 0) for name in own}


def collection_signals(candidates: Candidates, model: PhraseModel) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    words = reading.words
    sampled = np.isin(reading.fingerprints, model.sampled)
    peers = np.array([model.languages.get(code, 0) for code in reading.corpus.languages])
    population = peers * model.documents / max(len(model.sampled), 1)
    peers = np.maximum(peers - sampled, 0)
    yield "documents", np.minimum(peers, 100)[mentions.document]

    holders = np.maximum(model.vocabulary.lookup(words.key)["documents"], 1)
    idf = np.log(np.maximum((population[words.document] + 1) / holders, 1.1))
    yield from over_words(candidates, "idf", idf)
    yield "idf_sum", mentions.against_best(candidates.over_words(np.add, idf))
    weight = words.against_best(idf * words.count)
    yield from over_words(candidates, "tfidf", weight)
    yield "tfidf_sum", mentions.against_best(candidates.over_words(np.add, weight))
    word = np.append(idf, -1)[reading.word]
    starts, ends = candidates.grammar.edges()
    yield "idf_before", np.where(starts[candidates.first], -1, word[candidates.first - 1])
    yield (
        "idf_after",
        np.where(ends[candidates.stop - 1], -1, word.take(candidates.stop, mode="clip")),
    )

    own = word_usage(candidates)
    usage = elsewhere(model.words, words, own, sampled)
    occurrences = usage["mentions"] + words.count
    for name, prior in [("repeats", 0.3), ("headings", 0.1), ("openings", 0.2)]:
        rate = (usage[name] + 2 * prior) / (usage["documents"] + 2)
        yield from over_words(candidates, name, rate)
    members, offsets = candidates.words
    for name in ("starts", "ends"):
        rate = (usage[name] + own[name] + 0.5) / (occurrences + 1)
        yield f"{name}_first", rate[members[offsets[:-1]]]
        yield f"{name}_last", rate[members[offsets[1:] - 1]]

    own = phrase_usage(candidates)
    usage = elsewhere(model.phrases, mentions, own, sampled)
    others = usage["documents"]
    idf = np.log((peers[mentions.document] + 2) / (others + 1))
    yield "others", others
    yield "others_share", others / (peers[mentions.document] + 1)
    yield "phrase_tfidf", mentions.against_best(idf * mentions.count)
    yield "phrase_tfidf_longer", mentions.against_best(idf * mentions.count * (candidates.size > 1))
    for name, prior in [("repeats", 0.2), ("headings", 0.05), ("openings", 0.1)]:
        yield name, (usage[name] + prior) / (others + 1)
    yield "heading_count", usage["headings"]
    yield "burst", (usage["mentions"] + 1) / (others + 1)
    yield "excess", mentions.count * (others + 1) / (usage["mentions"] + 1)
    total = usage["mentions"] + mentions.count
    yield "whole_share", (usage["whole"] + own["whole"] + 0.5) / (total + 1)
    yield "cof", total / candidates.mean(occurrences)
    yield "rarest_share", total / candidates.over_words(np.minimum, occurrences)


def topic_signals(candidates: Candidates, topics: TopicModel, mixtures: Mixtures) -> Signals:
    reading = candidates.reading
    words, leading = reading.words, WordTopics.of(reading, topics, mixtures, 4)
    fit = (leading.weight * leading.affinity).sum(axis=0)
    probability = (leading.weight * leading.probability).sum(axis=0)
    overall = np.append(topics.counts.sum(axis=0) / topics.counts.sum(), 1)[leading.term]
    lift = probability / np.maximum(overall, 1e-12)
    focus = leading.affinity.max(axis=0, initial=0)
    yield from over_words(candidates, "fit", words.against_best(fit))
    yield from over_words(candidates, "lift", lift)
    yield from over_words(candidates, "focus", focus)
    yield from over_words(candidates, "probability", words.against_best(probability))
    relevance = probability * np.log(lift.clip(1))
    yield "relevance", candidates.mentions.against_best(candidates.over_words(np.add, relevance))


def chain_signals(candidates: Candidates, chains: Chains) -> Signals:
    reading = candidates.reading

    def of_words(values):
        result = np.zeros(len(reading.words), np.float32)
        result[reading.word[chains.token]] = values
        return result

    words = reading.words
    yield from over_words(
        candidates, "score", words.against_best(of_words(chains.score[chains.chain]))
    )
    yield from over_words(candidates, "centrality", words.against_best(of_words(chains.centrality)))
    yield "strong", candidates.mean(of_words(chains.strong[chains.chain]))
    yield "centre", candidates.over_words(np.maximum, of_words(chains.centre))
    yield "topical", candidates.mean(of_words(chains.topical))
    yield "members", candidates.mean(of_words(np.bincount(chains.chain)[chains.chain]))
