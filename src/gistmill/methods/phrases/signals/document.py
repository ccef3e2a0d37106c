"""What its own document says of a phrase: how often it stands there, where, and in which chains."""

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.phrases.candidates import Candidates, Signals, WordSummary
from gistmill.methods.phrases.chains import TIES, Chains
from gistmill.methods.phrases.mentions import owners
from gistmill.methods.phrases.view import Shape
from gistmill.text.corpus import Boundary, Tag

NEVER = 10**9


def frequency_signals(candidates: Candidates) -> Signals:
    """Yield how often a document uses a phrase, by itself and inside longer ones."""
    mentions, view = candidates.mentions, candidates.view
    count, length = mentions.count, view.lengths[mentions.document]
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
    verbs = view.shaped(Shape.CHINESE) & view.tagged(Tag.VERB, Tag.VERBAL_NOUN, Tag.ADJECTIVE)
    after = verbs.take(mentions.stop, mode="clip")
    yield "nearly_whole", mentions.total((starts | verbs[mentions.first - 1]) & (ends | after))

    words = candidates.summarise(view.words.count)
    yield "cof", count / words.mean
    yield "of_rarest_word", count / words.least
    yield "of_last_word", count / words.last
    yield "words_relative", mentions.against_best(words.total)

    # Spans go by first token and then by length, so the neighbours of one extend and shorten it.
    counts, same_start = count[mentions.entry], np.diff(mentions.first, append=-1) == 0
    yield "extended", mentions.highest(np.roll(counts, -1) * same_start) / count
    yield "shortened", np.roll(counts * same_start, 1)[mentions.lead] / count


def position_signals(candidates: Candidates) -> Signals:
    """Yield where a phrase stands in its document."""
    mentions, view = candidates.mentions, candidates.view
    length = view.lengths[mentions.document]
    position, in_heading = view.position[mentions.first], view.in_heading[mentions.first]
    first, last = position[mentions.lead], mentions.highest(position)
    yield "first", first
    yield "first_share", first / length
    yield "last_share", last / length
    yield "spread", (last - first) / length
    yield "first_whole", mentions.lowest(np.where(candidates.whole, position, NEVER))
    yield "in_abstract", mentions.total(position < 250)
    yield "in_introduction", mentions.total(position < 1000)

    heading = view.heading_lengths[mentions.document]
    yield "in_heading", np.where(heading > 0, mentions.total(in_heading), -1)
    yield "first_in_body", mentions.lowest(np.where(in_heading, NEVER, position)) - heading

    earliness = np.bincount(mentions.entry, 1 / (position + 50))
    yield "earliness", mentions.against_best(earliness)
    yield "earliness_compound", mentions.against_best(earliness * (candidates.size > 1))

    words = view.words
    earliness = np.bincount(words.entry, 1 / (view.position[words.first] + 20))
    yield "words_earliness", mentions.against_best(candidates.summarise(earliness).total)
    yield "words_in_heading", candidates.summarise(view.in_heading[view.word_tokens]).mean
    yield "latest_word", candidates.summarise(view.position[view.word_tokens]).most

    # A phrase that nearly fills its unit is a subheading or an item of a list.
    for boundary in (Boundary.PUNCTUATION, Boundary.SENTENCE, Boundary.PARAGRAPH):
        bounds = view.units(boundary)
        unit = owners(bounds)[mentions.first]
        others = np.diff(bounds)[unit] - (mentions.stop - mentions.first)
        yield f"company_{boundary.name.lower()}", mentions.lowest(others)
        if boundary == Boundary.SENTENCE:
            yield "in_sentence", candidates.first - bounds[unit[mentions.lead]]


def chain_signals(candidates: Candidates, chains: Chains) -> Signals:
    """Yield how firmly a phrase's words are tied into its document's lexical chains."""
    view, chain = candidates.view, chains.chain

    def summarise(of_members: Floats | Ints | Bools) -> WordSummary:
        return candidates.summarise(chains.of_words(view, of_members))

    for name, ties in zip(TIES, chains.ties, strict=True):
        summary = summarise(ties)
        yield f"{name}_mean", summary.mean
        yield name, candidates.mentions.against_best(summary.total)

    earliness = np.bincount(chain, chains.count / np.sqrt(view.position[chains.token] + 10))
    strengths: dict[str, Floats] = {"score": chains.score, "earliness": earliness.astype(float)}
    for name, of_chains in strengths.items():
        relative = view.words.against_best(chains.of_words(view, of_chains[chain]))
        yield name, candidates.summarise(relative).mean
    yield "members", summarise(np.bincount(chain)[chain]).mean
    yield "share_of_chain", summarise(chains.count / np.bincount(chain, chains.count)[chain]).mean
    yield "strong", summarise(chains.strong[chain]).mean
    yield "centre", summarise(chains.centre).most
