"""The labels that a document is known to have, from its input and from corrections."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools
from gistmill.runs.ledger.keys import with_columns

NO_LABEL = ""  # marks an example to which no label applies
_COLUMNS = ("labels", "accepted", "rejected")


def respellings(labels: Iterable[str], usual: Iterable[str]) -> dict[str, str]:
    """Map each label that differs from one of the `usual` only in case or spacing to that one."""
    spelling = {_folded(label): label for label in reversed(list(usual))}
    known = {label: spelling.get(_folded(label), label) for label in sorted(set(labels))}
    return {label: own for label, own in known.items() if label != own}


def common_spellings(entries: pa.Table, filters: Iterable[str]) -> dict[str, str]:
    """Respell labels as a filter names them, or else as the input does most often."""
    usual = list(filters)
    for name in _COLUMNS:
        counts = Counter(pc.list_flatten(entries[name]).to_pylist())
        usual += sorted(counts, key=lambda label: (-counts[label], label))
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


def _given(labels: list[str], accepted: list[str], rejected: list[str]) -> list[str]:
    kept = [] if accepted and len(labels) == 1 else labels
    return [label for label in dict.fromkeys(kept + accepted) if label not in (*rejected, NO_LABEL)]


def _folded(label: str) -> str:
    return " ".join(label.casefold().split())
