"""The forms in which an estimator takes labels, and gives them back."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import issparse

from gistmill.arrays import Bools
from gistmill.errors import ExamplesError

Form = Literal["single", "lists", "matrix"]


@dataclass(frozen=True)
class Labels:
    form: Form
    classes: NDArray[Any]  # (classes,) sorted
    marks: Bools  # (texts, classes)
    given: Bools  # (texts,) false for a missing value


def read_labels(y: Any, texts: int) -> Labels:
    """Take a label for each text, a list of labels for each, or a matrix of 0 and 1."""
    if y is None or isinstance(y, str):
        raise ExamplesError("Pass a label, or a list of labels, for each text.")
    if getattr(y, "ndim", 1) == 2:
        y = y.toarray() if issparse(y) else np.asarray(y)
        y = y[:, 0] if y.shape[1] == 1 else y
    values = y.to_pylist() if isinstance(y, pa.Array | pa.ChunkedArray) else list(y)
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
    column = {label: at for at, label in enumerate(sorted(set(labels) - {None, ""}))}
    rows = np.repeat(np.arange(texts), [len(own) for own in lists])
    marks = np.zeros((texts, len(column) + 1), bool)
    marks[rows, [column.get(label, -1) for label in labels]] = True
    given = marks[:, :-1].any(axis=1) | np.array(several, bool)
    return Labels(
        "lists" if any(several) else "single", np.array(list(column)), marks[:, :-1], given
    )
