"""Feature selection and semantic signatures as scikit-learn transformers over texts."""

from collections.abc import Iterable
from os import PathLike, fspath
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import ValidationError
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.validation import check_is_fitted

from gistmill.arrays import Floats
from gistmill.errors import ExamplesError, InputError, SettingsError
from gistmill.estimator import TextEstimator, as_texts
from gistmill.features.pretrained import load_vectors
from gistmill.features.selection import select_features
from gistmill.features.settings import FeatureSettings
from gistmill.features.signatures import Standardiser, fit_space
from gistmill.features.vectors import Kind, WordVectors, train_vectors
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings
from gistmill.text.vocabulary import positions


class _VectorTransformer(TransformerMixin, TextEstimator):  # type: ignore[misc]
    preset: Literal["default", "paper"]
    vectors: str | PathLike[str] | None
    language: str
    random_state: int

    def _analyse(self, texts: Iterable[str | None]) -> Corpus:
        strings = as_texts(texts)
        return analyse([""] * len(strings), strings, TextSettings(language=self.language))

    def _settings(self, **sections: dict[str, Any]) -> FeatureSettings:
        path = None if self.vectors is None else fspath(self.vectors)
        try:
            return FeatureSettings.model_validate(
                {"preset": self.preset, "vectors": path} | sections
            )
        except ValidationError as error:
            fault = error.errors()[0]
            raise SettingsError(f"{fault['loc'][-1]}: {fault['msg']}.") from error

    def _word_vectors(
        self, corpus: Corpus, kind: Kind, settings: FeatureSettings, budget: int
    ) -> WordVectors:
        if corpus.lexicon.stop.all():
            raise InputError("The texts hold only stop words. Pass texts with some content.")
        if settings.vectors is not None:
            return load_vectors(settings.vectors, corpus, settings)
        return train_vectors(corpus, kind, settings, self.random_state, budget)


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
        random_state: int = 0,
    ) -> None:
        self.keep = keep
        self.duplicate_cosine = duplicate_cosine
        self.neighbours = neighbours
        self.preset = preset
        self.vectors = vectors
        self.language = language
        self.random_state = random_state

    def fit(self, texts: Iterable[str | None], y: Iterable[Any]) -> Self:
        """Select features, given a label or a list of labels for each text."""
        names = ("keep", "duplicate_cosine", "neighbours")
        settings = self._settings(selection={name: getattr(self, name) for name in names})
        corpus = self._analyse(texts)
        labels = [own if isinstance(own, list | tuple | set | np.ndarray) else [own] for own in y]
        if len(labels) != len(corpus):
            raise ExamplesError(f"There are {len(corpus)} texts but {len(labels)} labels.")
        encoder = MultiLabelBinarizer()
        targets = encoder.fit_transform(labels).astype(bool)
        vectors = self._word_vectors(corpus, "fasttext", settings, settings.embedding.quick_budget)
        label_names = [str(label) for label in encoder.classes_]
        self.selection_ = select_features(corpus, targets, label_names, vectors, settings)
        return self

    def transform(self, texts: Iterable[str | None]) -> csr_array:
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
        random_state: int = 0,
    ) -> None:
        self.clusters = clusters
        self.preset = preset
        self.vectors = vectors
        self.language = language
        self.random_state = random_state

    def fit(self, texts: Iterable[str | None], y: object = None) -> Self:
        """Learn the clusters, and each one's usual weight. Labels are ignored."""
        settings = self._settings(signature={"clusters": self.clusters})
        corpus = self._analyse(texts)
        vectors = self._word_vectors(corpus, "word2vec", settings, settings.embedding.budget)
        self.space_ = fit_space(vectors, settings, self.random_state)
        self.standardiser_ = Standardiser.fit(self.space_.embed(corpus))
        return self

    def transform(self, texts: Iterable[str | None]) -> Floats:
        """Return (texts, clusters) signatures; zeros for a text with no known word."""
        check_is_fitted(self)
        return self.standardiser_.apply(self.space_.embed(self._analyse(texts)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return each cluster's number and typical words."""
        check_is_fitted(self)
        clusters = enumerate(self.space_.cluster_words(3))
        return np.array([f"{number}: {', '.join(words)}" for number, words in clusters], object)
