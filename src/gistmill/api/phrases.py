"""Topic phrases behind scikit-learn's interface."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gistmill.api.estimator import TextEstimator, as_texts
from gistmill.methods.phrases.chains import build_chains
from gistmill.methods.phrases.model import fit_phrase_model
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.training import fit_degree
from gistmill.methods.topics.fitting import SAMPLE_WORDS, fit_topics
from gistmill.methods.topics.inference import fold_in
from gistmill.methods.topics.settings import PAPER, TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.new_words import with_new_words
from gistmill.text.settings import TextSettings

BATCH = 4_000_000  # characters that are ranked together, which bounds the memory


class Phrase(NamedTuple):
    """A topic phrase. `document[start:end]` is one of its mentions."""

    text: str
    score: float
    start: int
    end: int


class PhraseExtractor(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Rank the topic phrases of texts in English, Chinese and Russian.

    `fit` learns a collection's topics and what is common in it. One text is enough. A short first
    paragraph counts as a text's title.

    Parameters
    ----------
    n_phrases : The most phrases that a text gets.
    n_topics : The number of LDA topics, lowered when there is too little text.
    preset : `default` ranks by fitted weights; `paper` follows the paper's filters.
    banned : Phrases never to return, in any inflection.
    keep : Terms to keep whole, such as `Apple Watch`.
    stop_words : More words that no phrase may contain.
    language : Every text's ISO 639-1 code, or `auto` to detect each one's.
    random_state : The seed of the topic model.

    Examples
    --------
    >>> texts = ["Neural networks learn. A neural network is trained on examples."]
    >>> PhraseExtractor(n_phrases=1).fit_transform(texts)[0][0].text
    'neural network'
    """

    def __init__(
        self,
        n_phrases: int = 15,
        *,
        n_topics: int = 20,
        preset: Literal["default", "paper"] = "default",
        banned: Sequence[str] = (),
        keep: Sequence[str] = (),
        stop_words: Sequence[str] = (),
        language: str = "auto",
        random_state: int = 0,
    ) -> None:
        self.n_phrases = n_phrases
        self.n_topics = n_topics
        self.preset = preset
        self.banned = banned
        self.keep = keep
        self.stop_words = stop_words
        self.language = language
        self.random_state = random_state

    def fit(self, texts: Iterable[str | None], y: Sequence[Sequence[str]] | None = None) -> Self:
        """Learn from a collection. `y` may give each text's gold phrases, or [] for none."""
        self._fit(as_texts(texts), y)
        return self

    def transform(self, texts: Iterable[str | None]) -> list[list[Phrase]]:
        """Return each text's phrases, the best first."""
        check_is_fitted(self)
        corpora = _analysed(as_texts(texts), self.model_.text_settings)
        return [phrases for corpus in corpora for phrases in self._rank(corpus)]

    def fit_transform(
        self, texts: Iterable[str | None], y: Sequence[Sequence[str]] | None = None
    ) -> list[list[Phrase]]:
        """Fit and transform, reading each text once."""
        return [
            phrases for corpus in self._fit(as_texts(texts), y) for phrases in self._rank(corpus)
        ]

    def _fit(self, texts: list[str], y: Sequence[Sequence[str]] | None) -> list[Corpus]:
        text_settings, topic_settings, settings = self._settings()
        text_settings = with_new_words(text_settings, texts)
        corpora = list(_analysed(texts, text_settings))
        vocabulary = Vocabulary.merge([Vocabulary.of(corpus) for corpus in corpora])
        collection = Corpus.concat(corpora)
        sample = collection.take(collection.sample_rows(SAMPLE_WORDS))
        self.topics_ = fit_topics(sample, vocabulary, topic_settings, self.random_state)
        self.model_ = fit_phrase_model(sample, vocabulary, text_settings)
        self.degree_ = None
        if (gold := _gold(y)) is not None:
            mixtures = fold_in(self.topics_, collection)
            chains = build_chains(collection, self.topics_, mixtures, settings)
            context = chains, self.topics_, mixtures, self.model_, settings
            self.degree_ = fit_degree(collection, gold, *context)
        return corpora

    def _rank(self, corpus: Corpus) -> list[list[Phrase]]:
        *_, settings = self._settings()
        mixtures = fold_in(self.topics_, corpus)
        chains = build_chains(corpus, self.topics_, mixtures, settings)
        table = rank_phrases(
            corpus, chains, self.topics_, mixtures, self.model_, settings, self.degree_
        )
        columns = (table[name].to_numpy().tolist() for name in ("phrase", "score", "start", "end"))
        phrases = list(map(Phrase, *columns))
        starts = table["document"].to_numpy().searchsorted(range(len(corpus) + 1))
        return [phrases[first:stop] for first, stop in pairwise(starts.tolist())]

    def _settings(self) -> tuple[TextSettings, TopicSettings, PhraseSettings]:
        topics = (PAPER if self.preset == "paper" else TopicSettings()).model_dump()
        text = {"language": self.language, "keep": self.keep, "stop_words": self.stop_words}
        phrases = {"preset": self.preset, "count": self.n_phrases, "banned": self.banned}
        return (
            TextSettings.checked(text),
            TopicSettings.checked(topics | {"count": self.n_topics}, count="n_topics"),
            PhraseSettings.checked(phrases, count="n_phrases"),
        )


def _analysed(texts: list[str], settings: TextSettings) -> Iterator[Corpus]:
    """Yield the texts as corpora of about BATCH characters."""
    batch = np.cumsum([len(text) + 1 for text in texts]) // BATCH
    for first, stop in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)), len(texts)]):
        yield analyse([""] * (stop - first), texts[first:stop], settings)


def _gold(y: Sequence[Sequence[str]] | None) -> list[list[str]] | None:
    """Return lists of gold phrases. The class labels that a Pipeline hands on are not such."""
    if y is None or any(map(np.isscalar, y)):
        return None
    return [[] if phrases is None else list(phrases) for phrases in y]
