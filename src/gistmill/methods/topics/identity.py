"""Topic ids that survive a refit."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from gistmill.arrays import Floats
from gistmill.methods.topics.model import TopicModel
from gistmill.spaces.vocabulary import positions

MIN_OVERLAP = 0.55  # unrelated topics of one collection share enough common words to reach 0.5


def stable_ids(
    model: TopicModel, previous: TopicModel | None, previous_ids: Sequence[int], next_id: int
) -> list[int]:
    """Return an id for each topic: its match's in `previous`, or a new one from `next_id` up."""
    matches: dict[int, int] = {}
    if previous is not None:
        overlaps = _overlaps(model, previous)
        # The closest pairs go first: when a topic splits, the half more like it keeps the id.
        while overlaps.max(initial=0) >= MIN_OVERLAP:
            topic, old = divmod(int(overlaps.argmax()), len(previous))
            matches[topic] = previous_ids[old]
            overlaps[topic, :] = overlaps[:, old] = 0
    fresh = count(next_id)
    return [matches[topic] if topic in matches else next(fresh) for topic in range(len(model))]


def _overlaps(model: TopicModel, previous: TopicModel) -> Floats:
    """Return (topics, previous topics) Bhattacharyya coefficients, Σ_w √(p(w) q(w))."""
    before = positions(model.terms, previous.terms)
    overlaps: Floats = _roots(model)[:, before >= 0] @ _roots(previous)[:, before[before >= 0]].T
    return overlaps.round(6)


def _roots(model: TopicModel) -> Floats:
    sizes = model.counts.sum(axis=1, keepdims=True, dtype=np.float64)
    roots: Floats = np.sqrt(model.counts / sizes)
    return roots
