"""Settings of the classifiers and the filters."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from gistmill.methods.classify.catalogue import METHODS
from gistmill.section import Section

_Length = Annotated[int, Field(ge=1, le=8)]


class ClassifySettings(Section, name="ClassifySettings"):
    method: str = "auto"
    """`auto`, `knn`, `ngram`, `signature`, `lsa-svm`, `ehfs-lstm`, or `all` to use the best."""

    threshold: float | None = Field(default=None, gt=0, lt=1)
    """Give a text every label with this score. Unset, the examples decide how many it gets."""

    cost: float = Field(default=1.0, ge=0.001, le=1000)
    """The SVM's C in `auto`, `ngram` and `lsa-svm`. A lower one suits noisy labels."""

    neighbours: int = Field(default=30, ge=1, le=100)
    """How many of the nearest examples vote in `knn`."""

    weighting: Literal["log-tfidf", "tfidf", "tf"] = "log-tfidf"
    """How `knn` weighs a term: `(1 + log tf)·idf`, `tf·log(N/df)`, or `tf/|d|`."""

    ngram_range: tuple[_Length, _Length] = (2, 4)
    """The fewest and the most characters in a feature of `ngram`."""

    dimensions: int = Field(default=300, ge=1, le=2000)
    """The size of the semantic space of `lsa-svm`."""

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods to train."""
        return tuple(METHODS) if self.method == "all" else (self.method,)

    @field_validator("method")
    @classmethod
    def _check_method(cls, method: str) -> str:
        if method not in (*METHODS, "all"):
            raise ValueError(f"{method!r} is no method. Use {', '.join(METHODS)} or all")
        return method

    @model_validator(mode="after")
    def _check_ngrams(self) -> Self:
        if self.ngram_range[0] > self.ngram_range[1]:
            raise ValueError("ngram_range must give the shorter length first")
        return self


class FilterSettings(Section, name="FilterSettings"):
    labels: tuple[str, ...] = ()
    """The labels to learn a profile for, as given by `--filter`."""

    precision: float | None = Field(default=None, gt=0, lt=1)
    """The share of selected documents that should be relevant. Unset, filters aim at F1."""

    recall: float | None = Field(default=None, gt=0, lt=1)
    """The share of relevant documents that should be selected. Unset, filters aim at F1."""

    preset: Literal["default", "paper"] = "default"
    """`paper` is Shen and Zhou's formula: an SVM on the rows of V, cut at its own threshold."""

    dimensions: int = Field(default=300, ge=1, le=2000)
    """The size of the semantic space of the `paper` preset."""

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.precision is not None and self.recall is not None:
            raise ValueError("set a target precision or a target recall, not both")
        if self.preset == "paper" and (self.precision or self.recall):
            raise ValueError("the paper preset has its own threshold: drop it or the target")
        return self
