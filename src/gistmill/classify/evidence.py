"""Choosing the reasons to show for a label."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from gistmill.arrays import Floats
from gistmill.classify.method import Evidence

_SHOWN = 10


def strongest(
    kind: Literal["term", "neighbour", "cluster"], texts: Sequence[str], weights: Floats
) -> list[Evidence]:
    """Return the reasons with the greatest positive weights."""
    order = np.argsort(-weights, kind="stable")[:_SHOWN]
    return [
        Evidence(kind, texts[at], round(float(weights[at]), 6)) for at in order if weights[at] > 0
    ]
