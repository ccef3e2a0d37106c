"""What the scikit-learn estimators share: text input, and saving without pickle."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gistmill.errors import InputError, StoreError
from gistmill.records import Record, from_parquet, to_parquet


@dataclass(frozen=True)
class SavedEstimator(Record, name="SavedEstimator"):
    name: str
    parameters: dict[str, Any]
    learned: dict[str, Any]


class Estimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose parameters and learned attributes are values that a record can hold."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted estimator to one Parquet file."""
        check_is_fitted(self)
        learned = {name: value for name, value in vars(self).items() if name.endswith("_")}
        saved = SavedEstimator(type(self).__name__, self.get_params(deep=False), learned)
        Path(path).write_bytes(to_parquet(saved))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read an estimator that `save` wrote."""
        saved = from_parquet(Path(path).read_bytes(), SavedEstimator)
        if saved.name != cls.__name__:
            raise StoreError(f"{path} holds a {saved.name}. Use {saved.name}.load.")
        estimator = cls(**saved.parameters)
        for name, value in saved.learned.items():
            setattr(estimator, name, value)
        return estimator


class TextEstimator(Estimator):
    """An estimator over raw texts."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def as_texts(texts: Iterable[str | None]) -> list[str]:
    """Return a list, array or column as a list of strings, in which a missing value is empty."""
    advice = "Pass a list, array or column with one string for each document."
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"Expected one-dimensional texts, not a {type(texts).__name__}. {advice}")
    values = texts if isinstance(texts, pa.Array | pa.ChunkedArray) else list(texts)
    if isinstance(values, list) and all(type(value) is str for value in values):
        return values
    try:
        column = pa.array(values, pa.large_string(), from_pandas=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"Some texts are not strings ({error}). {advice}") from error
    return list(column.fill_null("").to_pylist())
