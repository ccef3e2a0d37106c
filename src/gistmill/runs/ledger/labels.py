"""The labels that a document is given, by its input or by corrections. They overrule a model's."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools
from gistmill.runs.ledger.keys import among, column, with_columns

NO_LABEL = ""  # marks an example to which no label applies
_COLUMNS = ("labels", "accepted", "rejected")
_PREDICTED = pa.schema(
    {"document": pa.int64(), "label": pa.string(), "score": pa.float64(), "method": pa.string()}
)
_MATCHED = pa.schema({"document": pa.int64(), "profile": pa.string(), "score": pa.float64()})


def respellings(labels: Iterable[str], usual: Iterable[str]) -> dict[str, str]:
    """Map each label that differs from one of the `usual` only in case or spacing to that one."""
    spelling = {_folded(label): label for label in reversed(list(usual))}
    known = {label: spelling.get(_folded(label), label) for label in sorted(set(labels))}
    return {label: own for label, own in known.items() if label != own}


def commonest_first(labels: Iterable[str]) -> list[str]:
    counts = Counter(labels)
    return sorted(counts, key=lambda label: (-counts[label], label))


def common_spellings(members: pa.Table, filters: Iterable[str]) -> dict[str, str]:
    """Respell labels as a filter names them, or else as the input does most often."""
    usual = list(filters)
    for name in _COLUMNS:
        usual += commonest_first(pc.list_flatten(members[name]).to_pylist())
    return respellings(usual, usual)


def respelt(table: pa.Table, spellings: Mapping[str, str]) -> pa.Table:
    for name in _COLUMNS if spellings else ():
        lists = table[name].to_pylist()
        lists = [own and [spellings.get(label, label) for label in own] for own in lists]
        table = with_columns(table, **{name: pa.array(lists, table[name].type)})
    return table


def has_labels(table: pa.Table, columns: Iterable[str] = _COLUMNS) -> Bools:
    """Return which rows have a label from the input, or a correction."""
    lengths = [np.asarray(pc.list_value_length(table[name]).fill_null(0)) for name in columns]
    return np.asarray(np.any(lengths, axis=0))


def given_labels(table: pa.Table) -> list[list[str]]:
    """An accepted label replaces a lone label from the input, and joins a list of several."""
    columns = (table[name].to_pylist() for name in _COLUMNS)
    return [
        _given(labels or [], accepted or [], rejected or [])
        for labels, accepted, rejected in zip(*columns, strict=True)
    ]


def final_predictions(predicted: pa.Table | None, members: pa.Table) -> pa.Table:
    """Return `predicted` without rejected labels, and with given labels in place of any others.

    A document that loses its last label keeps a row, with a null label.
    """
    given = _given_rows(members, "label")
    given = with_columns(given, method=pa.repeat("given", len(given))).cast(_PREDICTED)
    if predicted is None:
        return given
    open_to_models = _without(predicted.cast(_PREDICTED), given)
    rejected = _is_rejected(open_to_models, "label", members)
    kept, dropped = open_to_models.filter(~rejected), open_to_models.filter(rejected)
    dropped = _without(dropped, kept)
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
    given = _given_rows(members, "profile").cast(_MATCHED)
    kept = _without(matched.cast(_MATCHED), given)
    kept = kept.filter(~_is_rejected(kept, "profile", members))
    given = given.filter(among(given, "profile", list(profiles)))
    return pa.concat_tables([given, kept]).sort_by("document")


def _given_rows(members: pa.Table, name: str) -> pa.Table:
    rows = np.flatnonzero(has_labels(members))
    labels = pa.array(given_labels(members.take(rows)), pa.list_(pa.string()))
    documents = rows[pc.list_parent_indices(labels).to_numpy()]
    return pa.table(
        {"document": documents, name: labels.flatten(), "score": np.ones(len(documents))}
    )


def _without(table: pa.Table, others: pa.Table) -> pa.Table:
    return table.filter(~among(table, "document", column(others, "document")))


def _is_rejected(table: pa.Table, name: str, members: pa.Table) -> Bools:
    lists = enumerate(members["rejected"].to_pylist())
    rejected = {(row, label) for row, own in lists for label in own or ()}
    pairs = zip(table["document"].to_pylist(), table[name].to_pylist(), strict=True)
    return np.array([pair in rejected for pair in pairs], bool)


def _given(labels: list[str], accepted: list[str], rejected: list[str]) -> list[str]:
    kept = [] if accepted and len(labels) == 1 else labels
    return [label for label in dict.fromkeys(kept + accepted) if label not in (*rejected, NO_LABEL)]


def _folded(label: str) -> str:
    return " ".join(label.casefold().split())
