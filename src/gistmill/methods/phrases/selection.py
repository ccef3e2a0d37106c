"""Choose a document's list of phrases, so that no two say the same thing."""

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.phrases.candidates import Candidates
from gistmill.text.corpus import Tag

# What is left of a candidate's score for each listed phrase that it resembles.
SIMILAR = 0.85  # it adds words to the listed phrase, or the two share two words
SAME_NAME = 0.1  # one is the other's full name: "Curie" and "Marie Curie". It counts once.
WEAKEST = 0.025  # a list ends at this share of its first score


def choose(candidates: Candidates, scores: Floats, most: int) -> tuple[Ints, Floats]:
    """Return the chosen candidates, by document and the best first, and their final scores."""
    mentions, view, scores = candidates.mentions, candidates.view, scores.astype(np.float64)
    names = candidates.summarise(view.tagged(Tag.PROPER)[view.word_tokens]).least > 0
    spans = np.argsort(mentions.entry, kind="stable")
    offsets = np.cumulative_sum(mentions.count, include_initial=True)
    places = mentions.first[spans], mentions.stop[spans], offsets
    covered = np.zeros(len(view.content), bool)
    chosen = _choose(mentions.starts, scores, *candidates.words, names, places, covered, most)
    return chosen, scores[chosen]


@kernel
def _choose(
    starts: Ints,
    scores: Floats,
    words: Ints,
    offsets: Ints,
    names: Bools,
    places: tuple[Ints, Ints, Ints],
    covered: Bools,
    most: int,
) -> Ints:
    """Take the best candidate again and again. A score is discounted when it comes out on top."""
    chosen, listed, undiscounted = np.empty(len(scores), np.int64), 0, scores.copy()
    checked = np.zeros(len(scores), np.int64)  # against a list of this length; -1 once in it
    for document in range(len(starts) - 1):
        first = listed
        while listed - first < most:
            best, highest = -1, WEAKEST * scores[chosen[first]] if listed > first else 0.0
            for entry in range(starts[document], starts[document + 1]):
                if scores[entry] > highest and checked[entry] >= 0:
                    best, highest = entry, scores[entry]
            if best < 0:
                break
            own = words[offsets[best] : offsets[best + 1]]
            if checked[best] < listed - first:
                score = undiscounted[best] * np.sqrt(_free_share(best, places, covered))
                as_name = 1.0
                for other in chosen[first:listed]:
                    theirs = words[offsets[other] : offsets[other + 1]]
                    novelty = _novelty(own, theirs, names[best] and names[other])
                    if novelty == SAME_NAME:
                        as_name = novelty
                    else:
                        score *= novelty
                scores[best], checked[best] = min(score * as_name, highest), listed - first
                continue
            chosen[listed], checked[best] = best, -1
            listed += 1
            if len(own) > 1:
                for span in range(places[2][best], places[2][best + 1]):
                    covered[places[0][span] : places[1][span]] = True
    return chosen[:listed]


@kernel
def _free_share(entry: int, places: tuple[Ints, Ints, Ints], covered: Bools) -> float:
    """Return the share of the tokens of a candidate's mentions outside listed longer phrases."""
    first, stop, offsets = places
    free = tokens = 0
    for span in range(offsets[entry], offsets[entry + 1]):
        for token in range(first[span], stop[span]):
            free, tokens = free + (not covered[token]), tokens + 1
    return free / tokens


@kernel
def _novelty(own: Ints, theirs: Ints, are_names: bool) -> float:
    """Return what is left of a score, given the words of the candidate and of a listed phrase."""
    shared = 0
    for word in own:
        for other in theirs:
            if word == other:
                shared += 1
                break
    if shared == len(own) >= len(theirs):
        return 0.0
    if are_names and shared >= min(len(own), len(theirs)) and own[-1] == theirs[-1]:
        return SAME_NAME
    return SIMILAR if shared >= min(len(theirs), 2) else 1.0
