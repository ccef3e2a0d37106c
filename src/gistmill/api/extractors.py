"""Topics and topic phrases behind scikit-learn's interface."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from os import PathLike
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gistmill.api.estimator import TextEstimator, Words
from gistmill.api.inputs import Texts, read_texts
from gistmill.api.memory import partitions
from gistmill.arrays import Floats
from gistmill.errors import ExamplesError
from gistmill.methods.phrases.degree import TopicDegree
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.inference import Mixtures, main_topics
from gistmill.methods.topics.model import TopicModel
from gistmill.methods.topics.settings import PAPER
from gistmill.models import topics
from gistmill.models.corpora import Corpora, analyse_partition
from gistmill.records import Record
from gistmill.runs.runner import Memory
from gistmill.settings import NamedTopicSettings
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import Ref
from gistmill.tasks.phrases import Ranker
from gistmill.tasks.topics import publish_topics

type Gold = Sequence[Sequence[str]] | None


class Phrase(NamedTuple):
    """A topic phrase. `[start:end]` of the document's `field` is one of its mentions."""

    text: str
    score: float
    start: int
    end: int

    @property
    def field(self) -> str:
        """`text`, or `title`."""
        return "title" if isinstance(self, _PhraseInTitle) else "text"


class _PhraseInTitle(Phrase):
    """As a fifth item, the field would break the programs that unpack four."""


@dataclass(frozen=True)
class Topic(Record, name="Topic"):
    """A row of the `topics` table. `topic` is its column in the weights."""

    topic: int
    name: str
    words: list[str]
    phrases: list[str]
    share: float
    coherence: float


@dataclass(eq=False, repr=False, kw_only=True)
class _Extractor(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    preset: Literal["default", "paper"] = "default"
    banned: Words = ()
    keep: Words = ()

    def _fit(
        self, texts: Texts, y: Gold, phrases: PhraseSettings
    ) -> tuple[Memory, Corpora, Ranker]:
        preset = PAPER.model_dump() if self.preset == "paper" else {}
        settings = NamedTopicSettings.checked(preset | {"count": self.n_topics}, count="n_topics")
        read = read_texts(texts)
        gold = _gold(y, len(read[1]))
        memory, corpora = self._corpora(read, topics=settings, phrases=phrases)
        run = memory.run
        ranker = topics.fit(run, corpora)
        return (
            memory,
            corpora,
            topics.fit_ranking(run, corpora, ranker, topics.choose_gold(run, corpora, gold)),
        )


@dataclass(eq=False, repr=False)
class PhraseExtractor(_Extractor, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Rank the topic phrases of texts in English, Chinese and Russian.

    `fit` learns a collection's topics and what is common in it. One text is enough. Where there is
    no title, a short first paragraph counts as one.

    Parameters
    ----------
    n_phrases : The most phrases that a text gets.
    n_topics : The number of LDA topics, lowered when there is too little text.
    preset : `default` ranks by fitted weights; `paper` follows the paper's filters.
    banned : Phrases never to return, in any inflection.
    keep : Terms to keep whole, such as `Apple Watch`.
    stop_words : More words that no phrase may contain.
    synonyms : Groups of words that count as one, such as `car, automobile`.
    language : Every text's ISO 639-1 code, or `auto` to detect each one's.
    random_state : The seed of the topic model.

    Examples
    --------
    >>> texts = ["Neural networks learn. A neural network is trained on examples."]
    >>> PhraseExtractor(n_phrases=1).fit_transform(texts)[0][0].text
    'neural network'
    """

    n_phrases: int = 15
    _: KW_ONLY
    n_topics: int | Literal["auto"] = 20

    def fit(self, texts: Texts, y: Gold = None) -> Self:
        """Learn from a collection. `y` may give each text's gold phrases, or [] for none."""
        memory, _, ranker = self._fit(texts, y, self._settings())
        self._keep(memory, ranker)
        return self

    def transform(self, texts: Texts) -> list[list[Phrase]]:
        """Return each text's phrases, the best first."""
        check_is_fitted(self)
        found = []
        for memory, partition in partitions(*read_texts(texts)):
            ranker = Ranker.saved(memory, self.topics_, self.model_, self._settings(), self.degree_)
            found += _phrases(memory, partition, self.model_, ranker)
        return found

    def fit_transform(self, texts: Texts, y: Gold = None) -> list[list[Phrase]]:
        """Fit and transform, reading each text once."""
        memory, corpora, ranker = self._fit(texts, y, self._settings())
        self._keep(memory, ranker)
        parts = corpora.documents.partitions
        return [row for own in parts for row in _phrases(memory, own, self.model_, ranker)]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted estimator to one Parquet file, which holds the banned phrases too."""
        TextEstimator.save(copy(self).set_params(banned=self._settings().banned), path)

    def _settings(self) -> PhraseSettings:
        given = {"preset": self.preset, "count": self.n_phrases, "banned": self.banned}
        return PhraseSettings.checked(given, count="n_phrases")

    def _keep(self, memory: Memory, ranker: Ranker) -> None:
        self.topics_ = memory.record(ranker.topics, TopicModel)
        self.model_ = memory.record(ranker.phrase_model, PhraseModel)
        self.degree_ = memory.record(ranker.degree, TopicDegree) if ranker.degree else None


@dataclass(eq=False, repr=False)
class TopicExtractor(_Extractor):
    """Find and name the topics of texts in English, Chinese and Russian, as `gistmill run` does.

    `topics_` lists each one's `name`, `words`, `phrases`, `share` and `coherence`. `n_topics` is a
    number, or `auto` for up to 25. The paper has 20. The other parameters are those of
    `PhraseExtractor`.

    >>> texts = ["Interest rates rose. Banks like interest rates.", "The cup final had a goal."]
    >>> extractor = TopicExtractor(2).fit(texts)
    >>> extractor.topics_[extractor.transform(["Rates fell."]).argmax()].phrases[0]
    'interest rates'
    """

    n_topics: int | Literal["auto"] = "auto"

    def fit(self, texts: Texts, y: Gold = None) -> Self:
        """Learn from a collection. `y` may give each text's gold phrases, which steer the names."""
        self.fit_transform(texts, y)
        return self

    def transform(self, texts: Texts) -> Floats:
        """Return (texts, topics) weights. A row sums to 1, or to 0 if no word is known."""
        check_is_fitted(self)
        parts = partitions(*read_texts(texts))
        return self._weights((memory, own, memory.save(self.model_)) for memory, own in parts)

    def fit_transform(self, texts: Texts, y: Gold = None) -> Floats:
        """Fit and transform, reading each text once."""
        memory, corpora, ranker = self._fit(texts, y, self._section(PhraseSettings))
        self.model_, self.text_ = memory.record(ranker.topics, TopicModel), corpora.settings.text
        weights = self._weights(
            (memory, own, ranker.topics) for own in corpora.documents.partitions
        )
        described, sums = topics.describe(memory.run, corpora, ranker), weights.sum(axis=0).tolist()
        table = memory.run(
            publish_topics, described, list(range(len(sums))), dict(enumerate(sums)), {}
        )
        self.topics_ = [Topic(**row) for row in memory.table(table).to_pylist()]
        return weights

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the topics' names."""
        check_is_fitted(self)
        return np.array([topic.name for topic in self.topics_], object)

    def _weights(self, parts: Iterable[tuple[Memory, Partition, Ref]]) -> Floats:
        weights: list[Floats] = [np.zeros((0, len(self.model_)))]
        for memory, partition, model in parts:
            mixtures = topics.mix(
                memory.run, analyse_partition(memory.run, partition, self.text_), model
            )
            weights.append(main_topics(memory.record(mixtures, Mixtures)))
        return np.concatenate(weights)


def _phrases(
    memory: Memory, partition: Partition, model: PhraseModel, ranker: Ranker
) -> list[list[Phrase]]:
    analysed = analyse_partition(memory.run, partition, model.text_settings)
    table = memory.table(topics.apply(memory.run, analysed, ranker).phrases)
    names = "field", "phrase", "score", "start", "end"
    rows = zip(*(table[name].to_numpy().tolist() for name in names), strict=True)
    phrases = [(_PhraseInTitle if field == "title" else Phrase)(*row) for field, *row in rows]
    starts = table["document"].to_numpy().searchsorted(range(partition.rows + 1))
    return [phrases[first:stop] for first, stop in pairwise(starts.tolist())]


def _gold(y: Gold, texts: int) -> dict[str, list[str]]:
    """Return gold phrases by row. The class labels that a Pipeline hands on are not such."""
    if y is None or issparse(y):
        return {}
    rows = list(np.asarray(y) if getattr(y, "ndim", 1) == 2 else y)
    if any(map(np.isscalar, rows)):
        return {}
    gold = {str(row): list(own) for row, own in enumerate(rows) if own is not None and len(own)}
    if not all(isinstance(phrase, str) for own in gold.values() for phrase in own):
        return {}
    if len(y) != texts or not gold:
        raise ExamplesError(
            f"There are {len(y)} lists of gold phrases for {texts} texts; {len(gold)} have any. "
            "Give one list for each text, empty if it has none."
        )
    return gold
