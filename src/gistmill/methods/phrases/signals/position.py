"""Where a phrase stands in its document."""

import numpy as np

from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.mentions import owners
from gistmill.methods.phrases.signals import Signals
from gistmill.text.corpus import Boundary

NEVER = 10**9


def signals(candidates: Candidates) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    length = reading.lengths[mentions.document]
    position, in_heading = reading.position[mentions.first], reading.in_heading[mentions.first]
    first, last = position[mentions.lead], mentions.highest(position)
    yield "first", first
    yield "first_share", first / length
    yield "last_share", last / length
    yield "spread", (last - first) / length
    yield "first_whole", mentions.lowest(np.where(candidates.whole, position, NEVER))
    yield "in_abstract", mentions.total(position < 250)
    yield "in_introduction", mentions.total(position < 1000)

    heading = reading.heading_lengths[mentions.document]
    yield "in_heading", np.where(heading > 0, mentions.total(in_heading), -1)
    yield "first_in_body", mentions.lowest(np.where(in_heading, NEVER, position)) - heading

    earliness = np.bincount(mentions.entry, 1 / (position + 50))
    yield "earliness", mentions.against_best(earliness)
    yield "earliness_compound", mentions.against_best(earliness * (candidates.size > 1))

    words = reading.words
    earliness = np.bincount(words.entry, 1 / (reading.position[words.first] + 20))
    yield "words_earliness", mentions.against_best(candidates.summarise(earliness).total)
    yield "words_in_heading", candidates.summarise(reading.in_heading[reading.word_tokens]).mean
    yield "latest_word", candidates.summarise(reading.position[reading.word_tokens]).most

    # A phrase that nearly fills its unit is a subheading or an item of a list.
    for boundary in (Boundary.PUNCTUATION, Boundary.SENTENCE, Boundary.PARAGRAPH):
        bounds = reading.units(boundary)
        unit = owners(bounds)[mentions.first]
        others = np.diff(bounds)[unit] - (mentions.stop - mentions.first)
        yield f"company_{boundary.name.lower()}", mentions.lowest(others)
        if boundary == Boundary.SENTENCE:
            yield "in_sentence", candidates.first - bounds[unit[mentions.lead]]
