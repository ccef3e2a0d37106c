"""How often a document uses a phrase, by itself and inside longer ones."""

import numpy as np

from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.reading import Shape
from gistmill.methods.phrases.signals import Signals
from gistmill.text.corpus import Tag


def signals(candidates: Candidates) -> Signals:
    mentions, reading = candidates.mentions, candidates.reading
    count, length = mentions.count, reading.lengths[mentions.document]
    yield "count", count
    yield "document_length", length
    yield "rate", count / length
    yield "relative", mentions.against_best(count)
    yield "relative_compound", mentions.against_best(count * (candidates.size > 1))

    whole = mentions.total(candidates.whole)
    starts, ends = candidates.bounded
    yield "whole", whole
    yield "whole_share", whole / count
    yield "whole_relative", mentions.against_best(whole * np.minimum(candidates.size, 2))
    yield "starts_share", mentions.share(starts)
    # A Chinese verb beside a phrase is more often the sentence's verb than a part of the phrase.
    verbs = reading.shaped(Shape.CHINESE) & reading.tagged(Tag.VERB, Tag.VERBAL_NOUN, Tag.ADJECTIVE)
    after = verbs.take(mentions.stop, mode="clip")
    yield "nearly_whole", mentions.total((starts | verbs[mentions.first - 1]) & (ends | after))

    words = candidates.summarise(reading.words.count)
    yield "cof", count / words.mean
    yield "of_rarest_word", count / words.least
    yield "of_last_word", count / words.last
    yield "words_relative", mentions.against_best(words.total)

    # Spans go by first token and then by length, so the neighbours of one extend and shorten it.
    counts, same_start = count[mentions.entry], np.diff(mentions.first, append=-1) == 0
    yield "extended", mentions.highest(np.roll(counts, -1) * same_start) / count
    yield "shortened", np.roll(counts * same_start, 1)[mentions.lead] / count
