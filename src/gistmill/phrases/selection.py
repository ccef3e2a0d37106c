"""Choose a document's list of phrases, so that no two say the same thing."""

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.compiled import kernel
from gistmill.phrases.candidates import Candidates

# What is left of a score once the list has a phrase that holds all the candidate's words, that the
# candidate extends, or that shares two words with it.
PART, EXTENSION, OVERLAP = 0.7, 0.8, 0.7


def choose(
    candidates: Candidates, scores: Floats, most: int, factors=(PART, EXTENSION, OVERLAP)
) -> tuple[Ints, Floats]:
    """Return the chosen candidates, by document and the best first, with their discounted scores."""
    mentions, remaining = candidates.mentions, scores.astype(np.float64)
    chosen = _choose(mentions.starts, remaining, mentions.count, *candidates.words, most, factors)
    return chosen, remaining[chosen]


@kernel
def _choose(
    starts: Ints, scores: Floats, count: Ints, words: Ints, offsets: Ints, most: int, factors
) -> Ints:
    """Take the best candidate again and again. A score is discounted only when it comes out on top."""
    chosen, taken = np.empty(len(scores), np.int64), 0
    compared = np.zeros(len(scores), np.int64)  # with how many of the list; -1 once in it
    for document in range(len(starts) - 1):
        first = taken
        while taken - first < most:
            best, highest = -1, 0.0
            for entry in range(starts[document], starts[document + 1]):
                if scores[entry] > highest and compared[entry] >= 0:
                    best, highest = entry, scores[entry]
            if best < 0:
                break
            own = words[offsets[best] : offsets[best + 1]]
            for other in chosen[first + compared[best] : taken]:
                theirs = words[offsets[other] : offsets[other + 1]]
                scores[best] *= _novelty(own, theirs, count[other] / count[best], factors)
            compared[best] = taken - first
            if scores[best] == highest:
                chosen[taken], compared[best] = best, -1
                taken += 1
    return chosen[:taken]


@kernel
def _novelty(own: Ints, theirs: Ints, ratio: float, factors) -> float:
    """Return what a phrase adds to a listed one, which is `ratio` times as frequent."""
    shared = 0
    for word in own:
        for other in theirs:
            if word == other:
                shared += 1
                break
    if shared == len(own) == len(theirs):
        return 0.0
    if shared == len(own):
        return factors[0] * max(1 - ratio, 0.0)
    if shared == len(theirs):
        return factors[1]
    return factors[2] if shared > 1 else 1.0
