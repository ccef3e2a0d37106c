"""Phrases and names for topics."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chains import build_chains
from gistmill.methods.phrases.degree import TopicDegree, default_degree
from gistmill.methods.phrases.display import typical_mentions, written
from gistmill.methods.phrases.mentions import ranks
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.ranking import shortlist
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals import measure
from gistmill.methods.phrases.word_topics import WordTopics
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel
from gistmill.text.corpus import Corpus

MOST_TOKENS = 800_000  # of the sample that are read
CONSIDERED = 8  # phrases for each one wanted
COMPOUND = 2.5  # what a phrase of several words is worth beside a word of as many documents
SPELLINGS = 9  # documents that vote on how a phrase is written
NAME_PARTS = 3
NAME_WIDTH = 48  # characters, which only a name's first phrase may pass


def topic_phrases(
    sample: Corpus,
    topics: TopicModel,
    mixtures: Mixtures,
    model: PhraseModel,
    settings: PhraseSettings,
    degree: TopicDegree | None = None,
    count: int = 10,
) -> list[list[str]]:
    """Return up to `count` phrases for each topic, drawn from its documents' best phrases.

    No phrase is given to two topics, and none repeats the words of an earlier one of its topic.
    `degree` replaces the shipped one.
    """
    if not len(topics):
        return []
    rows = sample.sample_rows(MOST_TOKENS)
    sample = sample.take(rows)
    mixtures = Mixtures(mixtures.weights[rows], mixtures.known[rows], mixtures.unknown[rows])
    candidates = shortlist(sample, model, settings)
    chains = build_chains(sample, topics, mixtures, settings)
    signals = measure(candidates, chains, topics, mixtures, model, settings)
    chance = (degree or default_degree()).probability(signals)
    each = max(30, count * len(topics) / len(sample))
    wanted = ranks(candidates.mentions.document, chance) < each
    candidates = candidates.keep(wanted)
    leading = WordTopics.of(candidates.view, topics, mixtures, settings.leading_topics)
    topic, support = _support(candidates, leading)
    phrase, lead, score = _phrase_scores(candidates, topic, support * chance[wanted] ** 0.7)

    order = np.lexsort((-score, topic[lead]))
    is_near_top = ranks(topic[lead][order], score[order]) < CONSIDERED * count
    order = order[is_near_top & (score[order] > 0)]
    words, offsets = candidates.words
    keys = candidates.view.words.key[words]
    listed: list[dict[int, set[int]]] = [{} for _ in range(len(topics))]
    for index, entry in zip(order.tolist(), lead[order].tolist(), strict=True):
        own, earlier = set(keys[offsets[entry] : offsets[entry + 1]].tolist()), listed[topic[entry]]
        if len(earlier) < count and not any(_repeats(own, other) for other in earlier.values()):
            earlier[index] = own
    spelling = _spellings(candidates, phrase, [index for own in listed for index in own], model)
    return [[spelling[index] for index in own] for own in listed]


def topic_names(topics: TopicModel, phrases: list[list[str]]) -> list[str]:
    """Return distinct short names: each topic's first phrases, or its words if those are few."""
    names: list[str] = []
    for own, words in zip(phrases, topics.top_words(), strict=True):
        name = _name([*own, *words])
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def _support(candidates: Candidates, leading: WordTopics) -> tuple[Ints, Floats]:
    """Return the topic of each candidate in its document, and how well it speaks for that topic."""
    word = candidates.words[0][candidates.words[1][:-1]]
    affinity = np.stack([candidates.summarise(row).mean for row in leading.affinity])
    support = np.sqrt(leading.weight[:, word]) * affinity
    best = support.argmax(axis=0)
    return leading.topic[best, word], support.max(axis=0)


def _phrase_scores(
    candidates: Candidates, topic: Ints, support: Floats
) -> tuple[Ints, Ints, Floats]:
    """Return each candidate's phrase, and each phrase's candidate in its main topic and score."""
    _, phrase = np.unique(candidates.mentions.key, return_inverse=True)
    _, lead, pair = np.unique(phrase << 16 | topic, return_index=True, return_inverse=True)
    total, documents = np.bincount(pair, support), np.bincount(pair)
    best = ranks(phrase[lead], total) == 0
    lead, total, documents = lead[best], total[best], documents[best]
    purity = documents / np.bincount(phrase)
    worth = np.where(candidates.size[lead] > 1, COMPOUND, 1) * (documents - 0.8) / documents
    return phrase, lead, total * purity * worth


def _repeats(words: set[int], others: set[int]) -> bool:
    return len(words & others) >= min(len(words), len(others), 2)


def _spellings(
    candidates: Candidates, phrase: Ints, wanted: list[int], model: PhraseModel
) -> dict[int, str]:
    """Return the commonest way to write each wanted phrase."""
    entries = np.flatnonzero(np.isin(phrase, wanted))
    entries = entries[np.argsort(phrase[entries], kind="stable")]
    voters = entries[ranks(phrase[entries], candidates.mentions.count[entries]) < SPELLINGS]
    votes = np.bincount(voters, minlength=len(candidates)) > 0
    kept = candidates.keep(votes)
    spellings = written(kept.view, kept.mentions, *typical_mentions(kept), model)
    counted = Counter(zip(phrase[votes].tolist(), spellings, strict=True))
    return {index: spelling for (index, spelling), _ in reversed(counted.most_common())}


def _name(phrases: Iterable[str]) -> str:
    """Join the first phrases that fit and bring new words."""
    parts: list[str] = []
    for phrase in phrases:
        name = ", ".join(parts)
        if any(word[:5] in name.lower() for word in phrase.lower().split()):
            continue
        if len(parts) == NAME_PARTS or (parts and len(f"{name}, {phrase}") > NAME_WIDTH):
            break
        parts.append(phrase)
    return ", ".join(parts)
