"""The forms in which the Python API takes texts and labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import issparse

from gistmill.arrays import Bools
from gistmill.errors import ExamplesError, InputError
from gistmill.readers.tables.columns import column_key
from gistmill.runs.ledger.labels import commonest_first, respellings

type Texts = Any
"""Strings, (title, text) pairs, or a table with a `text` column and perhaps a `title`."""
type Form = Literal["single", "lists", "matrix"]

_ADVICE = (
    "Pass a list, array or column with one string for each document, (title, text) pairs, "
    'or a table with a "text" column.'
)


def read_texts(texts: Texts) -> tuple[list[str], list[str]]:
    """Return the titles and the texts. A missing value is empty."""
    if names := list(getattr(texts, "column_names", getattr(texts, "columns", ()))):
        own = {column_key(str(name)): name for name in reversed(names)}
        if "text" not in own:
            raise InputError(f"The table's columns are {', '.join(map(str, names))}. {_ADVICE}")
        titles = texts[own["title"]] if "title" in own else [""] * len(texts)
        return _strings(titles), _strings(texts[own["text"]])
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise InputError(f"Expected several texts, not a {type(texts).__name__}. {_ADVICE}")
    rows = _listed(texts)
    if {str}.issuperset(map(type, rows)):
        return [""] * len(rows), rows
    pairs = [own if isinstance(own, tuple | list | np.ndarray) else ("", own) for own in rows]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(f"Some texts are lists of other than two items. {_ADVICE}")
    return _strings([pair[0] for pair in pairs]), _strings([pair[1] for pair in pairs])


def _listed(values: Any) -> list[Any]:
    return list(values.to_pylist() if isinstance(values, pa.Array | pa.ChunkedArray) else values)


def _strings(values: Any) -> list[str]:
    values = _listed(values)
    try:
        others = [own for own in values if not isinstance(own, str)]
        if others:  # Arrow knows each library's way to write a missing value
            filled = iter(pa.array(others, pa.string(), from_pandas=True).to_pylist())
            values = [own if isinstance(own, str) else next(filled) or "" for own in values]
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"Some texts are not strings ({error}). {_ADVICE}") from error
    return list(map(str, values))


@dataclass(frozen=True)
class Labels:
    form: Form
    classes: NDArray[Any]  # (classes,) sorted
    marks: Bools  # (texts, classes)
    given: Bools  # (texts,) false for a missing value

    @property
    def names(self) -> list[str]:
        return list(map(str, self.classes.tolist()))

    def lists(self) -> list[list[str] | None]:
        """Return each text's labels by name, or None where they are missing."""
        names = np.array(self.names, object)
        rows = zip(self.marks, self.given, strict=True)
        return [names[marks].tolist() if given else None for marks, given in rows]


def read_labels(y: Any, texts: int, known: Iterable[object] = ()) -> Labels:
    """Take a label for each text, a list of labels for each, or a matrix of 0 and 1.

    Labels that differ only in case or spacing are spelt as the `known` one, or the commonest.
    """
    if y is None or isinstance(y, str):
        raise ExamplesError("Pass a label, or a list of labels, for each text.")
    if getattr(y, "ndim", 1) == 2:
        y = y.toarray() if issparse(y) else np.asarray(y)
        y = y[:, 0] if y.shape[1] == 1 else y
    values = _listed(y)
    if len(values) != texts:
        raise ExamplesError(f"There are {texts} texts but {len(values)} labels. Pass one for each.")
    if getattr(y, "ndim", 1) == 2 and y.dtype.kind in "biuf" and np.isin(y, [0, 1]).all():
        return Labels("matrix", np.arange(y.shape[1]), y.astype(bool), np.ones(texts, bool))

    several = [isinstance(value, list | tuple | set | frozenset | np.ndarray) for value in values]
    lists = [value if many else [value] for value, many in zip(values, several, strict=True)]
    try:
        flat = pa.array([label for own in lists for label in own], from_pandas=True)
    except pa.ArrowException as error:
        raise ExamplesError(f"Labels must be all strings or all numbers ({error}).") from error
    labels = flat.to_pylist()
    names = commonest_first(label for label in labels if isinstance(label, str))
    spellings = respellings(names, [*map(str, known), *names])
    labels = [spellings.get(label, label) for label in labels]
    column = {label: at for at, label in enumerate(sorted(set(labels) - {None, ""}))}
    rows = np.repeat(np.arange(texts), [len(own) for own in lists])
    marks = np.zeros((texts, len(column) + 1), bool)
    marks[rows, [column.get(label, -1) for label in labels]] = True
    given = marks[:, :-1].any(axis=1) | np.array(several, bool)
    return Labels(
        "lists" if any(several) else "single", np.array(list(column)), marks[:, :-1], given
    )
