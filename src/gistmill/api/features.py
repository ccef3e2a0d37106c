"""Feature selection and semantic signatures as scikit-learn transformers over texts."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike, fspath
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gistmill.api.estimator import TextEstimator, Words
from gistmill.api.inputs import Texts, read_labels, read_texts
from gistmill.arrays import Floats
from gistmill.errors import InputError
from gistmill.methods.features.selection import Selection
from gistmill.models.corpora import Corpora
from gistmill.models.labels import Trainer
from gistmill.runs.runner import Memory
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import SignatureSpace, Standardiser
from gistmill.spaces.vocabulary import Vocabulary, positions
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings


@dataclass(eq=False, repr=False, kw_only=True)
class _VectorTransformer(TransformerMixin, TextEstimator):  # type: ignore[misc]
    preset: Literal["default", "paper"] = "default"
    vectors: str | PathLike[str] | None = None

    def _settings(self, **sections: dict[str, Any]) -> FeatureSettings:
        vectors = self.vectors and fspath(self.vectors)
        return self._section(FeatureSettings, vectors=vectors, **sections)

    def _require_words(self, memory: Memory, corpora: Corpora) -> None:
        if not memory.record(corpora.count_terms(memory.run), Vocabulary):
            raise InputError("The texts have no words but stop words. Pass texts with content.")


@dataclass(eq=False, repr=False)
class EHFSSelector(_VectorTransformer):
    """Counts of the terms that enhanced hybrid feature selection keeps for any label.

    `keep`, `duplicate_cosine` and `neighbours` steer MAD, AC and enhancement. `vectors` names a
    `.bin` or `.vec` file to use in place of fastText vectors trained on the texts.
    `keep_whole` is what the other estimators call `keep`.

    >>> texts = ["Rates rose.", "Banks cut rates.", "A late goal.", "The goal won the match."]
    >>> selector = EHFSSelector().fit(texts, ["money", "money", "sport", "sport"])
    >>> "goal" in selector.get_feature_names_out()
    True
    """

    _: KW_ONLY
    keep: float = 0.6
    duplicate_cosine: float = 0.8
    neighbours: int = 3
    keep_whole: Words = ()

    def fit(self, texts: Texts, y: Any = None) -> Self:
        """Select features, given a label or a list of labels for each text."""
        names = ("keep", "duplicate_cosine", "neighbours")
        settings = self._settings(selection={name: getattr(self, name) for name in names})
        read = read_texts(texts)
        memory, corpora = self._corpora(
            read, read_labels(y, len(read[1])).lists(), features=settings
        )
        self._require_words(memory, corpora)
        selected = self._trainer(memory, corpora, hold_out=False).select_features()
        self.selection_ = memory.record(selected.selection, Selection)
        self.text_ = corpora.settings.text
        return self

    def transform(self, texts: Texts) -> csr_array:
        """Return (texts, features) counts."""
        check_is_fitted(self)
        corpus, terms = self._corpus(texts), self.selection_.terms
        return corpus.counts_in(positions(corpus.lexicon.terms, terms), len(terms))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return a readable word for each column."""
        check_is_fitted(self)
        return np.array(self.selection_.words, object)

    def table(self) -> pa.Table:
        """Return what became of each term for each label, as in the `features` table."""
        check_is_fitted(self)
        return self.selection_.table()

    def _text_settings(self) -> TextSettings:
        return self._section(TextSettings, keep=self.keep_whole)


@dataclass(eq=False, repr=False)
class SemanticSignature(_VectorTransformer):
    """How much more than usual a text raises the theme of each cluster of words.

    A small vocabulary gets fewer than `clusters`. `vectors` names a `.bin` or `.vec` file to use
    in place of word2vec vectors trained on the texts.

    >>> SemanticSignature(clusters=2).fit_transform(["Banks cut rates.", "A late goal."]).shape
    (2, 2)
    """

    clusters: int = 400
    _: KW_ONLY
    keep: Words = ()

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the clusters, and each one's usual weight. Labels are ignored."""
        settings = self._settings(signature={"clusters": self.clusters})
        memory, corpora = self._corpora(read_texts(texts), features=settings)
        self._require_words(memory, corpora)
        sample = memory.record(corpora.take_sample(memory.run), Corpus)
        self.space_ = memory.record(Trainer(memory.run, corpora).fit_space(), SignatureSpace)
        self.standardiser_ = Standardiser.fit(self.space_.embed(sample))
        self.text_ = corpora.settings.text
        return self

    def transform(self, texts: Texts) -> Floats:
        """Return (texts, clusters) signatures; zeros for a text with no known word."""
        check_is_fitted(self)
        return self.standardiser_.apply(self.space_.embed(self._corpus(texts)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return each cluster's number and typical words."""
        check_is_fitted(self)
        clusters = enumerate(self.space_.cluster_words(3))
        return np.array([f"{number}: {', '.join(words)}" for number, words in clusters], object)
