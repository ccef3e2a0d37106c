"""Corpora with gold phrases, taken through the same steps as a run with default settings."""

from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from gistmill.arrays import Ints
from gistmill.methods.phrases.chains import Chains, build_chains
from gistmill.methods.phrases.degree import TopicDegree
from gistmill.methods.phrases.evaluation import PhraseScores, score_phrases
from gistmill.methods.phrases.model import PhraseModel, fit_phrase_model
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.fitting import fit_topics
from gistmill.methods.topics.inference import Mixtures, fold_in
from gistmill.methods.topics.model import TopicModel
from gistmill.methods.topics.settings import TopicSettings
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.new_words import with_new_words
from gistmill.text.settings import TextSettings

CORPORA = {"inspec": "en", "semeval2010": "en", "duc2001": "en", "csl": "zh", "ru_ng": "ru"}


@dataclass(frozen=True)
class Collection:
    """Documents with their gold phrases, and the models of these documents alone."""

    corpus: Corpus
    gold: list[list[str]]
    topic_settings: TopicSettings = field(default_factory=TopicSettings)

    @staticmethod
    def of(table: pa.Table) -> Collection:
        titles, texts = (table[name].fill_null("").to_pylist() for name in ("title", "text"))
        settings = with_new_words(TextSettings(), titles + texts)
        return Collection(analyse(titles, texts, settings), table["keyphrases"].to_pylist())

    def take(self, rows: Ints) -> Collection:
        return Collection(self.corpus.take(rows), [self.gold[row] for row in rows])

    @cached_property
    def context(self) -> tuple[TopicModel, Mixtures, PhraseModel]:
        vocabulary = Vocabulary.of(self.corpus)
        topics = fit_topics(self.corpus, vocabulary, self.topic_settings, 0)
        model = fit_phrase_model(self.corpus, vocabulary, TextSettings())
        return topics, fold_in(topics, self.corpus), model

    @property
    def model(self) -> PhraseModel:
        return self.context[2]

    def chains(self, settings: PhraseSettings) -> Chains:
        return build_chains(self.corpus, *self.context[:2], settings)

    def rank(
        self,
        settings: PhraseSettings,
        degree: TopicDegree | None = None,
        chains: Chains | None = None,
    ) -> list[list[str]]:
        """Return each document's phrases, the best first."""
        chains = chains or self.chains(settings)
        table = rank_phrases(self.corpus, chains, *self.context, settings, degree)
        phrases: list[list[str]] = [[] for _ in self.gold]
        for document, phrase in zip(
            *table.select(["document", "phrase"]).to_pydict().values(), strict=True
        ):
            phrases[document].append(phrase)
        return phrases

    def score(self, phrases: list[list[str]]) -> PhraseScores:
        return score_phrases(self.gold, phrases, self.corpus.languages)
