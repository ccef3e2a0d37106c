"""What was learned from the examples, cut down to what the report shows."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.results.snapshot import Snapshot
from gistmill.runs.ledger.keys import rows_by_value
from gistmill.storage.objects import read_table

Row = dict[str, Any]

_MOST_LABELS = 200
_MOST_CONFUSED = 100  # labels in the matrix
_MIX_UPS = 8
_FEATURES = 12
_THEMES = 3


@dataclass(frozen=True)
class Confusion:
    labels: list[str | None]  # None stands for no label
    counts: list[list[int]]  # (labels, labels) given by predicted
    shades: list[list[int]]  # (labels, labels) from 0 to 5, by the share of the row
    mix_ups: list[Row]  # label, predicted, count
    is_whole: bool


@dataclass(frozen=True)
class Labelling:
    labels: list[str]  # the commonest first
    is_whole: bool
    scores: dict[tuple[str, str | None, str | None, str | None], Row] = field(default_factory=dict)
    """Rows of `metrics` by method, label, average and language."""
    confusion: Confusion | None = None
    curve: list[Row] = field(default_factory=list)
    signatures: dict[str, list[Row]] = field(default_factory=dict)
    features: dict[str, list[Row]] = field(default_factory=dict)
    stages: dict[str, int] = field(default_factory=dict)  # how many terms ended at each


def read_labelling(snapshot: Snapshot) -> Labelling:
    store, learned = snapshot.store, snapshot.manifest.models.labels
    counts = Counter(snapshot.manifest.tally.labels)
    if learned is None:
        return Labelling(_commonest(counts), len(counts) <= _MOST_LABELS)
    tables = {name: read_table(store, ref) for name, ref in learned.report_tables.items()}
    features = read_table(store, learned.features, ["label", "word", "stage", "selected"])
    counts.update(dict.fromkeys(features["label"].unique().to_pylist(), 0))
    labels = _commonest(counts)
    selected = features.filter(features["selected"])
    return Labelling(
        labels,
        is_whole=len(counts) <= _MOST_LABELS,
        scores={
            (row["method"], row["label"], row["average"], row["language"]): row
            for row in read_table(store, learned.metrics).to_pylist()
        },
        confusion=_confusion(tables["confusion"]) if tables.get("confusion") else None,
        curve=tables["curve"].to_pylist() if "curve" in tables else [],
        signatures=_first_rows(tables["signatures"], _THEMES) if "signatures" in tables else {},
        features=_first_rows(selected, _FEATURES),
        stages={
            own["values"]: own["counts"] for own in features["stage"].value_counts().to_pylist()
        },
    )


def _commonest(counts: Counter[str]) -> list[str]:
    return [label for label, _ in counts.most_common(_MOST_LABELS)]


def _first_rows(table: pa.Table, count: int) -> dict[str, list[Row]]:
    """Return the first rows of each label."""
    labels = table["label"].unique()
    groups = rows_by_value(pc.index_in(table["label"], labels).to_numpy())
    return {
        labels[code].as_py(): table.take(own[:count]).to_pylist() for code, own in groups.items()
    }


def _confusion(table: pa.Table) -> Confusion:
    pairs = table.sort_by([("count", "descending")]).to_pylist()
    totals: Counter[str | None] = Counter()
    for pair in pairs:
        totals[pair["label"]] += pair["count"]
        totals[pair["predicted"]] += 0
    commonest = (label for label, _ in totals.most_common(_MOST_CONFUSED))
    labels = sorted(commonest, key=lambda label: (label is None, label))
    cells = {(pair["label"], pair["predicted"]): pair["count"] for pair in pairs}
    counts = np.array([[cells.get((given, other), 0) for other in labels] for given in labels])
    shares = counts / np.array([[totals[label] or 1] for label in labels])
    return Confusion(
        labels,
        counts.tolist(),
        shades=np.ceil(5 * np.sqrt(shares)).astype(int).tolist(),
        mix_ups=[pair for pair in pairs if pair["label"] != pair["predicted"]][:_MIX_UPS],
        is_whole=len(totals) <= _MOST_CONFUSED,
    )
