"""Signals that a document gives by itself: frequency, position and form."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Floats, Ints
from gistmill.phrases.candidates import Candidates
from gistmill.phrases.mentions import owners
from gistmill.phrases.reading import Shape
from gistmill.phrases.wordnet import wordnet
from gistmill.text.corpus import Boundary, Tag

Signals: TypeAlias = Iterator[tuple[str, Floats | Ints | Bools]]


def over_words(candidates: Candidates, name: str, values: Floats | Ints | Bools) -> Signals:
    """Yield what a measure of words comes to in each candidate."""
    words, starts = candidates.words
    yield f"{name}_first", values[words[starts[:-1]]]
    yield f"{name}_last", values[words[starts[1:] - 1]]
    yield f"{name}_min", candidates.over_words(np.minimum, values)
    yield f"{name}_max", candidates.over_words(np.maximum, values)
    yield f"{name}_mean", candidates.mean(values)


def frequency_signals(candidates: Candidates) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    count, words = mentions.count, reading.words
    length = reading.lengths[mentions.document]
    whole = mentions.total(candidates.whole)
    yield "count", count
    yield "document_length", length
    yield "rate", count / length
    yield "against_best", mentions.against_best(count)
    yield "against_longer", mentions.against_best(count * (candidates.size > 1))
    yield "whole", whole
    yield "whole_share", whole / count
    yield "whole_against_best", mentions.against_best(whole * np.minimum(candidates.size, 2))
    yield "left_share", mentions.share(candidates.bounded[0])
    yield "right_share", mentions.share(candidates.bounded[1])
    yield "cof", count / candidates.mean(words.count)
    yield "rarest_share", count / candidates.over_words(np.minimum, words.count)
    yield from over_words(candidates, "word", words.against_best(words.count))
    yield "word_sum", mentions.against_best(candidates.over_words(np.add, words.count))

    # Spans go by first token and then by length, so the next one is the shortest extension.
    counts = count[mentions.entry]
    for side, order, edge in [
        ("right", np.arange(len(counts)), mentions.first),
        (
            "left",
            np.argsort(mentions.stop * 16 - mentions.first + mentions.stop, kind="stable"),
            mentions.stop,
        ),
    ]:
        extended = np.zeros_like(counts)
        extended[order[:-1]] = counts[order[1:]] * (edge[order[1:]] == edge[order[:-1]])
        yield f"{side}_extension", mentions.highest(extended) / count
        part = np.zeros_like(counts)
        part[order[1:]] = counts[order[:-1]] * (edge[order[1:]] == edge[order[:-1]])
        yield f"{side}_part", part[mentions.lead] / count
    members, starts = candidates.words
    degree = np.bincount(
        members, np.repeat(np.sqrt(whole) * (candidates.size - 1), candidates.size), len(words)
    )
    yield from over_words(candidates, "degree", words.against_best(degree))


def position_signals(candidates: Candidates) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    words, length = reading.words, reading.lengths[mentions.document]
    position, in_heading = reading.position[mentions.first], reading.in_heading[mentions.first]
    first, last = position[mentions.lead], mentions.highest(position)
    heading = reading.heading_lengths[mentions.document]
    yield "first", first
    yield "first_share", first / length
    yield "last_share", last / length
    yield "spread", (last - first) / length
    yield "heading", np.where(heading > 0, mentions.total(in_heading), -1)
    yield "first_in_text", -mentions.highest(np.where(in_heading, -(10**9), -position)) - heading
    yield "first_whole", -mentions.highest(np.where(candidates.whole, -position, -(10**9)))
    yield "early", mentions.total(position < 250)
    yield "earlyish", mentions.total(position < 1000)
    weight = np.bincount(mentions.entry, 1 / (position + 50), len(mentions))
    yield "weight", mentions.against_best(weight)
    yield "weight_longer", mentions.against_best(weight * (candidates.size > 1))
    word_first = words.first[words.lead]
    yield "heading_words", candidates.mean(reading.in_heading[word_first])
    yield "latest_word", candidates.over_words(np.maximum, reading.position[word_first])
    yield "earliest_word", candidates.over_words(np.minimum, reading.position[word_first])
    weight = np.bincount(words.entry, 1 / (reading.position[words.first] + 20), len(words))
    yield "word_weight", mentions.against_best(candidates.over_words(np.add, weight))
    for name, boundary in [
        ("clause", Boundary.PUNCTUATION),
        ("sentence", Boundary.SENTENCE),
        ("paragraph", Boundary.PARAGRAPH),
    ]:
        bounds = reading.units(boundary)
        unit = owners(bounds)[mentions.first]
        yield (
            f"{name}_shortest",
            -mentions.highest(mentions.stop - mentions.first - np.diff(bounds)[unit]),
        )
        if name == "sentence":
            yield "in_sentence", (mentions.first - bounds[unit])[mentions.lead]


def form_signals(candidates: Candidates) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    corpus, first, last = reading.corpus, candidates.first, candidates.stop - 1
    words = reading.words
    chinese = reading.shaped(Shape.CHINESE)[last]
    yield "words", candidates.size
    yield "characters", (corpus.end[last] - corpus.start[first]) * np.where(chinese, 3, 1)
    yield "chinese", chinese
    yield "russian", reading.shaped(Shape.CYRILLIC)[last]
    yield "linked", candidates.stop - first - candidates.size
    yield "number", ~reading.content[last]
    yield "defined", candidates.defined
    lead = words.first[words.lead]
    for name, tags in [
        ("noun", [Tag.NOUN]),
        ("proper", [Tag.PROPER]),
        ("adjective", [Tag.ADJECTIVE]),
        ("participle", [Tag.PARTICIPLE]),
        ("verbal", [Tag.VERBAL_NOUN]),
        ("verb", [Tag.VERB]),
    ]:
        flags = reading.tagged(*tags)
        yield f"{name}_first", flags[first]
        yield f"{name}_last", flags[last]
        yield f"{name}_share", candidates.mean(words.share(flags[words.first]))
    names = np.bincount(reading.document, reading.tagged(Tag.PROPER), len(corpus)) / np.maximum(
        reading.lengths, 1
    )
    yield "names", names[mentions.document]
    capital = reading.shaped(Shape.CAPITALISED)
    telling = (corpus.boundary < Boundary.SENTENCE.value) & ~reading.in_heading
    capitals = (words.total((capital & telling)[words.first]) + 0.1) / (
        words.total(telling[words.first]) + 0.3
    )
    yield "capitals", candidates.mean(capitals)
    yield "capitalised", mentions.share(capital[mentions.first] & capital[mentions.stop - 1])
    for shape in (Shape.ACRONYM, Shape.HYPHENATED, Shape.CODED):
        yield shape.name.lower(), candidates.mean(reading.shaped(shape)[lead])
    inflected = pc.not_equal(
        pc.utf8_lower(reading.forms), pa.array(corpus.lexicon.lemmas, pa.large_string())
    ).to_numpy(zero_copy_only=False)
    yield "inflected", mentions.share(inflected[corpus.form[mentions.stop - 1]])
    letters = (corpus.end - corpus.start)[lead] * np.where(
        reading.shaped(Shape.CHINESE)[lead], 3, 1
    )
    yield from over_words(candidates, "letters", letters)
    table = wordnet()
    rows = table.rows(corpus.lexicon.lemmas)[reading.word_forms]
    yield from over_words(
        candidates, "uses", np.where(rows > 0, np.log1p(table.uses[rows].astype(np.float32)), -1)
    )
    yield from over_words(candidates, "senses", table.senses[rows])
    yield "concreteness", table.concreteness[rows][candidates.words[0][candidates.words[1][1:] - 1]]
    boundary = np.append(corpus.boundary, np.uint8(3))
    classes = np.array([0, 0, 1, 2, 2, 0, 7, 3, 4, 5, 6, 7])
    before = np.where(
        boundary[mentions.first] > 0,
        np.minimum(boundary[mentions.first], 2) + 7,
        classes[corpus.tag[mentions.first - 1]],
    )
    after = np.where(
        boundary[mentions.stop] > 0,
        np.minimum(boundary[mentions.stop], 2) + 7,
        classes[corpus.tag.take(mentions.stop, mode="clip")],
    )
    for side, kind in [("after", before), ("before", after)]:
        table = np.bincount(
            kind * len(mentions) + mentions.entry, minlength=10 * len(mentions)
        ).reshape(10, -1)
        for name, row in zip(
            "noun adjective verb number preposition determiner conjunction other comma period".split(),
            table,
        ):
            yield f"{side}_{name}", row / mentions.count
