"""A trained classifier: its labels for new documents, its reasons and its metrics."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pyarrow as pa

from gistmill.methods.classify.calibration import Calibration
from gistmill.methods.classify.catalogue import METHODS
from gistmill.methods.classify.evaluation import GoldAndPredicted, with_method
from gistmill.methods.classify.method import Evidence, Scorer, TrainingSet, index_of
from gistmill.records import Record
from gistmill.text.corpus import Corpus
from gistmill.text.languages.registry import UNDETERMINED

_EXAMPLES_PER_LABEL = 5  # that a language needs, unless it has a quarter of all examples

# Every method is imported here, since a stored classifier may hold the scorer of any.
FITS: dict[str, Callable[[TrainingSet], Scorer]] = {
    name: import_module(f"gistmill.methods.classify.{method.module}").fit
    for name, method in METHODS.items()
}


@dataclass(frozen=True)
class Classifier(Record, name="Classifier"):
    method: str
    labels: list[str]
    scorer: Scorer
    calibration: Calibration
    validation: float  # the mean of micro and macro F1 in the folds, by which methods are compared
    held_out: GoldAndPredicted
    languages: dict[str, int]  # how many examples each language has

    def metrics(self) -> pa.Table:
        """Return the scores on held-out examples; no rows if there were too few to hold any out."""
        return with_method(self.held_out.scores(), self.method)

    def confusion(self) -> pa.Table:
        return self.held_out.confusion()

    def scarce_languages(self, languages: Iterable[str]) -> list[str]:
        """Return those of a collection's languages that have too few examples to be trusted."""
        enough = min(_EXAMPLES_PER_LABEL * len(self.labels), sum(self.languages.values()) / 4)
        named = set(languages) - {UNDETERMINED}
        return sorted(code for code in named if self.languages.get(code, 0) < enough)


def predict(classifier: Classifier, corpus: Corpus) -> pa.Table:
    """Return a row for each label of each document, best first.

    A document to which no label applies has one row, with a null label and a score of 0.
    """
    chosen, scores = classifier.calibration.decide(classifier.scorer.scores(corpus))
    documents, columns = np.nonzero(np.column_stack([chosen, ~chosen.any(axis=1)]))
    score = np.pad(scores, ((0, 0), (0, 1)))[documents, columns]
    order = np.lexsort([-score, documents])
    return pa.table(
        {
            "document": documents[order],
            "label": pa.array([*classifier.labels, None], pa.string()).take(columns[order]),
            "score": score[order],
            "method": pa.array([classifier.method] * len(order), pa.string()),
        }
    )


def explain(classifier: Classifier, document: Corpus, label: str) -> list[Evidence]:
    """Return the strongest reasons for giving this label to a corpus of one document."""
    return classifier.scorer.explain(document, index_of(label, classifier.labels))
