"""Labels and filters, and the word vectors and features that some methods need."""

from dataclasses import dataclass

from gistmill.methods.classify.catalogue import METHODS
from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.spaces.vectors import Kind
from gistmill.storage.objects import Ref
from gistmill.tasks import features, labels
from gistmill.tasks.picking import (
    ChosenExamples,
    ExampleRules,
    Picks,
    Split,
    choose_examples,
    excerpt,
    gather,
    split_examples,
)

FIT_STEPS = (
    *(choose_examples, excerpt, gather, split_examples, features.vectors, features.kmeans),
    *(features.class_tables, features.ac_deduplication, features.mad_selection),
    *(features.enhancement, features.features, labels.train, labels.filters, labels.metrics),
)
_ENOUGH_TOKENS = 1_000_000  # for word vectors. With fewer, the collection's sample joins them


def choose(run: Runner, corpora: Corpora, **rules: object) -> ChosenExamples:
    """Choose among the labelled documents. `rules` are further fields of `ExampleRules`."""
    settings = corpora.settings
    own = {"example_characters": settings.run.example_characters, "filters": settings.filter.labels}
    return run(
        choose_examples, corpora.labelled_members(), ExampleRules.model_validate(own | rules)
    )


def split(run: Runner, corpora: Corpora, picks: Picks, hold_out: bool = True) -> Split:
    documents = corpora.gather_picks(run, "labelled", picks)
    return run(split_examples, documents, picks.table, corpora.settings.run.seed, hold_out)


@dataclass(frozen=True)
class Trainer:
    """Fits each of the models with what it needs. The runner computes a shared step only once."""

    run: Runner
    corpora: Corpora
    split: Split | None = None  # the signatures' space needs no examples
    vectors_stamp: str = ""  # changes with the user's file of word vectors
    measure: bool = True  # on the held-out examples, which costs another fit

    def train_classifier(self, method: str) -> Ref:
        assert self.split
        settings, needs = self.corpora.settings, METHODS[method].needs
        training = labels.Training(
            settings=settings.classify.model_copy(update={"method": method}),
            features=settings.features,
            seed=settings.run.seed,
            measure=self.measure,
            space=self.fit_space() if needs == "space" else None,
            selection=self.select_features().selection if needs == "selection" else None,
        )
        return self.run.part(method)(labels.train, self.split.examples, training)

    def train_filters(self) -> Ref | None:
        if not (self.split and self.corpora.settings.filter.labels):
            return None
        settings, sample = self.corpora.settings, self.corpora.take_sample(self.run)
        how = settings.filter, settings.run.seed, self.measure
        return self.run(labels.filters, self.split.examples, sample, *how)

    def fit_space(self) -> Ref:
        """Return the clusters of words that signatures are made of."""
        settings = self.corpora.settings
        words = self._vectors("word2vec", settings.features.embedding.budget)
        return self.run(features.kmeans, words, settings.features, settings.run.seed)

    def select_features(self) -> features.Selected:
        """Run enhanced hybrid feature selection: AC deduplication, MAD selection, enhancement."""
        assert self.split
        run, settings, examples = self.run, self.corpora.settings.features, self.split.examples
        methods = self.corpora.settings.classify.methods
        trains_lstm = any(METHODS[own].needs == "selection" for own in methods)
        budget = settings.embedding.budget if trains_lstm else settings.embedding.quick_budget
        counts, words = run.both(
            lambda: run(features.class_tables, examples), lambda: self._vectors("fasttext", budget)
        )

        def select(group: list[int]) -> Ref:
            own = run.part(f"{group[0]:03d}")
            stage = own(features.ac_deduplication, counts, words, group, settings)
            stage = own(features.mad_selection, counts, stage, settings)
            return own(features.enhancement, counts, stage, words, settings)

        stages = run.each("Selecting features", select, features.label_groups(self.split.labels))
        return run(features.features, counts, stages, words)

    def _vectors(self, kind: Kind, budget: int) -> Ref:
        run, split, settings = self.run.part(kind), self.split, self.corpora.settings
        examples = split.examples if split else None
        has_others = any(own.labelled < own.rows for own in self.corpora.documents.partitions)
        is_enough = split and (split.tokens >= _ENOUGH_TOKENS or not has_others)
        sample = None if is_enough else self.corpora.take_sample(self.run)
        embedding = features.Embedding(
            kind=kind, budget=budget, seed=settings.run.seed, stamp=self.vectors_stamp
        )
        run = run.near(settings.features.vectors) if settings.features.vectors else run
        return run(features.vectors, examples, sample, embedding, settings.features)
