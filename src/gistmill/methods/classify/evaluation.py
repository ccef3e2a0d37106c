"""Precision, recall and F1 of predicted labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyarrow as pa

from gistmill.arrays import Bools, Floats
from gistmill.methods.classify.examples import indicators
from gistmill.records import Record

SCORES = pa.schema(
    {
        "label": pa.string(),
        "average": pa.string(),
        "language": pa.string(),
        "precision": pa.float64(),
        "recall": pa.float64(),
        "f1": pa.float64(),
        "support": pa.int64(),
    }
)
CONFUSION = pa.schema({"label": pa.string(), "predicted": pa.string(), "count": pa.int64()})


@dataclass(frozen=True)
class GoldAndPredicted(Record, name="Outcomes"):
    """The right and the predicted labels of some documents."""

    labels: list[str]
    gold: Bools  # (documents, labels)
    predicted: Bools  # (documents, labels)
    languages: list[str]  # (documents,), or empty if they are not known

    def scores(self) -> pa.Table:
        """Return the averages and a row for each label, then the averages of each language."""
        rows = _score_rows(self.gold, self.predicted, self.labels)
        for language in sorted(set(self.languages)):
            own = np.array(self.languages) == language
            averages = _score_rows(self.gold[own], self.predicted[own], self.labels)[:2]
            rows += [{**row, "language": language} for row in averages]
        return pa.Table.from_pylist(rows, SCORES)

    def confusion(self) -> pa.Table:
        """Count each hit, and each missed label with each wrong one; null stands for no label."""
        nothing = len(self.labels)
        pairs: Counter[tuple[int, int]] = Counter()
        for gold, predicted in zip(self.gold, self.predicted, strict=True):
            pairs.update((hit, hit) for hit in np.flatnonzero(gold & predicted).tolist())
            missed = np.flatnonzero(gold & ~predicted).tolist()
            wrong = np.flatnonzero(predicted & ~gold).tolist()
            if missed or wrong:
                pairs.update(product(missed or [nothing], wrong or [nothing]))
        names = [*self.labels, None]
        rows = [
            {"label": names[gold], "predicted": names[predicted], "count": count}
            for (gold, predicted), count in sorted(pairs.items())
        ]
        return pa.Table.from_pylist(rows, CONFUSION)


def score_labels(
    gold: Sequence[Sequence[str]],
    predicted: Sequence[Sequence[str]],
    languages: Sequence[str] = (),
) -> pa.Table:
    """Score each document's predicted labels against its right ones.

    The first two rows are the micro and macro averages. The macro average is over the labels that
    are right or predicted for some document.
    """
    labels = sorted({label for own in (*gold, *predicted) for label in own})
    marks = indicators(gold, labels), indicators(predicted, labels)
    return GoldAndPredicted(labels, *marks, list(languages)).scores()


def with_method(scores: pa.Table, method: str) -> pa.Table:
    return scores.add_column(0, "method", pa.array([method] * len(scores), pa.string()))


def averaged_f1(gold: Bools, predicted: Bools) -> tuple[float, float]:
    """Return the micro and macro F1 of (documents, labels) decisions."""
    micro, macro, _ = _measures(gold, predicted)
    return float(micro[2]), float(macro[2])


def _measures(gold: Bools, predicted: Bools) -> tuple[Floats, Floats, Floats]:
    """Return precision, recall and F1: micro (3,), macro (3,) and by label (3, labels)."""

    def ratios(hits: Floats, chosen: Floats, wanted: Floats) -> Floats:
        return np.array([hits, hits, 2 * hits]) / np.maximum([chosen, wanted, chosen + wanted], 1)

    counts = np.array([(gold & predicted).sum(axis=0), predicted.sum(axis=0), gold.sum(axis=0)])
    by_label = ratios(*counts)
    macro = by_label.sum(axis=1) / max(int(counts.any(axis=0).sum()), 1)
    return ratios(*counts.sum(axis=1)), macro, by_label


def _score_rows(gold: Bools, predicted: Bools, labels: list[str]) -> list[dict[str, object]]:
    def row(measures: Floats, support: int, **key: str) -> dict[str, object]:
        precision, recall, f1 = measures.round(6).tolist()
        return {**key, "precision": precision, "recall": recall, "f1": f1, "support": support}

    if not len(gold):
        return []
    micro, macro, by_label = _measures(gold, predicted)
    support = gold.sum(axis=0).tolist()
    return [
        row(micro, sum(support), average="micro"),
        row(macro, sum(support), average="macro"),
        *(
            row(by_label[:, column], support[column], label=labels[column])
            for column in np.flatnonzero((gold | predicted).any(axis=0))
        ),
    ]
