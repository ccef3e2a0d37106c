"""The paper's own filters and topic degree: its steps 7 to 9."""

import numpy as np

from gistmill.arrays import Bools, Floats
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import GROUPS
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.view import Shape
from gistmill.text.corpus import Boundary

WEIGHTS = {"frequency": 0.5, "form": 0.25, "position": 0.25}
TITLE, FIRST_OR_LAST, MIDDLE = 1.0, 0.6, 0.2


def paper_selection(
    candidates: Candidates, chains: Chains, model: PhraseModel, settings: PhraseSettings
) -> Bools:
    """Return which candidates pass the paper's filters and survive its merging."""
    view, mentions, size = candidates.view, candidates.mentions, candidates.size
    first, last = candidates.first, candidates.stop - 1
    repeated = mentions.count > 1
    is_phrase = repeated & (size >= 2) & (size <= 3) & (last - first + 1 == size)
    collocations = is_phrase & (cof(candidates, model, settings) > settings.min_cof)

    # WordNet lacks acronyms and names, so it takes the LLR to put one in a chain with other words.
    linked = chains.of_words(view, np.bincount(chains.chain)[chains.chain] > 1)
    capitals = view.shaped(Shape.ACRONYM)
    is_name = (capitals[first] & capitals[last] & (size <= 3)) | candidates.defined
    names = repeated & is_name & (candidates.summarise(linked).most > 0)

    kept = collocations | names
    kept &= ~((size == 2) & _inside(candidates, kept & (size == 3)))
    has_centre = candidates.summarise(chains.of_words(view, chains.centre)).most > 0
    kept |= is_phrase & has_centre
    selected: Bools = kept | ((size == 1) & has_centre & ~_inside(candidates, kept))
    return selected


def cof(candidates: Candidates, model: PhraseModel, settings: PhraseSettings) -> Floats:
    """Return the co-occurrence frequency, n·F(phrase) / Σ F(word)."""
    words, mentions = candidates.view.words, candidates.mentions
    of_words, of_phrases = words.count, mentions.count
    if settings.cof_counts == "collection":
        of_words = np.maximum(model.words.lookup(words.key)["mentions"], of_words)
        of_phrases = np.maximum(model.phrases.lookup(mentions.key)["mentions"], of_phrases)
    return of_phrases / candidates.summarise(of_words).mean


def paper_degree(candidates: Candidates) -> Floats:
    """Return (candidates, GROUPS) the weighted frequency, length and position, which sum to it."""
    view, mentions = candidates.view, candidates.mentions
    paragraph = np.cumsum(view.corpus.boundary == Boundary.PARAGRAPH.value)
    starts, document = view.corpus.document_starts, view.document[mentions.first]
    edges = (starts[:-1] + view.heading_lengths)[document], starts[1:][document] - 1
    opening, closing = (paragraph.take(edge, mode="clip") for edge in edges)
    at_edge = (paragraph[mentions.first] == opening) | (paragraph[mentions.first] == closing)
    place = np.where(at_edge, FIRST_OR_LAST, MIDDLE)
    factors = {
        "frequency": mentions.against_best(np.log1p(mentions.count)),
        "form": np.minimum(candidates.size, 3) / 3,
        "position": mentions.highest(np.where(view.in_heading[mentions.first], TITLE, place)),
    }
    degree = np.zeros((len(candidates), len(GROUPS)), np.float32)
    for group, weight in WEIGHTS.items():
        degree[:, GROUPS.index(group)] = weight * factors[group]
    return degree


def _inside(candidates: Candidates, outer: Bools) -> Bools:
    """Return which candidates have a mention within a mention of one of the `outer` ones."""
    mentions = candidates.mentions
    reach = np.zeros(len(candidates.view.content), np.int64)
    spans = outer[mentions.entry]
    np.maximum.at(reach, mentions.first[spans], mentions.stop[spans])
    return mentions.total(np.maximum.accumulate(reach)[mentions.first] >= mentions.stop) > 0
