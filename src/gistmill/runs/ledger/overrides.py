"""Lets what the user said about a document win over what a model says."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.runs.ledger.keys import column, with_columns
from gistmill.runs.ledger.labels import given_labels, has_labels

_PREDICTED = pa.schema(
    {"document": pa.int64(), "label": pa.string(), "score": pa.float64(), "method": pa.string()}
)
_MATCHED = pa.schema({"document": pa.int64(), "profile": pa.string(), "score": pa.float64()})


def final_predictions(predicted: pa.Table | None, members: pa.Table) -> pa.Table:
    """Return `predicted` without rejected labels, and with given labels in place of any others.

    A document that loses its last label keeps a row, with a null label.
    """
    given = _given(members, "label")
    given = with_columns(given, method=pa.repeat("given", len(given))).cast(_PREDICTED)
    if predicted is None:
        return given
    open_to_models = _without(predicted.cast(_PREDICTED), column(given, "document"))
    rejected = _is_rejected(open_to_models, "label", members)
    kept, dropped = open_to_models.filter(~rejected), open_to_models.filter(rejected)
    dropped = _without(dropped, column(kept, "document"))
    dropped = dropped.take(np.unique(column(dropped, "document"), return_index=True)[1])
    bare = with_columns(
        dropped, label=pa.nulls(len(dropped), pa.string()), score=np.zeros(len(dropped))
    )
    return pa.concat_tables([given, kept, bare]).sort_by("document")


def final_matches(
    matched: pa.Table | None, members: pa.Table, profiles: Collection[str]
) -> pa.Table:
    """A document with given labels matches the profiles among them, and no others."""
    if matched is None:
        return _MATCHED.empty_table()
    given = _given(members, "profile").cast(_MATCHED)
    kept = _without(matched.cast(_MATCHED), column(given, "document"))
    kept = kept.filter(~_is_rejected(kept, "profile", members))
    given = given.filter(pc.is_in(given["profile"], pa.array(profiles, pa.string())))
    return pa.concat_tables([given, kept]).sort_by("document")


def _given(members: pa.Table, name: str) -> pa.Table:
    rows = np.flatnonzero(has_labels(members))
    labels = pa.array(given_labels(members.take(rows)), pa.list_(pa.string()))
    documents = rows[pc.list_parent_indices(labels).to_numpy()]
    return pa.table(
        {"document": documents, name: labels.flatten(), "score": np.ones(len(documents))}
    )


def _without(table: pa.Table, documents: np.typing.ArrayLike) -> pa.Table:
    return table.filter(~np.isin(column(table, "document"), documents))


def _is_rejected(table: pa.Table, name: str, members: pa.Table) -> np.typing.NDArray[np.bool_]:
    lists = enumerate(members["rejected"].to_pylist())
    rejected = {(row, label) for row, own in lists for label in own or ()}
    pairs = zip(table["document"].to_pylist(), table[name].to_pylist(), strict=True)
    return np.array([pair in rejected for pair in pairs], bool)
