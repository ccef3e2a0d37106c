"""Feature selection and semantic signatures as scikit-learn transformers over texts."""

from collections.abc import Iterable
from copy import copy
from os import PathLike, fspath
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gistmill.api.estimator import TextEstimator, as_texts
from gistmill.api.label_input import read_labels
from gistmill.arrays import Floats
from gistmill.errors import InputError
from gistmill.methods.features.selection import select_features
from gistmill.spaces.pretrained import word_vectors
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import Standardiser, fit_space
from gistmill.spaces.vectors import Kind, WordVectors
from gistmill.spaces.vocabulary import positions
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

Texts = Iterable[str | None]


class _VectorTransformer(TransformerMixin, TextEstimator):  # type: ignore[misc]
    preset: Literal["default", "paper"]
    vectors: str | PathLike[str] | None
    language: str
    random_state: int | None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted estimator to one Parquet file, which holds the vectors that it needs."""
        vectors = self.vectors and fspath(self.vectors)
        TextEstimator.save(copy(self).set_params(vectors=vectors), path)

    def _analyse(self, texts: Texts) -> Corpus:
        strings = as_texts(texts)
        return analyse(
            [""] * len(strings), strings, TextSettings.checked({"language": self.language})
        )

    def _settings(self, **sections: dict[str, Any]) -> FeatureSettings:
        vectors = self.vectors and fspath(self.vectors)
        return FeatureSettings.checked({"preset": self.preset, "vectors": vectors, **sections})

    def _word_vectors(
        self, corpus: Corpus, kind: Kind, settings: FeatureSettings, budget: int
    ) -> WordVectors:
        if corpus.lexicon.stop[corpus.form].all():
            raise InputError("The texts have no words but stop words. Pass texts with content.")
        return word_vectors(corpus, kind, settings, self.random_state or 0, budget)


class EHFSSelector(_VectorTransformer):
    """Counts of the terms that enhanced hybrid feature selection keeps for any label.

    `keep`, `duplicate_cosine` and `neighbours` steer MAD, AC and enhancement. `vectors` names a
    `.bin` or `.vec` file to use in place of fastText vectors trained on the texts.

    >>> texts = ["Rates rose.", "Banks cut rates.", "A late goal.", "The goal won the match."]
    >>> selector = EHFSSelector().fit(texts, ["money", "money", "sport", "sport"])
    >>> "goal" in selector.get_feature_names_out()
    True
    """

    def __init__(
        self,
        *,
        keep: float = 0.6,
        duplicate_cosine: float = 0.8,
        neighbours: int = 3,
        preset: Literal["default", "paper"] = "default",
        vectors: str | PathLike[str] | None = None,
        language: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.keep = keep
        self.duplicate_cosine = duplicate_cosine
        self.neighbours = neighbours
        self.preset = preset
        self.vectors = vectors
        self.language = language
        self.random_state = random_state

    def fit(self, texts: Texts, y: Any = None) -> Self:
        """Select features, given a label or a list of labels for each text."""
        names = ("keep", "duplicate_cosine", "neighbours")
        settings = self._settings(selection={name: getattr(self, name) for name in names})
        corpus = self._analyse(texts)
        labels = read_labels(y, len(corpus))
        vectors = self._word_vectors(corpus, "fasttext", settings, settings.embedding.quick_budget)
        label_names = [str(label) for label in labels.classes]
        self.selection_ = select_features(corpus, labels.marks, label_names, vectors, settings)
        return self

    def transform(self, texts: Texts) -> csr_array:
        """Return (texts, features) counts."""
        check_is_fitted(self)
        corpus, terms = self._analyse(texts), self.selection_.terms
        return corpus.counts_in(positions(corpus.lexicon.terms, terms), len(terms))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return a readable word for each column."""
        check_is_fitted(self)
        return np.array(self.selection_.words, object)

    def table(self) -> pa.Table:
        """Return what became of each term for each label, as in the `features` table."""
        check_is_fitted(self)
        return self.selection_.table()


class SemanticSignature(_VectorTransformer):
    """How much more than usual a text raises the theme of each cluster of words.

    A small vocabulary gets fewer than `clusters`. `vectors` names a `.bin` or `.vec` file to use
    in place of word2vec vectors trained on the texts.

    >>> SemanticSignature(clusters=2).fit_transform(["Banks cut rates.", "A late goal."]).shape
    (2, 2)
    """

    def __init__(
        self,
        clusters: int = 400,
        *,
        preset: Literal["default", "paper"] = "default",
        vectors: str | PathLike[str] | None = None,
        language: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.clusters = clusters
        self.preset = preset
        self.vectors = vectors
        self.language = language
        self.random_state = random_state

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the clusters, and each one's usual weight. Labels are ignored."""
        settings = self._settings(signature={"clusters": self.clusters})
        corpus = self._analyse(texts)
        vectors = self._word_vectors(corpus, "word2vec", settings, settings.embedding.budget)
        self.space_ = fit_space(vectors, settings, self.random_state or 0)
        self.standardiser_ = Standardiser.fit(self.space_.embed(corpus))
        return self

    def transform(self, texts: Texts) -> Floats:
        """Return (texts, clusters) signatures; zeros for a text with no known word."""
        check_is_fitted(self)
        return self.standardiser_.apply(self.space_.embed(self._analyse(texts)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return each cluster's number and typical words."""
        check_is_fitted(self)
        clusters = enumerate(self.space_.cluster_words(3))
        return np.array([f"{number}: {', '.join(words)}" for number, words in clusters], object)
