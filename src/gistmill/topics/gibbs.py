"""One sweep of collapsed Gibbs sampling.

A token of word w in document d takes topic k with probability proportional to

    (n_wk + beta) (n_dk + alpha_k) / (n_k + V beta),

where no count includes the token itself. Every draw changes the totals n_k, which would make each
token wait for the one before. So a batch of tokens proposes topics with a floor under each total,
and a proposal is accepted with probability floor / total. That is rejection sampling: the draws
are exact, and the processor works on several at once.
"""

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.compiled import kernel
from gistmill.lanes import (
    LANES,
    count_up_to,
    last,
    load,
    prefetch,
    prefix_sum,
    splat,
    store,
)

LOOKAHEAD = 8
SCRATCH_ROWS = 5


@kernel
def random_pair(counter: np.uint64) -> tuple[np.float32, np.float32]:
    """Return two uniform numbers in [0, 1), from SplitMix64's mixing of a counter."""
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    high, low = (
        np.int32(bits >> np.uint64(40)),
        np.int32((bits >> np.uint64(16)) & np.uint64(0xFFFFFF)),
    )
    return np.float32(high) * np.float32(2.0**-24), np.float32(low) * np.float32(2.0**-24)


@kernel
def sweep(
    words: Ints,
    documents: Ints,
    topics: Ints,
    word_topic: Ints,
    document_topic: Ints,
    totals: Ints,
    alpha: Floats,
    beta: float,
    batch: int,
    counter: np.uint64,
    scratch: Floats,
) -> None:
    """Draw a new topic for each token in turn, updating `topics` and the counts in place."""
    width = word_topic.shape[1]
    blocks = width // LANES
    smoothing = np.float32(len(word_topic) * beta)
    priors, inverse_floors, floors, sums = scratch[0], scratch[1], scratch[2], scratch[3]
    one_hot = np.zeros(2 * width, np.float32)
    one_hot[width] = 1
    topic_at = np.zeros(width + 1, np.uint16)
    for place in range(width):
        topic_at[place] = place % blocks * LANES + place // blocks
    for topic in range(len(alpha)):
        priors[topic] = alpha[topic]
    for first in range(0, len(words), batch):
        for topic in range(len(alpha)):
            floors[topic] = np.float32(max(totals[topic] - batch, 0)) + smoothing
            inverse_floors[topic] = np.float32(1) / floors[topic]
        for token in range(np.uint64(first), np.uint64(min(first + batch, len(words)))):
            word, document, old = words[token], documents[token], topics[token]
            coming = words[np.uint64(min(np.int64(token) + LOOKAHEAD, len(words) - 1))]
            running = splat(0)
            for column in range(0, width, LANES):
                prefetch(word_topic, coming * width + column)
                own = load(one_hot, width - old + column)
                in_word = load(word_topic, word * width + column) - own + splat(beta)
                in_document = load(document_topic, document * width + column) - own
                weights = in_word * (in_document + load(priors, column))
                running = running + weights * load(inverse_floors, column)
                store(sums, column, running)
            through_lane = prefix_sum(running)
            totals[old] -= 1
            while True:
                counter += np.uint64(0x9E3779B97F4A7C15)
                choice, trial = random_pair(counter)
                limits = splat(choice * last(through_lane)) - (through_lane - running)
                place = 0
                for column in range(0, width, LANES):
                    place += count_up_to(load(sums, column), limits)
                new = topic_at[np.uint64(place)]
                if trial * (np.float32(totals[new]) + smoothing) < floors[new]:
                    break
            topics[token] = new
            totals[new] += 1
            word_topic[word, old] -= 1
            word_topic[word, new] += 1
            document_topic[document, old] -= 1
            document_topic[document, new] += 1
