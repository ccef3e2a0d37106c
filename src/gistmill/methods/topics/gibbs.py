"""One sweep of collapsed Gibbs sampling.

A token of word w in document d takes topic k with probability proportional to

    (n_wk + beta) (n_dk + alpha_k) / (n_k + V beta),

where no count includes the token itself. Drawn one at a time, each token waits for the one before.
So tokens go in small batches that share no word and no document, and meet only in the totals n_k.
A batch proposes its topics with all its tokens taken out, which puts a floor under each total, and
a proposal is accepted with probability floor / total. That is rejection sampling: the draws are
exact, and the processor works on many at once.

Indices are unsigned throughout, which spares numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint64

from gistmill.arrays import Floats, Ints
from gistmill.kernels import kernel
from gistmill.kernels.lanes import (
    LANES,
    aligned_zeros,
    count_up_to,
    last,
    load,
    prefetch,
    prefix_sum,
    splat,
    store,
)
from gistmill.methods.topics.priors import Priors

LARGEST_BATCH = 16
ONE, STEP = uint64(1), uint64(LANES)


class TokenBlock(NamedTuple):
    """Tokens in the order of sampling."""

    words: Ints  # (tokens,) uint32
    documents: Ints  # (tokens,) uint32
    sizes: Ints  # (tokens,) uint8: how many tokens, from this one on, make a batch
    topics: Ints  # (tokens,) uint16, which a sweep changes

    @staticmethod
    def of(words: Ints, documents: Ints, width: int) -> TokenBlock:
        """Arrange tokens that are sorted by document, for tables of this width, all in topic 0."""
        # A batch's rows must fit the first-level cache. Its tokens come from distant places.
        batch = min(max(2048 // width, 2), LARGEST_BATCH)
        order = np.arange(-(-len(words) // batch) * batch).reshape(batch, -1).T.ravel()
        order = order[order < len(words)]
        words, documents, sizes = words[order], documents[order], np.empty(len(words), np.uint8)
        _measure_batches(words, documents, batch, sizes)
        return TokenBlock(words, documents, sizes, np.zeros(len(words), np.uint16))


def sweep(
    tokens: TokenBlock,
    word_topic: Ints,
    document_topic: Ints,
    totals: Ints,
    priors: Priors,
    seed: int,
) -> Ints:
    """Draw each token's topic anew and update both int32 tables. Return the change in `totals`."""
    scratch = aligned_zeros((2 + 2 * LARGEST_BATCH, len(totals)), np.float32)
    scratch[0, : len(priors.alpha)] = priors.alpha
    changed = totals.copy()
    count = len(priors.alpha)
    _sweep(*tokens, word_topic, document_topic, changed, count, priors.beta, uint64(seed), scratch)
    return changed - totals


@kernel
def _measure_batches(words: Ints, documents: Ints, largest: int, sizes: Ints) -> None:
    size = 0
    for token in range(len(words) - 1, -1, -1):
        word, document = words[token], documents[token]
        longest, size = min(size + 1, largest), 1
        while size < longest:
            if words[uint64(token + size)] == word or documents[uint64(token + size)] == document:
                break
            size += 1
        sizes[token] = size


@kernel
def _uniform(state: uint64) -> tuple[uint64, float32]:
    """Step Knuth's 64-bit congruential generator, and read a number in [0, 1) off its top bits."""
    state = state * uint64(6364136223846793005) + uint64(1442695040888963407)
    return state, float32(np.int32(state >> uint64(40))) * float32(2.0**-24)


@kernel
def _sweep(
    words: Ints,
    documents: Ints,
    sizes: Ints,
    topics: Ints,
    word_topic: Ints,
    document_topic: Ints,
    totals: Ints,
    count: int,
    beta: float,
    state: uint64,
    scratch: Floats,
) -> None:
    alpha, inverse_floors = scratch[0], scratch[1]
    limits, sums = scratch[2 : 2 + LARGEST_BATCH], scratch[2 + LARGEST_BATCH :]
    proposals = np.empty(LARGEST_BATCH, np.uint16)
    # Topics in the order that their weights add up, lane by lane. Only rounding hits the padding.
    topic_at, depth = np.empty(len(totals) + 1, np.uint16), len(totals) // LANES
    for place in range(len(topic_at)):
        topic_at[place] = min(place % depth * LANES + place // depth, count - 1)
    width, tokens = uint64(len(totals)), uint64(len(words))
    smoothing = float32(len(word_topic) * beta)
    first, rejected = uint64(0), False
    while first < tokens:
        size = ONE if rejected else uint64(sizes[first])
        end = first + size
        for token in range(first, end):
            word_topic[words[token], topics[token]] -= 1
            document_topic[documents[token], topics[token]] -= 1
            totals[topics[token]] -= 1
        for start in range(0, len(totals), LANES):
            store(inverse_floors, start, splat(1) / (load(totals, start) + splat(smoothing)))

        # Each lane sums its own topics; a random point of the whole falls in one lane's range.
        for slot in range(size):
            word, document = words[first + slot] * width, documents[first + slot] * width
            coming = min(end + slot, tokens - ONE)
            next_word, next_document = words[coming] * width, documents[coming] * width
            running, column = splat(0), uint64(0)
            while column < width:
                prefetch(word_topic, next_word + column)
                prefetch(document_topic, next_document + column)
                in_word = load(word_topic, word + column) + splat(beta)
                in_document = load(document_topic, document + column) + load(alpha, column)
                running = running + in_word * in_document * load(inverse_floors, column)
                store(sums, slot * width + column, running)
                column += STEP
            through_lane = prefix_sum(running)
            state, point = _uniform(state)
            store(limits, slot * STEP, splat(point * last(through_lane)) - (through_lane - running))
        for slot in range(size):
            place, column = 0, uint64(0)
            while column < width:
                place += count_up_to(load(sums, slot * width + column), load(limits, slot * STEP))
                column += STEP
            proposals[slot] = topic_at[uint64(place)]

        # After a rejection, the rest of the batch goes back as it was, and that token draws alone.
        following, rejected = end, False
        for token in range(first, end):
            topic = proposals[token - first]
            state, trial = _uniform(state)
            # A total is at most `size` above its floor, which settles nearly every trial.
            if trial * (float32(1) + float32(size) * inverse_floors[topic]) >= 1 and not rejected:
                total = totals[topic]
                for waiting in range(token + ONE, end):
                    total += topics[waiting] == topic
                if size > ONE and trial * (total + smoothing) * inverse_floors[topic] >= 1:
                    following, rejected = uint64(token), True
            if rejected:
                topic = topics[token]
            topics[token] = topic
            word_topic[words[token], topic] += 1
            document_topic[documents[token], topic] += 1
            totals[topic] += 1
        first = following
