"""What a classification method is: a `fit` function that returns a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from gistmill.arrays import Bools, Floats
from gistmill.errors import InputError
from gistmill.methods.classify.settings import ClassifySettings
from gistmill.records import Record
from gistmill.spaces.settings import FeatureSettings
from gistmill.text.corpus import Corpus

if TYPE_CHECKING:
    from gistmill.methods.features.selection import Selection
    from gistmill.spaces.signatures import SignatureSpace


@dataclass(frozen=True)
class Evidence:
    """One reason for a label."""

    kind: Literal["term", "neighbour", "cluster"]
    text: str  # a readable word, an example's name, or a cluster's words
    weight: float


@dataclass(frozen=True)
class TrainingSet:
    """Everything that a method may learn from. Held-out examples are not in it."""

    corpus: Corpus
    names: list[str]  # (documents,) the examples' ids
    targets: Bools  # (documents, labels)
    multilabel: bool
    settings: ClassifySettings
    features: FeatureSettings
    seed: int
    space: SignatureSpace | None = None  # for `signature`
    selection: Selection | None = None  # for `ehfs-lstm`
    known: Bools | None = None  # (documents, labels) which targets are known; None if all are


class Scorer(Record, ABC, name="Scorer"):
    """A fitted method, as a frozen dataclass."""

    @abstractmethod
    def scores(self, corpus: Corpus) -> Floats:
        """Return (documents, labels) uncalibrated scores; a row of NaN if nothing is known."""

    @abstractmethod
    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        """Return the strongest reasons for giving this label to a corpus of one document."""

    def opinions(self, corpus: Corpus) -> Floats:
        """Return (opinions, documents, labels) scores, for a method that has several to blend."""
        return self.scores(corpus)[None]

    def blended(self, shares: Floats) -> Scorer:
        """Return the scorer whose scores are the sum of these multiples of the opinions."""
        return self


def index_of(label: str, labels: list[str]) -> int:
    if label not in labels:
        raise InputError(f'"{label}" is not a label. Use one of: {", ".join(labels)}.')
    return labels.index(label)


_SHOWN = 10


def strongest(
    kind: Literal["term", "neighbour", "cluster"], texts: Sequence[str], weights: Floats
) -> list[Evidence]:
    """Return the reasons with the greatest positive weights."""
    order = np.argsort(-weights, kind="stable")[:_SHOWN]
    return [
        Evidence(kind, texts[at], round(float(weights[at]), 6)) for at in order if weights[at] > 0
    ]
