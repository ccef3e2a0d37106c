"""How strongly a topic's words keep company."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Floats, Ints


def npmi(counts: csr_array, topics: Sequence[Ints]) -> Floats:
    """Return each topic's mean NPMI over pairs of its terms, by (documents, terms) counts.

    NPMI = log(p(a, b) / (p(a) p(b))) / -log p(a, b): -1 for words that never meet, and 0 for
    independent words, which those found in every document are.
    """
    present = (counts > 0).astype(np.int32).tocsc()
    scores = np.zeros(len(topics))
    for topic, terms in enumerate(topics):
        if len(terms) < 2:
            continue
        shares = (present[:, terms].T @ present[:, terms]).toarray() / counts.shape[0]
        first, second = np.triu_indices(len(terms), 1)
        joint, chance = shares[first, second], shares[first, first] * shares[second, second]
        mixed = (joint > 0) & (joint < 1)
        pairs = np.log(joint[mixed] / chance[mixed]) / -np.log(joint[mixed])
        scores[topic] = (pairs.sum() - (joint == 0).sum()) / len(joint)
    return scores.round(6)
