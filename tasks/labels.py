"""Trains the classifiers and the filters, compares them, and applies them to partitions."""

import pyarrow as pa

from gistmill.methods.classify import classifier as classifying
from gistmill.methods.classify import filters as filtering
from gistmill.methods.classify import training
from gistmill.methods.classify.classifier import Classifier
from gistmill.methods.classify.ehfs_lstm import LstmScorer
from gistmill.methods.classify.examples import Examples
from gistmill.methods.classify.filters import Filters, train_filters
from gistmill.methods.classify.settings import ClassifySettings, FilterSettings
from gistmill.methods.classify.signature import SignatureScorer
from gistmill.methods.features.selection import Selection
from gistmill.runs.step import Workspace
from gistmill.spaces.settings import FeatureSettings
from gistmill.spaces.signatures import SignatureSpace
from gistmill.storage.objects import Ref, Value
from gistmill.tasks.analysis import Analysed
from gistmill.text.corpus import Corpus


class Training(Value):
    """The settings' `method` is the one to train."""

    settings: ClassifySettings
    features: FeatureSettings
    seed: int
    measure: bool
    space: Ref | None = None
    selection: Ref | None = None


class Comparison(Value):
    chosen: str | None
    validation: dict[str, float]
    metrics: Ref
    report_tables: dict[str, Ref]


def train(work: Workspace, examples: Ref, how: Training) -> Ref:
    classifier = training.train(
        how.settings.method,
        work.record(examples, Examples),
        how.settings,
        how.features,
        how.seed,
        space=work.record(how.space, SignatureSpace) if how.space else None,
        selection=work.record(how.selection, Selection) if how.selection else None,
        measure=how.measure,
    )
    return work.save(classifier)


def filters(
    work: Workspace, examples: Ref, sample: Ref, settings: FilterSettings, seed: int, measure: bool
) -> Ref:
    known, background = work.record(examples, Examples), work.record(sample, Corpus)
    return work.save(train_filters(known, background, settings, seed, measure))


def metrics(work: Workspace, classifiers: list[Ref], filters: Ref | None) -> Comparison:
    trained = [work.record(ref, Classifier) for ref in classifiers]
    tables = [classifier.metrics() for classifier in trained]
    if filters:
        tables.append(work.record(filters, Filters).metrics())
    best = training.best(trained) if trained else None
    report_tables = {"confusion": best.confusion()} if best else {}
    for classifier in trained:
        if isinstance(classifier.scorer, LstmScorer):
            report_tables["curve"] = classifier.scorer.curve()
        elif isinstance(classifier.scorer, SignatureScorer):
            report_tables["signatures"] = classifier.scorer.table(classifier.labels)
    return Comparison(
        chosen=best.method if best else None,
        validation={classifier.method: classifier.validation for classifier in trained},
        metrics=work.save(pa.concat_tables(tables)),
        report_tables={name: work.save(table) for name, table in report_tables.items()},
    )


def scarce_languages(work: Workspace, classifier: Ref, languages: list[str]) -> list[str]:
    """Return those of the collection's languages that have too few examples."""
    return work.record(classifier, Classifier).scarce_languages(languages)


def predict(work: Workspace, analysed: Analysed, classifier: Ref) -> Ref:
    model = work.record(classifier, Classifier)
    return work.save(classifying.predict(model, analysed.load(work)))


def match(work: Workspace, analysed: Analysed, filters: Ref) -> Ref:
    return work.save(filtering.match(work.record(filters, Filters), analysed.load(work)))
